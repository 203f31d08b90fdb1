// The softmax, its logarithm and its gradient. The short lists of a tile share their calls of exp and log. Included
// once per target.
#if defined(SERRATE_HOST_SOFTMAX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_SOFTMAX_INL
#undef SERRATE_HOST_SOFTMAX_INL
#else
#define SERRATE_HOST_SOFTMAX_INL
#endif

#include "engine/core/convert.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/host_tiles-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class A>
class Softmax final : public TiledScan<A> {
 public:
  Softmax(const ScanJob& job, std::int64_t width)
      : TiledScan<A>(job, width),
        op_(job.op),
        exp_(detail::unary_kernel(MapOp::exp, kDTypeOf<A>)),
        scale_(detail::unary_kernel(job.op == Scan::softmax ? MapOp::reciprocal : MapOp::log1p, kDTypeOf<A>)) {
    this->row_cost = width * std::int64_t{sizeof(A)} * (normalizes() ? 8 : 4);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    this->in_batches(strip, first, last, [this](TileLists<A> lists, Tiles<A>& tiles) {
      sum_up(lists, tiles);
      normalize(lists, tiles);
    });
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles<A>> tiles;
    const TileLists<A> one = this->read(strip, piece, piece.end, *tiles);
    tiles->out.step = 0;  // it is written much later
    sum_up(one, *tiles);
    std::copy_n(tiles->sums, strip.width, this->sums_in(partial, 0));
    if (normalizes()) std::copy_n(tiles->largest, strip.width, this->sums_in(partial, 0) + strip.width);
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    if (normalizes()) rescale(partial, piece.count, strip.width);
    scan_partials<A>(partial, this->partial_bytes, piece.count, strip.width);
  }

  void finish(const Strip& strip, const Piece& piece, const std::byte* partial) const override {
    const Workspace<Tiles<A>> tiles;
    const TileLists<A> one = this->read(strip, piece, piece.end, *tiles);
    const A* sums = this->sums_in(partial, piece.count - 1 - piece.index);
    std::copy_n(sums, strip.width, tiles->sums);
    if (normalizes()) {
      std::copy_n(sums + strip.width, strip.width, tiles->largest);
      exponentiate(one, *tiles, op_ == Scan::softmax);
    }
    normalize(one, *tiles);
    this->write(strip, piece.begin, piece.end, *tiles);
  }

 private:
  using V = VectorOf<A>;

  bool normalizes() const { return op_ != Scan::softmax_backward; }

  void sum_up(TileLists<A> lists, Tiles<A>& tiles) const {
    if (normalizes()) {
      find_largest(lists, tiles);
      exponentiate(lists, tiles);
    }
    find_sums(lists, tiles);
  }

  // Never -inf, so that elements of -inf count for nothing even where there are no others.
  HWY_NOINLINE static void find_largest(TileLists<A> lists, Tiles<A>& tiles) {
    fold_lines<Maximizing>(lists, kLowest<A>, tiles.largest,
                           [x = tiles.input[0], next = tiles.next_x](std::int64_t at) HWY_ATTR {
                             next.fetch(at);
                             return load_lanes<A>(x + at);
                           });
  }

  // Leaves x - largest in `second`, and its exponential in x.
  HWY_NOINLINE void exponentiate(TileLists<A> lists, Tiles<A>& tiles, bool needs_exponential = true) const {
    map_lines(lists, tiles.largest, tiles.second, [x = tiles.input[0]](std::int64_t at, V largest) HWY_ATTR {
      return hn::Sub(load_lanes<A>(x + at), largest);
    });
    if (needs_exponential) apply_to_tile(exp_, tiles.second, tiles.x, lists.starts[lists.count]);
  }

  HWY_NOINLINE void find_sums(TileLists<A> lists, Tiles<A>& tiles) const {
    const A* x = normalizes() ? tiles.x : tiles.input[0];
    const Ahead out = tiles.out;
    if (op_ == Scan::softmax_backward) {
      return fold_lines<Adding>(lists, A{0}, tiles.sums,
                                [x, out, gradient = tiles.input[1], next = tiles.next_x](std::int64_t at) HWY_ATTR {
                                  out.fetch(at);
                                  next.fetch(at);
                                  return hn::Mul(load_lanes<A>(x + at), load_lanes<A>(gradient + at));
                                });
    }
    const auto power = [x, out](std::int64_t at) HWY_ATTR {
      out.fetch(at);
      return load_lanes<A>(x + at);
    };
    if (op_ == Scan::log_softmax) return sum_powers_less_one(lists, tiles.sums, power);
    fold_lines<Adding>(lists, A{0}, tiles.sums, power);
  }

  // Brings the pieces' sums to the scale of the list's largest element, which the last piece then holds. For the
  // logarithm they lack 1, and afterwards only that of the first piece with that element does.
  void rescale(std::byte* partial, std::int64_t count, std::int64_t width) const {
    alignas(kLine) A largest[kWidestStrip];
    alignas(kLine) A factor[kWidestStrip + Tiles<A>::kSpill];
    std::fill_n(largest, width, kLowest<A>);
    for (std::int64_t i = 0; i < count; ++i) {
      for (std::int64_t c = 0; c < width; ++c) largest[c] = std::max(largest[c], this->sums_in(partial, i)[width + c]);
    }
    bool was_seen[kWidestStrip] = {};
    for (std::int64_t i = 0; i < count; ++i) {
      A* sums = this->sums_in(partial, i);
      for (std::int64_t c = 0; c < width; ++c) factor[c] = sums[width + c] - largest[c];
      for (std::int64_t c = 0; c < width && op_ == Scan::log_softmax; ++c) {
        const bool is_first = !was_seen[c] && factor[c] == 0;
        was_seen[c] |= is_first;
        sums[c] += is_first ? 0 : 1;
      }
      apply_to_tile(exp_, factor, factor, width);
      for (std::int64_t c = 0; c < width; ++c) sums[c] *= factor[c];
    }
    std::copy_n(largest, width, this->sums_in(partial, count - 1) + width);
  }

  // The last pass.
  HWY_NOINLINE void normalize(TileLists<A> lists, Tiles<A>& tiles) const {
    const A* x = normalizes() ? tiles.x : tiles.input[0];
    const A* second = normalizes() ? tiles.second : tiles.input[1];
    const auto map = [&](auto f) HWY_ATTR {
      map_lines(lists, tiles.sums, tiles.output,
                [f, next = tiles.next_last, ahead = tiles.out](std::int64_t at, V number) HWY_ATTR {
                  next.fetch(at);
                  ahead.fetch(at);
                  return f(at, number);
                });
    };
    if (normalizes()) apply_to_tile(scale_, tiles.sums, tiles.sums, lists.count * lists.width);
    if (op_ == Scan::softmax) {
      map([x](std::int64_t at, V inverse) HWY_ATTR { return hn::Mul(load_lanes<A>(x + at), inverse); });
    } else if (op_ == Scan::log_softmax) {
      map([second](std::int64_t at, V log) HWY_ATTR { return hn::Sub(load_lanes<A>(second + at), log); });
    } else {
      map([x, second](std::int64_t at, V sum)
              HWY_ATTR { return hn::Mul(hn::Sub(load_lanes<A>(second + at), sum), load_lanes<A>(x + at)); });
    }
  }

  Scan op_;
  RunKernel exp_, scale_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
