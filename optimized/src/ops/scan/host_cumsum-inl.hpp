// Cumulative sums. Included once per target.
#if defined(SERRATE_HOST_CUMSUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_CUMSUM_INL
#undef SERRATE_HOST_CUMSUM_INL
#else
#define SERRATE_HOST_CUMSUM_INL
#endif

#include <cmath>

#include "ops/scan/host_scanner-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// Each row of a stack plus all before it. The upper half of each group adds the last sum of the lower half (Sklansky,
// 1960), so terms that are not negative give sums that never fall.
template <class A>
class RunningSums {
 public:
  HWY_INLINE explicit RunningSums(const Stack<A>& stack) : rows_(stack.rows) {
    const auto row = stack.row_of_lanes();
    for (int level = 0; level < kLevels; ++level) {
      const auto last_of_lower = hn::Or(hn::And(row, splat<Index>(-(2 << level))), splat<Index>((1 << level) - 1));
      const auto lanes = hn::MulAdd(hn::Sub(last_of_lower, row), splat<Index>(stack.width), lane_numbers<Index>());
      lower_[level] = hn::And(lanes, splat<Index>(kLanesOf<A> - 1));
      is_upper_[level] = hn::RebindMask(hn::ScalableTag<A>(), hn::TestBit(row, splat<Index>(1 << level)));
    }
  }

  HWY_INLINE VectorOf<A> operator()(VectorOf<A> x) const {
    _Pragma("GCC unroll 4") for (int level = 0; level < kLevels; ++level) {
      if (1 << level < rows_) x = hn::MaskedAddOr(x, is_upper_[level], shuffled<A>(x, lower_[level]), x);
    }
    return x;
  }

 private:
  using Index = hwy::MakeSigned<A>;
  static constexpr int kLevels = std::countr_zero<std::uint64_t>(kLanesOf<A>);

  std::int64_t rows_;
  VectorOf<Index> lower_[kLevels];
  hn::Mask<hn::ScalableTag<A>> is_upper_[kLevels];
};

// A piece adds a carry to its own sums: a row of high parts and a row of low ones. The high part is the last result of
// the piece before, and the low part keeps the roundings from piling up.
template <class A>
class Cumsum final : public Scanner<A> {
 public:
  Cumsum(const ScanJob& job, const KeptLists& lists, std::int64_t width) : Scanner<A>(job, lists, width) {
    this->row_cost = 4 * width * std::int64_t{sizeof(A)};
    // Wide rows that need no tile stay whole while their chains of additions are short.
    const auto first_rows = [&](int operand) { return rows_in(job, operand, {{}, width}, lists.first); };
    const bool needs_no_tile = width > kLanes && !this->updates_ && this->reader_.stay_in_place(first_rows(1), width) &&
                               this->writer_.stay_in_place(first_rows(0), width);
    if (needs_no_tile && !Lists::is_long(lists.max_length, piece_shift_for(128)))
      this->piece_shift = piece_shift_for(128);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    const Lists& lists = this->lists_;
    const bool is_short_axis =
        strip.width == 1 && lists.entries.data == nullptr && lists.max_length < std::min<std::int64_t>(8, kLanes);
    this->in_batches(strip, first, last, [=](const Operands& operands, Tiles& tiles) {
      is_short_axis ? accumulate_short_axis(operands) : accumulate<false>(operands, tiles);
    });
  }

  // The very sums that the piece will end with.
  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    Operands operands = this->read(strip, piece, piece.end, *tiles);
    operands.out = tiles->results.target(operands.batch.pitch());
    accumulate<false>(operands, *tiles);
    std::copy_n(tiles->sums.template as<A>(), strip.width, this->sums_in(partial, 0));
  }

  // Replaces each piece's total by its carry.
  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    A *carry = tiles->carry.template as<A>(), *total = tiles->sums.template as<A>();
    std::fill_n(carry, 2 * strip.width, kNothing);
    for (std::int64_t i = 0; i < piece.count; ++i) {
      std::copy_n(this->sums_in(partial, i), strip.width, total);
      std::copy_n(carry, 2 * strip.width, this->sums_in(partial, i));
      advance(carry, total, strip.width);
    }
  }

  void finish(const Strip& strip, const Piece& piece, const std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    std::copy_n(this->sums_in(partial, 0), 2 * strip.width, tiles->carry.template as<A>());
    const Operands operands = this->read(strip, piece, piece.end, *tiles);
    accumulate<true>(operands, *tiles);
    this->write(operands);
  }

  // One pass is enough, as each piece's total is there when the next needs it.
  void in_turn(const Lists& lists, const Strip& strip, std::int64_t list, std::byte* /*partials*/) const override {
    const Workspace<Tiles> tiles;
    A* carry = tiles->carry.template as<A>();
    std::fill_n(carry, 2 * strip.width, kNothing);
    for (std::int64_t i = 0; i < lists.length(list) >> this->piece_shift; ++i) {
      const Operands operands = this->read(strip, lists.piece_of(list, i, this->piece_shift), lists[list + 1], *tiles);
      accumulate<true>(operands, *tiles);
      this->write(operands);
      advance(carry, tiles->sums.template as<A>(), strip.width);
    }
  }

 private:
  using V = VectorOf<A>;
  using typename Scanner<A>::Operands;
  using typename Scanner<A>::Tiles;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr A kNothing = -A{0};  // as 0 + -0 is 0

  // A vector holds several lists, all of one length. Each round completes the sums at one more position.
  static HWY_NOINLINE void accumulate_short_axis(const Operands& HWY_RESTRICT operands) {
    reach(Branch::scan_of_a_short_axis);
    using Index = hwy::MakeSigned<A>;
    const std::int64_t length = operands.batch.longest, step = kLanes / length * length;
    Index position[kLanes];
    for (Index lane = 0; lane < kLanes; ++lane) position[lane] = lane < length ? lane : position[lane - length];
    const auto is_later = hn::RebindMask(hn::ScalableTag<A>(), hn::Gt(load_lanes<Index>(position), splat<Index>(0)));
    const auto lane_before = hn::Max(hn::Sub(lane_numbers<Index>(), splat<Index>(1)), splat<Index>(0));
    for (std::int64_t row = 0, end = operands.batch.rows; row < end; row += step) {
      const Site<A, false> site{row, row * std::int64_t{sizeof(A)}};
      const V terms = site.load(operands.x);
      V sums = terms;
      for (std::int64_t round = 1; round < length; ++round)
        sums = hn::MaskedAddOr(terms, is_later, shuffled<A>(sums, lane_before), terms);
      site.store(sums, operands.out);
    }
  }

  static void advance(A* __restrict carry, const A* __restrict total, std::int64_t width) {
    for (std::int64_t c = 0; c < width; ++c) {
      if constexpr (std::is_floating_point_v<A>) {
        const A before = carry[c], added = carry[width + c] + total[c];
        const A high = before + added, part = high - before;
        const A error = (before - (high - part)) + (added - part);
        carry[c] = high;
        carry[width + c] = std::isfinite(error) && error != 0 ? error : kNothing;
      } else {
        using Wrapping = std::make_unsigned_t<A>;
        carry[c] = static_cast<A>(static_cast<Wrapping>(carry[c]) + static_cast<Wrapping>(total[c]));
      }
    }
  }

  // Leaves a piece's total, without the carry, in the tiles' sums.
  template <bool kCarries>
  static HWY_NOINLINE void accumulate(const Operands& HWY_RESTRICT operands, Tiles& tiles) {
    const Batch<A> batch = operands.batch.is_one_row() ? operands.batch.as_one_row() : operands.batch;
    A* const totals = tiles.sums.template as<A>();
    const std::byte *highs = tiles.carry.bytes, *lows = highs + batch.pitch();
    const hn::ScalableTag<A> tag;
    if (batch.is_wide()) {
      for (std::int64_t list = 0; list < batch.count; ++list) {
        for (std::int64_t begin = batch.starts[list], end = batch.starts[list + 1], row = begin; row < end; ++row) {
          for_each_vector(batch, row, [&](Site<A, true> site, std::int64_t k) HWY_ATTR {
            V sums = (row == begin ? splat<A>(kNothing) : load_lanes<A>(totals + k * kLanes)) + site.load(operands.x);
            store_lanes(sums, totals + k * kLanes);
            if (kCarries) sums = load_bytes(tag, highs + site.byte) + (load_bytes(tag, lows + site.byte) + sums);
            site.store(sums, operands.out);
          });
        }
      }
      return store_lanes(load_lanes<A>(totals + (batch.width - 1) / kLanes * kLanes), totals + batch.width - kLanes);
    }
    const Stack<A> stack = *batch.stack;
    const RunningSums<A> running(stack);
    const V high = stack.repeated(load_bytes(tag, highs)), low = stack.repeated(load_bytes(tag, lows));
    V sums = splat<A>(kNothing), before = sums;
    for_each_stack(batch, [&](std::int64_t /*list*/) HWY_ATTR {
      before = splat<A>(kNothing);
      return [&](Site<A, false> site) HWY_ATTR {
        const V own = running(site.load(operands.x));
        sums = before + own;
        before = before + stack.repeated(own, stack.rows - 1);
        site.store(kCarries ? high + (low + sums) : sums, operands.out);
      };
    });
    store_lanes(stack.repeated(sums, (batch.longest - 1) & (stack.rows - 1)), totals);
  }
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
