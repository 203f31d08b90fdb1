#pragma once

// The math functions on eight lanes.

#include <serrate/detail/wide/lanes.hpp>

#pragma push_macro("SERRATE_LANEWISE")
#undef SERRATE_LANEWISE
#define SERRATE_LANEWISE SERRATE_WIDE_INLINE
SERRATE_BEGIN_EXACT

namespace serrate::detail::wide {

#include <serrate/detail/math/functions.inc>

}  // namespace serrate::detail::wide

SERRATE_END_EXACT
#undef SERRATE_LANEWISE
#pragma pop_macro("SERRATE_LANEWISE")
