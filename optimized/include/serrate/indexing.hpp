#pragma once

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// out[i..., j..., k...] = x[i..., indices[j...], k...]: the shape of `indices` replaces the axis.
template <class Exec, class X, class Indices, class Out>
void take(const Exec& exec, const X& x, const Indices& indices, const Out& out, TakeOptions options = {}) {
  detail::require_one_type<X, Out>();
  detail::take(detail::erase_exec(exec), detail::input<Exec>(x), detail::index_input<Exec>(indices),
               detail::output<Exec>(out), options);
}

/// out[i..., j, k...] = x[i..., indices[i..., j, k...], k...]. The other axes of x and `indices` broadcast.
template <class Exec, class X, class Indices, class Out>
void take_along_axis(const Exec& exec, const X& x, const Indices& indices, const Out& out, TakeOptions options = {}) {
  detail::require_one_type<X, Out>();
  detail::take_along_axis(detail::erase_exec(exec), detail::input<Exec>(x), detail::index_input<Exec>(indices),
                          detail::output<Exec>(out), options);
}

}  // namespace serrate
