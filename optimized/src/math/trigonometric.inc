// Floats are widened to double, which takes about as many operations as carrying rounding errors along in float, and
// reduces far larger angles.

// x = n pi/2 + rest, with |rest| at most about pi/4. The low two bits of `quadrant` are those of n.
template <class V>
struct Angle {
  BitsOf<V> quadrant;
  Sum<V> rest;
};

template <class V>
SERRATE_LANEWISE Sum<V> add_with_error(V a, V b) {
  const V high = a + b;
  const V part_of_b = high - a;
  return {high, (a - (high - part_of_b)) + (b - part_of_b)};
}

// A sum of quarter turns that drops whole turns and keeps about 150 bits.
template <class V>
struct QuarterTurns {
  V high;
  V middle;
  V low;

  SERRATE_LANEWISE void add(V term) {
    const Sum<V> first = add_with_error(high, fnma(round(term * 0.25), 4, term));
    const Sum<V> second = add_with_error(middle, first.low);
    high = first.high;
    middle = second.high;
    low = low + second.low;
  }
};

// Payne and Hanek's reduction: x 2/pi modulo 4, from the exact product of x with each digit of 2/pi. All lanes walk the
// digits together, so nothing is gathered, and a lane that has finished adds zeros.
template <class V>
SERRATE_LANEWISE Angle<V> reduce_huge_angle(V x) {
  QuarterTurns<V> turns{0, 0, 0};
  for (int i = 0; i < kTwoOverPiDigitCount && any(x != 0); ++i) {
    const V digit = two_over_pi_digit(i);
    const V product = x * digit;
    turns.add(product);
    turns.add(fms(x, digit, product));
    x = select(abs(x) > 0x1p-75, x * 0x1p-53, 0);
  }
  const V rounded = turns.high + kRounder<V>;
  const Sum<V> fraction = add_with_error(turns.high - (rounded - kRounder<V>), turns.middle);
  const V high = fraction.high * kHalfPi<V>;
  const V low = fma(fraction.high, kHalfPiLow<V>, fms(fraction.high, kHalfPi<V>, high));
  const Sum<V> rest = add_with_error(high, fma(fraction.low + turns.low, kHalfPi<V>, low));
  return {to_bits(rounded), rest};
}

template <class V>
SERRATE_LANEWISE Angle<V> with_huge_reduced(Angle<V> angle, V x, double limit) {
  const auto huge = abs(x) > limit;
  const Angle<V> exact = reduce_huge_angle(select(huge, x, 0));
  return {to_bits(select(huge, from_bits<V>(exact.quadrant), from_bits<V>(angle.quadrant))),
          {select(huge, exact.rest.high, angle.rest.high), select(huge, exact.rest.low, angle.rest.low)}};
}

// Up to these, subtracting pieces of pi/2 is precise enough, even next to a multiple of it.
constexpr double kFloatAngleLimit = 0x1p38;
constexpr double kDoubleAngleLimit = 0x1p23;

// For x >= 0.
template <class V>
SERRATE_LANEWISE Angle<V> reduce_angle(V x) {
  const V rounded = fma(x, kTwoOverPi, kRounder<V>);
  const V n = rounded - kRounder<V>;
  const V coarse = fnma(n, kHalfPi<V>, x);
  const Sum<V> rest = fma_with_error(n, V(-kHalfPiSecond), coarse);
  const Angle<V> angle{to_bits(rounded), {rest.high, fnma(n, kHalfPiThird, rest.low)}};
  if (any(x > kDoubleAngleLimit)) [[unlikely]] {
    return with_huge_reduced(angle, x, kDoubleAngleLimit);
  }
  return angle;
}

template <class V>
SERRATE_LANEWISE V select_if_odd(BitsOf<V> n, V odd, V even) {
  return from_bits<V>(select((n & 1) == 0, to_bits(even), to_bits(odd)));
}

// -y where the given bit of n is set.
template <int Bit, class V>
SERRATE_LANEWISE V negate_if_set(BitsOf<V> n, V y) {
  return from_bits<V>(to_bits(y) ^ (n >> Bit << 63));
}

// sin(x + Phase pi/2) for x >= 0: the sine or the cosine of the rest, by quadrant.
template <int Phase, class V>
SERRATE_LANEWISE V double_sine(V x) {
  const Angle<V> angle = reduce_angle(x);
  const V r = angle.rest.high;
  const V square = r * r;
  const V sine = r + fma(r * square, sin_tail(square), angle.rest.low);
  const Sum<V> head = fma_with_error(r * -0.5, r, V(1));
  const V cosine = head.high + fma(square * square, cos_tail(square), fnma(r, angle.rest.low, head.low));
  const BitsOf<V> quadrant = angle.quadrant + Phase;
  return negate_if_set<1>(quadrant, select_if_odd(quadrant, cosine, sine));
}

// sin(x + Phase pi/2) = (-1)^n sin(x + Phase pi/2 - n pi), so one polynomial serves every quadrant.
template <int Phase, class V>
SERRATE_LANEWISE V float_sine(V x) {
  using Wide = typename V::template Of<double>;
  const Wide wide = to_double(x);
  constexpr double kOneOverPi = kTwoOverPi / 2;
  Wide rounded = Phase == 0 ? fma(wide, kOneOverPi, kRounder<Wide>) : fma(wide, kOneOverPi, 0.5) + kRounder<Wide>;
  const Wide half_turns = rounded - kRounder<Wide> - 0.5 * Phase;
  Wide r = fnma(half_turns, 2 * kHalfPiLow<Wide>, fnma(half_turns, 2 * kHalfPi<Wide>, wide));
  if (any(abs(x) > kFloatAngleLimit)) [[unlikely]] {
    const auto huge = abs(wide) > kFloatAngleLimit;
    const Angle<Wide> angle = reduce_huge_angle(select(huge, wide, 0));
    const BitsOf<Wide> quadrant = angle.quadrant + Phase;
    r = select(huge, select_if_odd(quadrant, kHalfPi<Wide> - abs(angle.rest.high), angle.rest.high), r);
    rounded = select(huge, from_bits<Wide>(quadrant >> 1), rounded);
  }
  const Wide square = r * r;
  return to_float(negate_if_set<0>(to_bits(rounded), r) * fma(short_sin_tail(square), square, 1));
}

template <class V>
SERRATE_LANEWISE V sin(V x) {
  if constexpr (kIsFloat<V>) {
    return float_sine<0>(x);
  } else {
    return times_sign(double_sine<0>(abs(x)), x);
  }
}

template <class V>
SERRATE_LANEWISE V cos(V x) {
  if constexpr (kIsFloat<V>) {
    return float_sine<1>(x);
  } else {
    return double_sine<1>(abs(x));
  }
}

// With c = r cot(r), the tangent is r / c in even quadrants and -c / r in odd ones.
template <class V>
SERRATE_LANEWISE V float_tangent(V x) {
  using Wide = typename V::template Of<double>;
  const Wide wide = to_double(x);
  const Wide rounded = fma(wide, kTwoOverPi, kRounder<Wide>);
  const Wide n = rounded - kRounder<Wide>;
  Angle<Wide> angle{to_bits(rounded), {fnma(n, kHalfPiLow<Wide>, fnma(n, kHalfPi<Wide>, wide)), 0}};
  if (any(abs(x) > kFloatAngleLimit)) [[unlikely]] {
    angle = with_huge_reduced(angle, wide, kFloatAngleLimit);
  }
  const Wide r = angle.rest.high;
  const Wide square = r * r;
  const Wide c = fma(short_cot_tail(square), square, 1);
  return to_float(select_if_odd(angle.quadrant, -c, r) / select_if_odd(angle.quadrant, r, c));
}

// The same for x >= 0, with r and c in two words each, and the quotient corrected by its remainder.
template <class V>
SERRATE_LANEWISE V double_tangent(V x) {
  const Angle<V> angle = reduce_angle(x);
  const Sum<V> r = angle.rest;
  const V square = r.high * r.high;
  const V square_error = fma(r.high + r.high, r.low, fms(r.high, r.high, square));
  const V tail = cot_tail(square);
  Sum<V> c = fma_with_error(square, tail, V(1));
  c.low = fma(square_error, tail, c.low);

  const Sum<V> numerator{select_if_odd(angle.quadrant, c.high, r.high), select_if_odd(angle.quadrant, c.low, r.low)};
  const Sum<V> denominator{select_if_odd(angle.quadrant, r.high, c.high), select_if_odd(angle.quadrant, r.low, c.low)};
  // Next to a pole r.low is not negligible beside r.high.
  const V inverse = 1 / (denominator.high + denominator.low);
  const V quotient = numerator.high * inverse;
  const V remainder = fnma(quotient, denominator.high, numerator.high) + fnma(quotient, denominator.low, numerator.low);
  return negate_if_set<0>(angle.quadrant, fma(remainder, inverse, quotient));
}

template <class V>
SERRATE_LANEWISE V tan(V x) {
  if constexpr (kIsFloat<V>) {
    return float_tangent(x);
  } else {
    return times_sign(double_tangent(abs(x)), x);
  }
}
