// x = 2^exponent mantissa, with the mantissa within a factor sqrt(2) of 1.
template <class V>
struct Binade {
  V exponent;
  V mantissa;
};

template <class V>
SERRATE_LANEWISE Binade<V> split_binade(V x) {
  const BitsOf<V> lowest_mantissa = to_bits(V(kSqrtHalf<V>));
  const BitsOf<V> shifted = to_bits(x) + (to_bits(V(1)) - lowest_mantissa);
  const V biased_exponent = from_bits<V>((shifted >> kFractionBits<V>) | to_bits(V(kRounder<V>)));
  const BitsOf<V> fraction = shifted & ~(~0ULL << kFractionBits<V>);
  return {biased_exponent - kExponentRounder<V>, from_bits<V>(fraction + lowest_mantissa)};
}

// True wherever x was not a positive normal number, and at the very ends of the range.
template <class V>
SERRATE_LANEWISE auto is_extreme(Binade<V> binade) {
  return abs(binade.exponent) > (kIsFloat<V> ? 125 : 1021);
}

// k ln(2) + log(1 + f) + correction. With s = f / (2 + f), log(1 + f) = f - s (f - s^2 P(s^2)), so the errors of the
// division touch only the small term.
template <class V>
SERRATE_LANEWISE V natural_log(V k, V f, V s, V correction) {
  const V square = s * s;
  const V high = fma(k, kLn2<V>, f);
  const V low = fma(k, kLn2Low<V>, fms(k, kLn2<V>, high) + f) + correction;
  return high + fnma(s, fnma(square, log_tail(square), f), low);
}

// k + log2(1 + f) as an odd series in s, with the error of s recovered from the remainder of its division.
template <class V>
SERRATE_LANEWISE V binary_log(V k, V f, V s) {
  const V square = s * s;
  const V remainder = fnma(s, f, fnma(s, 2, f));
  const Sum<V> head = fma_with_error(s, V(2 * kLog2E<V>), k);
  const V low = fma(remainder, fnma(s, kLog2E<V>, kLog2E<V>), head.low);
  return head.high + fma(s, fma(square, log2_tail(square), 2 * kLog2ELow<V>), low);
}

enum class LogBase : std::uint8_t { e, two };

template <LogBase Base, class V>
SERRATE_LANEWISE V log_of_binade(Binade<V> binade) {
  const V f = binade.mantissa - 1;
  const V s = f / (binade.mantissa + 1);
  if constexpr (Base == LogBase::two) {
    return binary_log(binade.exponent, f, s);
  } else {
    // Adding -0 changes nothing, so it compiles to nothing.
    return natural_log(binade.exponent, f, s, V(-0.0));
  }
}

// For subnormal numbers too.
template <class V>
SERRATE_LANEWISE Binade<V> split_any_binade(V x) {
  const auto tiny = x < 0x1p-64;
  const Binade<V> binade = split_binade(select(tiny, x * 0x1p64, x));
  return {select(tiny, binade.exponent - 64, binade.exponent), binade.mantissa};
}

template <LogBase Base, class V>
SERRATE_LANEWISE V log_of_anything(V x) {
  const Binade<V> binade = split_any_binade(x);
  const V special = select(x == 0, -kInfinity, select(x < 0, kNaN, x));
  return select(x > 0 && x < kInfinity, log_of_binade<Base>(binade), special);
}

template <LogBase Base, class V>
SERRATE_LANEWISE V logarithm(V x) {
  const Binade<V> binade = split_binade(x);
  if (any(is_extreme(binade))) [[unlikely]] {
    return log_of_anything<Base>(x);
  }
  return log_of_binade<Base>(binade);
}

template <class V>
SERRATE_LANEWISE V log(V x) {
  return logarithm<LogBase::e>(x);
}

template <class V>
SERRATE_LANEWISE V log2(V x) {
  return logarithm<LogBase::two>(x);
}

// The rounded 1 + x picks only the exponent k. Then f = 2^-k x - (1 - 2^-k) comes from x itself.
template <class V>
SERRATE_LANEWISE V log1p(V x) {
  const Binade<V> binade = split_binade(x + 1);
  const V scale = power_of_two(kExponentRounder<V> - binade.exponent);
  const V offset = 1 - scale;
  const V f = fms(x, scale, offset);
  // f is inexact, to any effect, only for x from sqrt(2) - 1 to 1/2. There the slope 1 / (1 + f) is about 11/8.
  const V correction = fms(x, scale, f + offset) * 1.375;
  const V y = copysign(natural_log(binade.exponent, f, f / (f + 2), correction), x);

  const auto extreme = is_extreme(binade);
  if (any(extreme)) [[unlikely]] {
    return select(extreme, log_of_anything<LogBase::e>(x + 1), y);
  }
  return y;
}
