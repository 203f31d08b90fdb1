// logsumexp takes a few passes over each batch, so that short lists share their calls of exp and log1p.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_logsumexp.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/map_batch-inl.hpp"
#include "ops/reduce/host_folds-inl.hpp"
#include "ops/reduce/host_reducer-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// A partial result is a row of the largest numbers, which are NaN if there are none, and a row of the rests.
template <class A>
class LogSumExp final : public Reducer<A> {
 public:
  LogSumExp(Exec exec, const Reduction& job)
      : Reducer<A>(exec, job, {kDTypeOf<A>, kDTypeOf<A>, 2 * kVector, 8, true}),
        exp_(detail::unary_kernel(MapOp::exp, kDTypeOf<A>)),
        log1p_(detail::unary_kernel(MapOp::log1p, kDTypeOf<A>)),
        empty_(this->template empty_result<A>()) {}

 private:
  using V = VectorOf<A>;
  static constexpr A kNone = std::numeric_limits<A>::quiet_NaN(), kInfinity = std::numeric_limits<A>::infinity();

  struct Tiles {
    RowTile<Reducer<A>::kTileOfRows> powers;
    RowTile<kWidestFold * sizeof(A)> largest, rests;
  };

  // It is finite, so that infinite elements add 0 or infinity.
  struct LargestNumber : Extreme<A, true> {
    LargestNumber() : Extreme<A, true>(false) {}
    void in_order() = delete;  // the sign of a zero does not matter
    static HWY_INLINE V finish(V best, V /*count*/) {
      return hn::Min(hn::Max(best, splat<A>(kLowest<A>)), splat<A>(kHighest<A>));
    }
  };

  void fold_batch_of(const Batch<A>& batch, const Rows& given, const Rows& /*weights*/, Target to) const override {
    const Workspace<Tiles> tiles;
    const std::int64_t pitch = batch.pitch();
    const Rows x = given.fetching_next(batch.rows);
    fold_batch<A>(LargestNumber(), batch, x, {tiles->largest.target(pitch), kNone});
    map_batch(batch, tiles->largest.rows(pitch, batch.count), tiles->powers.target(pitch),
              [x, skips = this->job_.skips_nan](auto site, V largest) HWY_ATTR {
                const V lanes = site.load(x);
                return skips ? hn::IfThenElse(hn::Eq(lanes, lanes), lanes - largest, splat<A>(-kInfinity))
                             : lanes - largest;
              });
    A *powers = tiles->powers.template as<A>(), *largest = tiles->largest.template as<A>();
    A* rests = tiles->rests.template as<A>();
    apply_to_tile(exp_, powers, powers, batch.rows * batch.width);
    fold_batch<A>(SumLessOne<A>(), batch, tiles->powers.rows(pitch, batch.rows), {tiles->rests.target(pitch), -1});
    if (to.pitch != this->kIsPartial) return finish(largest, rests, batch.count, batch.width, to);
    std::copy_n(rests, batch.width, std::copy_n(largest, batch.width, reinterpret_cast<A*>(to.data)));
  }

  void join_partials(std::byte* partials, std::int64_t pieces, std::int64_t width, std::int64_t /*length*/,
                     Target to) const override {
    const Workspace<Tiles> tiles;
    A* const factors = tiles->powers.template as<A>();
    const auto of_piece = [&](std::int64_t i) { return reinterpret_cast<A*>(partials + i * this->partial_bytes); };
    for (std::int64_t apart = 1; apart < pieces; apart *= 2) {
      for (std::int64_t i = 0; i + apart < pieces; i += 2 * apart) {
        A *a = of_piece(i), *b = of_piece(i + apart);
        for (std::int64_t c = 0; c < width; ++c) factors[c] = -std::abs(a[c] - b[c]);
        apply_to_tile(exp_, factors, factors, width);
        for (std::int64_t c = 0; c < width; ++c) {
          const bool rises = a[c] < b[c] || std::isnan(a[c]);
          const A *high = rises ? b : a, *low = rises ? a : b;
          a[width + c] = high[width + c] + (low[width + c] + 1) * (std::isnan(factors[c]) ? 0 : factors[c]);
          a[c] = high[c];
        }
      }
    }
    std::copy_n(of_piece(0), width, tiles->largest.template as<A>());
    std::copy_n(of_piece(0) + width, width, tiles->rests.template as<A>());
    finish(tiles->largest.template as<A>(), tiles->rests.template as<A>(), 1, width, to);
  }

  // Only a list without elements has no largest number and a rest of -1.
  HWY_NOINLINE void finish(const A* largest, A* rests, std::int64_t count, std::int64_t width, Target to) const {
    apply_to_tile(log1p_, rests, rests, count * width);
    for (std::int64_t i = 0; i < count * width; i += kLanesOf<A>) {
      const V pivot = load_lanes<A>(largest + i), log = load_lanes<A>(rests + i);
      const auto is_empty = hn::And(hn::IsNaN(pivot), hn::Eq(log, splat<A>(-kInfinity)));
      store_lanes(hn::IfThenElse(is_empty, splat<A>(empty_), pivot + log), rests + i);
    }
    Converter(kDTypeOf<A>, kDTypeOf<A>)({to.data, sizeof(A), to.pitch}, tile_of(rests, width), width, count);
  }

  RunKernel exp_, log1p_;
  A empty_;
};

}  // namespace

void host_logsumexp(Exec exec, const Reduction& job) {
  if (lanes_for(job) == DType::f64) return LogSumExp<double>(exec, job).run(exec);
  LogSumExp<float>(exec, job).run(exec);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_logsumexp(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_logsumexp)(exec, job); }

}  // namespace serrate::detail
#endif
