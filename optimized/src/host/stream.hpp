#pragma once

// Streaming stores write whole cache lines to memory without reading them first.

#include <cstddef>
#include <cstdint>

#include <hwy/cache_control.h>

#include "core/chunks.hpp"
#include "core/tuning.hpp"

namespace serrate::detail {

inline constexpr std::int64_t kLine = 64;
inline constexpr std::int64_t kShortestStream = 4 * kLine;

inline std::int64_t bytes_to_line(const std::byte* address) {
  return static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(address) % kLine);
}

inline bool should_stream(std::int64_t count, std::int64_t bytes_each) {
  return static_cast<double>(count) * static_cast<double>(bytes_each) > static_cast<double>(tuning().stream_bytes);
}

// Streaming stores are weakly ordered, so the thread that made them must fence before it reports that it is done.
inline void finish_stream(bool stream) {
  if (stream) hwy::FlushStream();
}

}  // namespace serrate::detail
