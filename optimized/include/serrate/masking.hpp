#pragma once

// Ops that make, combine and use masks. A mask is bool or uint8: any byte but 0 is true, and a result is 0 or 1.

#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/scalar.hpp>

namespace serrate {

/// out = mask ? value : x. The mask broadcasts to x, and `out` may be `x`.
template <class Exec, class X, class Mask, class Scalar, class Out>
void masked_fill(const Exec& exec, const X& x, const Mask& mask, Scalar value, const Out& out) {
  detail::require_one_type<X, Out>();
  detail::masked_fill(detail::erase_exec(exec), detail::input<Exec>(x), detail::mask_input<Exec>(mask),
                      detail::scalar_bits<detail::dtype_of<X>>("masked_fill", value), detail::output<Exec>(out));
}

/// The same, in place.
template <class Exec, class X, class Mask, class Scalar>
void masked_fill(const Exec& exec, const X& x, const Mask& mask, Scalar value) {
  serrate::masked_fill(exec, x, mask, value, x);
}

/// out = mask ? yes : no. All three broadcast to `out`, and `yes` and `no` may be scalars.
template <class Exec, class Mask, class Yes, class No, class Out>
void where(const Exec& exec, const Mask& mask, const Yes& yes, const No& no, const Out& out) {
  detail::where(detail::erase_exec(exec), detail::mask_input<Exec>(mask), detail::operand<Exec, Out>("where", yes),
                detail::operand<Exec, Out>("where", no), detail::output<Exec>(out));
}

/// `name(exec, a, b, out)` makes a mask. Both operands broadcast to it, and one may be a scalar. Only not_equal is
/// true of a NaN.
#define SERRATE_ROW(name)                                                                                 \
  template <class Exec, class A, class B, class Out>                                                      \
  void name(const Exec& exec, const A& a, const B& b, const Out& out) {                                   \
    using Like = std::conditional_t<detail::AnyView<A>, A, B>;                                          \
    detail::require_Arithmetic<Like>();                                                                   \
    detail::binary(detail::erase_exec(exec), detail::Binary::name, detail::operand<Exec, Like>(#name, a), \
                   detail::operand<Exec, Like>(#name, b), detail::mask_output<Exec>(out));                \
  }
SERRATE_COMPARISONS(SERRATE_ROW)
#undef SERRATE_ROW

/// `name(exec, a, b, out)` on masks that broadcast to `out`.
#define SERRATE_ROW(name)                                                                       \
  template <class Exec, class A, class B, class Out>                                            \
  void name(const Exec& exec, const A& a, const B& b, const Out& out) {                         \
    detail::binary(detail::erase_exec(exec), detail::Binary::name, detail::mask_input<Exec>(a), \
                   detail::mask_input<Exec>(b), detail::mask_output<Exec>(out));                \
  }
SERRATE_LOGICAL_OPS(SERRATE_ROW)
#undef SERRATE_ROW

template <class Exec, class X, class Out>
void logical_not(const Exec& exec, const X& x, const Out& out) {
  detail::logical_not(detail::erase_exec(exec), detail::mask_input<Exec>(x), detail::mask_output<Exec>(out));
}

}  // namespace serrate
