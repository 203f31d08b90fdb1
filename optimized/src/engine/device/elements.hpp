#pragma once

// Single elements, by their addresses.

#include <cstddef>
#include <cstdint>

#include "engine/core/convert.hpp"
#include "engine/core/dtypes.hpp"
#include "engine/device/grid.hpp"

namespace serrate::detail {

template <class T>
SERRATE_INLINE T read(const std::byte* from) {
  return *reinterpret_cast<const T*>(from);
}

template <class T>
SERRATE_INLINE void write(std::byte* to, T value) {
  *reinterpret_cast<T*>(to) = value;
}

// What was added up in A, as an element T or, where the caller asked for that, as it is.
template <class T, class A>
SERRATE_INLINE void write_sum(std::byte* to, DType dtype, A sum) {
  if (sizeof(T) < sizeof(A) && size_of(dtype) == sizeof(A)) return write(to, sum);
  write(to, convert<T>(sum));
}

// Numbers the threads of a kernel by unit and column, with the columns fastest.
class Columns {
 public:
  explicit Columns(const Loop& loop) : grid_(loop), count_(loop.size), divisor_(loop.size) {}

  SERRATE_INLINE std::int64_t count() const { return count_; }
  // Returns the unit, and leaves the column in `thread`.
  SERRATE_INLINE std::int64_t split(std::int64_t& thread) const { return divisor_.split(thread); }
  SERRATE_INLINE Steps offsets(std::int64_t column) const { return grid_.place<1>(column).at; }

 private:
  Grid grid_;
  std::int64_t count_;
  Divisor divisor_;
};

}  // namespace serrate::detail
