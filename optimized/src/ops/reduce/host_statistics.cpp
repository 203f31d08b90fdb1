// The statistics, and the reductions that skip NaN. Rows of other types, and strided ones, pass through tiles.

#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/reduce/reduce.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_statistics.cpp"
#include <hwy/foreach_target.h>

#include "engine/walk/host_batch-inl.hpp"
#include "ops/reduce/host_summaries-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatchBytes = 8192, kBatchNumbers = 1024;  // of short lists, to stay in the first cache

// Wide rows that are ready for vectors need no tile, so their pieces need not fit one. A log-sum-exp and a position
// write a tile of their own, though.
template <class A>
bool stay_in_place(const Reduction& job) {
  const DType dtype = job.operand[1].dtype;
  return job.runs_across() && job.columns.dim[0].extent > kLanesOf<A> && size_of(dtype) == sizeof(A) &&
         job.columns.dim[0].stride[1] == sizeof(A) && job.op != Reduce::logsumexp && !finds_position(job.op);
}

template <class A>
class Statistics final : public ListFolder {
 public:
  Statistics(const Reduction& job, std::int64_t width)
      : job_(job),
        summarizer_(job, !is_floating(job.operand[1].dtype)),
        dtype_(is_floating(job.operand[1].dtype) ? job.operand[1].dtype : kDTypeOf<A>),
        stack_(width),
        stays_in_place_(stay_in_place<A>(job)),
        gives_integers_(!is_floating(job.operand[0].dtype)),
        in_(kDTypeOf<A>, dtype_),
        out_(job.operand[0].dtype, gives_integers_ ? DType::i64 : kDTypeOf<A>),
        log1p_(detail::unary_kernel(MapOp::log1p, kDTypeOf<A>)) {
    // No chain of additions is longer than twice 128. Narrow rows join in fours first.
    const std::int64_t rows = width > kLanesOf<A> ? 128 : 512 * stack_.rows;
    piece_shift = piece_shift_for(stays_in_place_ ? rows : std::min(rows, kCapacity / 2 / width));
    partial_bytes = 4 * width * std::int64_t{sizeof(A)};
    row_cost = width * std::int64_t{sizeof(A)} * (job.op == Reduce::logsumexp ? 8 : 3);
    if (!gives_integers_)
      Converter(kDTypeOf<A>, job.operand[0].dtype)(tile_of(&empty_, 1), tile_of(&job.empty, 1), 1, 1);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    const Lists& lists = job_.lists;
    const Workspace<Tiles> tiles;
    const Summaries<A> found = tiles->summaries();
    for (std::int64_t count = 0; first < last; first += count) {
      count = lists_that_fit(lists, first, std::min(last - first, kBatchNumbers / strip.width),
                             kBatchBytes / std::int64_t{sizeof(A)} / strip.width);
      find_starts(lists, first, count, lists[first], tiles->starts, static_cast<std::int32_t>(strip.width));
      summarizer_.summarize(read(strip, lists[first], lists[first + count], count, *tiles), found);
      if (gives_integers_) {
        const A* numbers = job_.op == Reduce::count_nonzero ? found.total : found.offset;
        to_integers(found.count, numbers, count * strip.width, tiles->integers);
      }
      write(strip, first, count, *tiles);
    }
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    tiles->starts[0] = 0;
    tiles->starts[1] = static_cast<std::int32_t>((piece.end - piece.begin) * strip.width);
    summarizer_.summarize(read(strip, piece.begin, piece.end, 1, *tiles), tiles->summaries());
    copy(tiles->summaries(), in_partial(partial, 0, strip.width), strip.width);
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    const auto of_piece = [&](std::int64_t index) { return in_partial(partial, index, strip.width); };
    if (finds_extreme(job_.op) || job_.op == Reduce::count_nonzero) {
      std::fill_n(tiles->integers, strip.width, 0);
      for (std::int64_t i = 0; i < piece.count; ++i) take_in(of_piece(0), of_piece(i), i, strip.width, tiles->integers);
      for (std::int64_t c = 0; c < strip.width; ++c) {
        if (of_piece(0).count[c] == 0) tiles->integers[c] = static_cast<std::int64_t>(job_.empty);
      }
    } else {
      for (std::int64_t span = 1; span < piece.count; span *= 2) {
        for (std::int64_t i = 0; i + span < piece.count; i += 2 * span)
          summarizer_.join(of_piece(i), of_piece(i + span), strip.width, tiles->work);
      }
    }
    copy(of_piece(0), tiles->summaries(), strip.width);
    write(strip, piece.list, 1, *tiles);
  }

 private:
  using V = VectorOf<A>;
  static constexpr std::int64_t kCapacity = (64 << 10) / sizeof(A);
  static constexpr std::int64_t kSpill = 3 * kMaxBlockBytes / sizeof(A);

  struct Tiles {
    alignas(kLine) A x[kCapacity + kSpill], work[kCapacity + kSpill];
    alignas(kLine) A numbers[4][kBatchNumbers + kSpill];
    alignas(kLine) std::int64_t integers[kBatchNumbers];
    alignas(kLine) std::int32_t starts[kBatchNumbers + 2 * kLanesOf<std::int32_t>];

    Summaries<A> summaries() { return {numbers[0], numbers[1], numbers[2], numbers[3]}; }
  };

  Summaries<A> in_partial(std::byte* first, std::int64_t index, std::int64_t width) const {
    A* numbers = reinterpret_cast<A*>(first + index * partial_bytes);
    return {numbers, numbers + width, numbers + 2 * width, numbers + 3 * width};
  }

  static void copy(Summaries<A> from, Summaries<A> to, std::int64_t width) {
    for (const auto field : {&Summaries<A>::count, &Summaries<A>::total, &Summaries<A>::pivot, &Summaries<A>::offset})
      std::copy_n(from.*field, width, to.*field);
  }

  RowsToSum<A> read(const Strip& strip, std::int64_t begin, std::int64_t end, std::int64_t count, Tiles& tiles) const {
    const Plane rows = rows_in(job_, 1, strip, 0, begin);
    const TileLists<A> lists{tiles.starts, count, strip.width, &stack_};
    const bool lie_apart =
        lists.is_wide() && dtype_ == kDTypeOf<A> && rows.across == sizeof(A) && rows.down != strip.width * rows.across;
    const bool is_in_place =
        stays_in_place_ || lie_apart || can_be_tile<A>(dtype_, rows, strip.width, job_.lists.last - end);
    if (!is_in_place) in_(tile_of(tiles.x, strip.width), rows, strip.width, end - begin);
    // A strip that has all of its rows is followed by its neighbour.
    const bool is_last_of_strip = lie_apart && end - begin == job_.lists.total();
    const std::int64_t to_next = is_last_of_strip ? strip.width * rows.across : (end - begin) * rows.down;
    const bool is_alike = rows.down == strip.width * std::int64_t{sizeof(A)};
    // In the caches, the hardware alone follows wide rows better.
    const bool is_wide_and_cached =
        lists.is_wide() && !outgrows_caches(job_.lists.total(), 2 * job_.columns.size * sizeof(A));
    const bool fetches = (is_in_place || is_alike) && !is_wide_and_cached;
    const auto from_tile = reinterpret_cast<std::intptr_t>(rows.data) - reinterpret_cast<std::intptr_t>(tiles.x);
    return {.lists = lists,
            .x = is_in_place ? reinterpret_cast<const A*>(rows.data) : tiles.x,
            .pitch = lie_apart ? rows.down / rows.across : strip.width,
            .work = tiles.work,
            .spare = tiles.x,
            .ahead = fetches ? (is_in_place ? 0 : from_tile) + to_next : 0};
  }

  // Within a tile, counts and positions are exact in A.
  void to_integers(const A* counts, const A* numbers, std::int64_t size, std::int64_t* to) const {
    using Wide = hn::ScalableTag<std::int64_t>;
    const hn::Rebind<A, Wide> tag;
    const hn::Rebind<std::int32_t, Wide> narrow;
    const auto whole = [&](const A* from) HWY_ATTR {
      if constexpr (sizeof(A) == sizeof(std::int32_t)) {
        return hn::PromoteTo(Wide(), hn::ConvertTo(narrow, hn::LoadU(tag, from)));
      } else {
        return hn::PromoteTo(Wide(), hn::DemoteTo(narrow, hn::LoadU(tag, from)));
      }
    };
    const auto empty = splat<std::int64_t>(job_.empty);
    for (std::int64_t i = 0; i < size; i += kLanesOf<std::int64_t>)
      store_lanes(hn::IfThenElse(hn::Eq(whole(counts + i), hn::Zero(Wide())), empty, whole(numbers + i)), to + i);
  }

  // One more piece of an extreme or a count. The position or the count is kept in `integers`.
  void take_in(Summaries<A> so_far, Summaries<A> piece, std::int64_t index, std::int64_t width,
               std::int64_t* integers) const {
    if (job_.op == Reduce::count_nonzero) {
      for (std::int64_t c = 0; c < width; ++c) integers[c] += static_cast<std::int32_t>(piece.total[c]);
      for (std::int64_t c = 0; c < width; ++c) so_far.count[c] = std::max(so_far.count[c], piece.count[c]);
      return;
    }
    for (std::int64_t c = 0; c < width; ++c) {
      if (piece.count[c] == 0 || !(index == 0 || so_far.count[c] == 0 || piece.pivot[c] > so_far.pivot[c])) continue;
      so_far.count[c] = 1;
      so_far.pivot[c] = piece.pivot[c];
      so_far.total[c] = piece.total[c];
      if (gives_integers_) integers[c] = (index << piece_shift) + static_cast<std::int64_t>(piece.offset[c]);
    }
  }

  // Leaves the floating results in `total`.
  void settle(Summaries<A> found, std::int64_t size) const {
    const Reduce op = job_.op;
    // In two parts, as the correction may be nearer to a count than A can tell.
    const auto correction = static_cast<A>(job_.correction);
    const auto rest = static_cast<A>(job_.correction - correction);
    if (op == Reduce::logsumexp) apply_to_tile(log1p_, found.total, found.total, size);
    for (std::int64_t i = 0; i < size; i += kLanesOf<A>) {
      const V count = load_lanes<A>(found.count + i);
      V result = load_lanes<A>(found.total + i);
      if (op == Reduce::mean) result = hn::Div(result, count);
      if (op == Reduce::logsumexp) result = hn::Add(result, load_lanes<A>(found.pivot + i));
      if (op == Reduce::var || op == Reduce::stddev) {
        const V freedom = hn::Sub(hn::Sub(count, splat<A>(correction)), splat<A>(rest));
        result = hn::IfThenElse(hn::Gt(freedom, splat<A>(0)), hn::Div(result, freedom), hn::NaN(hn::ScalableTag<A>()));
      }
      if (op == Reduce::stddev) result = hn::Sqrt(result);
      store_lanes(hn::IfThenElse(hn::Eq(count, splat<A>(0)), splat<A>(empty_), result), found.total + i);
    }
  }

  void write(const Strip& strip, std::int64_t first, std::int64_t count, Tiles& tiles) const {
    Plane out = rows_in(job_, 0, strip, first, 0);
    out.down = job_.operand[0].per_list;
    if (gives_integers_) return out_(out, tile_of(tiles.integers, strip.width), strip.width, count);
    settle(tiles.summaries(), count * strip.width);
    out_(out, tile_of(tiles.summaries().total, strip.width), strip.width, count);
  }

  const Reduction& job_;
  Summarizer<A> summarizer_;
  DType dtype_;  // of the input. Integers, which are only counted, pass as the floating type of their size.
  Stack<A> stack_;
  bool stays_in_place_, gives_integers_;
  Converter in_, out_;
  RunKernel log1p_;
  A empty_ = 0;
};

// Wide strips read longer runs of memory, but fewer of their rows fit a tile or the first cache.
template <class A>
std::int64_t widest_strip(const Reduction& job) {
  constexpr std::int64_t kLeastInATile = 128, kLeastInPlace = 512;
  const std::int64_t typical = std::max<std::int64_t>(job.lists.total() / job.lists.size, 1);
  const std::int64_t fitting = std::min(2 * kBatchBytes / std::int64_t{sizeof(A)} / typical, kBatchNumbers);
  return std::max(fitting, stay_in_place<A>(job) ? kLeastInPlace : kLeastInATile);
}

template <class A>
void find_statistics(Exec exec, const Reduction& job) {
  const Strips strips(job.columns, job.runs_across() ? widest_strip<A>(job) : 1);
  fold_lists(exec, job, strips, Statistics<A>(job, strips.width()));
}

}  // namespace

void host_statistics(Exec exec, const Reduction& job) {
  if (size_of(job.operand[1].dtype) == sizeof(double) || job.widens) return find_statistics<double>(exec, job);
  find_statistics<float>(exec, job);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_statistics(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_statistics)(exec, job); }

}  // namespace serrate::detail
#endif
