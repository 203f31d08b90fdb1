#pragma once

// Hints to the memory system. Streaming stores write whole cache lines to memory without reading them first.

#include <cstddef>
#include <cstdint>

#include <hwy/cache_control.h>

#include "engine/core/chunks.hpp"
#include "engine/core/tuning.hpp"

namespace serrate::detail {

inline constexpr std::int64_t kLine = 64;
inline constexpr std::int64_t kShortestRaggedStream = 32 * kLine;

// The hardware's own prefetch stops at each page, and after each mispredicted branch.
inline constexpr std::int64_t kFetchedAhead = 2048;

inline std::int64_t bytes_to_line(const std::byte* address) {
  return static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(address) % kLine);
}

// A line that a run covers only in part takes ordinary stores, whose miss holds up the streaming ones behind it.
inline bool is_worth_streaming(const std::byte* to, std::int64_t bytes) {
  return bytes >= kShortestRaggedStream || (bytes >= kLine && bytes_to_line(to) == 0 && bytes % kLine == 0);
}

inline bool outgrows_caches(std::int64_t count, std::int64_t bytes_each) {
  return static_cast<double>(count) * static_cast<double>(bytes_each) > static_cast<double>(tuning().cached_bytes);
}

inline bool should_stream(std::int64_t count, std::int64_t bytes_each) {
  return tuning().may_stream && outgrows_caches(count, bytes_each);
}

enum CacheLevel : std::uint8_t { kSecondCache = 2, kFirstCache = 3 };

// The address need not be inside any allocation.
template <CacheLevel level = kFirstCache>
[[gnu::always_inline]] inline void prefetch(const std::byte* base, std::int64_t offset) {
  __builtin_prefetch(
      reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + static_cast<std::uintptr_t>(offset)), 0,
      level);
}

// Streaming stores are weakly ordered, so the thread that made them must fence before it reports that it is done.
inline void finish_stream(bool stream) {
  if (stream) hwy::FlushStream();
}

}  // namespace serrate::detail
