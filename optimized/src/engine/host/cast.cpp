#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/core/convert.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/cast.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/run_kernel-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

using Stage = void (*)(std::byte* to, const std::byte* from, std::int64_t count);

// Between float and a 16-bit type, which the compiler cannot vectorise by itself.
template <class To, class From>
HWY_NOINLINE void resize_floats(std::byte* to, const std::byte* from, std::int64_t count) {
  using V = Block<float>;
  const auto* in = reinterpret_cast<const From*>(from);
  auto* out = reinterpret_cast<To*>(to);
  for (; count >= V::kCount; count -= V::kCount, in += V::kCount, out += V::kCount) {
    store_block(load_block<V>(in), out, false);
  }
  if (count == 0) return;
  From last_in[V::kCount]{};
  To last_out[V::kCount];
  std::copy_n(in, count, last_in);
  store_block(load_block<V>(last_in), last_out, false);
  std::copy_n(last_out, count, out);
}

// With kOdd the floats are on their way to a 16-bit type.
template <class To, class From, bool kOdd>
HWY_NOINLINE void convert_each(std::byte* to, const std::byte* from, std::int64_t count) {
  const auto* in = reinterpret_cast<const From*>(from);
  auto* out = reinterpret_cast<To*>(to);
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (std::int64_t i = 0; i < count; ++i) {
    if constexpr (kOdd) {
      out[i] = rounded_to_odd(in[i]);
    } else {
      out[i] = convert<To>(in[i]);
    }
  }
}

// The compiler's own vectors for `saturated` take three times the steps.
template <class To, class From>
HWY_NOINLINE void truncate_floats(std::byte* to, const std::byte* from, std::int64_t count) {
  constexpr std::int64_t kLanes = std::min(kLanesOf<To>, kLanesOf<From>);
  const hn::FixedTag<To, kLanes> tag;
  for (; count >= kLanes; count -= kLanes, from += kLanes * sizeof(From), to += kLanes * sizeof(To)) {
    const auto x = load_bytes(hn::FixedTag<From, kLanes>(), from);
    const auto number = hn::IfThenElseZero(hn::Eq(x, x), x);
    if constexpr (sizeof(To) == sizeof(From)) {
      store_bytes(tag, hn::ConvertTo(tag, number), to);
    } else if constexpr (sizeof(To) > sizeof(From)) {
      store_bytes(tag, hn::PromoteTo(tag, number), to);
    } else {
      store_bytes(tag, hn::DemoteTo(tag, number), to);
    }
  }
  convert_each<To, From, false>(to, from, count);
}

// Runs one or two stages on a tile at a time.
HWY_NOINLINE void in_stages(Stage first, Stage second, std::byte* out, std::int64_t out_size, const std::byte* in,
                            std::int64_t in_size, std::int64_t count, bool stream) {
  constexpr std::int64_t kCount = 256;
  alignas(kLine) std::byte between[kCount * sizeof(float)];
  alignas(kLine) std::byte result[kCount * sizeof(double)];
  for (std::int64_t done = 0; done < count; done += kCount) {
    const std::int64_t n = std::min(kCount, count - done);
    std::byte* to = stream ? result : out + done * out_size;
    for (std::int64_t at = 0; at < n * in_size; at += kLine) fetch_later_lines<kLine>(in + done * in_size + at);
    for (std::int64_t at = 0; at < n * out_size && !stream; at += kLine) fetch_later_lines<kLine>(to + at);
    first(second != nullptr ? between : to, in + done * in_size, n);
    if (second != nullptr) second(to, between, n);
    if (stream) move_bytes<kCopy>(out + done * out_size, result, n * out_size, true);
  }
}

template <class To, class From>
void cast_run(std::byte* out, const RunInputs& in, std::int64_t count, bool stream) {
  Stage first = nullptr;
  Stage second = nullptr;
  if constexpr (kIsShortFloat<From>) {
    first = &resize_floats<float, From>;
    if constexpr (kIsShortFloat<To>) second = &resize_floats<To, float>;
    if constexpr (!std::is_same_v<Computed<To>, float>) second = &convert_each<To, float, false>;
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && std::is_signed_v<To> &&
                       sizeof(To) >= 4) {
    first = &truncate_floats<To, From>;
  } else if constexpr (!kIsShortFloat<To>) {
    first = &convert_each<To, From, false>;
  } else if constexpr (std::is_same_v<From, float>) {
    first = &resize_floats<To, float>;
  } else {
    // An integer that a float cannot hold is far beyond the largest half.
    constexpr bool kIsExact = sizeof(From) <= 2 || (std::is_integral_v<From> && std::is_same_v<To, half>);
    first = &convert_each<float, From, !kIsExact>;
    second = &resize_floats<To, float>;
  }
  const bool fetches = kVector == kLine && count * std::int64_t{sizeof(To) + sizeof(From)} > 4 * tuning().near_bytes;
  if (second == nullptr && !stream && !fetches) return first(out, in.data[0], count);
  in_stages(first, second, out, sizeof(To), in.data[0], sizeof(From), count, stream);
}

template <class To, class From>
RunKernel kernel_for() {
  // Integers wrap, so the sign of the result does not matter.
  if constexpr (std::is_integral_v<To> && !std::is_floating_point_v<Computed<From>>) {
    return {&cast_run<std::make_unsigned_t<To>, From>, 1};
  } else {
    return {&cast_run<To, From>, 1};
  }
}

}  // namespace

RunKernel cast_kernel(DType to, DType from) {
  return with_any(
      to, [&]<class To>(To) { return with_any(from, []<class From>(From) { return kernel_for<To, From>(); }); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
serrate::detail::RunKernel serrate::detail::cast_kernel(DType to, DType from) {
  return SERRATE_DISPATCH(cast_kernel)(to, from);
}
#endif
