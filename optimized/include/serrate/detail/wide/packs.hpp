#pragma once

// The wide values that the user's lambda sees. Unlike Lanes they promote as C++ does, so that a device computes the
// same, and their namespace has no math for an unqualified call to find.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/formula_values.hpp>
#include <serrate/detail/wide/lanes.hpp>

namespace serrate::detail::formulas {

using wide::kCount;
using wide::Lanes;

// Code that needs one number finds this conversion, and so gets our message.
template <class T>
struct NotOneNumber {
  using EachLane = T;

  operator T() const noexcept {
    constexpr bool is_test = std::is_same_v<T, bool>;
    static_assert(!is_test, "serrate: a formula cannot branch; write serrate::where(test, yes, no) for if or ?:");
    static_assert(is_test,
                  "serrate: a formula's values are not plain numbers; declare them with auto, read Views with "
                  "serrate::at, convert with serrate::as, and call Serrate's math");
    return {};
  }
};

template <class T, Value A>
SERRATE_WIDE_INLINE Lanes<T> lanes_of(const A& value);

// With a copy constructor of their own these are passed in memory, on which code with and without AVX agrees.
template <class T>
struct alignas(wide::kPartBytes) Pack : NotOneNumber<T> {
  Lanes<T> lanes;

  Pack() = default;
  SERRATE_WIDE_INLINE explicit Pack(const Lanes<T>& given) : lanes(given) {}
  template <Value A>
  SERRATE_WIDE Pack(const A& value) : lanes(lanes_of<T>(value)) {}
  SERRATE_WIDE Pack(const Pack& other) : NotOneNumber<T>(), lanes(other.lanes) {}
  SERRATE_WIDE Pack& operator=(const Pack& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    lanes = other.lanes;
    return *this;
  }

  SERRATE_WIDE_INLINE T lane(int i) const { return lanes[i]; }
};

template <class Signed, Value A>
SERRATE_WIDE_INLINE wide::Mask<Signed> mask_of(const A& value);

// Its lanes are as wide as those that were compared.
template <class Signed>
struct alignas(wide::kPartBytes) Tests : NotOneNumber<bool> {
  using Width = Signed;
  wide::Mask<Signed> mask;

  SERRATE_WIDE_INLINE explicit Tests(const wide::Mask<Signed>& given) : mask(given) {}
  template <Value A>
  SERRATE_WIDE Tests(const A& value) : mask(mask_of<Signed>(value)) {}
  SERRATE_WIDE Tests(const Tests& other) : NotOneNumber(), mask(other.mask) {}
  SERRATE_WIDE Tests& operator=(const Tests& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    mask = other.mask;
    return *this;
  }

  SERRATE_WIDE_INLINE bool lane(int i) const { return lanes_of_mask(mask)[i] != 0; }
};

template <class T>
concept WideTests = requires { typename T::Width; };

// Consecutive indices, at which a contiguous View is one load.
template <class Index = std::int64_t>
struct Consecutive : NotOneNumber<Index> {
  Index first;

  explicit Consecutive(Index from) : first(from) {}
  Index lane(int i) const { return first + i; }
};

// Indices that lie in memory, counted from a base. A gather takes each from there, and not out of a register.
template <class Offset>
struct Listed : NotOneNumber<std::int64_t> {
  std::int64_t base;
  const Offset* offsets;

  Listed(std::int64_t from, const Offset* listed) : base(from), offsets(listed) {}
  std::int64_t lane(int i) const { return base + offsets[i]; }
};

template <class T>
inline constexpr bool kIsConsecutive = std::is_same_v<T, Consecutive<>>;
template <class T>
inline constexpr bool kIsListed = requires(const T& index) { index.offsets; };

template <Value A>
SERRATE_WIDE_INLINE auto lane_of(const A& value, [[maybe_unused]] int i) {
  if constexpr (WideValue<A>) {
    return value.lane(i);
  } else {
    return value;
  }
}

// An index's lanes as a base and what each adds to it.
template <Value A>
SERRATE_WIDE_INLINE std::int64_t base_of([[maybe_unused]] const A& index) {
  if constexpr (kIsListed<A>) return index.base;
  return 0;
}

template <Value A>
SERRATE_WIDE_INLINE std::int64_t past_base(const A& index, int i) {
  if constexpr (kIsListed<A>) return index.offsets[i];
  return static_cast<std::int64_t>(lane_of(index, i));
}

template <class Offset>
SERRATE_WIDE_INLINE Lanes<std::int64_t> listed_offsets(const Offset* offsets) {
  SERRATE_EACH_LANE(std::int64_t, offsets[lane]);
}

template <class T, Value A>
SERRATE_WIDE_INLINE Lanes<T> lanes_of(const A& value) {
  if constexpr (PlainNumber<A>) {
    return Lanes<T>(static_cast<T>(value));
  } else if constexpr (WideTests<A>) {
    return select(mask_of<wide::SignedOf<T>>(value), Lanes<T>(1), Lanes<T>(0));
  } else if constexpr (kIsConsecutive<A>) {
    constexpr std::int64_t kSteps[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return wide::convert<T>(wide::from_elements(kSteps) + value.first);
  } else if constexpr (kIsListed<A>) {
    return wide::convert<T>(listed_offsets(value.offsets) + value.base);
  } else {
    return wide::convert<T>(value.lanes);
  }
}

template <class Signed, Value A>
SERRATE_WIDE_INLINE wide::Mask<Signed> mask_of(const A& value) {
  if constexpr (PlainNumber<A>) {
    return Lanes<Signed>(value != A()) != 0;
  } else if constexpr (WideTests<A>) {
    return wide::resize<Signed>(value.mask);
  } else {
    return wide::resize<Signed>(lanes_of<NumberOf<A>>(value) != 0);
  }
}

// The width in which tests of these values are combined: 64 bits only if all that are wide have that.
template <class A>
constexpr bool fits_64_bits() {
  if constexpr (WideTests<A>) return sizeof(typename A::Width) == 8;
  return PlainNumber<A> || sizeof(NumberOf<A>) == 8;
}
template <class... A>
using WidthOf = std::conditional_t<(fits_64_bits<A>() && ...), std::int64_t, std::int32_t>;

}  // namespace serrate::detail::formulas
