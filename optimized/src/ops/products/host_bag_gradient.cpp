// A bag's gradient for narrow rows or few ids, which are added into a whole table in scratch and never grouped.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "engine/core/scratch.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/split.hpp"
#include "ops/products/bag_gradient.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_bag_gradient.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatchRows = 1024, kIndicesAhead = 32, kTileElements = 2 * kWidestTableOfSums;

std::int64_t rows_per_tile(std::int64_t width) { return std::min(kBatchRows, kTileElements / width); }

// The sums of one part of the lists. After `period` terms a sum is moved into a carry, which keeps its roundings, so
// that they do not pile up for a common id.
template <class A>
struct Sums {
  A* rows;
  std::int64_t pitch;
  std::uint8_t* uses;  // 0 for an unused id. From `period` on, it has a carry.
  unsigned period;
  std::uint32_t* carry_of_id;
  A* carries;  // a row of high parts and a row of low ones for each
  std::uint32_t carry_count = 0;

  A* carry_of(std::int64_t id) const { return carries + carry_of_id[id] * 2 * pitch; }

  HWY_NOINLINE void move_to_carry(std::int64_t id) {
    if (uses[id] == period) {
      carry_of_id[id] = carry_count++;
      std::fill_n(carry_of(id), 2 * pitch, 0);
    }
    uses[id] = static_cast<std::uint8_t>(period);
    A* __restrict row = rows + id * pitch, * __restrict high = carry_of(id), * __restrict low = high + pitch;
    for (std::int64_t c = 0; c < pitch; ++c) {
      const A added = low[c] + row[c], sum = high[c] + added, part = sum - high[c];
      const A error = (high[c] - (sum - part)) + (added - part);
      low[c] = std::isfinite(error) ? error : 0;
      high[c] = sum;
      row[c] = 0;
    }
  }

  void add_carries(std::int64_t ids) const {
    for (std::int64_t id = 0; id < ids && carry_count > 0; ++id) {
      if (uses[id] < period) continue;
      const A *high = carry_of(id), *low = high + pitch;
      for (std::int64_t c = 0; c < pitch; ++c) {
        A& sum = rows[id * pitch + c];
        sum = high[c] + (low[c] + sum);
      }
    }
  }
};

template <class A>
struct Tiles {
  RowTile<kTileElements * sizeof(A)> gradients;
  alignas(kLine) A weights[kBatchRows];
  alignas(kLine) std::int32_t starts[kBatchRows + 2 * kLanesOf<std::int32_t>];
  alignas(kLine) std::int32_t start_of_gradient[kBatchRows + kLanesOf<std::int32_t>];
  alignas(kLine) std::int64_t ids[kBatchRows];
};

template <class A>
struct Terms {
  Entries indices;
  const A *weights, *gradients;
  std::int64_t lists, width;
  bool fetches;  // the sums of later indices
};

// Rows of sums have kPitch elements, or with 0 any number of whole vectors. The lanes past the width hold nothing.
// Returns false at an index out of range.
template <int kPitch, class Index, class A>
HWY_NOINLINE bool add_terms(const Terms<A> terms, const Axis& table, Tiles<A>& tiles, Sums<A>& sums) {
  const hn::CappedTag<A, kPitch == 0 ? kLanesOf<A> : kPitch> tag;
  constexpr std::int64_t kLanes = hn::MaxLanes(tag);
  const std::int64_t pitch = kPitch == 0 ? sums.pitch : kPitch;
  const auto extent = static_cast<std::uint64_t>(table.extent);
  const unsigned last_use = sums.period - 1;
  A* const rows = sums.rows;
  std::uint8_t* const uses = sums.uses;
  const std::byte* index = terms.indices.data;
  // A loop per list would mispredict its end.
  number_lists(tiles.start_of_gradient, tiles.starts, terms.lists, 0,
               [&](std::int64_t list) { return list * terms.width; });
#pragma GCC unroll 2
  for (std::int64_t row = 0, end = tiles.starts[terms.lists]; row < end; ++row) {
    const A* gradient = terms.gradients + tiles.start_of_gradient[row];
    std::int64_t id = *reinterpret_cast<const Index*>(index);
    if (terms.fetches) {
      const std::int64_t later = *reinterpret_cast<const Index*>(index + kIndicesAhead * terms.indices.step);
      prefetch(reinterpret_cast<std::byte*>(rows), static_cast<std::uint32_t>(later) * pitch * std::int64_t{sizeof(A)});
      prefetch(reinterpret_cast<std::byte*>(uses), later);
    }
    index += terms.indices.step;
    if (HWY_UNLIKELY(static_cast<std::uint64_t>(id) >= extent)) {
      id = table.bounded(id);
      if (!table.is_inside(id)) return false;
    }
    const auto weight = hn::Set(tag, terms.weights[row]);
    for (std::int64_t c = 0; c < pitch; c += kLanes) {
      A* sum = rows + id * pitch + c;
      hn::StoreU(hn::MulAdd(weight, hn::LoadU(tag, gradient + c), hn::LoadU(tag, sum)), tag, sum);
    }
    if (HWY_UNLIKELY((++uses[id] & last_use) == 0)) sums.move_to_carry(id);
  }
  return true;
}

template <class Index, class A>
auto adder_for(std::int64_t pitch) {
  if (pitch == 1) return &add_terms<1, Index, A>;
  if (pitch == 2) return &add_terms<2, Index, A>;
  if (pitch == 4) return &add_terms<4, Index, A>;
  return pitch == 8 ? &add_terms<8, Index, A> : &add_terms<0, Index, A>;
}

template <class A>
bool add_stretch(const BagGradient& job, const KeptLists& lists, const Stretch& stretch, Sums<A>& sums) {
  const auto add = job.indices.wide ? adder_for<std::int64_t, A>(sums.pitch) : adder_for<std::int32_t, A>(sums.pitch);
  const Reader reader(kDTypeOf<A>, job.gradient_dtype, kWidestTableOfSums);
  const Workspace<Tiles<A>> tiles;
  const std::int64_t width = job.width, most = rows_per_tile(width);
  std::fill_n(tiles->weights, most, 1);
  const bool is_far = job.table.extent * sums.pitch * std::int64_t{sizeof(A)} > tuning().near_bytes;
  bool are_inside = true;
  const auto add_batch = [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) {
    find_starts(lists, first, count, begin, end, tiles->starts);
    Terms<A> terms{.indices = job.indices,
                   .weights = tiles->weights,
                   .gradients = nullptr,
                   .lists = count,
                   .width = width,
                   .fetches = is_far && end + kIndicesAhead <= job.lists.last};
    terms.indices.data += begin * job.indices.step;
    if (job.weights.data != nullptr) {
      Converter(kDTypeOf<A>, job.weights.dtype)(tile_of(tiles->weights, 0),
                                                {job.weights.at(0, 0, begin), job.weights.per_row, 0}, end - begin, 1);
    }
    terms.gradients = reinterpret_cast<const A*>(
        reader.read_lists(job.gradient, width, lists, first, count, tiles->gradients.bytes).data);
    are_inside = are_inside && add(terms, job.table, *tiles, sums);
  };
  for_each_batch_of_rows(lists, stretch, {most, most}, add_batch);
  return are_inside;
}

template <class A>
void write_used(const BagGradient& job, const Sums<A> sums) {
  const Converter write_ids(job.ids.dtype, DType::i64), write_rows(job.rows_dtype, kDTypeOf<A>);
  const Workspace<Tiles<A>> tiles;
  const std::int64_t width = job.width, most = rows_per_tile(width);
  for (std::int64_t first = 0, written = 0; first < job.table.extent; first += most) {
    const std::int64_t last = std::min(first + most, job.table.extent);
    std::int64_t count = 0;
    for (std::int64_t id = first; id < last; ++id) {
      tiles->ids[count] = id;
      count += sums.uses[id] != 0 ? 1 : 0;
    }
    if (count == 0) continue;
    Plane rows = tile_of(sums.rows + first * sums.pitch, sums.pitch);
    if (count < last - first || sums.pitch != width) {
      for (std::int64_t i = 0; i < count; ++i) {
        for (std::int64_t c = 0; c < width; c += kLanesOf<A>)
          store_lanes(load_lanes<A>(sums.rows + tiles->ids[i] * sums.pitch + c),
                      tiles->gradients.template as<A>() + i * width + c);
      }
      rows = tile_of(tiles->gradients.template as<A>(), width);
    }
    write_ids({job.ids.at(0, 0, written), job.ids.per_row, 0}, tile_of(tiles->ids, 0), count, 1);
    write_rows(from_corner(job.rows, 0, written), rows, width, count);
    written += count;
  }
}

template <class A>
std::optional<std::int64_t> sum_in_parts(Exec exec, const BagGradient& job) {
  constexpr std::int64_t kMostParts = 64;
  const KeptLists lists(exec, job.name, job.lists);
  const std::int64_t ids = job.table.extent, units = lists.units();
  const bool is_narrow = job.width <= std::min<std::int64_t>(8, kLanesOf<A>);
  const std::int64_t pitch = is_narrow ? static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(job.width))
                                       : (job.width + kLanesOf<A> - 1) & -kLanesOf<A>;
  const auto period = static_cast<unsigned>(tuned_limit(128, 2));
  // The parts follow from the shapes alone, so the threads do not change the result.
  const std::int64_t least_part = std::max(std::max(tuned_limit(64, 2), job.width) * ids, tuned_limit(1 << 15, 1));
  const std::int64_t count = std::clamp<std::int64_t>(job.lists.total() / least_part, 1, kMostParts);
  const std::int64_t units_per_part = (units + count - 1) / count;

  Scratch scratch(exec, job.name);
  Sums<A> parts[kMostParts];
  for (std::int64_t part = 0; part < count; ++part) {
    parts[part] = {.rows = scratch.take<A>(ids * pitch + kLanesOf<A>),
                   .pitch = pitch,
                   .uses = scratch.take<std::uint8_t>(ids),
                   .period = period,
                   .carry_of_id = scratch.take<std::uint32_t>(ids),
                   .carries = scratch.take<A>(std::min(ids, units_per_part / period) * 2 * pitch)};
  }
  std::atomic<bool> are_inside = true;
  const auto sum_part = [&](std::int64_t part) {
    Sums<A> sums = parts[part];
    std::fill_n(sums.rows, ids * pitch, 0);
    std::fill_n(sums.uses, ids, 0);
    const std::int64_t begin = std::min(part * units_per_part, units), end = std::min(begin + units_per_part, units);
    if (!add_stretch(job, lists, stretch_of(lists, begin, end), sums)) are_inside = false;
    sums.add_carries(ids);
  };
  for_each_chunk(exec, job.name, count, units_per_part * (16 + 4 * pitch), [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t part = first; part < last; ++part) sum_part(part);
  });
  if (!are_inside) return std::nullopt;

  const QuietFloats quiet;
  const Sums<A> all = parts[0];
  for (std::int64_t part = 1; part < count; ++part) {
    const Sums<A> more = parts[part];
    for (std::int64_t i = 0; i < ids * pitch; ++i) all.rows[i] += more.rows[i];
    for (std::int64_t id = 0; id < ids; ++id) all.uses[id] |= more.uses[id];
  }
  std::uint32_t used = 0;
  for (std::int64_t id = 0; id < ids; ++id) used += all.uses[id] != 0 ? 1 : 0;
  if (used <= job.room) write_used(job, all);
  return used;
}

}  // namespace

std::optional<std::int64_t> host_bag_gradient(Exec exec, const BagGradient& job) {
  return job.gradient_dtype == DType::f64 ? sum_in_parts<double>(exec, job) : sum_in_parts<float>(exec, job);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

std::optional<std::int64_t> host_bag_gradient(Exec exec, const BagGradient& job) {
  reach(Branch::gradient_in_a_table);
  return SERRATE_DISPATCH(host_bag_gradient)(exec, job);
}

}  // namespace serrate::detail
#endif
