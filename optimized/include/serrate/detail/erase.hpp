#pragma once

// The compile-time checks on a call's arguments, and the erasure of their types.

#include <cstdint>
#include <type_traits>

#include <Kokkos_Core.hpp>
#include <Kokkos_DynRankView.hpp>

#include <serrate/detail/tensor.hpp>
#include <serrate/half.hpp>

namespace serrate::detail {

// The constraints leave a caller's own overloads alone. When no overload fits, the compiler quotes their messages.
constexpr bool holds(bool condition, const char* /*message*/) { return condition; }

template <class T>
concept Instance =
    holds(Kokkos::is_execution_space_v<T>, "serrate: the first argument must be an execution space instance");

template <class T>
concept AnyView = holds(Kokkos::is_view_v<T> || Kokkos::is_dyn_rank_view_v<T>,
                        "serrate: this argument must be a Kokkos::View, such as a DualView's view_device()");

template <class T>
inline constexpr bool is_number =
    std::is_arithmetic_v<T> || std::is_same_v<T, half> || std::is_same_v<T, bfloat16> ||
    std::is_same_v<T, Kokkos::Experimental::half_t> || std::is_same_v<T, Kokkos::Experimental::bhalf_t>;

template <class T>
concept ViewOrScalar =
    holds(AnyView<T> || is_number<T>,
          "serrate: this argument must be a number or a Kokkos::View, such as a DualView's view_device()");

template <class T>
inline constexpr bool is_complex = false;
template <class Part>
inline constexpr bool is_complex<Kokkos::complex<Part>> = true;

// Where a reduction over all axes may put its result.
template <class T>
concept Variable = (is_number<T> || is_complex<T>) && !std::is_const_v<T>;

// Whether Serrate can compute with it. Other types it can only move.
template <class T>
inline constexpr bool has_dtype = is_number<T> && sizeof(T) <= 8;

// A DynRankView's rank is checked at run time.
template <class View>
constexpr bool may_have_rank(int rank) {
  if constexpr (Kokkos::is_view_v<View>) return static_cast<int>(View::rank()) == rank;
  return true;
}

template <class View>
constexpr bool may_have_axes() {
  return !Kokkos::is_view_v<View> || !may_have_rank<View>(0);
}

template <class T>
constexpr DType find_dtype() {
  if constexpr (std::is_same_v<T, bool>) {
    return DType::boolean;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    constexpr DType by_size[] = {DType::i8, DType::i16, DType::i32, DType::i32, DType::i64};
    return static_cast<DType>(static_cast<int>(by_size[sizeof(T) / 2]) + (std::is_unsigned_v<T> ? 1 : 0));
  } else if constexpr (std::is_same_v<T, float>) {  // Kokkos's half types are float on host builds
    return DType::f32;
  } else if constexpr (std::is_same_v<T, half> || std::is_same_v<T, Kokkos::Experimental::half_t>) {
    return DType::f16;
  } else if constexpr (std::is_same_v<T, bfloat16> || std::is_same_v<T, Kokkos::Experimental::bhalf_t>) {
    return DType::bf16;
  } else {
    static_assert(std::is_same_v<T, double>,
                  "serrate: the element type must be bool, an integer, half, bfloat16, float or double");
    return DType::f64;
  }
}

template <class View>
constexpr DType find_view_dtype() {
  static_assert(AnyView<View>, "serrate: this argument must be a Kokkos::View, such as a DualView's view_device()");
  return find_dtype<typename View::non_const_value_type>();
}

template <class View>
inline constexpr DType dtype_of = find_view_dtype<View>();

template <class First, class... Rest>
constexpr void require_one_type() {
  static_assert(((dtype_of<First> == dtype_of<Rest>) && ...), "serrate: the Views must have the same element type");
}

// What is added up in float may stay float.
template <class Terms, class Sum>
constexpr void require_sum_of() {
  if constexpr (dtype_of<Sum> != computed(dtype_of<Terms>)) require_one_type<Terms, Sum>();
}

template <class View>
constexpr void require_Floating() {
  static_assert(is_floating(dtype_of<View>), "serrate: this op needs half, bfloat16, float or double elements");
}

template <class View>
constexpr void require_Arithmetic() {
  static_assert(is_arithmetic(dtype_of<View>), "serrate: this op needs floating, int32 or int64 elements");
}

template <class View>
constexpr void require_Summable() {
  find_view_dtype<View>();
}

template <class View>
constexpr void require_Countable() {
  static_assert(is_arithmetic(dtype_of<View>) || dtype_of<View> == DType::boolean,
                "serrate: a count needs floating, int32, int64 or bool elements");
}

template <class View>
constexpr void require_Mask() {
  static_assert(is_mask(dtype_of<View>), "serrate: a mask must hold bool or uint8");
}

template <class View>
constexpr void require_Sortable() {
  static_assert(dtype_of<View> != DType::boolean, "serrate: a sort needs floating or integer elements");
}

template <class View>
constexpr void require_Index() {
  static_assert(is_integer(dtype_of<View>), "serrate: indices must be integers");
}

template <class ExecutionSpace>
Exec erase_exec(const ExecutionSpace& exec) {
  static_assert(Kokkos::is_execution_space_v<ExecutionSpace>,
                "serrate: the first argument must be an execution space instance");
  if constexpr (std::is_same_v<ExecutionSpace, Kokkos::DefaultHostExecutionSpace>) {
    return {Space::host, &exec};
  } else {
    return {std::is_same_v<ExecutionSpace, Kokkos::DefaultExecutionSpace> ? Space::device : Space::serial, &exec};
  }
}

// Each element is `words` of the dtype.
template <class View>
Tensor erase_view_as(const View& view, DType dtype, int words) {
  Tensor tensor;
  tensor.dtype = dtype;
  tensor.words = words;
  tensor.data = static_cast<std::byte*>(const_cast<void*>(static_cast<const void*>(view.data())));
  tensor.scalar = 0;
  tensor.rank = static_cast<int>(view.rank());
  if constexpr (may_have_axes<View>()) {
    for (int axis = 0; axis < tensor.rank; ++axis) {
      tensor.extent[axis] = static_cast<std::int64_t>(view.extent(axis));
      tensor.stride[axis] = static_cast<std::int64_t>(view.stride(axis)) * words;
    }
  }
  return tensor;
}

template <class View>
Tensor erase_view(const View& view) {
  return erase_view_as(view, dtype_of<View>, 1);
}

template <class ExecutionSpace, class View>
inline constexpr bool can_reach = Kokkos::SpaceAccessibility<ExecutionSpace, typename View::memory_space>::accessible;

template <class ExecutionSpace, class View>
constexpr void require_reach() {
  static_assert(can_reach<ExecutionSpace, View>, "serrate: the execution space cannot reach this View's memory");
}

template <class View>
constexpr void require_writable() {
  static_assert(!std::is_const_v<typename View::value_type>, "serrate: the output View must not be const");
}

template <class ExecutionSpace, class View>
Tensor input(const View& view) {
  require_reach<ExecutionSpace, View>();
  return erase_view(view);
}

template <class ExecutionSpace, class View>
Tensor output(const View& view) {
  require_writable<View>();
  return input<ExecutionSpace>(view);
}

template <class ExecutionSpace, class View>
Tensor mask_input(const View& view) {
  require_Mask<View>();
  return input<ExecutionSpace>(view);
}

template <class ExecutionSpace, class View>
Tensor mask_output(const View& view) {
  require_Mask<View>();
  return output<ExecutionSpace>(view);
}

template <class ExecutionSpace, class View>
Tensor index_input(const View& view) {
  require_Index<View>();
  return input<ExecutionSpace>(view);
}

// Positions and counts are never negative, so they are written as the signed type of their size.
template <class ExecutionSpace, class View>
Tensor index_output(const View& view) {
  static_assert(is_index(dtype_of<View>), "serrate: this output must hold 32- or 64-bit integers");
  Tensor tensor = output<ExecutionSpace>(view);
  tensor.dtype = size_of(dtype_of<View>) == 8 ? DType::i64 : DType::i32;
  return tensor;
}

}  // namespace serrate::detail
