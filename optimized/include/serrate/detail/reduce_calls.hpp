#pragma once

// The steps that all reductions' calls share.

#include <cstdint>
#include <optional>
#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/detail/scalar.hpp>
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
    static_assert(dtype_of<Out> == DType::i64, "serrate: a sum of integers or bools must be int64");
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

template <class Out, class Scalar>
std::optional<std::uint64_t> empty_bits(const char* op, Scalar value) {
  if constexpr (std::is_same_v<Scalar, std::nullopt_t>) {
    return value;
  } else {
    return scalar_bits<dtype_of<Out>>(op, value);
  }
}

template <Reduce kOp, class X, class Out>
constexpr void require_types() {
#define SERRATE_ROW(name, types, result, ...) \
  if constexpr (kOp == Reduce::name) {        \
    require_##types<X>();                     \
    require_result_##result<X, Out>();        \
  }
  SERRATE_REDUCTIONS(SERRATE_ROW)
#undef SERRATE_ROW
}

template <Reduce kOp, class Exec, class X, class Out>
void call_reduction(const Exec& exec, const X& x, const Out& out, ReduceOptions options) {
  require_types<kOp, X, Out>();
  const Region region(name_of(kOp));
  reduce_axis(erase_exec(exec), kOp, input<Exec>(x), output<Exec>(out), options);
}

// The op writes a `Result`, which the variable then holds exactly.
template <Reduce kOp, class Exec, class X, class Variable>
void call_reduction_into(const Exec& exec, const X& x, Variable& out, ReduceOptions options) {
  using Element = typename X::non_const_value_type;
  constexpr bool widens =
      std::is_floating_point_v<Variable> && is_floating(dtype_of<X>) && sizeof(Variable) > sizeof(Element);
  constexpr bool is_total = kOp != Reduce::min && kOp != Reduce::max;
  using Narrow = std::conditional_t<is_total && sizeof(Element) == 2, float, Element>;
  using Result = std::conditional_t<widens, Narrow, Variable>;
  require_types<kOp, X, Kokkos::View<Result, Kokkos::HostSpace>>();
  const Region region(name_of(kOp));
  Result result;
  reduce_to_host(erase_exec(exec), kOp, input<Exec>(x), find_dtype<Result>(), &result, options);
  if constexpr (widens && sizeof(Result) == 2) {
    out = static_cast<float>(result);
  } else {
    out = result;
  }
}

template <Reduce kOp, class Exec, class Values, class Out, class Scalar>
void call_list_reduction(const Exec& exec, const Values& values, const Offsets& lists, const Out& out, Scalar empty,
                         ListReduceOptions options) {
  require_types<kOp, Values, Out>();
  const char* name = jagged_name_of(kOp);
  const Region region(name);
  reduce_lists(erase_exec(exec), kOp, input<Exec>(values), level_of(lists), output<Exec>(out),
               empty_bits<Out>(name, empty), options);
}

}  // namespace serrate::detail
