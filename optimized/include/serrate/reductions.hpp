#pragma once

// sum, mean, min, max, argmin, argmax, any and all, along an axis and over each list.
//
// Integer and bool sums are int64, and so are positions. A floating sum of n terms is within
// min(n, 512 + 8 log2 n) u sum(|x|) before its last rounding, where u is 2^-53 for double and 2^-24 otherwise. min and
// max propagate NaN, and ties go to the first. Long lists and axes use scratch memory, which blocks when it grows.

#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/scalar.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {
namespace detail {

template <class X, class Out>
constexpr void require_result_Same() {
  require_one_type<X, Out>();
}

template <class X, class Out>
constexpr void require_result_Summed() {
  if constexpr (is_floating(dtype_of<X>)) {
    require_one_type<X, Out>();
  } else {
    static_assert(dtype_of<Out> == DType::i64, "serrate: a sum of integers or bools must be int64");
  }
}

template <class X, class Out>
constexpr void require_result_Position() {
  static_assert(dtype_of<Out> == DType::i64, "serrate: positions must be int64");
}

template <class X, class Out>
constexpr void require_result_Mask() {
  require_Mask<Out>();
}

template <class Out, class Scalar>
std::optional<std::uint64_t> empty_bits(const char* op, Scalar value) {
  if constexpr (std::is_same_v<Scalar, std::nullopt_t>) {
    return value;
  } else {
    return scalar_bits<dtype_of<Out>>(op, value);
  }
}

}  // namespace detail

/// `name(exec, x, out, {.axis})`. `out` has the shape of x without the axis, or with 1 in its place. Without an axis it
/// is over all of them, and a position is in row-major order. An empty axis gives 0 for sum, NaN for mean, false for
/// any and true for all. The others throw.
///
/// `jagged_name(exec, values, lists, out, empty)` takes [N, ...] to [B, ...], and a position is local to its list. By
/// default an empty list gives 0 for sum and mean, -1 for a position, and otherwise the identity.
#define SERRATE_ROW(name, types, result)                                                              \
  template <class Exec, class X, class Out>                                                           \
  void name(const Exec& exec, const X& x, const Out& out, ReduceOptions options = {}) {               \
    detail::require_##types<X>();                                                                     \
    detail::require_result_##result<X, Out>();                                                        \
    detail::reduce_axis(detail::erase_exec(exec), detail::Reduce::name, detail::input<Exec>(x),       \
                        detail::output<Exec>(out), options);                                          \
  }                                                                                                   \
  template <class Exec, class Values, class Out, class Scalar = std::nullopt_t>                       \
  void jagged_##name(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,    \
                     Scalar empty = std::nullopt) {                                                   \
    detail::require_##types<Values>();                                                                \
    detail::require_result_##result<Values, Out>();                                                   \
    detail::reduce_lists(detail::erase_exec(exec), detail::Reduce::name, detail::input<Exec>(values), \
                         detail::level_of(lists), detail::output<Exec>(out),                          \
                         detail::empty_bits<Out>("jagged_" #name, empty));                            \
  }
SERRATE_REDUCTIONS(SERRATE_ROW)
#undef SERRATE_ROW

}  // namespace serrate
