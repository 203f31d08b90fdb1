#pragma once

// Cumulative sums and the softmax family, down each column of each list. Values and `out` are [N, ...], and `out` may
// be an input. Long lists use scratch memory, which blocks when it grows. docs/ops.md gives the error bounds.

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/parts.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

namespace detail {

template <class Values, class Out>
constexpr void require_running_sum() {
  require_both_complex_or_neither<Values, Out>();
  constexpr DType terms = dtype_of<PartsOf<Values>>, sums = dtype_of<PartsOf<Out>>;
  if constexpr (is_floating(terms)) {
    require_sum_of<PartsOf<Values>, PartsOf<Out>>();
  } else {
    static_assert(
        (is_integer(sums) && sums == terms) || (is_index(sums) && size_of(sums) >= size_of(terms)),
        "serrate: a cumulative sum of integers must have their type, or 32 or 64 bits and no fewer than they");
  }
}

}  // namespace detail

/// Each row plus all before it in its list. `out` has the type of the values, or is float for a 16-bit type.
/// For integers and bools it may be any integer of 32 or 64 bits that is no narrower, and it wraps. A Kokkos::complex
/// is its two parts. Sums of terms that are not negative never fall, and a term of zero changes nothing.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_cumsum(const Exec& exec, const Values& values, const Offsets& lists, const Out& out) {
  detail::require_running_sum<Values, Out>();
  const detail::Region region("jagged_cumsum");
  detail::scan_lists(detail::erase_exec(exec), detail::Scan::cumsum, detail::input_in_parts<Exec>(values),
                     detail::level_of(lists), detail::output_in_parts<Exec>(out));
}

/// The same along an axis of a dense View: [1, 2, 3] gives [1, 3, 6].
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void cumsum(const Exec& exec, const X& x, const Out& out, ScanOptions options = {}) {
  detail::require_running_sum<X, Out>();
  const detail::Region region("cumsum");
  detail::cumsum(detail::erase_exec(exec), detail::input_in_parts<Exec>(x), detail::output_in_parts<Exec>(out),
                 options);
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
