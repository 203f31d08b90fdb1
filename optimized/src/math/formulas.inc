// The unary ops that are more than one lane operation. This file is included inside the namespace of each set of
// lane operations, so it has no guard and includes only other formulas.

// The order matters: the coefficients use the building blocks, and the formulas use both.
#include "math/building_blocks.inc"
#include "math/coefficients.inc"

#include "math/algebraic.inc"
#include "math/error_function.inc"
#include "math/exponential.inc"
#include "math/inverse_trigonometric.inc"
#include "math/logarithmic.inc"
#include "math/trigonometric.inc"
