#pragma once

// Reductions along an axis, and over each list.
//
// Along an axis, `out` has the shape of x without it, or with 1 in its place. Without an axis the op is over all of
// them, and a position is in row-major order. Over lists it takes [N, ...] to [B, ...], and the option `empty` replaces
// the result of an empty list.
//
// With `skip_nan`, a list of nothing but NaN counts as empty. So does such an axis, but its extreme is NaN and that
// extreme's position -1.
//
// Over all axes `out` may be a plain variable, as in parallel_reduce, and the call then blocks. A floating result may
// go into a wider type, and is then computed in double.
//
// Integer and bool sums have 64 bits and wrap. That of an unsigned type may also have that type. The sum or mean of a
// 16-bit type may be float, and that of a Kokkos::complex is that of its two parts. Positions are int64. docs/ops.md
// gives the error bounds. Long lists and axes use scratch memory, which blocks when it grows.

#include <serrate/detail/reduce_calls.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// The sum: [1, 2, 3] gives 6, and an empty axis 0.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void sum(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::sum>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void sum(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::sum>(exec, x, out, options);
}

/// The sum of each list: [[1, 2], [], [3]] gives [3, 0, 3].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_sum(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::sum>(exec, values, lists, out, options);
}

/// The mean, in the floating types. An empty axis gives NaN.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void mean(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::mean>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void mean(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::mean>(exec, x, out, options);
}

/// The mean of each list: [[1, 2], [], [3]] gives [1.5, NaN, 3].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_mean(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                 const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::mean>(exec, values, lists, out, options);
}

/// The least element, or NaN if there is one. An empty axis throws.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void min(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::min>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void min(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::min>(exec, x, out, options);
}

/// The least element of each list. An empty list gives infinity, or the type's largest integer.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_min(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::min>(exec, values, lists, out, options);
}

/// The largest element, or NaN if there is one. An empty axis throws.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void max(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::max>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void max(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::max>(exec, x, out, options);
}

/// The largest element of each list. An empty list gives -infinity, or the type's least integer.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_max(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::max>(exec, values, lists, out, options);
}

/// The position of the first NaN, or else of the first least element. An empty axis throws.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void argmin(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::argmin>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void argmin(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::argmin>(exec, x, out, options);
}

/// That position in each list: [[5, 2, 2], [], [3]] gives [1, -1, 0].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_argmin(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                   const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::argmin>(exec, values, lists, out, options);
}

/// The position of the first NaN, or else of the first largest element. An empty axis throws.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void argmax(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::argmax>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void argmax(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::argmax>(exec, x, out, options);
}

/// That position in each list: [[2, 5, 5], [], [3]] gives [1, -1, 0].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_argmax(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                   const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::argmax>(exec, values, lists, out, options);
}

/// Whether any element of a mask is true. An empty axis gives false.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void any(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::any>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void any(const Exec& exec, const X& x, Out& out) {
  detail::call_reduction_into<detail::Reduce::any>(exec, x, out, {});
}

/// Whether any element of each list is true. An empty list gives false.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_any(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::any>(exec, values, lists, out, options);
}

/// Whether all elements of a mask are true. An empty axis gives true.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void all(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::all>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void all(const Exec& exec, const X& x, Out& out) {
  detail::call_reduction_into<detail::Reduce::all>(exec, x, out, {});
}

/// Whether all elements of each list are true. An empty list gives true.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_all(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::all>(exec, values, lists, out, options);
}

}  // namespace serrate
