// The lane operations of scalar_lanes.hpp on Highway vectors. Included once per target.
#if defined(SERRATE_VECTOR_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_VECTOR_LANES_INL
#undef SERRATE_VECTOR_LANES_INL
#else
#define SERRATE_VECTOR_LANES_INL
#endif

#include <hwy/highway.h>

#include <serrate/detail/math/lane_types.hpp>

#define SERRATE_LANEWISE HWY_ATTR inline __attribute__((always_inline))

// The body of a function that returns `expression` for each native vector i.
#define SERRATE_EACH_PART(Result, expression)                                                     \
  Result result;                                                                                  \
  _Pragma("GCC unroll 8") for (int i = 0; i < Result::kParts; ++i) result.part[i] = (expression); \
  return result

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T, int Parts>
struct LaneMask {
  static constexpr int kParts = Parts;
  hn::Mask<hn::ScalableTag<T>> part[Parts];

  // An implicit constructor would lack the target's attributes, which NEON's masks need.
  SERRATE_LANEWISE LaneMask() {}  // NOLINT(modernize-use-equals-default)

  friend SERRATE_LANEWISE LaneMask operator&&(LaneMask a, LaneMask b) {
    SERRATE_EACH_PART(LaneMask, hn::And(a.part[i], b.part[i]));
  }
  friend SERRATE_LANEWISE LaneMask operator||(LaneMask a, LaneMask b) {
    SERRATE_EACH_PART(LaneMask, hn::Or(a.part[i], b.part[i]));
  }
  friend SERRATE_LANEWISE LaneMask operator!(LaneMask a) { SERRATE_EACH_PART(LaneMask, hn::Not(a.part[i])); }

  friend SERRATE_LANEWISE bool any(LaneMask a) {
    auto all = a.part[0];
    for (int i = 1; i < Parts; ++i) all = hn::Or(all, a.part[i]);
    return !hn::AllFalse(hn::ScalableTag<T>(), all);
  }
};

// Several native vectors side by side. Their independent chains hide the latency of a polynomial.
template <class T, int Parts>
struct Lanes {
  static constexpr int kParts = Parts;
  static constexpr int kPerPart = HWY_MAX_BYTES / sizeof(T);
  static constexpr int kCount = Parts * kPerPart;
  using Element = T;
  using Tag = hn::ScalableTag<T>;
  using Mask = LaneMask<T, Parts>;
  template <class U>
  using Of = Lanes<U, Parts * sizeof(U) / sizeof(T)>;

  // GCC keeps a const struct in memory instead of registers, unless it has a mutable member.
  mutable hn::Vec<Tag> part[Parts];

  Lanes() = default;
  template <Literal U>
  SERRATE_LANEWISE Lanes(U constant) {
    _Pragma("GCC unroll 8") for (auto& vector : part) vector = hn::Set(Tag(), static_cast<T>(constant));
  }

#define SERRATE_UNARY_LANES(name, native) \
  friend SERRATE_LANEWISE Lanes name(Lanes a) { SERRATE_EACH_PART(Lanes, hn::native(a.part[i])); }
#define SERRATE_BINARY_LANES(Result, name, native) \
  friend SERRATE_LANEWISE Result name(Lanes a, Lanes b) { SERRATE_EACH_PART(Result, hn::native(a.part[i], b.part[i])); }

  SERRATE_BINARY_LANES(Lanes, operator+, Add)
  SERRATE_BINARY_LANES(Lanes, operator-, Sub)
  SERRATE_BINARY_LANES(Lanes, operator*, Mul)
  SERRATE_BINARY_LANES(Lanes, operator/, Div)
  SERRATE_BINARY_LANES(Lanes, operator&, And)
  SERRATE_BINARY_LANES(Lanes, operator|, Or)
  SERRATE_BINARY_LANES(Lanes, operator^, Xor)
  SERRATE_BINARY_LANES(Lanes, copysign, CopySign)
  SERRATE_BINARY_LANES(Mask, operator==, Eq)
  SERRATE_BINARY_LANES(Mask, operator<, Lt)
  SERRATE_BINARY_LANES(Mask, operator<=, Le)
  SERRATE_BINARY_LANES(Mask, operator>, Gt)
  SERRATE_BINARY_LANES(Mask, operator>=, Ge)
  SERRATE_UNARY_LANES(operator-, Neg)
  SERRATE_UNARY_LANES(abs, Abs)
  SERRATE_UNARY_LANES(sqrt, Sqrt)
  SERRATE_UNARY_LANES(ceil, Ceil)
  SERRATE_UNARY_LANES(floor, Floor)
  SERRATE_UNARY_LANES(trunc, Trunc)
  SERRATE_UNARY_LANES(round, Round)

  // Highway's Ne is false for NaN on x86.
  friend SERRATE_LANEWISE Mask operator!=(Lanes a, Lanes b) { return !(a == b); }

  friend SERRATE_LANEWISE Lanes operator<<(Lanes a, int count) {
    SERRATE_EACH_PART(Lanes, hn::ShiftLeftSame(a.part[i], count));
  }
  friend SERRATE_LANEWISE Lanes operator>>(Lanes a, int count) {
    SERRATE_EACH_PART(Lanes, hn::ShiftRightSame(a.part[i], count));
  }
  friend SERRATE_LANEWISE Lanes select(Mask mask, Lanes yes, Lanes no) {
    SERRATE_EACH_PART(Lanes, hn::IfThenElse(mask.part[i], yes.part[i], no.part[i]));
  }
  friend SERRATE_LANEWISE Lanes fma(Lanes a, Lanes b, Lanes c) {
    SERRATE_EACH_PART(Lanes, hn::MulAdd(a.part[i], b.part[i], c.part[i]));
  }
  friend SERRATE_LANEWISE Lanes fms(Lanes a, Lanes b, Lanes c) {
    SERRATE_EACH_PART(Lanes, hn::MulSub(a.part[i], b.part[i], c.part[i]));
  }
  friend SERRATE_LANEWISE Lanes fnma(Lanes a, Lanes b, Lanes c) {
    SERRATE_EACH_PART(Lanes, hn::NegMulAdd(a.part[i], b.part[i], c.part[i]));
  }

  // Only on x86 are Min and Max these very selections, for NaN and signed zeros too.
  friend SERRATE_LANEWISE Lanes at_most(Lanes a, Lanes limit) {
    if constexpr (!HWY_ARCH_X86) return select(limit < a, limit, a);
    SERRATE_EACH_PART(Lanes, hn::Min(limit.part[i], a.part[i]));
  }
  friend SERRATE_LANEWISE Lanes at_least(Lanes a, Lanes limit) {
    if constexpr (!HWY_ARCH_X86) return select(limit > a, limit, a);
    SERRATE_EACH_PART(Lanes, hn::Max(limit.part[i], a.part[i]));
  }
};

template <class To, class T, int Parts>
SERRATE_LANEWISE Lanes<To, Parts> reinterpret(Lanes<T, Parts> a) {
  using Result = Lanes<To, Parts>;
  SERRATE_EACH_PART(Result, hn::BitCast(hn::ScalableTag<To>(), a.part[i]));
}

template <int Parts>
SERRATE_LANEWISE Lanes<double, 2 * Parts> to_double(Lanes<float, Parts> a) {
  using Result = Lanes<double, 2 * Parts>;
  const typename Result::Tag tag;
  SERRATE_EACH_PART(Result, i % 2 ? hn::PromoteUpperTo(tag, a.part[i / 2]) : hn::PromoteLowerTo(tag, a.part[i / 2]));
}

template <int Parts>
SERRATE_LANEWISE Lanes<float, Parts / 2> to_float(Lanes<double, Parts> a) {
  using Result = Lanes<float, Parts / 2>;
  const typename Result::Tag tag;
  const hn::Half<typename Result::Tag> half;
  SERRATE_EACH_PART(Result, hn::Combine(tag, hn::DemoteTo(half, a.part[2 * i + 1]), hn::DemoteTo(half, a.part[2 * i])));
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
