#pragma once

// Cumulative sums and the softmax family, down each column of each list. Values and `out` are [N, ...], and `out` may
// be an input. Long lists use scratch memory, which blocks when it grows. docs/ops.md gives the error bounds.

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

namespace detail {

template <class Values, class Out>
constexpr void require_running_sum() {
  require_Arithmetic<Values>();
  if constexpr (dtype_of<Values> != DType::i32 || dtype_of<Out> != DType::i64) require_sum_of<Values, Out>();
}

}  // namespace detail

/// Each row plus all before it in its list. `out` has the type of the values, or is int64 for int32, or float for a
/// 16-bit type. Sums of terms that are not negative never fall, and a term of zero changes nothing.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_cumsum(const Exec& exec, const Values& values, const Offsets& lists, const Out& out) {
  detail::require_running_sum<Values, Out>();
  const detail::Region region("jagged_cumsum");
  detail::scan_lists(detail::erase_exec(exec), detail::Scan::cumsum, detail::input<Exec>(values),
                     detail::level_of(lists), detail::output<Exec>(out));
}

/// The same along an axis of a dense View: [1, 2, 3] gives [1, 3, 6].
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void cumsum(const Exec& exec, const X& x, const Out& out, ScanOptions options = {}) {
  detail::require_running_sum<X, Out>();
  const detail::Region region("cumsum");
  detail::cumsum(detail::erase_exec(exec), detail::input<Exec>(x), detail::output<Exec>(out), options);
}

/// exp(x - max) / sum(exp(x - max)). A list that holds NaN or +inf, or nothing but -inf, gives NaN.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_softmax(const Exec& exec, const Values& values, const Offsets& lists, const Out& out) {
  detail::require_Floating<Values>();
  detail::require_one_type<Values, Out>();
  const detail::Region region("jagged_softmax");
  detail::scan_lists(detail::erase_exec(exec), detail::Scan::softmax, detail::input<Exec>(values),
                     detail::level_of(lists), detail::output<Exec>(out));
}

/// (x - max) - log(sum(exp(x - max))).
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_log_softmax(const Exec& exec, const Values& values, const Offsets& lists, const Out& out) {
  detail::require_Floating<Values>();
  detail::require_one_type<Values, Out>();
  const detail::Region region("jagged_log_softmax");
  detail::scan_lists(detail::erase_exec(exec), detail::Scan::log_softmax, detail::input<Exec>(values),
                     detail::level_of(lists), detail::output<Exec>(out));
}

/// (gradient - sum(gradient * softmax)) * softmax, from jagged_softmax's result and the gradient of that.
template <detail::Instance Exec, detail::AnyView Softmax, detail::AnyView Gradient, detail::AnyView Out>
void jagged_softmax_backward(const Exec& exec, const Softmax& softmax, const Gradient& gradient, const Offsets& lists,
                             const Out& out) {
  detail::require_Floating<Softmax>();
  detail::require_one_type<Softmax, Gradient, Out>();
  const detail::Region region("jagged_softmax_backward");
  detail::softmax_gradient(detail::erase_exec(exec), detail::input<Exec>(softmax), detail::input<Exec>(gradient),
                           detail::level_of(lists), detail::output<Exec>(out));
}

}  // namespace serrate
