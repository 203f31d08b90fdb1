// Stores whole vectors of pairs, and later lists overwrite what spills.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "engine/walk/host_walk.hpp"
#include "ops/selection/selection.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/selection/host_pairs.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

using Number = std::int64_t;
constexpr std::int64_t kLanes = kLanesOf<Number>;

// The positions of all the pairs of a short list, so that it needs no loop.
constexpr int kTabledPairs = 16;
constexpr int kTabledLength = 7;
struct PairTable {
  std::int8_t first[kTabledPairs], second[kTabledPairs];
};

// For two lists and then within one, by the length of the second.
constexpr auto kPairTables = [] {
  std::array<std::array<PairTable, kTabledLength>, 2> tables{};
  for (int within = 0; within < 2; ++within) {
    for (int length = 1; length < kTabledLength; ++length) {
      PairTable& table = tables[within][length];
      for (int i = 0, at = 0; i < kTabledPairs; ++i) {
        for (int j = within != 0 ? i + 1 : 0; j < length && at < kTabledPairs; ++j, ++at) {
          table.first[at] = static_cast<std::int8_t>(i);
          table.second[at] = static_cast<std::int8_t>(j);
        }
      }
    }
  }
  return tables;
}();

// Pairs [from, to) of one list.
HWY_NOINLINE void pair_by_loops(const Pairing& job, std::int64_t list, std::int64_t from, std::int64_t to) {
  std::int64_t at = job.pairs[list];
  for (std::int64_t row = job.a[list]; at < to; ++row) {
    const std::int64_t other = job.within ? row + 1 : job.b[list];
    const std::int64_t count = job.b[list + 1] - other;
    for (std::int64_t i = std::max(at, from), stop = std::min(at + count, to); i < stop; ++i) {
      job.first[i] = row;
      job.second[i] = other + (i - at);
    }
    at += count;
  }
}

void pair_stretch(const Pairing& job, const Stretch stretch) {
  constexpr std::int64_t kBatch = 512;
  const PairTable* tables = kPairTables[job.within ? 1 : 0].data();
  std::int64_t* const firsts = job.first;
  std::int64_t* const seconds = job.second;
  for (std::int64_t first = stretch.first_with_rows(); first < stretch.last; first += kBatch) {
    const std::int64_t count = std::min(kBatch, stretch.last - first);
    std::int64_t buffers[3][kBatch + 1];
    const std::int64_t* pairs = plain_entries(job.pairs, first, count, buffers[0]);
    const std::int64_t* a = plain_entries(job.a, first, count, buffers[1]);
    const std::int64_t* b = job.within ? a : plain_entries(job.b, first, count, buffers[2]);
    // Many lists have no pair, and a branch could not guess which.
    std::int64_t with_pairs[kBatch];
    std::int64_t found = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      with_pairs[found] = i;
      found += pairs[i + 1] > pairs[i] ? 1 : 0;
    }
    for (const std::int64_t i : std::span(with_pairs, found)) {
      const std::int64_t at = pairs[i];
      const std::int64_t end = pairs[i + 1];
      const std::int64_t length = b[i + 1] - b[i];
      if (end - at > kTabledPairs || length >= kTabledLength || at < stretch.begin || at + kTabledPairs > stretch.end) {
        pair_by_loops(job, first + i, stretch.begin, std::min(end, stretch.end));
        continue;
      }
      reach(Branch::pairs_from_a_table);
      for (std::int64_t* to : {firsts, seconds}) prefetch(reinterpret_cast<const std::byte*>(to + at), 8 * kLine);
      for (std::int64_t k = 0; k < kTabledPairs / 2 || at + k < end; k += kLanes) {
        store_lanes(hn::Add(splat<Number>(a[i]), load_lanes<Number>(tables[length].first + k)), firsts + at + k);
        store_lanes(hn::Add(splat<Number>(b[i]), load_lanes<Number>(tables[length].second + k)), seconds + at + k);
      }
    }
  }
}

}  // namespace

void host_pair_rows(Exec exec, const Pairing& job) {
  for_each_stretch(exec, job.name, job.pairs, 1, 32,
                   [&](std::int64_t, const Stretch& part) { pair_stretch(job, part); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_pair_rows(Exec exec, const Pairing& job) { SERRATE_DISPATCH(host_pair_rows)(exec, job); }

}  // namespace serrate::detail
#endif
