#pragma once

// From a parameter's C++ type to its Form, and from a Region back to an argument of that type.

#include <cstddef>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <serrate/check/kokkos_memory.hpp>
#include <serrate/check/parameter.hpp>
#include <serrate/half.hpp>

namespace serrate::check::detail {

template <class T>
constexpr Type element_type() {
  if constexpr (std::is_same_v<T, bool>) {
    return Type::boolean;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    constexpr bool kSigned = std::is_signed_v<T>;
    if (sizeof(T) == 1) return kSigned ? Type::i8 : Type::u8;
    if (sizeof(T) == 2) return kSigned ? Type::i16 : Type::u16;
    if (sizeof(T) == 4) return kSigned ? Type::i32 : Type::u32;
    return kSigned ? Type::i64 : Type::u64;
  } else if constexpr (std::is_same_v<T, float>) {
    return Type::f32;
  } else if constexpr (std::is_same_v<T, double>) {
    return Type::f64;
  } else if constexpr (std::is_same_v<T, half> || std::is_same_v<T, Kokkos::Experimental::half_t>) {
    return Type::f16;
  } else {
    static_assert(std::is_same_v<T, bfloat16> || std::is_same_v<T, Kokkos::Experimental::bhalf_t>,
                  "serrate::check: an element must be a bool, an integer, or a floating number of 16, 32 or 64 bits");
    return Type::bf16;
  }
}

template <class View>
View view_of(const Region& region) {
  typename View::array_layout layout;
  for (std::size_t axis = 0; axis < 8; ++axis) {
    const bool exists = axis < region.shape.size();
    layout.dimension[axis] = exists ? static_cast<std::size_t>(region.shape[axis]) : KOKKOS_INVALID_INDEX;
    if constexpr (std::is_same_v<typename View::array_layout, Kokkos::LayoutStride>)
      layout.stride[axis] = exists ? static_cast<std::size_t>(region.strides[axis]) : 0;
  }
  return View(reinterpret_cast<typename View::value_type*>(region.data), layout);
}

// `Data` is a View, or a data type such as double*[3], which stands for Kokkos::View<Data>.
template <class Data>
struct AsView {
  using View = std::conditional_t<Kokkos::is_view<Data>::value, Data, Kokkos::View<Data>>;
  using Element = typename View::value_type;
  using Layout = typename View::array_layout;
  using HostView = Kokkos::View<typename View::data_type, Layout, Kokkos::HostSpace>;

  static constexpr bool kIsRight = std::is_same_v<Layout, Kokkos::LayoutRight>;
  static constexpr bool kIsLeft = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  static_assert(kIsRight || kIsLeft || std::is_same_v<Layout, Kokkos::LayoutStride>,
                "serrate::check: a View must have LayoutRight, LayoutLeft or LayoutStride");

  static Form form() {
    Form form{.type = element_type<std::remove_const_t<Element>>(), .space = memory_of<typename View::memory_space>()};
    if (!kIsRight) form.layouts = kIsLeft ? Form::Layouts::left : Form::Layouts::any;
    form.run_time_rank = View::rank_dynamic();
    for (std::size_t axis = form.run_time_rank; axis != View::rank(); ++axis)
      form.compile_time_extents.push_back(static_cast<std::int64_t>(View::static_extent(axis)));
    form.is_aligned = View::memory_traits::is_aligned;
    return form;
  }

  static View for_kernel(const Region& region) { return view_of<View>(region); }
  static HostView for_reference(const Region& region) { return view_of<HostView>(region); }

  Parameter parameter;
};

// A variable on the host.
template <class T>
struct AsNumber {
  static Form form() { return {.type = element_type<std::remove_const_t<T>>()}; }
  static T& for_kernel(const Region& region) { return *reinterpret_cast<T*>(region.data); }
  static T& for_reference(const Region& region) { return for_kernel(region); }

  Parameter parameter;
};

}  // namespace serrate::check::detail
