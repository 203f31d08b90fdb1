#include <algorithm>
#include <atomic>

#include "engine/core/chunks.hpp"
#include "ops/indexing/indexing.hpp"

namespace serrate::detail {
namespace {

// Returns false at the first key outside [0, limit).
template <class Key>
bool count_keys(const Key* key, std::int64_t stride, std::int64_t rows, std::uint64_t limit, std::uint32_t* counts) {
  for (; rows > 0; --rows, key += stride) {
    if (*key >= limit) return false;
    ++counts[*key];
  }
  return true;
}

}  // namespace

Histograms host_histograms(Exec exec, const char* op, Scratch& scratch, const Argument& keys, std::int64_t count,
                           std::int64_t first_position) {
  constexpr std::int64_t kCostPerKey = 32;
  const Tensor& tensor = keys.tensor;
  const std::int64_t rows = tensor.extent[0];
  // A bad key is named before much memory is filled.
  if (count > rows) check_keys(exec, op, keys, count, first_position);
  // Each chunk has counts of its own, which may take as much as 8 bytes per key.
  const std::int64_t most_chunks = std::max<std::int64_t>(2 * rows / std::max<std::int64_t>(count, 1), 1);
  const std::int64_t chunks = std::min(chunk_count(exec, static_cast<double>(rows) * kCostPerKey), most_chunks);
  const Histograms made{.counts = scratch.take<std::uint32_t>(chunks * count),
                        .chunks = chunks,
                        .keys_per_chunk = (rows + chunks - 1) / chunks};

  // Read as unsigned, a negative key is a large one.
  const auto limit =
      static_cast<std::uint64_t>(tensor.dtype == DType::i32 ? std::min(count, std::int64_t{1} << 31) : count);
  std::atomic<bool> all_fit = true;
  for_each_chunk(exec, op, chunks, made.keys_per_chunk * kCostPerKey + 1, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t chunk = first; chunk < last; ++chunk) {
      std::uint32_t* counts = made.counts + chunk * count;
      std::fill_n(counts, count, 0);
      const std::int64_t begin = chunk * made.keys_per_chunk;
      const std::int64_t own = std::min(made.keys_per_chunk, rows - begin);
      if (own <= 0) continue;
      const void* from = tensor.data + begin * byte_stride(tensor, 0);
      const bool fit = size_of(tensor.dtype) == 4
                           ? count_keys(static_cast<const std::uint32_t*>(from), tensor.stride[0], own, limit, counts)
                           : count_keys(static_cast<const std::uint64_t*>(from), tensor.stride[0], own, limit, counts);
      if (!fit) all_fit = false;
    }
  });
  if (!all_fit) check_keys(exec, op, keys, count, first_position);
  return made;
}

}  // namespace serrate::detail
