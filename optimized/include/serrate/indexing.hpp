#pragma once

// Ops that read or write elements by their indices, along an axis or within lists. Indices may be of any integer type.
// A negative one counts from the end only under Bounds::wrap.

#include <serrate/detail/erase.hpp>
#include <serrate/detail/moved.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/detail/scalar.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// out[i..., j..., k...] = x[i..., indices[j...], k...]: the shape of `indices` replaces the axis.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Indices, detail::AnyView Out>
void take(const Exec& exec, const X& x, const Indices& indices, const Out& out, TakeOptions options = {}) {
  const detail::Region region("take");
  detail::take(detail::erase_exec(exec), detail::moved_input<Exec, Out>(x), detail::index_input<Exec>(indices),
               detail::moved_output<Exec>(out), options);
}

/// out[i..., j, k...] = x[i..., indices[i..., j, k...], k...]. The other axes of x and `indices` broadcast.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Indices, detail::AnyView Out>
void take_along_axis(const Exec& exec, const X& x, const Indices& indices, const Out& out, TakeOptions options = {}) {
  const detail::Region region("take_along_axis");
  detail::take_along_axis(detail::erase_exec(exec), detail::moved_input<Exec, Out>(x),
                          detail::index_input<Exec>(indices), detail::moved_output<Exec>(out), options);
}

/// out[i..., indices[i..., j, k...], k...] = values[i..., j, k...], and the rest of `out` stays. `indices` and the
/// values, which may be a scalar, broadcast on the other axes. Of repeated indices the last along the axis wins.
template <detail::Instance Exec, class Values, detail::AnyView Indices, detail::AnyView Out>
  requires detail::OperandFor<Values, Out>
void put_along_axis(const Exec& exec, const Values& values, const Indices& indices, const Out& out,
                    TakeOptions options = {}) {
  const detail::Region region("put_along_axis");
  const auto run = [&](const detail::Tensor& from, const detail::Tensor& to) {
    detail::put_along_axis(detail::erase_exec(exec), from, detail::index_input<Exec>(indices), to, options);
  };
  detail::move_with_fills<Out>(run, detail::moved_operand<Exec, Out>("put_along_axis", values),
                               detail::moved_output<Exec>(out));
}

/// out[i..., indices[j], k...] += values[i..., j, k...]. Each element is as exact as a `sum` of its terms, and
/// the same in every run. A 16-bit element takes all its additions in float and is rounded once.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Indices, detail::AnyView Out>
void index_add(const Exec& exec, const Values& values, const Indices& indices, const Out& out,
               TakeOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Out>();
  const detail::Region region("index_add");
  detail::index_add(detail::erase_exec(exec), detail::input<Exec>(values), detail::index_input<Exec>(indices),
                    detail::output<Exec>(out), options);
}

/// out[k] = how many of the keys [N] are k: [2, 0, 2] gives [1, 0, 2, 0] in an `out` of four 32- or 64-bit integers. A
/// key outside `out` throws. Blocks.
template <detail::Instance Exec, detail::AnyView Keys, detail::AnyView Out>
void bincount(const Exec& exec, const Keys& keys, const Out& out) {
  const detail::Region region("bincount");
  detail::bincount(detail::erase_exec(exec), detail::index_input<Exec>(keys), detail::index_output<Exec>(out));
}

/// out[k] = the sum of the weights [N] whose key is k, as index_add adds. For 16-bit weights `out` may be float.
template <detail::Instance Exec, detail::AnyView Keys, detail::AnyView Weights, detail::AnyView Out>
void bincount(const Exec& exec, const Keys& keys, const Weights& weights, const Out& out) {
  detail::require_Arithmetic<Weights>();
  detail::require_sum_of<Weights, Out>();
  const detail::Region region("bincount");
  detail::weighted_bincount(detail::erase_exec(exec), detail::index_input<Exec>(keys), detail::input<Exec>(weights),
                            detail::output<Exec>(out));
}

/// out[i, ...] = per_list[b, ...] for each row i of list b.
template <detail::Instance Exec, detail::AnyView PerList, detail::AnyView Out>
void jagged_broadcast(const Exec& exec, const PerList& per_list, const Offsets& lists, const Out& out) {
  const detail::Region region("jagged_broadcast");
  detail::jagged_broadcast(detail::erase_exec(exec), detail::moved_input<Exec, Out>(per_list), detail::level_of(lists),
                           detail::moved_output<Exec>(out));
}

/// out[i] = the list of row i, as a 32- or 64-bit integer.
template <detail::Instance Exec, detail::AnyView Out>
void jagged_list_index(const Exec& exec, const Offsets& lists, const Out& out) {
  const detail::Region region("jagged_list_index");
  detail::jagged_list_index(detail::erase_exec(exec), detail::level_of(lists), detail::index_output<Exec>(out));
}

/// out[i] = the position of row i in its list, as a 32- or 64-bit integer.
template <detail::Instance Exec, detail::AnyView Out>
void jagged_local_index(const Exec& exec, const Offsets& lists, const Out& out) {
  const detail::Region region("jagged_local_index");
  detail::jagged_local_index(detail::erase_exec(exec), detail::level_of(lists), detail::index_output<Exec>(out));
}

/// Each list from its last row to its first: [[1, 2, 3], [4]] gives [[3, 2, 1], [4]].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_reverse(const Exec& exec, const Values& values, const Offsets& lists, const Out& out) {
  const detail::Region region("jagged_reverse");
  detail::jagged_reverse(detail::erase_exec(exec), detail::moved_input<Exec, Out>(values), detail::level_of(lists),
                         detail::moved_output<Exec>(out));
}

namespace detail {

template <class Exec, class Values, class Indices, class Out, class Scalar>
void take_in_lists(const Exec& exec, const Values& values, const Offsets& lists, const Indices& indices,
                   const Level* index_lists, const Out& out, const Scalar& fill) {
  const Region region("jagged_take");
  const auto run = [&](const Tensor& from, const Tensor& missing, const Tensor& to) {
    detail::jagged_take(erase_exec(exec), from, level_of(lists), index_input<Exec>(indices), index_lists, to,
                        missing.scalar);
  };
  move_with_fills<Out>(run, moved_input<Exec, Out>(values), Fill<ElementOf<Out>>("jagged_take", fill),
                       moved_output<Exec>(out));
}

}  // namespace detail

/// out[b, ...] = the element of list b at position indices[b], as jagged_argmax gives it. -1 gives `fill`, and any
/// other position outside the list throws. Blocks.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Indices, detail::AnyView Out,
          class Scalar = int>
void jagged_take(const Exec& exec, const Values& values, const Offsets& lists, const Indices& indices, const Out& out,
                 Scalar fill = 0) {
  detail::take_in_lists(exec, values, lists, indices, nullptr, out, fill);
}

/// The same with a list of positions per list, as jagged_argsort gives them. `out` has a row per index.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Indices, detail::AnyView Out,
          class Scalar = int>
void jagged_take(const Exec& exec, const Values& values, const Offsets& lists, const Indices& indices,
                 const Offsets& index_lists, const Out& out, Scalar fill = 0) {
  detail::take_in_lists(exec, values, lists, indices, &detail::level_of(index_lists), out, fill);
}

}  // namespace serrate
