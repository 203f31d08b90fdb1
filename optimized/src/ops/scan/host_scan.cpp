// Rows pass through tiles of the type that they are computed in. Short lists then share their calls of exp and log,
// and one kernel serves every dtype and layout. Rows that already look like a tile stay where they are.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/convert.hpp"
#include "engine/simd/converter.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/scan/host_scan.cpp"
#include <hwy/foreach_target.h>

#include "ops/scan/host_lines-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kWidestStrip = 128;
constexpr std::int64_t kBatchElements = 2048;  // short lists share a tile as far as this, to stay in the first cache
constexpr std::int64_t kBatchNumbers = 1024;

template <class A>
class Scanner final : public ListFolder {
 public:
  Scanner(const ScanJob& job, DType type, std::int64_t width)
      : job_(job), type_(type), in_(type, job.operand[1].dtype), out_(job.operand[0].dtype, type) {
    if constexpr (kFloating) {
      exp_ = detail::unary_kernel(MapOp::exp, type);
      scale_ = detail::unary_kernel(job.op == Scan::softmax ? MapOp::reciprocal : MapOp::log, type);
    }
    // No chain of additions is longer than twice 128.
    piece_shift = piece_shift_for(width == 1 ? 128 * kLanesOf<A> : std::min<std::int64_t>(128, kCapacity / 2 / width));
    partial_bytes = 2 * width * std::int64_t{sizeof(A)};
    row_cost = width * std::int64_t{sizeof(A)} * (normalizes() ? 8 : 4);
    finishes = true;
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    const Lists lists = job_.lists;
    const Workspace<Tiles> workspace;
    Tiles& tiles = *workspace;
    std::int32_t starts[kBatchNumbers + 1];
    std::int64_t buffer[kBatchNumbers + 1];
    while (first < last) {
      const std::int64_t row = lists[first];
      const std::int64_t most = std::min(last - first, kBatchNumbers / strip.width);
      const std::int64_t count =
          std::max<std::int64_t>(last_at_most(lists, first, most + 1, row + kBatchElements / strip.width) - first, 1);
      const std::int64_t* entries = plain_entries(lists, first, count, buffer);
      const auto width = static_cast<std::int32_t>(strip.width);
      for (std::int64_t i = 0; i <= count; ++i) starts[i] = static_cast<std::int32_t>(entries[i] - row) * width;
      const TileLists batch{starts, count, strip.width};
      first += count;
      read(strip, row, lists[first], tiles);
      if (normalizes()) {
        find_largest(batch, tiles);
        exponentiate(batch, tiles);
      }
      if (job_.op == Scan::cumsum) {
        accumulate(batch, tiles, result_tile(strip, row, tiles));
      } else {
        find_sums(batch, tiles);
        normalize(batch, tiles, result_tile(strip, row, tiles));
      }
      write(strip, row, lists[first], tiles);
    }
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> workspace;
    Tiles& tiles = *workspace;
    const std::int32_t starts[] = {0, static_cast<std::int32_t>((piece.end - piece.begin) * strip.width)};
    const TileLists one{starts, 1, strip.width};
    read(strip, piece.begin, piece.end, tiles);
    tiles.out.step = 0;  // it is written much later
    if (job_.op == Scan::cumsum) {
      // The very sums that the piece will end with.
      accumulate(one, tiles, tiles.result);
      std::copy_n(tiles.result + starts[1] - strip.width, strip.width, sums_in(partial, 0));
      return;
    }
    if (normalizes()) {
      find_largest(one, tiles);
      exponentiate(one, tiles);
      std::copy_n(tiles.largest, strip.width, sums_in(partial, 0) + strip.width);
    }
    find_sums(one, tiles);
    std::copy_n(tiles.sums, strip.width, sums_in(partial, 0));
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    if (job_.op == Scan::cumsum) return find_carries(partial, piece.count, strip.width);
    if (normalizes()) rescale(partial, piece.count, strip.width);
    scan_partials<A>(partial, partial_bytes, piece.count, strip.width);
  }

  void finish(const Strip& strip, const Piece& piece, const std::byte* partial) const override {
    const Workspace<Tiles> workspace;
    Tiles& tiles = *workspace;
    const std::int32_t starts[] = {0, static_cast<std::int32_t>((piece.end - piece.begin) * strip.width)};
    const TileLists one{starts, 1, strip.width};
    read(strip, piece.begin, piece.end, tiles);
    if (job_.op == Scan::cumsum) {
      accumulate_onto(sums_in(partial, 0), one, tiles, result_tile(strip, piece.begin, tiles));
    } else {
      const A* sums = sums_in(partial, piece.count - 1 - piece.index);
      std::copy_n(sums, strip.width, tiles.sums);
      if (normalizes()) {
        std::copy_n(sums + strip.width, strip.width, tiles.largest);
        exponentiate(one, tiles, job_.op == Scan::softmax);
      }
      normalize(one, tiles, result_tile(strip, piece.begin, tiles));
    }
    write(strip, piece.begin, piece.end, tiles);
  }

 private:
  using V = VectorOf<A>;
  static constexpr bool kFloating = std::is_floating_point_v<A>;
  static constexpr std::int64_t kCapacity = (64 << 10) / sizeof(A);
  // It also keeps the tiles from sharing the low bits of their addresses, which would stall loads behind stores.
  static constexpr std::int64_t kSpill = 3 * kMaxBlockBytes / sizeof(A);

  struct Ahead {
    const std::byte* data;
    std::int64_t step;
    HWY_INLINE void fetch(std::int64_t at) const { prefetch<kSecondCache>(data, at * step); }
  };

  struct Tiles {
    alignas(kLine) A x[kCapacity + kSpill], second[kCapacity + kSpill], result[kCapacity + kSpill];
    alignas(kLine) A largest[kBatchNumbers + kSpill], sums[kBatchNumbers + kSpill];  // per list and column
    // The passes fetch the lines that will be needed next, so that the memory works while they do.
    Ahead next_x, next_last, out;
    const A* input[2];  // in x and `second`, or in the operands themselves
  };

  bool normalizes() const { return job_.op == Scan::softmax || job_.op == Scan::log_softmax; }

  A* sums_in(const std::byte* partial, std::int64_t later) const {
    return reinterpret_cast<A*>(const_cast<std::byte*>(partial) + later * partial_bytes);
  }

  // In place, over whole blocks. Ones keep the lanes past the end off the formulas' slow routes.
  static void apply(const RunKernel& kernel, const A* from, A* to, std::int64_t count) {
    for (std::int64_t i = 0; i < kernel.block; i += kLanesOf<A>)
      store_lanes(splat<A>(1), const_cast<A*>(from) + count + i);
    kernel.run(tile_of(to, 0).data, {{tile_of(from, 0).data}, {-1}}, (count + kernel.block - 1) & -kernel.block, false);
  }

  void read(const Strip& strip, std::int64_t begin, std::int64_t end, Tiles& tiles) const {
    const auto ahead = [&](int operand, std::int64_t row) {
      const Plane rows = rows_in(job_, operand, strip, 0, row);
      const std::int64_t size = size_of(job_.operand[operand].dtype);
      return Ahead{rows.data, rows.down == strip.width * size ? size : 0};
    };
    tiles.out = ahead(0, begin);
    tiles.next_x = ahead(1, end);
    const int inputs = job_.op == Scan::softmax_backward ? 2 : 1;
    tiles.next_last = ahead(inputs, end);
    for (int i = 0; i < inputs; ++i) {
      const Plane rows = rows_in(job_, 1 + i, strip, 0, begin);
      A* tile = i == 0 ? tiles.x : tiles.second;
      if (is_tile(1 + i, strip)) {
        reach(Branch::scan_in_place);
        tile = reinterpret_cast<A*>(rows.data);
      } else {
        in_(tile_of(tile, strip.width), rows, strip.width, end - begin);
      }
      tiles.input[i] = tile;
    }
  }

  // Whole vectors of the right type, end to end, so that no pass spills over.
  bool is_tile(int operand, const Strip& strip) const {
    const Plane rows = rows_in(job_, operand, strip, 0, 0);
    return job_.operand[operand].dtype == type_ && strip.width % kLanesOf<A> == 0 && rows.across == sizeof(A) &&
           rows.down == strip.width * rows.across;
  }

  // Never -inf, so that elements of -inf count for nothing even where there are no others.
  HWY_NOINLINE static void find_largest(TileLists lists, Tiles& tiles) {
    if constexpr (kFloating) {
      fold_lines<Maximizing>(lists, kLowest<A>, tiles.largest,
                             [x = tiles.input[0], next = tiles.next_x](std::int64_t at) HWY_ATTR {
                               next.fetch(at);
                               return load_lanes<A>(x + at);
                             });
    }
  }

  // Leaves x - largest in `second`, and its exponential in x.
  HWY_NOINLINE void exponentiate(TileLists lists, Tiles& tiles, bool needs_exponential = true) const {
    if constexpr (kFloating) {
      map_lines(lists, tiles.largest, tiles.second, [x = tiles.input[0]](std::int64_t at, V largest) HWY_ATTR {
        return hn::Sub(load_lanes<A>(x + at), largest);
      });
      if (needs_exponential) apply(exp_, tiles.second, tiles.x, lists.starts[lists.count]);
    }
  }

  HWY_NOINLINE void find_sums(TileLists lists, Tiles& tiles) const {
    const A* x = normalizes() ? tiles.x : tiles.input[0];
    const Ahead out = tiles.out;
    if (kFloating && job_.op == Scan::softmax_backward) {
      return fold_lines<Adding>(lists, A{0}, tiles.sums,
                                [x, out, gradient = tiles.input[1], next = tiles.next_x](std::int64_t at) HWY_ATTR {
                                  out.fetch(at);
                                  next.fetch(at);
                                  return hn::Mul(load_lanes<A>(x + at), load_lanes<A>(gradient + at));
                                });
    }
    fold_lines<Adding>(lists, A{0}, tiles.sums, [x, out](std::int64_t at) HWY_ATTR {
      out.fetch(at);
      return load_lanes<A>(x + at);
    });
  }

  // Brings the pieces' sums to the scale of the list's largest element, which the last piece then holds.
  void rescale(std::byte* partial, std::int64_t count, std::int64_t width) const {
    if constexpr (kFloating) {
      alignas(kLine) A largest[kWidestStrip];
      alignas(kLine) A factor[kWidestStrip + kSpill];
      std::fill_n(largest, width, kLowest<A>);
      for (std::int64_t i = 0; i < count; ++i) {
        for (std::int64_t c = 0; c < width; ++c) largest[c] = std::max(largest[c], sums_in(partial, i)[width + c]);
      }
      for (std::int64_t i = 0; i < count; ++i) {
        A* sums = sums_in(partial, i);
        for (std::int64_t c = 0; c < width; ++c) factor[c] = sums[width + c] - largest[c];
        apply(exp_, factor, factor, width);
        for (std::int64_t c = 0; c < width; ++c) sums[c] *= factor[c];
      }
      std::copy_n(largest, width, sums_in(partial, count - 1) + width);
    }
  }

  static HWY_INLINE auto terms_of(const Tiles& tiles) {
    return [x = tiles.input[0], next = tiles.next_x, out = tiles.out](std::int64_t at) HWY_ATTR {
      next.fetch(at);
      out.fetch(at);
      return load_lanes<A>(x + at);
    };
  }

  HWY_NOINLINE static void accumulate(TileLists lists, const Tiles& tiles, A* result) {
    accumulate_lines(lists, result, terms_of(tiles), [](V sums, std::int64_t /*column*/) HWY_ATTR { return sums; });
  }

  // Replaces each piece's total by the sum of all before it, as a row of high parts and a row of low ones. The high
  // part is the last result of the piece before, and the low part keeps the roundings from piling up.
  void find_carries(std::byte* partial, std::int64_t count, std::int64_t width) const {
    using Wrapping = std::conditional_t<kFloating, A, std::uint64_t>;
    Wrapping high[kWidestStrip], low[kWidestStrip];
    std::fill_n(high, width, -Wrapping{0});
    std::fill_n(low, width, -Wrapping{0});
    for (std::int64_t i = 0; i < count; ++i) {
      auto* row = reinterpret_cast<Wrapping*>(sums_in(partial, i));
      for (std::int64_t c = 0; c < width; ++c) {
        const Wrapping added = low[c] + row[c];
        row[c] = high[c];
        row[width + c] = low[c];
        high[c] += added;
        if constexpr (kFloating) {
          const A part = high[c] - row[c];
          const A error = (row[c] - (high[c] - part)) + (added - part);
          low[c] = std::isfinite(error) && error != 0 ? error : -A{0};
        }
      }
    }
  }

  HWY_NOINLINE static void accumulate_onto(const A* carry, TileLists piece, Tiles& tiles, A* result) {
    A* high = tiles.sums;
    A* low = tiles.largest;
    for (std::int64_t c = 0; c < std::max(piece.width, kLanesOf<A>); ++c) {
      high[c] = carry[std::min(c, piece.width - 1)];
      low[c] = carry[piece.width + std::min(c, piece.width - 1)];
    }
    accumulate_lines(piece, result, terms_of(tiles), [=](V sums, std::int64_t column) HWY_ATTR {
      return hn::Add(load_lanes<A>(high + column), hn::Add(load_lanes<A>(low + column), sums));
    });
  }

  // The last pass of the softmax family.
  HWY_NOINLINE void normalize(TileLists lists, Tiles& tiles, A* result) const {
    if constexpr (kFloating) {
      const A* x = normalizes() ? tiles.x : tiles.input[0];
      const A* second = normalizes() ? tiles.second : tiles.input[1];
      const auto map = [&](auto f) HWY_ATTR {
        map_lines(lists, tiles.sums, result,
                  [f, next = tiles.next_last, ahead = tiles.out](std::int64_t at, V number) HWY_ATTR {
                    next.fetch(at);
                    ahead.fetch(at);
                    return f(at, number);
                  });
      };
      if (normalizes()) apply(scale_, tiles.sums, tiles.sums, lists.count * lists.width);
      if (job_.op == Scan::softmax) {
        map([x](std::int64_t at, V inverse) HWY_ATTR { return hn::Mul(load_lanes<A>(x + at), inverse); });
      } else if (job_.op == Scan::log_softmax) {
        map([second](std::int64_t at, V log) HWY_ATTR { return hn::Sub(load_lanes<A>(second + at), log); });
      } else {
        map([x, second](std::int64_t at, V sum)
                HWY_ATTR { return hn::Mul(hn::Sub(load_lanes<A>(second + at), sum), load_lanes<A>(x + at)); });
      }
    }
  }

  // The output itself, if it looks like a tile.
  A* result_tile(const Strip& strip, std::int64_t begin, Tiles& tiles) const {
    return is_tile(0, strip) ? reinterpret_cast<A*>(rows_in(job_, 0, strip, 0, begin).data) : tiles.result;
  }

  void write(const Strip& strip, std::int64_t begin, std::int64_t end, const Tiles& tiles) const {
    if (!is_tile(0, strip))
      out_(rows_in(job_, 0, strip, 0, begin), tile_of(tiles.result, strip.width), strip.width, end - begin);
  }

  const ScanJob& job_;
  DType type_;
  Converter in_, out_;
  RunKernel exp_{}, scale_{};
};

}  // namespace

void host_scan(Exec exec, const ScanJob& job) {
  const Strips strips(job.columns, job.runs_across() ? kWidestStrip : 1);
  const DType dtype = job.operand[1].dtype;
  if (!is_floating(dtype)) return fold_lists(exec, job, strips, Scanner<std::int64_t>(job, DType::i64, strips.width()));
  if (dtype == DType::f64) return fold_lists(exec, job, strips, Scanner<double>(job, DType::f64, strips.width()));
  fold_lists(exec, job, strips, Scanner<float>(job, DType::f32, strips.width()));
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::host_scan(Exec exec, const ScanJob& job) { SERRATE_DISPATCH(host_scan)(exec, job); }
#endif
