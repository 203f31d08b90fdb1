#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>

namespace serrate::detail {

template <DType dtype, class Scalar>
std::uint64_t scalar_bits(const char* op, Scalar value) {
  if constexpr (std::is_integral_v<Scalar>) {
    static_assert(sizeof(Scalar) <= 8, "serrate: an integer scalar must fit in 64 bits");
    return std::is_signed_v<Scalar> ? signed_bits(op, dtype, static_cast<std::int64_t>(value))
                                    : unsigned_bits(op, dtype, static_cast<std::uint64_t>(value));
  } else {
    static_assert(is_floating(dtype), "serrate: an integer or bool View takes only an integer scalar");
    if constexpr (std::is_same_v<Scalar, long double>) {
      return floating_bits(dtype, value);
    } else if constexpr (find_dtype<Scalar>() == dtype) {
      using Narrow = std::conditional_t<sizeof(Scalar) == 2, std::uint16_t, std::uint32_t>;
      return bit_cast<std::conditional_t<sizeof(Scalar) == 8, std::uint64_t, Narrow>>(value);
    } else {
      return floating_bits(dtype, static_cast<std::conditional_t<sizeof(Scalar) == 8, double, float>>(value));
    }
  }
}

// A View with the element type of `Like`, or a scalar as one of its elements.
template <class ExecutionSpace, class Like, class Argument>
Tensor operand(const char* op, const Argument& argument) {
  if constexpr (AnyView<Argument>) {
    require_one_type<Like, Argument>();
    return input<ExecutionSpace>(argument);
  } else {
    return scalar_tensor(dtype_of<Like>, scalar_bits<dtype_of<Like>>(op, argument));
  }
}

}  // namespace serrate::detail
