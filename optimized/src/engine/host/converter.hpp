#pragma once

#include <cstdint>

#include "engine/host/copy_block.hpp"
#include "engine/host/host_map.hpp"

namespace serrate::detail {

// Copies rectangles of any strides from one dtype to another. Kernels use it to fill and empty tiles of the type that
// they compute in, and so need no version per dtype and layout.
class Converter {
 public:
  Converter(DType to, DType from);

  void operator()(const Plane& to, const Plane& from, std::int64_t width, std::int64_t height) const;

 private:
  void run(std::byte* to, const std::byte* from, std::int64_t count) const { cast_(to, {{from}, {-1}}, count, false); }

  decltype(RunKernel::run) cast_;  // null for one dtype
  int to_size_, from_size_;
};

// The dtype of a kernel's lanes.
template <class A>
inline constexpr DType kDTypeOf = std::is_floating_point_v<A> ? (sizeof(A) == 4 ? DType::f32 : DType::f64)
                                                              : (sizeof(A) == 4 ? DType::i32 : DType::i64);

template <class T>
Plane tile_of(const T* data, std::int64_t pitch) {
  return {reinterpret_cast<std::byte*>(const_cast<T*>(data)), sizeof(T), pitch * std::int64_t{sizeof(T)}, true};
}

}  // namespace serrate::detail
