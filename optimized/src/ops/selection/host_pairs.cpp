// Stores whole vectors of pairs, and later lists overwrite what spills.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "engine/lists/split.hpp"
#include "ops/selection/selection.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/selection/host_pairs.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/elements-inl.hpp"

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

// The pairs of one list that are in the stretch.
HWY_NOINLINE void pair_by_loops(const Pairing& job, const Stretch stretch, std::int64_t list) {
  std::int64_t* const firsts = job.first;
  std::int64_t* const seconds = job.second;
  const std::int64_t last = std::min(job.pairs[list + 1], stretch.end), end = job.b[list + 1];
  const std::int64_t narrowing = job.within ? 1 : 0;
  std::int64_t other = job.within ? job.a[list] + 1 : job.b[list];
  for (std::int64_t row = job.a[list], at = job.pairs[list]; at < last; at += end - other, other += narrowing, ++row) {
    std::int64_t i = std::max(at, stretch.begin);
    const std::int64_t stop = std::min(at + (end - other), last);
    auto others = hn::Add(lane_numbers<Number>(), splat<Number>(other + (i - at)));
    for (const std::int64_t spilling = std::min(stop, stretch.end - kLanes + 1); i < spilling; i += kLanes) {
      fetch_later_lines<kVector>(firsts + i);
      fetch_later_lines<kVector>(seconds + i);
      store_lanes(splat<Number>(row), firsts + i);
      store_lanes(others, seconds + i);
      others = hn::Add(others, splat<Number>(kLanes));
    }
    for (; i < stop; ++i) {
      firsts[i] = row;
      seconds[i] = other + (i - at);
    }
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
        pair_by_loops(job, stretch, first + i);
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
