#include "engine/core/simd.hpp"

#include <algorithm>
#include <cfenv>
#include <iterator>
#include <numeric>

#include "ops/elementwise/elementwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/elementwise/host_unary.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/run_kernel-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

#include <serrate/detail/math/functions.inc>

#include "ops/elementwise/unary.inc"

namespace {

// A long formula waits on its own latency, so it takes as many vectors at once as the registers hold.
template <class T>
using LongBlock = Lanes<T, HWY_TARGET == HWY_AVX3 ? 4 : 2>;

template <class Formula, class T>
HWY_NOINLINE void approximate(std::byte* out, const RunInputs& in, std::int64_t count, bool stream) {
  using V = LongBlock<T>;
  const hn::ScalableTag<T> tag;
  const std::byte* from = in.data[0];
  for (const std::byte* end = out + count * sizeof(T); out < end; out += sizeof(V), from += sizeof(V)) {
    V x;
    _Pragma("GCC unroll 8") for (int i = 0; i < V::kParts; ++i) x.part[i] = load_bytes(tag, from + i * kVector);
    const V y = Formula::apply(x);
    _Pragma("GCC unroll 8") for (int i = 0; i < V::kParts; ++i) store_bytes(tag, y.part[i], out + i * kVector, stream);
  }
}

// A 16-bit type has few enough values to compute each once, by the float's kernel, and look it up from then on.
class ResultTable {
 public:
  static constexpr std::int64_t kBlock = kVector / 2;
  static constexpr int kCost = 2;

  template <class T>
  HWY_NOINLINE ResultTable(decltype(RunKernel::run) of_floats, T /*type*/) {
    // The caller's rounding mode must not outlast its call.
    std::fenv_t callers;
    std::fegetenv(&callers);
    std::fesetenv(FE_DFL_ENV);
    std::iota(results_, results_ + kValues, std::uint16_t{0});
    using V = Block<float>;
    float floats[LongBlock<float>::kCount];
    auto* bytes = reinterpret_cast<std::byte*>(floats);
    for (T *x = reinterpret_cast<T*>(results_), *end = x + kValues; x < end; x += std::ssize(floats)) {
      for (int i = 0; i < std::ssize(floats); i += V::kCount) store_block(load_block<V>(x + i), floats + i, false);
      of_floats(bytes, {{bytes}, {-1}}, std::ssize(floats), false);
      for (int i = 0; i < std::ssize(floats); i += V::kCount) store_block(load_block<V>(floats + i), x + i, false);
    }
    std::fesetenv(&callers);
  }

  HWY_NOINLINE void look_up(std::byte* out, const std::byte* in, std::int64_t count,
                            [[maybe_unused]] bool stream) const {
#if HWY_TARGET == HWY_AVX3
    if (has_fast_gathers_) {
      const hn::ScalableTag<std::uint32_t> pairs;
      const hn::RebindToSigned<decltype(pairs)> offsets;
      const auto* base = reinterpret_cast<const std::uint32_t*>(results_);
      for (std::int64_t i = 0; i < 2 * count; i += kVector) {
        const auto x = load_bytes(pairs, in + i);
        const auto mask = hn::Set(pairs, 0xffff);
        const auto low = hn::GatherOffset(pairs, base, hn::BitCast(offsets, hn::ShiftLeft<1>(hn::And(x, mask))));
        const auto high = hn::GatherOffset(pairs, base, hn::BitCast(offsets, hn::ShiftLeft<1>(hn::ShiftRight<16>(x))));
        store_bytes(pairs, hn::OrAnd(hn::ShiftLeft<16>(high), low, mask), out + i, stream);
      }
      return;
    }
#endif
    const auto* x = reinterpret_cast<const std::uint16_t*>(in);
    auto* y = reinterpret_cast<std::uint16_t*>(out);
    for (const std::uint16_t* end = x + count; x < end; x += kBlock, y += kBlock) {
      _Pragma("GCC unroll 32") for (int i = 0; i < kBlock; ++i) y[i] = results_[x[i]];
    }
  }

 private:
  static constexpr int kValues = 1 << 16;
  std::uint16_t results_[kValues + 1]{};  // a gather reads the next one too
  // AMD's gathers are microcoded, and Intel's before Sapphire Rapids are slowed by the fix for Downfall.
  [[maybe_unused]] bool has_fast_gathers_ = (hwy::SupportedTargets() & HWY_AVX3_SPR) != 0;
};

template <class Formula, class T>
void approximate_by_table(std::byte* out, const RunInputs& in, std::int64_t count, bool stream) {
  static const ResultTable table(&approximate<Formula, float>, T());
  table.look_up(out, in.data[0], count, stream);
}

struct MakeUnaryKernel {
  template <class Formula, class T>
  RunKernel operator()(Signature<Formula, T, T> signature) const {
    if constexpr (!Formula::kApproximates) {
      RunKernel kernel = MakeRunKernel()(signature);
      kernel.cost = Formula::kCost;
      return kernel;
    } else if constexpr (kIsShortFloat<T>) {
      return {.run = &approximate_by_table<Formula, T>,
              .block = ResultTable::kBlock,
              .cost = std::min(Formula::kCost, ResultTable::kCost)};
    } else {
      return {.run = &approximate<Formula, T>, .block = LongBlock<T>::kCount, .cost = Formula::kCost};
    }
  }
};

}  // namespace

RunKernel unary_kernel(MapOp op, DType dtype) { return with_unary(op, dtype, MakeUnaryKernel()); }

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
serrate::detail::RunKernel serrate::detail::unary_kernel(MapOp op, DType dtype) {
  return SERRATE_DISPATCH(unary_kernel)(op, dtype);
}
#endif
