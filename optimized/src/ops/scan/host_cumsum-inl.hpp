// Cumulative sums. Included once per target.
#if defined(SERRATE_HOST_CUMSUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_CUMSUM_INL
#undef SERRATE_HOST_CUMSUM_INL
#else
#define SERRATE_HOST_CUMSUM_INL
#endif

#include <cmath>

#include "ops/scan/host_tiles-inl.hpp"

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
class Cumsum final : public TiledScan<A> {
 public:
  Cumsum(const ScanJob& job, std::int64_t width) : TiledScan<A>(job, width) {
    this->row_cost = 4 * width * std::int64_t{sizeof(A)};
    // A dense axis of rows that lie apart needs no tile, so it stays whole while its chain of additions is short.
    const int shift = piece_shift_for(128);
    if (job.lists.entries.data == nullptr && lie_apart(width) && !Lists::is_long(job.lists.max_length, shift))
      this->piece_shift = shift;
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    if (lie_apart(strip.width)) return accumulate_apart(strip, first, last);
    if (is_short_axis(strip)) return accumulate_short_axis(strip, first, last);
    this->in_batches(strip, first, last,
                     [](TileLists<A> lists, Tiles<A>& tiles) { accumulate<false>(lists, tiles, nullptr); });
  }

  // The very sums that the piece will end with.
  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles<A>> tiles;
    const TileLists<A> one = this->read(strip, piece, piece.end, *tiles);
    tiles->output = tiles->result;
    tiles->out.step = 0;  // it is written much later
    accumulate<false>(one, *tiles, nullptr);
    std::copy_n(tiles->sums, strip.width, this->sums_in(partial, 0));
  }

  // Replaces each piece's total by its carry.
  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles<A>> tiles;
    A* carry = tiles->carry;
    std::fill_n(carry, 2 * strip.width, kNothing);
    A total[kWidestStrip];
    for (std::int64_t i = 0; i < piece.count; ++i) {
      std::copy_n(this->sums_in(partial, i), strip.width, total);
      std::copy_n(carry, 2 * strip.width, this->sums_in(partial, i));
      advance(carry, total, strip.width);
    }
  }

  void finish(const Strip& strip, const Piece& piece, const std::byte* partial) const override {
    const Workspace<Tiles<A>> tiles;
    std::copy_n(this->sums_in(partial, 0), 2 * strip.width, tiles->carry);
    accumulate<true>(this->read(strip, piece, piece.end, *tiles), *tiles, tiles->carry);
    this->write(strip, piece.begin, piece.end, *tiles);
  }

  // One pass is enough, as each piece's total is there when the next needs it.
  void in_turn(const Lists& lists, const Strip& strip, std::int64_t list, std::byte* /*partials*/) const override {
    const Workspace<Tiles<A>> tiles;
    A* carry = tiles->carry;
    std::fill_n(carry, 2 * strip.width, kNothing);
    for (std::int64_t i = 0; i < lists.length(list) >> this->piece_shift; ++i) {
      const Piece piece = lists.piece_of(list, i, this->piece_shift);
      accumulate<true>(this->read(strip, piece, lists[list + 1], *tiles), *tiles, carry);
      this->write(strip, piece.begin, piece.end, *tiles);
      advance(carry, tiles->sums, strip.width);
    }
  }

 private:
  using V = VectorOf<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr A kNothing = -A{0};  // as 0 + -0 is 0

  // Wide rows that are ready for vectors but do not lie end to end, as those of a dense axis in LayoutLeft.
  bool lie_apart(std::int64_t width) const {
    const auto is_ready = [&](int operand) {
      return this->job_.operand[operand].dtype == kDTypeOf<A> && this->job_.columns.dim[0].stride[operand] == sizeof(A);
    };
    // One of several strips never counts as packed, as the pieces are chosen for all of them.
    const bool is_only_strip = width == this->job_.columns.dim[0].extent;
    const bool is_packed = is_only_strip && this->job_.operand[1].per_row == width * std::int64_t{sizeof(A)};
    return width >= 4 * kLanes && is_ready(0) && is_ready(1) && !is_packed;
  }

  HWY_NOINLINE void accumulate_apart(const Strip& strip, std::int64_t first, std::int64_t last) const {
    reach(Branch::scan_of_rows_apart);
    using Wrapping = std::conditional_t<std::is_integral_v<A>, hwy::MakeUnsigned<A>, A>;
    const ScanJob& job = this->job_;
    const std::int64_t width = strip.width;
    alignas(kLine) Wrapping sums[kWidestStrip];
    for (std::int64_t list = first; list < last; ++list) {
      std::fill_n(sums, width, kNothing);
      for (std::int64_t row = job.lists[list], end = job.lists[list + 1]; row < end; ++row) {
        const auto* x = reinterpret_cast<const Wrapping*>(rows_in(job, 1, strip, 0, row).data);
        auto* out = reinterpret_cast<Wrapping*>(rows_in(job, 0, strip, 0, row).data);
        for (std::int64_t c = 0; c < width; ++c) out[c] = sums[c] += x[c];
      }
    }
  }

  bool is_short_axis(const Strip& strip) const {
    const Lists& lists = this->job_.lists;
    return strip.width == 1 && lists.entries.data == nullptr && lists.max_length < std::min(kShortAxis, kLanes);
  }

  // A vector holds several lists, all of one length. Each round completes the sums at one more position.
  HWY_NOINLINE void accumulate_short_axis(const Strip& strip, std::int64_t first, std::int64_t last) const {
    reach(Branch::scan_of_a_short_axis);
    using Index = hwy::MakeSigned<A>;
    const std::int64_t length = this->job_.lists.max_length, step = kLanes / length * length;
    Index position[kLanes];
    for (Index lane = 0; lane < kLanes; ++lane) position[lane] = lane < length ? lane : position[lane - length];
    const auto is_later = hn::RebindMask(hn::ScalableTag<A>(), hn::Gt(load_lanes<Index>(position), splat<Index>(0)));
    const auto lane_before = hn::Max(hn::Sub(lane_numbers<Index>(), splat<Index>(1)), splat<Index>(0));
    const Workspace<Tiles<A>> tiles;
    const std::int64_t batch = kBatchElements / step * step, own_end = last * length;
    for (std::int64_t begin = first * length; begin < own_end; begin += batch) {
      const std::int64_t end = std::min(begin + batch, own_end);
      this->read(strip, begin, end, own_end, *tiles);
      const A* x = tiles->input[0];
      A* const to = tiles->output;
      for (std::int64_t at = 0; at < end - begin; at += step) {
        fetch_later_lines<kVector>(x + at);
        fetch_later_lines<kVector>(to + at);
        const V terms = load_lanes<A>(x + at);
        V sums = terms;
        for (std::int64_t round = 1; round < length; ++round)
          sums = hn::MaskedAddOr(terms, is_later, shuffled<A>(sums, lane_before), terms);
        store_lanes(sums, to + at);
      }
      this->write(strip, begin, end, *tiles);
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

  // Leaves the last list's total, without the carry, in the tiles' sums.
  template <bool kCarries>
  static HWY_NOINLINE void accumulate(const TileLists<A> lists, Tiles<A>& tiles, const A* carry) {
    A* const to = tiles.output;
    const std::int64_t width = lists.width;
    const auto load = [x = tiles.input[0], next = tiles.next_x, out = tiles.out](std::int64_t at) HWY_ATTR {
      next.fetch(at);
      out.fetch(at);
      return load_lanes<A>(x + at);
    };
    const auto carried = [](V sums, V high, V low)
                             HWY_ATTR { return kCarries ? hn::Add(high, hn::Add(low, sums)) : sums; };
    if (!kCarries) carry = tiles.sums;  // any memory will do
    if (lists.is_wide()) {
      for (std::int64_t list = 0; list < lists.count; ++list) {
        for (std::int64_t begin = lists.starts[list], end = lists.starts[list + 1], at = begin; at < end; at += width) {
          for (std::int64_t c = 0; c < width; c += kLanes) {
            const V sums = hn::Add(at == begin ? splat<A>(kNothing) : load_lanes<A>(tiles.sums + c), load(at + c));
            store_lanes(sums, tiles.sums + c);
            store_lanes(carried(sums, load_lanes<A>(carry + c), load_lanes<A>(carry + width + c)), to + at + c);
          }
        }
      }
      return;
    }
    const Stack<A> stack = *lists.stack;
    const RunningSums<A> running(stack);
    const V high = stack.repeated(load_lanes<A>(carry)), low = stack.repeated(load_lanes<A>(carry + width));
    V sums = splat<A>(kNothing);
    for (std::int64_t list = 0; list < lists.count; ++list) {
      std::int64_t at = lists.starts[list];
      const std::int64_t end = lists.starts[list + 1];
      V before = splat<A>(kNothing);
      do {
        const V own = running(load(at));
        sums = hn::Add(before, own);
        before = hn::Add(before, stack.repeated(own, stack.rows - 1));
        store_lanes(carried(sums, high, low), to + at);
      } while ((at += stack.step) < end);
    }
    const std::int64_t rows = (lists.starts[lists.count] - lists.starts[lists.count - 1]) / width;
    store_lanes(stack.repeated(sums, (rows - 1) & (stack.rows - 1)), tiles.sums);
  }
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
