// Turns a formula into a RunKernel. Included once per target.
#if defined(SERRATE_HOST_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_KERNEL_INL
#undef SERRATE_HOST_KERNEL_INL
#else
#define SERRATE_HOST_KERNEL_INL
#endif

#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

#include "engine/host/elements-inl.hpp"
#include "engine/host/host_map.hpp"
#include "engine/math/vector_lanes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// Two vectors of floats are one of 16-bit floats, so every store is a whole vector.
template <class T>
using Block = Lanes<std::conditional_t<std::is_same_v<T, Flag>, std::uint8_t, Computed<T>>, 2>;

template <class V, class T>
HWY_INLINE auto load_part(const T* from) {
  const typename V::Tag tag;
  const auto* bytes = reinterpret_cast<const std::byte*>(from);
  if constexpr (!std::is_same_v<T, Flag>) {
    return load_lanes<typename V::Element>(from);
  } else if constexpr (sizeof(typename V::Element) == 1) {
    return hn::Ne(load_bytes(tag, bytes), hn::Zero(tag));
  } else {
    return hn::Ne(hn::PromoteTo(tag, load_bytes(hn::Rebind<std::uint8_t, typename V::Tag>(), bytes)), hn::Zero(tag));
  }
}

template <class V, class T>
HWY_INLINE auto load_block(const T* from) {
  std::conditional_t<std::is_same_v<T, Flag>, typename V::Mask, V> result;
  result.part[0] = load_part<V>(from);
  result.part[1] = load_part<V>(from + V::kPerPart);
  return result;
}

template <class T>
HWY_INLINE void store_block(Block<T> block, T* to, bool stream) {
  auto* bytes = reinterpret_cast<std::byte*>(to);
  const hn::ScalableTag<std::uint16_t> words;
  if constexpr (std::is_same_v<T, bfloat16>) {
    const auto both = hn::OrderedDemote2To(hn::ScalableTag<hwy::bfloat16_t>(), block.part[0], block.part[1]);
    store_bytes(words, hn::BitCast(words, both), bytes, stream);
  } else if constexpr (std::is_same_v<T, half>) {
    const hn::Rebind<hwy::float16_t, hn::ScalableTag<float>> narrow;
    const hn::Half<decltype(words)> half_words;
    const auto low = hn::BitCast(half_words, hn::DemoteTo(narrow, block.part[0]));
    const auto high = hn::BitCast(half_words, hn::DemoteTo(narrow, block.part[1]));
    store_bytes(words, hn::Combine(words, high, low), bytes, stream);
  } else {
    store_bytes(hn::ScalableTag<T>(), block.part[0], bytes, stream);
    store_bytes(hn::ScalableTag<T>(), block.part[1], bytes + kVector, stream);
  }
}

template <class T>
HWY_INLINE void store_block(LaneMask<T, 2> mask, Flag* to, bool stream) {
  auto* bytes = reinterpret_cast<std::byte*>(to);
  const hn::ScalableTag<T> tag;
  if constexpr (sizeof(T) == 1) {
    store_bytes(tag, hn::IfThenElseZero(mask.part[0], hn::Set(tag, 1)), bytes, stream);
    store_bytes(tag, hn::IfThenElseZero(mask.part[1], hn::Set(tag, 1)), bytes + kVector, stream);
  } else if constexpr (HWY_TARGET == HWY_AVX2 && sizeof(T) == 8) {
    // A multiplication spreads four bits over four bytes in fewer steps than the shuffles.
    for (int i = 0; i < 2; ++i) {
      std::uint8_t bits[8];
      hn::StoreMaskBits(tag, mask.part[i], bits);
      const std::uint32_t flags = (bits[0] * 0x00204081U) & 0x01010101U;
      std::memcpy(bytes + i * sizeof flags, &flags, sizeof flags);
    }
  } else {
    const hn::ScalableTag<hwy::SignedFromSize<sizeof(T) / 2>> both;
    const hn::Rebind<std::int8_t, decltype(both)> flags;
    const auto narrow = hn::DemoteMaskTo(flags, both, hn::OrderedDemote2MasksTo(both, tag, mask.part[0], mask.part[1]));
    store_bytes(flags, hn::IfThenElseZero(narrow, hn::Set(flags, 1)), bytes);
  }
}

template <class Formula, class Out, class... In>
struct Runner {
  using V = Block<std::tuple_element_t<sizeof...(In) - 1, std::tuple<In...>>>;

  template <std::size_t... I>
  static void run(std::byte* out, const RunInputs& inputs, std::int64_t count, bool stream) {
    const std::byte* const data[] = {inputs.data[I]...};  // copies stay in registers across the stores
    const std::int64_t mask[] = {inputs.mask[I]...};
    const bool fetches = kVector == kLine && inputs.fetches;
    for (std::int64_t i = 0; i < count; i += V::kCount) {
      if (fetches) {
        (fetch_later_lines<V::kCount * sizeof(In)>(reinterpret_cast<const In*>(data[I]) + (i & mask[I])), ...);
        if (!stream) fetch_later_lines<V::kCount * sizeof(Out)>(reinterpret_cast<Out*>(out) + i);
      }
      const auto result = Formula::apply(load_block<V>(reinterpret_cast<const In*>(data[I]) + (i & mask[I]))...);
      store_block(result, reinterpret_cast<Out*>(out) + i, stream);
    }
  }

  template <std::size_t... I>
  static constexpr RunKernel kernel(std::index_sequence<I...> /*inputs*/) {
    return {&run<I...>, V::kCount};
  }
};

struct MakeRunKernel {
  template <class Formula, class Out, class... In>
  RunKernel operator()(Signature<Formula, Out, In...> /*signature*/) const {
    return Runner<Formula, Out, In...>::kernel(std::index_sequence_for<In...>());
  }
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
