// A counting sort. Each chunk of the keys knows from the counts where its rows of each key go.

#include <algorithm>
#include <utility>

#include "engine/core/chunks.hpp"
#include "engine/core/tensors.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {
namespace {

// Turns each count into the place of the chunk's first row with that key. Returns the longest list.
std::int64_t find_places(const Histograms histograms, std::int64_t count, std::int64_t* entries) {
  std::uint32_t place = 0;
  std::uint32_t longest = 0;
  for (std::int64_t key = 0; key < count; ++key) {
    const std::uint32_t start = place;
    entries[key] = start;
    place += std::exchange(histograms.counts[key], place);
    for (std::int64_t chunk = 1; chunk < histograms.chunks; ++chunk)
      place += std::exchange(histograms.counts[chunk * count + key], place);
    longest = std::max(longest, place - start);
  }
  entries[count] = place;
  return longest;
}

// With many lists each store misses the caches, so the place of a later row is fetched meanwhile.
template <class Key>
void place_rows(const Key* key, std::int64_t stride, std::int64_t row, std::int64_t end, std::uint32_t* places,
                std::int64_t* sources) {
  constexpr std::int64_t kAhead = 16;
  for (; row + 2 * kAhead < end; ++row, key += stride) {
    __builtin_prefetch(places + key[2 * kAhead * stride]);
    __builtin_prefetch(sources + places[key[kAhead * stride]]);
    sources[places[*key]++] = row;
  }
  for (; row < end; ++row, key += stride) sources[places[*key]++] = row;
}

}  // namespace

PlanData host_group(Exec exec, const Grouping& job, const Allocate& allocate) {
  constexpr std::int64_t kCostPerKey = 64;
  const Tensor& keys = job.keys.tensor;
  Scratch scratch(exec, job.name);
  const Histograms histograms = host_histograms(exec, job.name, scratch, job.keys, job.count, job.first_row);
  std::int64_t* entries = allocate(job.count + 1);
  std::int64_t* sources = allocate(job.rows());
  const std::int64_t longest = find_places(histograms, job.count, entries);

  const auto place_chunk = [&](std::int64_t chunk) {
    const std::int64_t begin = chunk * histograms.keys_per_chunk;
    const std::int64_t end = std::min(begin + histograms.keys_per_chunk, job.rows());
    if (begin >= end) return;
    const auto place = [&]<class Key>(Key) {
      place_rows(reinterpret_cast<const Key*>(keys.data) + begin * keys.stride[0], keys.stride[0],
                 job.first_row + begin, job.first_row + end, histograms.counts + chunk * job.count, sources);
    };
    if (size_of(keys.dtype) == 4) return place(std::uint32_t{});
    place(std::uint64_t{});
  };
  for_each_chunk(exec, job.name, histograms.chunks, histograms.keys_per_chunk * kCostPerKey + 1,
                 [&](std::int64_t first, std::int64_t last) {
                   for (std::int64_t chunk = first; chunk < last; ++chunk) place_chunk(chunk);
                 });
  return job.plan(made_level(exec, entries, job.count, job.rows(), longest), sources);
}

}  // namespace serrate::detail
