// Loads that widen elements to the lanes that a kernel computes in. Included once per target.
#if defined(SERRATE_ELEMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_ELEMENTS_INL
#undef SERRATE_ELEMENTS_INL
#else
#define SERRATE_ELEMENTS_INL
#endif

#include <type_traits>

#include "engine/core/dtypes.hpp"
#include "engine/host/bytes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class A>
using VectorOf = hn::Vec<hn::ScalableTag<A>>;

template <class A>
inline constexpr std::int64_t kLanesOf = kVector / sizeof(A);

template <class T>
using HighwayHalf = std::conditional_t<std::is_same_v<T, half>, hwy::float16_t, hwy::bfloat16_t>;

// Elements T, as they lie in memory, for lanes A.
template <class A, class T>
using StoredTag =
    hn::Rebind<std::conditional_t<std::is_arithmetic_v<T>, T, hwy::UnsignedFromSize<sizeof(T)>>, hn::ScalableTag<A>>;

template <class A, class T>
HWY_INLINE VectorOf<A> widened(hn::Vec<StoredTag<A, T>> stored) {
  const hn::ScalableTag<A> tag;
  if constexpr (std::is_same_v<A, T>) {
    return stored;
  } else if constexpr (kIsShortFloat<T>) {
    return hn::PromoteTo(tag, hn::BitCast(hn::Rebind<HighwayHalf<T>, decltype(tag)>(), stored));
  } else if constexpr (std::is_same_v<T, Flag>) {
    return widened<A, std::uint8_t>(hn::Min(stored, hn::Set(StoredTag<A, T>(), 1)));
  } else {
    return hn::PromoteTo(tag, stored);
  }
}

template <class A, class T>
HWY_INLINE VectorOf<A> load_lanes(const T* from) {
  return widened<A, T>(load_bytes(StoredTag<A, T>(), reinterpret_cast<const std::byte*>(from)));
}

// For a count of at most the lanes, which spares Highway's own check.
template <class A>
HWY_INLINE auto first_lanes(std::int64_t count) {
  HWY_ASSUME(static_cast<std::uint64_t>(count) <= kLanesOf<A>);
  return hn::FirstN(hn::ScalableTag<A>(), count);
}

// Reads at most `count` elements, and gives 0 for the rest.
template <class A, class T>
HWY_INLINE VectorOf<A> load_first(const T* from, std::int64_t count) {
  const StoredTag<A, T> tag;
  return widened<A, T>(hn::LoadN(tag, reinterpret_cast<const hn::TFromD<decltype(tag)>*>(from), count));
}

// The same for a count of at most the lanes. It may read on until `limit`. Without masked loads, that saves a branch on
// the count.
template <class A, class T>
HWY_INLINE VectorOf<A> load_first(const T* from, std::int64_t count, [[maybe_unused]] const T* limit) {
  HWY_ASSUME(static_cast<std::uint64_t>(count) <= kLanesOf<A>);
#if HWY_MEM_OPS_MIGHT_FAULT
  if (HWY_LIKELY(limit - from >= kLanesOf<A>)) {
    return hn::IfThenElseZero(hn::FirstN(hn::ScalableTag<A>(), count), load_lanes<A>(from));
  }
  T padded[kLanesOf<A>]{};
  for (std::int64_t i = 0; i < HWY_MIN(count, kLanesOf<A>); ++i) padded[i] = from[i];
  return load_lanes<A>(padded);
#else
  return load_first<A>(from, count);
#endif
}

// The same, with `absent` for the rest.
template <class A, class T>
HWY_INLINE VectorOf<A> load_first(const T* from, std::int64_t count, const T* limit, A absent) {
  const bool is_readable = HWY_MEM_OPS_MIGHT_FAULT && HWY_LIKELY(limit - from >= kLanesOf<A>);
  const VectorOf<A> lanes = is_readable ? load_lanes<A>(from) : load_first<A>(from, count, limit);
  return hn::IfThenElse(first_lanes<A>(count), lanes, hn::Set(hn::ScalableTag<A>(), absent));
}

template <class A>
HWY_INLINE void store_lanes(VectorOf<A> lanes, A* to) {
  hn::StoreU(lanes, hn::ScalableTag<A>(), to);
}

// The lanes as elements T, rounded if those are 16-bit.
template <class A, class T>
HWY_INLINE hn::Vec<StoredTag<A, T>> as_stored(VectorOf<A> lanes) {
  if constexpr (kIsShortFloat<T>) {
    return hn::BitCast(StoredTag<A, T>(), hn::DemoteTo(hn::Rebind<HighwayHalf<T>, hn::ScalableTag<A>>(), lanes));
  } else {
    return lanes;
  }
}

// Stores `count` elements, at most the lanes. It may write on until `limit`, as AVX2's masked stores are slow.
template <class A, class T>
HWY_INLINE void store_first(VectorOf<A> lanes, T* to, std::int64_t count, const T* limit) {
  HWY_ASSUME(static_cast<std::uint64_t>(count) <= kLanesOf<A>);
  const StoredTag<A, T> tag;
  auto* stored = reinterpret_cast<hn::TFromD<decltype(tag)>*>(to);
  if (HWY_MEM_OPS_MIGHT_FAULT && HWY_LIKELY(limit - to >= kLanesOf<A>))
    return hn::StoreU(as_stored<A, T>(lanes), tag, stored);
  hn::StoreN(as_stored<A, T>(lanes), tag, stored, count);
}

// Lane i is lane `places[i]` of x.
template <class A>
HWY_INLINE VectorOf<A> shuffled(VectorOf<A> x, VectorOf<hwy::MakeSigned<A>> places) {
  return hn::TableLookupLanes(x, hn::IndicesFromVec(hn::ScalableTag<A>(), places));
}

template <class A>
HWY_INLINE VectorOf<A> lane_numbers() {
  return hn::Iota(hn::ScalableTag<A>(), 0);
}

template <class A, class Value>
HWY_INLINE VectorOf<A> splat(Value value) {
  return hn::Set(hn::ScalableTag<A>(), static_cast<A>(value));
}

// a[i] - b[i] in each lane.
template <class A>
HWY_INLINE VectorOf<A> load_differences(const std::int32_t* a, const std::int32_t* b) {
  const hn::Rebind<std::int32_t, hn::ScalableTag<A>> tag;
  const auto differences = hn::Sub(hn::LoadU(tag, a), hn::LoadU(tag, b));
  if constexpr (std::is_same_v<A, float>) {
    return hn::ConvertTo(hn::ScalableTag<A>(), differences);
  } else {
    return widened<A, std::int32_t>(differences);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
