#pragma once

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

}  // namespace serrate
