#pragma once

// The steps that all reductions' calls share.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/parts.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/offsets.hpp>

namespace serrate::detail {

template <class X, class Out>
constexpr void require_result_Same() {
  require_one_type<X, Out>();
}

template <class X, class Out>
constexpr void require_result_Summed() {
  if constexpr (is_floating(dtype_of<X>)) {
    require_sum_of<X, Out>();
  } else {
    static_assert(dtype_of<Out> == DType::i64, "serrate: a product of integers must be int64");
  }
}

template <class X, class Out>
constexpr void require_result_Total() {
  if constexpr (is_floating(dtype_of<X>)) {
    require_sum_of<X, Out>();
  } else {
    constexpr bool is_own_type = is_unsigned(dtype_of<X>) && dtype_of<Out> == dtype_of<X>;
    static_assert(dtype_of<Out> == DType::i64 || dtype_of<Out> == DType::u64 || is_own_type,
                  "serrate: a sum of integers or bools must be int64 or uint64, or have their own unsigned type");
  }
}

template <class X, class Out>
constexpr void require_result_Position() {
  static_assert(dtype_of<Out> == DType::i64, "serrate: positions must be int64");
}

template <class X, class Out>
constexpr void require_result_Count() {
  static_assert(dtype_of<Out> == DType::i64, "serrate: counts must be int64");
}

template <class X, class Out>
constexpr void require_result_Mask() {
  require_Mask<Out>();
}

template <Reduce kOp, class X, class Out>
constexpr void require_types() {
  static_assert(kOp == Reduce::sum || kOp == Reduce::mean || !holds_complex<X>,
                "serrate: of the reductions, only sum and mean take complex numbers");
  require_both_complex_or_neither<X, Out>();
#define SERRATE_ROW(name, types, result, ...)            \
  if constexpr (kOp == Reduce::name) {                   \
    require_##types<PartsOf<X>>();                       \
    require_result_##result<PartsOf<X>, PartsOf<Out>>(); \
  }
  SERRATE_REDUCTIONS(SERRATE_ROW)
#undef SERRATE_ROW
}

template <Reduce kOp>
ReduceOp reduce_op() {
#define SERRATE_ROW(name, types, result, empty, kernels) \
  if constexpr (kOp == Reduce::name) return {kOp, &run_##kernels};
  SERRATE_REDUCTIONS(SERRATE_ROW)
#undef SERRATE_ROW
}

template <Reduce kOp, class Exec, class X, class Out>
void call_reduction(const Exec& exec, const X& x, const Out& out, ReduceOptions options) {
  require_types<kOp, X, Out>();
  const Region region(name_of(kOp));
  reduce_axis(erase_exec(exec), reduce_op<kOp>(), input_in_parts<Exec>(x), output_in_parts<Exec>(out), options);
}

// The op writes a `Result` for each part, which the variable then holds exactly.
template <Reduce kOp, class Exec, class X, class Out>
void call_reduction_into(const Exec& exec, const X& x, Out& out, ReduceOptions options) {
  using Element = typename PartOf<typename X::non_const_value_type>::Type;
  using Part = typename PartOf<Out>::Type;
  constexpr bool widens =
      std::is_floating_point_v<Part> && is_floating(find_dtype<Element>()) && sizeof(Part) > sizeof(Element);
  static_assert(!widens || sizeof(Element) < sizeof(double) || kOp == Reduce::min || kOp == Reduce::max,
                "serrate: doubles are reduced in double, so the variable must be a double");
  using Total = std::conditional_t<std::is_same_v<Part, float>, float, double>;
  using Widened = std::conditional_t<kOp == Reduce::min || kOp == Reduce::max, Element, Total>;
  using Result = std::conditional_t<widens, Widened, Part>;
  using Checked = std::conditional_t<widens, Element, Part>;
  require_types<
      kOp, X,
      Kokkos::View<std::conditional_t<is_complex<Out>, Kokkos::complex<Checked>, Checked>, Kokkos::HostSpace>>();
  const Region region(name_of(kOp));
  Result result[2];
  reduce_to_host(erase_exec(exec), reduce_op<kOp>(), input_in_parts<Exec>(x), find_dtype<Result>(), result, options);
  if constexpr (is_complex<Out>) {
    out = Out(result[0], result[1]);
  } else if constexpr (widens && sizeof(Result) == 2) {
    out = static_cast<float>(result[0]);
  } else {
    out = result[0];
  }
}

template <Reduce kOp, class Exec, class Values, class Out, class Options>
void call_list_reduction(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                         const Options& options) {
  require_types<kOp, Values, Out>();
  static_assert(std::is_same_v<Options, ListReduceOptions>,
                "serrate: after out come the options, such as {.empty = 0} or {.correction = 1}, and no bare number");
  if constexpr (std::is_same_v<Options, ListReduceOptions>) {
    const Region region(jagged_name_of(kOp));
    reduce_lists(erase_exec(exec), reduce_op<kOp>(), input_in_parts<Exec>(values), level_of(lists),
                 output_in_parts<Exec>(out), options);
  }
}

}  // namespace serrate::detail
