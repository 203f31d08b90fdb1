#pragma once

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/scalar.hpp>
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

/// out[i..., indices[i..., j, k...], k...] = values[i..., j, k...], and the rest of `out` stays. `indices` and the
/// values, which may be a scalar, broadcast on the other axes. Of repeated indices the last along the axis wins.
template <class Exec, class Values, class Indices, class Out>
void put_along_axis(const Exec& exec, const Values& values, const Indices& indices, const Out& out,
                    TakeOptions options = {}) {
  detail::put_along_axis(detail::erase_exec(exec), detail::operand<Exec, Out>("put_along_axis", values),
                         detail::index_input<Exec>(indices), detail::output<Exec>(out), options);
}

/// out[i..., indices[j], k...] += values[i..., j, k...], in the order of j, so every path gives the same bits. A 16-bit
/// element takes all its additions in float and is rounded once.
template <class Exec, class Values, class Indices, class Out>
void index_add(const Exec& exec, const Values& values, const Indices& indices, const Out& out,
               TakeOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Out>();
  detail::index_add(detail::erase_exec(exec), detail::input<Exec>(values), detail::index_input<Exec>(indices),
                    detail::output<Exec>(out), options);
}

}  // namespace serrate
