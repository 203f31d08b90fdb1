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

template <class V, class Wide>
SERRATE_LANEWISE Angle<V> narrowed(Angle<Wide> angle) {
  const Wide quadrant = from_bits<Wide>((angle.quadrant & 3) | to_bits(Wide(kRounder<Wide>))) - kRounder<Wide>;
  const V high = to_float(angle.rest.high + angle.rest.low);
  return {to_bits(to_float(quadrant) + kRounder<V>),
          {high, to_float(angle.rest.high - to_double(high) + angle.rest.low)}};
}

// For x >= 0. Up to the limit, subtracting pieces of pi/2 is precise enough, even next to a multiple of it.
template <class V>
SERRATE_LANEWISE Angle<V> reduce_angle(V x) {
  const V rounded = fma(x, kTwoOverPi<V>, kRounder<V>);
  const V n = rounded - kRounder<V>;
  const Sum<V> head = fma_with_error(n, V(-kHalfPiSecond<V>), fnma(n, kHalfPi<V>, x));
  const Sum<V> rest{head.high, fnma(n, kHalfPiThird<V>, head.low)};
  const auto large = x > kAngleLimit<V>;
  if (any(large)) [[unlikely]] {
    Angle<V> exact;
    if constexpr (kIsFloat<V>) {
      exact = narrowed<V>(reduce_angle(to_double(x)));
    } else {
      exact = reduce_huge_angle(select(large, x, 0));
    }
    return {to_bits(select(large, from_bits<V>(exact.quadrant), rounded)),
            {select(large, exact.rest.high, rest.high), select(large, exact.rest.low, rest.low)}};
  }
  return {to_bits(rounded), rest};
}

template <class V>
SERRATE_LANEWISE V select_if_odd(BitsOf<V> n, V odd, V even) {
  return from_bits<V>(select((n & 1) == 0, to_bits(even), to_bits(odd)));
}

// Only the sign bits of these two results have a meaning.
template <int Bit, class V>
SERRATE_LANEWISE V bit_as_sign(BitsOf<V> n) {
  return from_bits<V>(n << ((kIsFloat<V> ? 31 : 63) - Bit));
}

template <class V>
SERRATE_LANEWISE V product_sign(V a, V b) {
  return from_bits<V>(to_bits(a) ^ to_bits(b));
}

// sin(x + Phase pi/2) for a Phase of 0 or 1: the sine or the cosine of the rest, by quadrant.
template <int Phase, class V>
SERRATE_LANEWISE V sine(V x) {
  const Angle<V> angle = reduce_angle(abs(x));
  const Sum<V> r = angle.rest;
  const V square = fma(r.high, r.high, (r.high + r.high) * r.low);
  const V of_even = r.high + fma(r.high * square, sin_tail(square), r.low);
  const V of_odd = fma(square, cos_tail(square), 1);
  const BitsOf<V> quadrant = angle.quadrant + Phase;
  const V sign = bit_as_sign<1, V>(quadrant);
  return times_sign(select_if_odd(quadrant, of_odd, of_even), Phase == 0 ? product_sign(sign, x) : sign);
}

template <class V>
SERRATE_LANEWISE V sin(V x) {
  return sine<0>(x);
}

template <class V>
SERRATE_LANEWISE V cos(V x) {
  return sine<1>(x);
}

// With c = r cot(r), the tangent is r / c in even quadrants and -c / r in odd ones. Both have two words, and the
// quotient is corrected by its remainder.
template <class V>
SERRATE_LANEWISE V tan(V x) {
  const Angle<V> angle = reduce_angle(abs(x));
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
  return times_sign(fma(remainder, inverse, quotient), product_sign(bit_as_sign<0, V>(angle.quadrant), x));
}
