#include <algorithm>
#include <numeric>
#include <type_traits>

#include "engine/core/chunks.hpp"
#include "engine/core/dtypes.hpp"
#include "engine/core/tensors.hpp"
#include "engine/offsets/host_scan.hpp"
#include "engine/offsets/levels.hpp"

namespace serrate::detail {
namespace {

constexpr std::int64_t kMostBlocks = 256;

template <class Length>
RunningSum scan_lengths(const Length* length, std::int64_t stride, std::int64_t* entry, const std::int64_t* end) {
  RunningSum sum;
#pragma GCC unroll 4
  for (; entry < end; ++entry, length += stride) *entry = sum.add(*length);
  return sum;
}

// The blocks are of the rows after the first, each of which may start a run.
template <class Word, class Stride>
Level runs_of(Exec exec, const char* op, const Word* keys, Stride stride, std::int64_t rows, const Allocate& allocate) {
  constexpr std::int64_t kCostPerKey = 16;
  const std::int64_t block = rows / kMostBlocks + 64;
  const std::int64_t blocks = (rows + block - 1) / block;
  const auto starts_at = [=](std::int64_t row) { return keys[row * stride] != keys[(row - 1) * stride] ? 1 : 0; };
  const auto each_block = [&](const auto& f) {
    for_each_chunk(exec, op, blocks, block * kCostPerKey, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t b = first; b < last; ++b) f(b);
    });
  };

  std::int64_t runs_before[kMostBlocks + 1] = {1};
  each_block([&](std::int64_t b) {
    // A narrow count fills the compiler's vectors.
    constexpr std::int64_t kAtOnce = 1 << 20;
    std::int64_t runs = 0;
    for (std::int64_t row = 1 + b * block, end = std::min(row + block, rows); row < end;) {
      int some = 0;
      for (const std::int64_t until = std::min(row + kAtOnce, end); row < until; ++row) some += starts_at(row);
      runs += some;
    }
    runs_before[b + 1] = runs;
  });
  std::partial_sum(runs_before, runs_before + blocks + 1, runs_before);
  const std::int64_t runs = runs_before[blocks];
  std::int64_t* entries = allocate(runs + 1);
  entries[0] = 0;
  entries[runs] = rows;
  // Every row is stored, and one that starts no run is overwritten. A branch on the keys would be mispredicted.
  each_block([=, &runs_before](std::int64_t b) {
    for (std::int64_t row = 1 + b * block, run = runs_before[b], end = runs_before[b + 1]; run < end; ++row) {
      entries[run] = row;
      run += starts_at(row);
    }
  });

  std::int64_t longest[kMostBlocks];
  each_block([&](std::int64_t b) {
    std::int64_t most = entries[1];
    for (std::int64_t run = runs_before[b]; run < runs_before[b + 1]; ++run)
      most = std::max(most, entries[run + 1] - entries[run]);
    longest[b] = most;
  });
  return made_level(exec, entries, runs, rows, *std::max_element(longest, longest + blocks));
}

}  // namespace

Level host_level_of_runs(Exec exec, const char* op, const Tensor& keys, const Allocate& allocate) {
  return with_word(size_of(keys.dtype), [&]<class Word>(Word) {
    const auto* words = reinterpret_cast<const Word*>(keys.data);
    if (keys.stride[0] == 1)
      return runs_of(exec, op, words, std::integral_constant<int, 1>(), keys.extent[0], allocate);
    return runs_of(exec, op, words, keys.stride[0], keys.extent[0], allocate);
  });
}

std::optional<Level> host_scanned_level(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries) {
  const auto scan_as = [&]<class Length>(Length) {
    return scan_on_host(exec, op, lengths.extent[0], entries, [&](std::int64_t first, std::int64_t last) {
      return scan_lengths(reinterpret_cast<const Length*>(lengths.data) + first * lengths.stride[0], lengths.stride[0],
                          entries + first + 1, entries + last + 1);
    });
  };
  return lengths.dtype == DType::i32 ? scan_as(std::int32_t{}) : scan_as(std::int64_t{});
}

}  // namespace serrate::detail
