// The unary ops that are more than one lane operation. This file is included inside the namespace of each set of
// lane operations, so it has no guard and includes only other formulas.

// The order matters: the coefficients use the building blocks, and the formulas use both.
#include "engine/math/building_blocks.inc"
#include "engine/math/coefficients.inc"

#include "engine/math/algebraic.inc"
#include "engine/math/error_function.inc"
#include "engine/math/exponential.inc"
#include "engine/math/inverse_trigonometric.inc"
#include "engine/math/logarithmic.inc"
#include "engine/math/trigonometric.inc"
