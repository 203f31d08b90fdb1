#pragma once

// The steps that the elementwise calls of one kind share.

#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/detail/scalar.hpp>

namespace serrate::detail {

template <Unary kOp, class Exec, class X, class Out>
void call_unary(const Exec& exec, const X& x, const Out& out) {
#define SERRATE_ROW(name, types, ...) \
  if constexpr (kOp == Unary::name) require_##types<X>();
  SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
  require_one_type<X, Out>();
  const Region region(name_of(kOp));
  detail::unary(erase_exec(exec), kOp, input<Exec>(x), output<Exec>(out));
}

// Narrowing a scalar first could turn a product that fits into 0 or infinity.
template <Binary kOp, class Exec, class Out, class Argument>
Tensor arithmetic_operand(const Argument& argument) {
  if constexpr (AnyView<Argument> || !takes_float_scalar(kOp)) {
    return operand<Exec, Out>(name_of(kOp), argument);
  } else {
    constexpr DType dtype = computed(dtype_of<Out>);
    return scalar_tensor(dtype, scalar_bits<dtype>(name_of(kOp), argument));
  }
}

template <Binary kOp, class Exec, class A, class B, class Out>
void call_arithmetic(const Exec& exec, const A& a, const B& b, const Out& out) {
#define SERRATE_ROW(name, types) \
  if constexpr (kOp == Binary::name) require_##types<Out>();
  SERRATE_BINARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
  const Region region(name_of(kOp));
  detail::binary(erase_exec(exec), kOp, arithmetic_operand<kOp, Exec, Out>(a), arithmetic_operand<kOp, Exec, Out>(b),
                 output<Exec>(out));
}

template <Binary kOp, class Exec, class A, class B, class Out>
void call_comparison(const Exec& exec, const A& a, const B& b, const Out& out) {
  using Like = std::conditional_t<AnyView<A>, A, B>;
  require_Arithmetic<Like>();
  const char* name = name_of(kOp);
  const Region region(name);
  detail::binary(erase_exec(exec), kOp, operand<Exec, Like>(name, a), operand<Exec, Like>(name, b),
                 mask_output<Exec>(out));
}

template <Binary kOp, class Exec, class A, class B, class Out>
void call_logical(const Exec& exec, const A& a, const B& b, const Out& out) {
  const Region region(name_of(kOp));
  detail::binary(erase_exec(exec), kOp, mask_input<Exec>(a), mask_input<Exec>(b), mask_output<Exec>(out));
}

}  // namespace serrate::detail
