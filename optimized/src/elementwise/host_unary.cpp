#include "core/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "elementwise/host_unary.cpp"
#include <hwy/foreach_target.h>

#include "elementwise/host_kernel-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

#include "elementwise/unary.inc"

namespace {

// A long formula waits on its own latency, so it takes as many vectors at once as the registers hold. The
// trigonometric ones double a float's vectors by themselves.
template <class Formula, class T>
constexpr int kParts =
    HWY_TARGET != HWY_AVX3 ||
            (std::is_same_v<T, float> && (std::is_same_v<Formula, Unary_sin> || std::is_same_v<Formula, Unary_cos> ||
                                          std::is_same_v<Formula, Unary_tan>))
        ? 2
        : 4;

template <class Formula, class T>
HWY_NOINLINE void approximate(std::byte* out, const RunInputs& in, std::int64_t count, bool stream) {
  using V = Lanes<T, kParts<Formula, T>>;
  const hn::ScalableTag<T> tag;
  const std::byte* from = in.data[0];
  for (const std::byte* end = out + count * sizeof(T); out < end; out += sizeof(V), from += sizeof(V)) {
    V x;
    _Pragma("GCC unroll 8") for (int i = 0; i < V::kParts; ++i) x.part[i] = load_bytes(tag, from + i * kVector);
    const V y = Formula::apply(x);
    _Pragma("GCC unroll 8") for (int i = 0; i < V::kParts; ++i) store_bytes(tag, y.part[i], out + i * kVector, stream);
  }
}

// bfloat16 shares the float's kernels, which costs it some instructions and shortens the longest build step.
HWY_NOINLINE void through_floats(decltype(RunKernel::run) run, bfloat16* out, const bfloat16* in, std::int64_t count,
                                 bool stream) {
  using V = Block<float>;
  constexpr std::int64_t kBatch = 1024;
  alignas(kLine) float floats[kBatch];
  auto* bytes = reinterpret_cast<std::byte*>(floats);
  for (std::int64_t done = 0; done < count; done += kBatch) {
    const std::int64_t n = HWY_MIN(kBatch, count - done);
    for (std::int64_t i = 0; i < n; i += V::kCount) store_block(load_block<V>(in + done + i), floats + i, false);
    run(bytes, {{bytes}, {-1}}, n, false);
    for (std::int64_t i = 0; i < n; i += V::kCount) store_block(load_block<V>(floats + i), out + done + i, stream);
  }
}

template <class Formula>
void approximate_bfloat16(std::byte* out, const RunInputs& in, std::int64_t count, bool stream) {
  through_floats(&approximate<Formula, float>, reinterpret_cast<bfloat16*>(out),
                 reinterpret_cast<const bfloat16*>(in.data[0]), count, stream);
}

struct MakeUnaryKernel {
  template <class Formula, class T>
  RunKernel operator()(Signature<Formula, T, T> signature) const {
    constexpr std::int64_t kBlock = kParts<Formula, Computed<T>> * kLanesOf<Computed<T>>;
    if constexpr (!Formula::kApproximates || std::is_same_v<T, half>) {
      return MakeRunKernel()(signature);
    } else if constexpr (std::is_same_v<T, bfloat16>) {
      return {&approximate_bfloat16<Formula>, kBlock};
    } else {
      return {&approximate<Formula, T>, kBlock};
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
