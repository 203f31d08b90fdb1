#pragma once

// The lane operations of scalar_lanes.hpp on eight elements, in the user's file. Each rounds as written, whatever the
// flags there.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/math/lane_types.hpp>
#include <serrate/detail/wide/target.hpp>

SERRATE_BEGIN_EXACT

#ifdef __x86_64__
#include <serrate/detail/wide/avx2.hpp>
#else
#include <serrate/detail/wide/neon.hpp>
#endif

// The body of a function that returns `expression` for each register i.
#define SERRATE_EACH_REGISTER(Result, expression)                         \
  Result result;                                                          \
  SERRATE_WIDE_UNROLL                                                     \
  for (int i = 0; i < Result::kParts; ++i) result.part[i] = (expression); \
  return result

// The same for each `lane`.
#define SERRATE_EACH_LANE(T, expression)                                   \
  T elements[kCount];                                                      \
  SERRATE_WIDE_UNROLL                                                      \
  for (int lane = 0; lane < kCount; ++lane) elements[lane] = (expression); \
  return wide::from_elements(elements)

namespace serrate::detail::wide {

// All bits of a lane are set, or none.
template <class Signed>
struct Mask {
  static constexpr int kParts = kCount / kPerPart<Signed>;
  mutable Part<Signed> part[kParts];

  friend SERRATE_WIDE_INLINE Mask operator&&(Mask a, Mask b) { SERRATE_EACH_REGISTER(Mask, a.part[i] & b.part[i]); }
  friend SERRATE_WIDE_INLINE Mask operator||(Mask a, Mask b) { SERRATE_EACH_REGISTER(Mask, a.part[i] | b.part[i]); }
  friend SERRATE_WIDE_INLINE Mask operator!(Mask a) { SERRATE_EACH_REGISTER(Mask, ~a.part[i]); }

  friend SERRATE_WIDE_INLINE bool any(Mask a) {
    Part<Signed> all = a.part[0];
    SERRATE_WIDE_UNROLL
    for (int i = 1; i < kParts; ++i) all |= a.part[i];
    return native::any(Part<std::int32_t>(all));
  }
};

template <class T>
struct Lanes {
  static constexpr int kParts = kCount / kPerPart<T>;
  static constexpr bool kIsFloating = std::is_floating_point_v<T>;
  using Element = T;
  using Mask = wide::Mask<SignedOf<T>>;
  template <class U>
  using Of = Lanes<U>;
  using Register = Part<T>;
  using Signs = Part<SignedOf<T>>;
  using Bits = Part<UnsignedOf<T>>;
  using Wrapping = Part<std::conditional_t<kIsFloating, T, UnsignedOf<T>>>;

  // GCC keeps a const struct in memory instead of registers, unless it has a mutable member.
  mutable Register part[kParts];

  Lanes() = default;
  template <Literal U>
  SERRATE_WIDE_INLINE Lanes(const U& constant) {
    const auto c = static_cast<T>(constant);
    SERRATE_WIDE_UNROLL
    for (int i = 0; i < kParts; ++i) {
      if constexpr (kPerPart<T> == 2) part[i] = Register{c, c};
      if constexpr (kPerPart<T> == 4) part[i] = Register{c, c, c, c};
      if constexpr (kPerPart<T> == 8) part[i] = Register{c, c, c, c, c, c, c, c};
    }
  }

  SERRATE_WIDE_INLINE T operator[](int lane) const { return part[lane / kPerPart<T>][lane % kPerPart<T>]; }

  static SERRATE_WIDE_INLINE Register as_written(Wrapping result) {
    if constexpr (kIsFloating) return native::fenced(result);
    return Register(result);
  }

#define SERRATE_ROW(Result, name, expression) \
  friend SERRATE_WIDE_INLINE Result name(Lanes a, Lanes b) { SERRATE_EACH_REGISTER(Result, expression); }
  SERRATE_ROW(Lanes, operator+, as_written(Wrapping(a.part[i]) + Wrapping(b.part[i])))
  SERRATE_ROW(Lanes, operator-, as_written(Wrapping(a.part[i]) - Wrapping(b.part[i])))
  SERRATE_ROW(Lanes, operator*, as_written(Wrapping(a.part[i]) * Wrapping(b.part[i])))
  SERRATE_ROW(Lanes, operator/, native::divide(a.part[i], b.part[i]))
  SERRATE_ROW(Lanes, operator&, Register(Bits(a.part[i]) & Bits(b.part[i])))
  SERRATE_ROW(Lanes, operator|, Register(Bits(a.part[i]) | Bits(b.part[i])))
  SERRATE_ROW(Lanes, operator^, Register(Bits(a.part[i]) ^ Bits(b.part[i])))
  SERRATE_ROW(Lanes, copysign, Register((Bits(a.part[i]) & ~kSign) | (Bits(b.part[i]) & kSign)))
#undef SERRATE_ROW

#define SERRATE_ROW(op, of_floats)                                          \
  friend SERRATE_WIDE_INLINE Mask operator op(Lanes a, Lanes b) {           \
    if constexpr (kIsFloating) {                                            \
      SERRATE_EACH_REGISTER(Mask, native::of_floats(a.part[i], b.part[i])); \
    } else {                                                                \
      SERRATE_EACH_REGISTER(Mask, Signs(a.part[i] op b.part[i]));           \
    }                                                                       \
  }
  SERRATE_ROW(==, equal)
  SERRATE_ROW(<, less)
  SERRATE_ROW(<=, less_equal)
#undef SERRATE_ROW
  friend SERRATE_WIDE_INLINE Mask operator!=(Lanes a, Lanes b) { return !(a == b); }
  friend SERRATE_WIDE_INLINE Mask operator>(Lanes a, Lanes b) { return b < a; }
  friend SERRATE_WIDE_INLINE Mask operator>=(Lanes a, Lanes b) { return b <= a; }

#define SERRATE_ROW(name) \
  friend SERRATE_WIDE_INLINE Lanes name(Lanes a) { SERRATE_EACH_REGISTER(Lanes, native::name(a.part[i])); }
  SERRATE_ROW(sqrt)
  SERRATE_ROW(ceil)
  SERRATE_ROW(floor)
  SERRATE_ROW(trunc)
  SERRATE_ROW(round)
#undef SERRATE_ROW

  friend SERRATE_WIDE_INLINE Lanes operator-(Lanes a) {
    SERRATE_EACH_REGISTER(Lanes, Register(kIsFloating ? Bits(a.part[i]) ^ kSign : -Bits(a.part[i])));
  }
  friend SERRATE_WIDE_INLINE Lanes abs(Lanes a) {
    if constexpr (!kIsFloating) return select(a < 0, -a, a);
    SERRATE_EACH_REGISTER(Lanes, Register(Bits(a.part[i]) & ~kSign));
  }
  friend SERRATE_WIDE_INLINE Lanes operator<<(Lanes a, int count) {
    SERRATE_EACH_REGISTER(Lanes, Register(Bits(a.part[i]) << count));
  }
  friend SERRATE_WIDE_INLINE Lanes operator>>(Lanes a, int count) { SERRATE_EACH_REGISTER(Lanes, a.part[i] >> count); }

  friend SERRATE_WIDE_INLINE Lanes select(Mask mask, Lanes yes, Lanes no) {
    SERRATE_EACH_REGISTER(Lanes, Register((mask.part[i] & Signs(yes.part[i])) | (~mask.part[i] & Signs(no.part[i]))));
  }

  friend SERRATE_WIDE_INLINE Lanes fma(Lanes a, Lanes b, Lanes c) {
    SERRATE_EACH_REGISTER(Lanes, native::fma(a.part[i], b.part[i], c.part[i]));
  }
  friend SERRATE_WIDE_INLINE Lanes fms(Lanes a, Lanes b, Lanes c) {
    SERRATE_EACH_REGISTER(Lanes, native::fma(a.part[i], b.part[i], -c.part[i]));
  }
  friend SERRATE_WIDE_INLINE Lanes fnma(Lanes a, Lanes b, Lanes c) {
    SERRATE_EACH_REGISTER(Lanes, native::fma(-a.part[i], b.part[i], c.part[i]));
  }

  // A NaN in `a` is kept, and one in `limit` is ignored.
  friend SERRATE_WIDE_INLINE Lanes at_most(Lanes a, Lanes limit) {
    if constexpr (kIsFloating) {
      SERRATE_EACH_REGISTER(Lanes, native::if_less(limit.part[i], a.part[i]));
    } else {
      SERRATE_EACH_REGISTER(Lanes, limit.part[i] < a.part[i] ? limit.part[i] : a.part[i]);
    }
  }
  friend SERRATE_WIDE_INLINE Lanes at_least(Lanes a, Lanes limit) {
    if constexpr (kIsFloating) {
      SERRATE_EACH_REGISTER(Lanes, native::if_greater(limit.part[i], a.part[i]));
    } else {
      SERRATE_EACH_REGISTER(Lanes, limit.part[i] > a.part[i] ? limit.part[i] : a.part[i]);
    }
  }

  static constexpr UnsignedOf<T> kSign = UnsignedOf<T>{1} << (8 * sizeof(T) - 1);
};

template <class T>
SERRATE_WIDE_INLINE Lanes<T> from_elements(const T (&elements)[kCount]) {
  Lanes<T> result;
  SERRATE_WIDE_UNROLL
  for (int i = 0; i < Lanes<T>::kParts; ++i) {
    const T* e = elements + i * kPerPart<T>;
    if constexpr (kPerPart<T> == 2) result.part[i] = Part<T>{e[0], e[1]};
    if constexpr (kPerPart<T> == 4) result.part[i] = Part<T>{e[0], e[1], e[2], e[3]};
    if constexpr (kPerPart<T> == 8) result.part[i] = Part<T>{e[0], e[1], e[2], e[3], e[4], e[5], e[6], e[7]};
  }
  return result;
}

template <class To, class T>
SERRATE_WIDE_INLINE Lanes<To> reinterpret(Lanes<T> a) {
  SERRATE_EACH_REGISTER(Lanes<To>, Part<To>(a.part[i]));
}

// As static_cast does.
template <class To, class From>
SERRATE_WIDE_INLINE Lanes<To> cast_lanes(Lanes<From> a) {
  Lanes<To> result;
  constexpr int kNarrow = kPerPart<float>;
  SERRATE_WIDE_UNROLL
  for (int i = 0; i < (sizeof(To) == sizeof(From) ? Lanes<To>::kParts : kCount / kNarrow); ++i) {
    if constexpr (sizeof(To) == sizeof(From)) {
      result.part[i] = __builtin_convertvector(a.part[i], Part<To>);
    } else if constexpr (sizeof(To) > sizeof(From)) {
      const auto both = __builtin_convertvector(a.part[i], Vector<To, kNarrow>);
#ifdef __x86_64__
      result.part[2 * i] = __builtin_shufflevector(both, both, 0, 1, 2, 3);
      result.part[2 * i + 1] = __builtin_shufflevector(both, both, 4, 5, 6, 7);
#else
      result.part[2 * i] = __builtin_shufflevector(both, both, 0, 1);
      result.part[2 * i + 1] = __builtin_shufflevector(both, both, 2, 3);
#endif
    } else {
      const auto low = __builtin_convertvector(a.part[2 * i], Vector<To, kNarrow / 2>);
      const auto high = __builtin_convertvector(a.part[2 * i + 1], Vector<To, kNarrow / 2>);
#ifdef __x86_64__
      result.part[i] = __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
#else
      result.part[i] = __builtin_shufflevector(low, high, 0, 1, 2, 3);
#endif
    }
  }
  return result;
}

template <class To, class From>
SERRATE_WIDE_INLINE Lanes<To> convert(Lanes<From> a) {
  if constexpr (std::is_same_v<To, From>) {
    return a;
  } else {
    // AVX2 converts 64-bit integers one by one, but most are indices that fit in 32 bits.
    if constexpr (kPartBytes == 32 && std::is_floating_point_v<To> && std::is_integral_v<From> && sizeof(From) == 8) {
      constexpr From kBias = std::is_signed_v<From> ? 1U << 31 : 0;
      if (!any(reinterpret<std::uint64_t>(a + kBias) >> (kBias > 0 ? 32 : 31) != 0)) [[likely]] {
        return cast_lanes<To>(cast_lanes<std::int32_t>(a));
      }
    }
    return cast_lanes<To>(a);
  }
}

template <class Signed>
SERRATE_WIDE_INLINE Lanes<Signed> lanes_of_mask(Mask<Signed> mask) {
  SERRATE_EACH_REGISTER(Lanes<Signed>, mask.part[i]);
}

template <class To, class From>
SERRATE_WIDE_INLINE Mask<To> resize(Mask<From> mask) {
  const Lanes<To> resized = convert<To>(lanes_of_mask(mask));
  SERRATE_EACH_REGISTER(Mask<To>, resized.part[i]);
}

template <class T>
SERRATE_WIDE_INLINE Lanes<double> to_double(Lanes<T> a) {
  const Lanes<double> converted = convert<double>(a);
  SERRATE_EACH_REGISTER(Lanes<double>, native::fenced(converted.part[i]));
}

template <class T>
SERRATE_WIDE_INLINE Lanes<float> to_float(Lanes<T> a) {
  const Lanes<float> converted = convert<float>(a);
  SERRATE_EACH_REGISTER(Lanes<float>, native::fenced(converted.part[i]));
}

}  // namespace serrate::detail::wide

SERRATE_END_EXACT
