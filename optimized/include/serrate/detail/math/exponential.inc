// x = n ln(2) + rest, with |rest| at most about ln(2)/2.
template <class V>
struct Ln2Multiple {
  V biased_n;
  V n;
  Sum<V> rest;
};

template <class V>
SERRATE_LANEWISE Ln2Multiple<V> reduce_by_ln2(V x) {
  const V biased_n = fma(x, kLog2E<V>, kExponentRounder<V>);
  const V n = biased_n - kExponentRounder<V>;
  return {biased_n, n, {fnma(n, kLn2<V>, x), n * -kLn2Low<V>}};
}

// Within this, exp(x) and 2^n are normal.
template <class V>
constexpr double kExpNormalLimit = kIsFloat<V> ? 87 : 708;

// exp(x) = 2^n mantissa. Near the ends of the range 2^n is applied in two halves, which are both normal.
template <class V>
SERRATE_LANEWISE V exp_from_mantissa(V x, Ln2Multiple<V> reduced, V mantissa) {
  if (any(abs(x) > kExpNormalLimit<V>)) [[unlikely]] {
    const V biased_half = fma(reduced.n, 0.5, kExponentRounder<V>);
    const V biased_remainder = reduced.biased_n - biased_half + kExponentRounder<V>;
    const V y = mantissa * power_of_two(biased_half) * power_of_two(biased_remainder);
    constexpr double kFarOutside = 1.5 * kExpNormalLimit<V>;
    return select(x > kFarOutside, kInfinity, select(x < -kFarOutside, 0, y));
  }
  return mantissa * power_of_two(reduced.biased_n);
}

template <class V>
SERRATE_LANEWISE V exp(V x) {
  const Ln2Multiple<V> reduced = reduce_by_ln2(x);
  const V rest = fnma(reduced.n, kLn2Low<V>, reduced.rest.high);
  return exp_from_mantissa(x, reduced, fma(fma(exp_tail(rest), rest, 1), rest, 1));
}

// expm1(x) = (2^n - 1) + 2^n rest + 2^n rest^2 P(rest), with the first two terms summed exactly.
template <class V>
SERRATE_LANEWISE V expm1(V x) {
  constexpr double kRoundsToMinusOne = kIsFloat<V> ? -18 : -38;
  const Ln2Multiple<V> reduced = reduce_by_ln2(at_least(x, kRoundsToMinusOne));
  const V rest = reduced.rest.high + reduced.rest.low;
  // Squaring the rounded rest would cost a quarter of an ULP where n = 1.
  const V square = fma(reduced.rest.high, reduced.rest.high, reduced.rest.low * (rest + rest));
  const V tail = fma(square, expm1_tail(rest), reduced.rest.low);

  const V scale = power_of_two(reduced.biased_n);
  const V offset = scale - 1;
  const Sum<V> head = fma_with_error(scale, reduced.rest.high, offset);
  const V y = copysign(head.high + fma(scale, tail, head.low + (scale - offset - 1)), x);

  const auto huge = x > kExpNormalLimit<V>;
  if (any(huge)) [[unlikely]] {
    return select(huge, exp(x), y);
  }
  return y;
}

// Here sinh and cosh have overflowed, but 2^(n-3) has not. So they scale by that, and need no slow route.
template <class V>
constexpr double kExpOverflowLimit = kIsFloat<V> ? 90 : 711;

// Long before n gets here 2^-n stops mattering beside 1, and here 4^-n is still normal.
constexpr double kNegligibleExponent = 62;

// (exp(x) + Sign exp(-x)) / 2 for x >= 0. That is 2^(n-3) (a cosh(rest) + b sinh(rest)) with a = 4 + Sign 4^(1-n) and
// b = 8 - a, where a + b rest is summed exactly.
template <int Sign, class V>
SERRATE_LANEWISE V hyperbolic(V x) {
  const Ln2Multiple<V> reduced = reduce_by_ln2(at_most(x, kExpOverflowLimit<V>));
  const V rest = reduced.rest.high + reduced.rest.low;
  const V square = rest * rest;
  const V cosh_beyond_one = square * cosh_tail(square);
  const V sinh_beyond_rest = fma(rest * square, sinh_tail(square), reduced.rest.low);

  const V small = Sign * power_of_two(fnma(at_most(reduced.n, kNegligibleExponent), 2, kExponentRounder<V> + 2));
  const V a = 4 + small;
  const V b = 4 - small;
  const V high = fma(b, reduced.rest.high, a);
  const V low = fnma(small, reduced.rest.high, fma(reduced.rest.high, 4, a - high)) + (4 - a + small);
  return (high + fma(a, cosh_beyond_one, fma(b, sinh_beyond_rest, low))) * power_of_two(reduced.biased_n - 3);
}

template <class V>
SERRATE_LANEWISE V sinh(V x) {
  return times_sign(hyperbolic<-1>(abs(x)), x);
}

template <class V>
SERRATE_LANEWISE V cosh(V x) {
  return hyperbolic<1>(abs(x));
}

// With |x| = n ln(2)/2 + r, c = r coth(r) and a, b = 2^n +- 1, tanh(|x|) = (b c + a r) / (a c + b r). A first quotient
// is cut to half its bits, so that the remainder that corrects it is exact.
template <class V>
SERRATE_LANEWISE V tanh(V x) {
  constexpr double kRoundsToOne = kIsFloat<V> ? 9.125 : 19.125;
  const V magnitude = at_most(abs(x), kRoundsToOne);
  // The cap keeps a exact. Past it r outgrows the polynomial, but only two bits of the result are then left to find.
  constexpr double kCap = kExponentRounder<V> + kFractionBits<V>;
  const V biased_n = at_most(fma(magnitude, 2 * kLog2E<V>, kExponentRounder<V>), kCap);
  const V n = biased_n - kExponentRounder<V>;
  const V r = fnma(n, kLn2<V> / 2, magnitude);
  const V square = r * r;
  const V c_beyond_one = square * coth_tail(square);

  const V a = power_of_two(biased_n) + 1;
  const V b = power_of_two(biased_n) - 1;
  const V inverse = 1 / fma(a, c_beyond_one, fma(b, r, a));
  const V numerator = fma(b, c_beyond_one, fma(a, r, b));
  const V quotient = from_bits<V>(to_bits(numerator * inverse) & (~0ULL << (kFractionBits<V> / 2)));
  const V c_factor = fnma(quotient, a, b);
  const V r_factor = fnma(quotient, b, a);
  const V remainder = fma(c_beyond_one, c_factor, fma(n * (-kLn2Low<V> / 2), r_factor, fma(r, r_factor, c_factor)));
  return times_sign(fma(remainder, inverse, quotient), x);
}

// With -x = n ln(2) + rest, sigmoid(x) = 2^-n / (2^-n + exp(rest)). One Newton step on the reciprocal takes in the
// rounding errors of the denominator.
template <class V>
SERRATE_LANEWISE V sigmoid(V x) {
  const Ln2Multiple<V> reduced = reduce_by_ln2(-x);
  const V rest = reduced.rest.high + reduced.rest.low;
  const V tail = fma(rest * rest, exp_tail(rest), reduced.rest.low);

  const V scale = power_of_two(kExponentRounder<V> - reduced.n);
  const V high = scale + 1 + reduced.rest.high + tail;
  const V low = at_least(scale, 1) - high + at_most(scale, 1) + reduced.rest.high + tail;
  const V inverse = 1 / high;
  const V y = fma(fnma(inverse, low, fnma(inverse, high, 1)), inverse, inverse) * scale;

  const auto extreme = abs(x) > kExpNormalLimit<V>;
  if (any(extreme)) [[unlikely]] {
    return select(extreme, at_most(exp(x), 1), y);
  }
  return y;
}
