#pragma once

#include <cmath>
#include <numbers>
#include <type_traits>

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

// exp(x) for an element less the largest. A GPU has exp2f as one instruction, within 2 ULP, and unlike expf it stays
// the same under --use_fast_math. The error bounds of softmax and logsumexp have room for it and for the product.
template <class A>
SERRATE_INLINE A falling_exp(A x) {
  if constexpr (std::is_same_v<A, float>) {
    return ::exp2f(x * std::numbers::log2e_v<float>);
  } else {
    return std::exp(x);
  }
}

}  // namespace serrate::detail
