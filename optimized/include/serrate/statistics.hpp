#pragma once

// Further reductions, along an axis and over each list. They follow the rules at the top of reduce.hpp. A floating
// result of a 16-bit type may be float.

#include <serrate/detail/reduce_calls.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// The product: [2, 3, 4] gives 24, and an empty axis 1. That of integers is int64, and wraps.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void prod(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::prod>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void prod(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::prod>(exec, x, out, options);
}

/// The product of each list: [[2, 3], [], [4]] gives [6, 1, 4].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_prod(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                 const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::prod>(exec, values, lists, out, options);
}

/// The sum of the squared distances from the mean, divided by n - correction: [1, 3] gives 1, or 2 with a correction of
/// 1. It is NaN unless n is above the correction. A large mean costs it no accuracy.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void var(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::var>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void var(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::var>(exec, x, out, options);
}

/// The variance of each list: [[1, 3], [], [4]] gives [1, NaN, 0].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_var(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::var>(exec, values, lists, out, options);
}

/// The square root of `var`.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void stddev(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::stddev>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void stddev(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::stddev>(exec, x, out, options);
}

/// The standard deviation of each list: [[1, 5], [], [4]] gives [2, NaN, 0].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_stddev(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                   const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::stddev>(exec, values, lists, out, options);
}

/// log(sum(exp(x))), without overflow. An empty axis gives -infinity.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void logsumexp(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::logsumexp>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void logsumexp(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::logsumexp>(exec, x, out, options);
}

/// The same for each list: [[0, 0], [], [1000]] gives [0.693, -infinity, 1000].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_logsumexp(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                      const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::logsumexp>(exec, values, lists, out, options);
}

/// How many elements are not zero, as int64. A NaN is not zero.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void count_nonzero(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {
  detail::call_reduction<detail::Reduce::count_nonzero>(exec, x, out, options);
}
template <detail::Instance Exec, detail::AnyView X, detail::Variable Out>
void count_nonzero(const Exec& exec, const X& x, Out& out, ReduceOptions options = {}) {
  detail::call_reduction_into<detail::Reduce::count_nonzero>(exec, x, out, options);
}

/// That number in each list: [[0, 7], [], [3]] gives [1, 0, 1].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out, class Options = ListReduceOptions>
void jagged_count_nonzero(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                          const Options& options = {}) {
  detail::call_list_reduction<detail::Reduce::count_nonzero>(exec, values, lists, out, options);
}

}  // namespace serrate
