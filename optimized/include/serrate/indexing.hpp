#pragma once

// Ops that read or write elements by their indices, along an axis or within lists.

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/detail/scalar.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// out[i..., j..., k...] = x[i..., indices[j...], k...]: the shape of `indices` replaces the axis.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Indices, detail::AnyView Out>
void take(const Exec& exec, const X& x, const Indices& indices, const Out& out, TakeOptions options = {}) {
  detail::require_one_type<X, Out>();
  const detail::Region region("take");
  detail::take(detail::erase_exec(exec), detail::input<Exec>(x), detail::index_input<Exec>(indices),
               detail::output<Exec>(out), options);
}

/// out[i..., j, k...] = x[i..., indices[i..., j, k...], k...]. The other axes of x and `indices` broadcast.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Indices, detail::AnyView Out>
void take_along_axis(const Exec& exec, const X& x, const Indices& indices, const Out& out, TakeOptions options = {}) {
  detail::require_one_type<X, Out>();
  const detail::Region region("take_along_axis");
  detail::take_along_axis(detail::erase_exec(exec), detail::input<Exec>(x), detail::index_input<Exec>(indices),
                          detail::output<Exec>(out), options);
}

/// out[i..., indices[i..., j, k...], k...] = values[i..., j, k...], and the rest of `out` stays. `indices` and the
/// values, which may be a scalar, broadcast on the other axes. Of repeated indices the last along the axis wins.
template <detail::Instance Exec, detail::ViewOrScalar Values, detail::AnyView Indices, detail::AnyView Out>
void put_along_axis(const Exec& exec, const Values& values, const Indices& indices, const Out& out,
                    TakeOptions options = {}) {
  const detail::Region region("put_along_axis");
  detail::put_along_axis(detail::erase_exec(exec), detail::operand<Exec, Out>("put_along_axis", values),
                         detail::index_input<Exec>(indices), detail::output<Exec>(out), options);
}

/// out[i..., indices[j], k...] += values[i..., j, k...], in the order of j, so every path gives the same bits. A 16-bit
/// element takes all its additions in float and is rounded once.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Indices, detail::AnyView Out>
void index_add(const Exec& exec, const Values& values, const Indices& indices, const Out& out,
               TakeOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Out>();
  const detail::Region region("index_add");
  detail::index_add(detail::erase_exec(exec), detail::input<Exec>(values), detail::index_input<Exec>(indices),
                    detail::output<Exec>(out), options);
}

/// out[i, ...] = per_list[b, ...] for each row i of list b.
template <detail::Instance Exec, detail::AnyView PerList, detail::AnyView Out>
void jagged_broadcast(const Exec& exec, const PerList& per_list, const Offsets& lists, const Out& out) {
  detail::require_one_type<PerList, Out>();
  const detail::Region region("jagged_broadcast");
  detail::jagged_broadcast(detail::erase_exec(exec), detail::input<Exec>(per_list), detail::level_of(lists),
                           detail::output<Exec>(out));
}

/// out[i] = the list of row i, as int32 or int64.
template <detail::Instance Exec, detail::AnyView Out>
void jagged_list_index(const Exec& exec, const Offsets& lists, const Out& out) {
  detail::require_Index<Out>();
  const detail::Region region("jagged_list_index");
  detail::jagged_list_index(detail::erase_exec(exec), detail::level_of(lists), detail::output<Exec>(out));
}

/// out[i] = the position of row i in its list, as int32 or int64.
template <detail::Instance Exec, detail::AnyView Out>
void jagged_local_index(const Exec& exec, const Offsets& lists, const Out& out) {
  detail::require_Index<Out>();
  const detail::Region region("jagged_local_index");
  detail::jagged_local_index(detail::erase_exec(exec), detail::level_of(lists), detail::output<Exec>(out));
}

/// out[b, ...] = the element of list b at position indices[b], as jagged_argmax gives it. -1 gives `fill`, and any
/// other position outside the list throws. Blocks.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Indices, detail::AnyView Out,
          class Scalar = int>
void jagged_take(const Exec& exec, const Values& values, const Offsets& lists, const Indices& indices, const Out& out,
                 Scalar fill = 0) {
  detail::require_one_type<Values, Out>();
  const detail::Region region("jagged_take");
  detail::jagged_take(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                      detail::index_input<Exec>(indices), nullptr, detail::output<Exec>(out),
                      detail::scalar_bits<detail::dtype_of<Values>>("jagged_take", fill));
}

/// The same with a list of positions per list, as jagged_argsort gives them. `out` has a row per index.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Indices, detail::AnyView Out,
          class Scalar = int>
void jagged_take(const Exec& exec, const Values& values, const Offsets& lists, const Indices& indices,
                 const Offsets& index_lists, const Out& out, Scalar fill = 0) {
  detail::require_one_type<Values, Out>();
  const detail::Region region("jagged_take");
  detail::jagged_take(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                      detail::index_input<Exec>(indices), &detail::level_of(index_lists), detail::output<Exec>(out),
                      detail::scalar_bits<detail::dtype_of<Values>>("jagged_take", fill));
}

}  // namespace serrate
