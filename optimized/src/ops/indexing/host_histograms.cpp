#include <algorithm>
#include <atomic>
#include <numeric>

#include "engine/core/chunks.hpp"
#include "engine/core/dtypes.hpp"
#include "ops/indexing/indexing.hpp"

namespace serrate::detail {
namespace {

constexpr int kFewKeys = 256, kCopies = 8;

// Returns false at the first key outside [0, limit).
template <class Key>
bool count_keys(const Key* key, std::int64_t stride, std::int64_t rows, std::uint64_t limit, std::uint32_t* counts) {
  for (; rows > 0; --rows, key += stride) {
    if (*key >= limit) return false;
    ++counts[*key];
  }
  return true;
}

// An increment waits for the last one of its counter, so keys of few values take turns among copies of the counts.
template <class Key>
bool count_few_keys(const Key* key, std::int64_t rows, std::uint64_t limit, std::uint32_t* counts) {
  std::uint32_t copies[kFewKeys][kCopies];
  std::fill_n(&copies[0][0], limit * kCopies, 0);
  for (; rows >= kCopies; rows -= kCopies, key += kCopies) {
    SERRATE_UNROLL
    for (int copy = 0; copy < kCopies; ++copy) {
      if (key[copy] >= limit) return false;
      ++copies[key[copy]][copy];
    }
  }
  for (std::uint64_t i = 0; i < limit; ++i) counts[i] += std::reduce(copies[i], copies[i] + kCopies);
  return count_keys(key, 1, rows, limit, counts);
}

}  // namespace

Histograms host_histograms(Exec exec, const char* op, Scratch& scratch, const Argument& keys, std::int64_t count,
                           std::int64_t first_position) {
  constexpr std::int64_t kCostPerKey = 32;
  const Tensor& tensor = keys.tensor;
  const std::int64_t rows = tensor.extent[0];
  const auto check = [&] {
    check_keys(exec, op, {keys.name, *WideIndices(exec, op, keys, nullptr)}, count, first_position);
  };
  // A bad key is named before much memory is filled.
  if (count > rows) check();
  // Each chunk has counts of its own, which may take as much as 8 bytes per key.
  const std::int64_t most_chunks = std::max<std::int64_t>(2 * rows / std::max<std::int64_t>(count, 1), 1);
  const std::int64_t chunks = std::min(chunk_count(exec, static_cast<double>(rows) * kCostPerKey), most_chunks);
  const Histograms made{.counts = scratch.take<std::uint32_t>(chunks * count),
                        .chunks = chunks,
                        .keys_per_chunk = (rows + chunks - 1) / chunks};

  // Read as unsigned, a negative key is a large one.
  const int size = size_of(tensor.dtype);
  const std::uint64_t first_negative = is_unsigned(tensor.dtype) ? UINT64_MAX : std::uint64_t{1} << (8 * size - 1);
  const std::uint64_t limit = std::min<std::uint64_t>(count, first_negative);
  std::atomic<bool> all_fit = true;
  for_each_chunk(exec, op, chunks, made.keys_per_chunk * kCostPerKey + 1, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t chunk = first; chunk < last; ++chunk) {
      std::uint32_t* counts = made.counts + chunk * count;
      std::fill_n(counts, count, 0);
      const std::int64_t begin = chunk * made.keys_per_chunk;
      const std::int64_t own = std::min(made.keys_per_chunk, rows - begin);
      if (own <= 0) continue;
      const void* from = tensor.data + begin * byte_stride(tensor, 0);
      const bool fit = with_word(size, [&]<class Key>(Key) {
        const auto* key = static_cast<const Key*>(from);
        if (count <= kFewKeys && own >= 4 * kCopies * count && tensor.stride[0] == 1)
          return count_few_keys(key, own, limit, counts);
        return count_keys(key, tensor.stride[0], own, limit, counts);
      });
      if (!fit) all_fit = false;
    }
  });
  if (!all_fit) check();
  return made;
}

}  // namespace serrate::detail
