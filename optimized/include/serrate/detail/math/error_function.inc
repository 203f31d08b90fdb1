// Small arguments take an odd polynomial, and the others 1 - 2^P(|x|) / 4. The 1/4 keeps P near 0 at the border, where
// its rounding matters most.
template <class V>
SERRATE_LANEWISE V erf(V x) {
  const V magnitude = at_most(abs(x), kErfSaturation<V>);
  const V exponent = erfc_exponent(magnitude - kErfBorder);
  constexpr double kQuarterRounder = kExponentRounder<V> - 2;
  const V biased = exponent + kQuarterRounder;
  const V fraction = exponent - (biased - kQuarterRounder);
  const V large = fnma(fma(exp2_tail(fraction), fraction, 1), power_of_two(biased), 1);
  const V small = fma(magnitude, erf_tail(x * x), magnitude);
  return times_sign(select(magnitude > kErfBorder, large, small), x);
}
