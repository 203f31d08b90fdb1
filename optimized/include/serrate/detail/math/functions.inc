// The math functions that are more than one lane operation. This file is included inside the namespace of each set of
// lane operations, so it has no guard and includes only files of its kind.

// The order matters: the coefficients use the building blocks, and the functions use both.
#include <serrate/detail/math/building_blocks.inc>
#include <serrate/detail/math/coefficients.inc>

#include <serrate/detail/math/algebraic.inc>
#include <serrate/detail/math/error_function.inc>
#include <serrate/detail/math/exponential.inc>
#include <serrate/detail/math/inverse_trigonometric.inc>
#include <serrate/detail/math/logarithmic.inc>
#include <serrate/detail/math/trigonometric.inc>

// This builds on exp and log.
#include <serrate/detail/math/power.inc>
