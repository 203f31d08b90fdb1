// The softmax, its logarithm and its gradient. The short lists of a batch share their calls of exp and log. Included
// once per target.
#if defined(SERRATE_HOST_SOFTMAX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_SOFTMAX_INL
#undef SERRATE_HOST_SOFTMAX_INL
#else
#define SERRATE_HOST_SOFTMAX_INL
#endif

#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/host_scanner-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class A>
class Softmax final : public Scanner<A> {
 public:
  Softmax(const ScanJob& job, const KeptLists& lists, std::int64_t width)
      : Scanner<A>(job, lists, width),
        op_(job.op),
        exp_(detail::unary_kernel(MapOp::exp, kDTypeOf<A>)),
        scale_(detail::unary_kernel(job.op == Scan::softmax ? MapOp::reciprocal : MapOp::log1p, kDTypeOf<A>)) {
    this->row_cost = width * std::int64_t{sizeof(A)} * (normalizes() ? 8 : 4);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    this->in_batches(strip, first, last, [this](const Operands& operands, Tiles& tiles) {
      sum_up(operands, tiles);
      normalize(operands, tiles);
    });
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    Operands operands = this->read(strip, piece, piece.end, *tiles);
    operands.out.data = tiles->results.bytes;  // so that nothing is fetched that is written much later
    sum_up(operands, *tiles);
    std::copy_n(tiles->sums.template as<A>(), strip.width, this->sums_in(partial, 0));
    if (normalizes())
      std::copy_n(tiles->largest.template as<A>(), strip.width, this->sums_in(partial, 0) + strip.width);
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    if (normalizes()) rescale(partial, piece.count, strip.width);
    scan_partials<A>(partial, this->partial_bytes, piece.count, strip.width);
  }

  void finish(const Strip& strip, const Piece& piece, const std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    const Operands operands = this->read(strip, piece, piece.end, *tiles);
    const A* sums = this->sums_in(partial, piece.count - 1 - piece.index);
    std::copy_n(sums, strip.width, tiles->sums.template as<A>());
    if (normalizes()) {
      std::copy_n(sums + strip.width, strip.width, tiles->largest.template as<A>());
      exponentiate(operands, *tiles, op_ == Scan::softmax);
    }
    normalize(operands, *tiles);
    this->write(operands);
  }

 private:
  using V = VectorOf<A>;
  using typename Scanner<A>::Operands;
  using typename Scanner<A>::Tiles;

  bool normalizes() const { return op_ != Scan::softmax_backward; }

  // The passes fetch the lines that will be needed next, so that the memory works while they do.
  void sum_up(const Operands& operands, Tiles& tiles) const {
    const Batch<A>& batch = operands.batch;
    const Rows x = operands.x.fetching_next(batch.rows);
    const Target sums = tiles.sums.target(batch.pitch());
    if (normalizes()) {
      fold_batch<A>(Largest<A>(), batch, x, {tiles.largest.target(batch.pitch()), 0});
      exponentiate(operands, tiles);
    } else {
      const Rows gradient = operands.second.fetching_next(batch.rows);
      map_rows(batch, tiles.results.target(batch.pitch()),
               [=](auto site) HWY_ATTR { return site.load(x) * site.load(gradient); });
    }
    const Rows terms = (normalizes() ? tiles.x : tiles.results).rows(batch.pitch(), batch.rows);
    if (op_ == Scan::log_softmax)
      return fold_batch<A>(SumLessOne<A>(), batch, terms.fetching(operands.out.data), {sums, 0});
    fold_batch<A>(Sum<A>(), batch, terms.fetching(operands.out.data), {sums, 1});
  }

  // Leaves x - largest in `second`, and its exponential in x.
  void exponentiate(const Operands& operands, Tiles& tiles, bool needs_exponential = true) const {
    const Batch<A>& batch = operands.batch;
    map_batch(batch, tiles.largest.rows(batch.pitch(), batch.count), tiles.second.target(batch.pitch()),
              [x = operands.x.fetching_next(batch.rows)](auto site, V largest)
                  HWY_ATTR { return site.load(x) - largest; });
    if (needs_exponential)
      apply_to_tile(exp_, tiles.second.template as<A>(), tiles.x.template as<A>(), batch.rows * batch.width);
  }

  // Brings the pieces' sums to the scale of the list's largest element, which the last piece then holds. For the
  // logarithm they lack 1, and afterwards only that of the first piece with that element does.
  void rescale(std::byte* partial, std::int64_t count, std::int64_t width) const {
    alignas(kLine) A largest[kWidestStrip];
    alignas(kLine) A factor[kWidestStrip + kSpillBytes / sizeof(A)];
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
  void normalize(const Operands& operands, Tiles& tiles) const {
    const Batch<A>& batch = operands.batch;
    const auto map = [&](auto f) { map_batch(batch, tiles.sums.rows(batch.pitch(), batch.count), operands.out, f); };
    if (!normalizes()) {
      return map([x = operands.x, gradient = operands.second](auto site, V sum)
                     HWY_ATTR { return (site.load(gradient) - sum) * site.load(x); });
    }
    apply_to_tile(scale_, tiles.sums.template as<A>(), tiles.sums.template as<A>(), batch.count * batch.width);
    const Rows x = (op_ == Scan::softmax ? tiles.x : tiles.second).rows(batch.pitch(), batch.rows);
    if (op_ == Scan::softmax) return map([x](auto site, V inverse) HWY_ATTR { return site.load(x) * inverse; });
    map([x](auto site, V log) HWY_ATTR { return site.load(x) - log; });
  }

  Scan op_;
  RunKernel exp_, scale_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
