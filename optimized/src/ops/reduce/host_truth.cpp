// any and all. Both look for one element that decides them: a true one for any, and a false one for all.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/host/rows.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/pieces.hpp"
#include "ops/reduce/reduce.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_truth.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

using Byte = std::uint8_t;
using V = hn::Vec<Bytes>;

constexpr std::int64_t kResults = 16 << 10;  // in a tile
constexpr std::int64_t kBatchLists = 512;
constexpr std::int64_t kGroupRows = 8;  // that cross a wide strip together

template <bool kAll>
class Decider final : public ListFolder {
 public:
  Decider(const Reduction& job, const KeptLists& lists, std::int64_t width)
      : job_(job), lists_(lists), writer_(DType::boolean, DType::boolean, 0) {
    piece_shift = piece_shift_for(std::max<std::int64_t>((64 << 10) / width, 64));
    partial_bytes = width;
    row_cost = width + lists.cost_of_dropped(width);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    const Workspace<Tiles> tiles;
    const KeptLists& lists = lists_;
    for (std::int64_t count = 0; first < last; first += count) {
      count = std::min({kBatchLists, kResults / strip.width, last - first});
      if (is_interleaved(strip) && last - first >= kVector) count = std::min(kResults, (last - first) & -kVector);
      // Whole vectors of one list's results spill nothing.
      const Plane out = lists_in(job_, 0, strip);
      const Target to = count == 1 && strip.width % kVector == 0
                            ? writer_.place_lists(out, strip.width, lists, first, 0, tile_of(tiles->results, 0).data)
                            : Target{tile_of(tiles->results, 0).data, strip.width};
      decide(strip, first, count, lists[first], lists[first + count], *tiles, reinterpret_cast<Byte*>(to.data));
      for (std::int64_t i = 0; i < count && job_.empty != kAll; ++i) {
        if (lists.length(first + i) == 0) std::memset(to.data + i * to.pitch, !kAll, strip.width);
      }
      writer_.write_lists(out, strip.width, lists, first, count, to, job_.empty);
    }
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    decide(strip, piece.list, 1, piece.begin, piece.end, *tiles, tiles->results);
    std::memcpy(partial, tiles->results, strip.width);
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    auto* __restrict results = reinterpret_cast<Byte*>(partial);
    for (std::int64_t i = 1, width = strip.width; i < piece.count; ++i) {
      const auto* __restrict later = reinterpret_cast<const Byte*>(partial + i * partial_bytes);
      for (std::int64_t c = 0; c < width; ++c) results[c] = kAll ? results[c] & later[c] : results[c] | later[c];
    }
    writer_.write_lists(lists_in(job_, 0, strip), strip.width, lists_, piece.list, 1, {partial, strip.width},
                        job_.empty);
  }

 private:
  struct Tiles {
    alignas(kLine) std::int32_t starts[kBatchLists + 2 * kLanesOf<std::int32_t>];
    alignas(kLine) Byte results[kResults + kVector];
  };

  // Some lists of one strip. Their starts count from x, without the gaps.
  struct Run {
    const Byte *x, *limit;
    std::int64_t per_row, gap, width, ahead;
    const std::int32_t* starts;
    std::int64_t count;

    HWY_INLINE const Byte* first_row(std::int64_t list) const { return x + (starts[list] * per_row + list * gap); }
    HWY_INLINE std::int64_t length(std::int64_t list) const { return starts[list + 1] - starts[list]; }

    template <std::int64_t kBytes>
    HWY_INLINE void fetch(const Byte* at) const {
      fetch_ahead<kBytes>(reinterpret_cast<const std::byte*>(at), ahead);
    }
  };

  // Any byte but 0 is true, and both keep that.
  static HWY_INLINE V joined(V a, V b) { return kAll ? hn::Min(a, b) : hn::Or(a, b); }
  static HWY_INLINE V normalized(V x) { return hn::Min(x, splat<Byte>(1)); }

  // A bit for each lane.
  static HWY_INLINE std::uint64_t deciding(V x) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(Bytes(), kAll ? hn::Eq(x, hn::Zero(Bytes())) : hn::Ne(x, hn::Zero(Bytes())),
                      reinterpret_cast<Byte*>(&bits));
    return bits;
  }

  // Lists of one length up to 4, which lie end to end.
  bool is_interleaved(const Strip& strip) const {
    const KeptLists& lists = lists_;
    const ListOperand& x = job_.operand[1];
    return strip.width == 1 && lists.total() == lists.size * lists.max_length && lists.max_length >= 1 &&
           lists.max_length <= 4 && x.per_row == 1 && x.per_list == 0;
  }

  // Rows [begin, end) of `count` lists.
  void decide(const Strip& strip, std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end,
              Tiles& tiles, Byte* results) const {
    const ListOperand& x = job_.operand[1];
    const KeptLists& lists = lists_;
    const Run run{
        .x = reinterpret_cast<const Byte*>(x.at(strip.at[1], first, begin)),
        .limit = reinterpret_cast<const Byte*>(x.at(strip.at[1], lists.size - 1, lists.last - 1)) + strip.width,
        .per_row = x.per_row,
        .gap = x.per_list,
        .width = strip.width,
        .ahead = distance_to_fetch(job_),
        .starts = tiles.starts,
        .count = count};
    if (is_interleaved(strip) && count % kVector == 0) {
      if (lists.max_length == 1) return interleaved<1>(run, results);
      if (lists.max_length == 2) return interleaved<2>(run, results);
      if (lists.max_length == 3) return interleaved<3>(run, results);
      return interleaved<4>(run, results);
    }
    const std::int64_t longest = find_starts(lists, first, count, begin, end, tiles.starts);
    if (longest == 1 && end - begin == count && run.per_row == run.width && run.gap == 0) {
      Run one_row = run;
      one_row.width *= std::exchange(one_row.count, 1);
      return wide(one_row, results);
    }
    if (run.width == 1 && run.per_row >= 1 && run.per_row <= kVector / 4) return along(run, results);
    if (run.width == 1) return one_by_one(run, results);
    if (run.width <= kVector / 2 && run.per_row == run.width) return narrow(run, results);
    wide(run, results);
  }

  template <int kLength>
  static HWY_NOINLINE void interleaved(const Run run, Byte* results) {
    for (std::int64_t first = 0; first < run.count; first += kVector) {
      run.template fetch<kLength * kVector>(run.x + first * kLength);
      V elements[4];
      load_interleaved<kLength>(Bytes(), run.x + first * kLength, elements);
      for (int i = 1; i < kLength; ++i) elements[0] = joined(elements[0], elements[i]);
      store_lanes(normalized(elements[0]), results + first);
    }
  }

  // If the next few lists lie within a vector, each finds its own among the bits of that.
  static constexpr std::int64_t kFewLists = kLanesOf<std::int64_t>;
  static HWY_INLINE bool in_one_vector(const Run& run, std::int64_t first, Byte* results) {
    const std::int32_t* starts = run.starts + first;
    if (run.per_row != 1 || run.gap != 0 || first + kFewLists > run.count) return false;
    if (starts[kFewLists] - starts[0] >= kVector || run.limit - (run.x + starts[0]) < kVector) return false;
    const hn::ScalableTag<std::uint64_t> words;
    const auto bits_before = [&](const std::int32_t* rows) HWY_ATTR {
      return hn::Shl(hn::Set(words, 1),
                     hn::BitCast(words, hn::Sub(load_lanes<std::int64_t>(rows), splat<std::int64_t>(starts[0]))));
    };
    const auto found = hn::And(hn::Set(words, deciding(load_lanes<Byte>(run.x + starts[0]))),
                               hn::Sub(bits_before(starts + 1), bits_before(starts)));
    const auto truth = hn::IfThenElse(hn::Eq(found, hn::Zero(words)), hn::Set(words, kAll), hn::Set(words, !kAll));
    const hn::Rebind<Byte, decltype(words)> bytes;
    hn::StoreU(hn::TruncateTo(bytes, truth), bytes, results + first);
    return true;
  }

  // One column, of which a vector holds several rows. It stops at the first that decides.
  static HWY_NOINLINE void along(const Run run, Byte* results) {
    const std::int64_t step = kVector / run.per_row * run.per_row;
    std::uint64_t own_lanes = 0;
    for (std::int64_t lane = 0; lane < kVector; lane += run.per_row) own_lanes |= std::uint64_t{1} << lane;
    for (std::int64_t list = 0; list < run.count; ++list) {
      while (list % kFewLists == 0 && in_one_vector(run, list, results)) list += kFewLists;
      if (list == run.count) break;
      const Byte* x = run.first_row(list);
      std::int64_t left = HWY_MAX(run.length(list) * run.per_row - (run.per_row - 1), 0);
      std::uint64_t found = 0;
      for (; left > 4 * kVector && found == 0; left -= 4 * step, x += 4 * step) {
        run.template fetch<4 * kVector>(x);
        const auto load = [&](int i) HWY_ATTR { return load_lanes<Byte>(x + i * step); };
        found = deciding(joined(joined(load(0), load(1)), joined(load(2), load(3)))) & own_lanes;
      }
      run.template fetch<2 * kVector>(x);
      for (; left > kVector && found == 0; left -= step, x += step) found = deciding(load_lanes<Byte>(x)) & own_lanes;
      found |= deciding(load_first<Byte>(x, HWY_MIN(left, kVector), run.limit, Byte{kAll})) & own_lanes;
      results[list] = (found != 0) != kAll;
    }
  }

  static HWY_NOINLINE void one_by_one(const Run run, Byte* results) {
    for (std::int64_t list = 0; list < run.count; ++list) {
      const Byte* x = run.first_row(list);
      std::int64_t left = run.length(list);
      for (; left > 0 && (*x != 0) == kAll; x += run.per_row) --left;
      results[list] = (left > 0) != kAll;
    }
  }

  // Rows that lie end to end share a vector, and are joined in its bits.
  static HWY_NOINLINE void narrow(const Run run, Byte* results) {
    const auto step = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(kVector / run.width)) * run.width;
    for (std::int64_t list = 0; list < run.count; ++list) {
      const Byte* x = run.first_row(list);
      std::int64_t left = run.length(list) * run.width;
      V so_far = splat<Byte>(kAll);
      for (; left > 4 * kVector; left -= 4 * step, x += 4 * step) {
        run.template fetch<4 * kVector>(x);
        const auto load = [&](int i) HWY_ATTR { return load_lanes<Byte>(x + i * step); };
        so_far = joined(so_far, joined(joined(load(0), load(1)), joined(load(2), load(3))));
      }
      run.template fetch<2 * kVector>(x);
      for (; left > kVector; left -= step, x += step) so_far = joined(so_far, load_lanes<Byte>(x));
      so_far = hn::IfThenElse(first_lanes<Byte>(step), so_far, splat<Byte>(kAll));
      for (; left > step; left -= step, x += step)
        so_far = joined(so_far, load_first<Byte>(x, step, run.limit, Byte{kAll}));
      std::uint64_t found = deciding(joined(so_far, load_first<Byte>(x, left, run.limit, Byte{kAll})));
      for (std::int64_t half = step / 2; half >= run.width; half /= 2) found |= found >> half;
      found = kAll ? ~found : found;
      const auto is_true = hn::LoadMaskBits(Bytes(), reinterpret_cast<const Byte*>(&found));
      store_lanes(hn::IfThenElseZero(is_true, splat<Byte>(1)), results + list * run.width);
    }
  }

  static HWY_NOINLINE void wide(const Run run, Byte* results) {
    const Workspace<Byte[kResults]> workspace;
    Byte* so_far = *workspace;
    for (std::int64_t list = 0; list < run.count; ++list) {
      const std::int64_t length = run.length(list);
      for (std::int64_t from = 0; from == 0 || from < length; from += kGroupRows) {
        const std::int64_t rows = HWY_MIN(kGroupRows, length - from);
        const Group group{.x = run.first_row(list) + from * run.per_row,
                          .rows = rows,
                          .before = from == 0 ? nullptr : so_far,
                          .after = from + rows < length ? so_far : results + list * run.width};
        std::int64_t c = 0;
        for (; c + 4 * kVector <= run.width; c += 4 * kVector) join_block<4>(run, group, c);
        for (; c < run.width; c += kVector) join_block<1>(run, group, c);
      }
    }
  }

  struct Group {
    const Byte* x;
    std::int64_t rows;
    const Byte* before;  // the results of the earlier groups, or null
    Byte* after;
  };

  template <int kVectors>
  static HWY_INLINE void join_block(const Run& run, const Group& group, std::int64_t column) {
    V so_far[kVectors];
    for (int k = 0; k < kVectors; ++k)
      so_far[k] = group.before == nullptr ? splat<Byte>(kAll) : load_lanes<Byte>(group.before + column + k * kVector);
    const Byte* x = group.x + column;
    for (std::int64_t i = 0; i < group.rows; ++i, x += run.per_row) {
      for (int k = 0; k < kVectors; ++k) {
        if (run.ahead != 0 && run.per_row <= 4096)
          prefetch<kSecondCache>(reinterpret_cast<const std::byte*>(x),
                                 k * kVector + HWY_MAX(run.ahead, kGroupRows * run.per_row));
        so_far[k] =
            joined(so_far[k], kVectors > 1 ? load_lanes<Byte>(x + k * kVector)
                                           : load_first<Byte>(x, HWY_MIN(run.width - column, kVector), run.limit));
      }
    }
    for (int k = 0; k < kVectors; ++k) store_lanes(normalized(so_far[k]), group.after + column + k * kVector);
  }

  const Reduction& job_;
  const KeptLists& lists_;
  Writer writer_;
};

}  // namespace

void run_truth(Exec exec, const Reduction& job) {
  const Strips strips(job.columns, job.runs_across() && job.columns.dim[0].stride[1] == 1 ? kResults : 1);
  const KeptLists lists(exec, job.name, job.lists);
  if (job.op == Reduce::all)
    return fold_lists(exec, job.name, lists, strips, Decider<true>(job, lists, strips.width()));
  fold_lists(exec, job.name, lists, strips, Decider<false>(job, lists, strips.width()));
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void run_truth(Exec exec, const Reduction& job) {
  if (!use_simd(exec)) return portable_sum(exec, job);
  SERRATE_DISPATCH(run_truth)(exec, job);
}

}  // namespace serrate::detail
#endif
