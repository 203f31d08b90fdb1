#pragma once

// The host's scan of lengths into offsets. Each thread sums its own part as it finds them, and a second pass adds what
// came before. One thread needs no second pass.

#include <algorithm>
#include <cstdint>
#include <optional>

#include "engine/core/chunks.hpp"
#include "engine/core/tensors.hpp"

namespace serrate::detail {

// Unsigned, so that a negative length is a huge one.
struct RunningSum {
  std::uint64_t total = 0, longest = 0;

  std::int64_t add(std::int64_t length) {
    if (static_cast<std::uint64_t>(length) > longest) [[unlikely]] {
      asm("");  // keeps the branch, as a conditional move makes each length wait for the last
      longest = static_cast<std::uint64_t>(length);
    }
    return static_cast<std::int64_t>(total += static_cast<std::uint64_t>(length));
  }
};

// scan(first, last) sets entries[i + 1] = sum.add(length of list i) for those lists, and returns that RunningSum. The
// result is nothing if a length may be bad.
template <class Scan>
std::optional<Level> scan_on_host(Exec exec, const char* op, std::int64_t count, std::int64_t* entries,
                                  const Scan& scan) {
  constexpr std::int64_t kMostParts = 256, kCostPerLength = 32;
  const std::int64_t parts = std::min(chunk_count(exec, static_cast<double>(count) * kCostPerLength), kMostParts);
  const std::int64_t part_size = count / parts + 1;
  RunningSum sums[kMostParts];
  for_each_chunk(exec, op, parts, part_size * kCostPerLength, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t part = first; part < last; ++part)
      sums[part] = scan(std::min(part * part_size, count), std::min((part + 1) * part_size, count));
  });
  const std::uint64_t longest = std::ranges::max_element(sums, sums + parts, {}, &RunningSum::longest)->longest;
  if (longest >= static_cast<std::uint64_t>(INT64_MAX / (count + 1))) return std::nullopt;

  for (std::int64_t part = 1; part < parts; ++part) sums[part].total += sums[part - 1].total;
  entries[0] = 0;
  std::int64_t* const later = entries + 1 + std::min(part_size, count);
  for_each_chunk(
      exec, op, std::max<std::int64_t>(count - part_size, 0), kCostPerLength, [&](std::int64_t i, std::int64_t last) {
        while (i < last) {
          const auto before = static_cast<std::int64_t>(sums[i / part_size].total);
          const std::int64_t end = std::min((i / part_size + 1) * part_size, last);
          std::transform(later + i, later + end, later + i, [=](std::int64_t entry) { return entry + before; });
          i = end;
        }
      });
  return made_level(exec, entries, count, entries[count], static_cast<std::int64_t>(longest));
}

}  // namespace serrate::detail
