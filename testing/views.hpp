#pragma once

// From run-time element types and ranks to the Views and execution space that the public functions take.

#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <Kokkos_Core.hpp>
#include <Kokkos_DynRankView.hpp>

#include <serrate/half.hpp>

#include "testing/guarded.hpp"

namespace testbed {

// A user's struct. The ops that only move elements are given it in place of uint64, which they treat as they do int64.
struct TwoWords {
  std::uint32_t low, high;
};

template <class T>
consteval Type find_type() {
  if (std::is_same_v<T, bool>) return Type::boolean;
  if (std::is_same_v<T, std::int8_t>) return Type::i8;
  if (std::is_same_v<T, std::uint8_t>) return Type::u8;
  if (std::is_same_v<T, std::int16_t>) return Type::i16;
  if (std::is_same_v<T, std::uint16_t>) return Type::u16;
  if (std::is_same_v<T, std::int32_t>) return Type::i32;
  if (std::is_same_v<T, std::uint32_t>) return Type::u32;
  if (std::is_same_v<T, std::int64_t>) return Type::i64;
  if (std::is_same_v<T, std::uint64_t> || std::is_same_v<T, TwoWords>) return Type::u64;
  if (std::is_same_v<T, serrate::half>) return Type::f16;
  if (std::is_same_v<T, serrate::bfloat16>) return Type::bf16;
  if (std::is_same_v<T, float>) return Type::f32;
  if (std::is_same_v<T, double>) return Type::f64;
  throw std::logic_error("no such element type");
}

template <class T>
inline constexpr Type type_of = find_type<T>();

template <class... T>
struct Types {
  static std::vector<Type> list() { return {type_of<T>...}; }
};

// A failing case shrinks towards the first of each set.
using Floating = Types<float, double, serrate::half, serrate::bfloat16>;
using Arithmetic = Types<float, double, serrate::half, serrate::bfloat16, std::int32_t, std::int64_t>;
using Masks = Types<bool, std::uint8_t>;
using Indices = Types<std::int64_t, std::int32_t>;
using AnyType = Types<float, double, serrate::half, serrate::bfloat16, std::int32_t, std::int64_t, bool, std::int8_t,
                      std::uint8_t, std::int16_t, std::uint16_t, std::uint32_t, std::uint64_t>;

using Movable = Types<float, double, serrate::half, serrate::bfloat16, std::int32_t, std::int64_t, bool, std::int8_t,
                      std::uint8_t, std::int16_t, std::uint16_t, std::uint32_t, TwoWords>;
using Sortable = Types<float, double, serrate::half, serrate::bfloat16, std::int32_t, std::int64_t, std::int8_t,
                       std::uint8_t, std::int16_t, std::uint16_t, std::uint32_t, std::uint64_t>;
using OffsetTypes = Types<std::int64_t, std::int32_t, std::uint64_t, std::uint32_t>;
using IntegerTypes = Types<std::int64_t, std::int32_t, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                           std::uint32_t, std::uint64_t>;

// Calls f(T{}) with the one of the types that is `type`.
template <class... T, class F>
void with_type(Types<T...> /*types*/, Type type, const F& f) {
  if (((type != type_of<T>) && ...)) throw std::logic_error(std::string("this argument cannot be ") + name_of(type));
  ((type == type_of<T> ? f(T{}) : void()), ...);
}

// Calls f(exec) with the execution space that the Runtime was given.
template <class F>
void with_exec(const F& f) {
  if (on_device()) {
    f(Kokkos::DefaultExecutionSpace());
  } else {
    f(Kokkos::DefaultHostExecutionSpace());
  }
}

// Throws unless the region has that type and a rank within those bounds. Kokkos finds the rank from the unset extents.
inline Kokkos::LayoutStride kokkos_layout(const Region& region, Type type, std::size_t least, std::size_t most) {
  if (region.type != type || region.shape.size() < least || region.shape.size() > most)
    throw std::logic_error(std::string("this View cannot be ") + name_of(region.type) + " " + text_of(region.shape));
  Kokkos::LayoutStride layout;
  for (std::size_t axis = 0; axis < 8; ++axis) {
    const bool exists = axis < region.shape.size();
    layout.dimension[axis] = exists ? static_cast<std::size_t>(region.shape[axis]) : KOKKOS_INVALID_INDEX;
    layout.stride[axis] = exists ? static_cast<std::size_t>(region.strides[axis]) : 0;
  }
  return layout;
}

template <class T, class Exec>
using AnyRankView = Kokkos::DynRankView<T, Kokkos::LayoutStride, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

// Of rank 0 to 7.
template <class T, class Exec>
  requires(!std::is_pointer_v<T>)
AnyRankView<T, Exec> view(const Exec& /*exec*/, const Region& region) {
  Kokkos::LayoutStride layout = kokkos_layout(region, type_of<T>, 0, 7);  // the constructor takes no const one
  return AnyRankView<T, Exec>(reinterpret_cast<T*>(region.data), layout);
}

template <class Data, class Exec>
using FixedRankView = Kokkos::View<Data, Kokkos::LayoutStride, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

// `Data` is T*, T** and so on.
template <class Data, class Exec>
  requires std::is_pointer_v<Data>
FixedRankView<Data, Exec> view(const Exec& /*exec*/, const Region& region) {
  using View = FixedRankView<Data, Exec>;
  using T = typename View::value_type;
  return View(reinterpret_cast<T*>(region.data), kokkos_layout(region, type_of<T>, View::rank(), View::rank()));
}

// An output that a test does not look at.
template <class View>
struct Spare {
  Memory memory;
  View view;
};

// With the shape of that DynRankView and no gaps, column-major if its rows lie together.
template <class Exec, class View>
Spare<View> spare_like(const Exec& exec, const View& like) {
  using T = typename View::value_type;
  Shape shape;
  for (std::size_t axis = 0; axis < like.rank(); ++axis) shape.push_back(static_cast<std::int64_t>(like.extent(axis)));
  const Memory memory(static_cast<std::size_t>(count(shape)) * sizeof(T));
  const Shape strides = like.stride(0) == 1 ? column_major_strides(shape) : row_major_strides(shape);
  return {memory, view<T>(exec, {.data = memory.data(), .type = type_of<T>, .shape = shape, .strides = strides})};
}

// The complex numbers whose two parts are the View's last axis.
template <class T, class... Properties>
Kokkos::DynRankView<Kokkos::complex<T>, Properties...> as_complex(const Kokkos::DynRankView<T, Properties...>& parts) {
  Kokkos::LayoutStride layout = parts.layout();
  for (std::size_t axis = 0; axis < 8; ++axis) {
    const bool exists = axis + 1 < parts.rank();
    layout.dimension[axis] = exists ? layout.dimension[axis] : KOKKOS_INVALID_INDEX;
    layout.stride[axis] = exists ? layout.stride[axis] / 2 : 0;
  }
  return Kokkos::DynRankView<Kokkos::complex<T>, Properties...>(reinterpret_cast<Kokkos::complex<T>*>(parts.data()),
                                                                layout);
}

// Copies a variable's bytes to the start of a View.
template <class T, class View>
void store(const T& variable, const View& out) {
  write_bytes(reinterpret_cast<std::byte*>(out.data()), std::as_bytes(std::span(&variable, 1)));
}

// A new contiguous View of zeros.
template <class Exec>
Kokkos::View<std::int64_t*, typename Exec::memory_space> zeroed_integers(const Exec& /*exec*/, std::size_t size) {
  return Kokkos::View<std::int64_t*, typename Exec::memory_space>("integers", size);
}

// Calls f(view) with a View of the region, whose type is one of these.
template <class... T, class Exec, class F>
void with_view(Types<T...> types, const Exec& exec, const Region& region, const F& f) {
  with_type(types, region.type, [&]<class Element>(Element) { f(view<Element>(exec, region)); });
}

template <class T>
T from_bits(Bits bits) {
  T element;
  std::memcpy(static_cast<void*>(&element), &bits, sizeof(T));
  return element;
}

}  // namespace testbed
