#pragma once

// The math functions on one element.

#include <serrate/detail/math/scalar_lanes.hpp>

namespace serrate::detail::scalar {

#include <serrate/detail/math/functions.inc>

}  // namespace serrate::detail::scalar
