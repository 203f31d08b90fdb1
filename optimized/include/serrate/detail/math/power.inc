// The natural logarithm in two words. A power multiplies its error by up to 2^10, so only the terms from s^5 on are
// rounded to one.
template <class V>
SERRATE_LANEWISE Sum<V> long_log(Binade<V> binade) {
  const V f = binade.mantissa - 1;
  const V s = f / (binade.mantissa + 1);
  const V twice_s_error = fnma(s, f, fnma(s, 2, f)) * (1 - s);
  const Sum<V> square = product_with_error(s, s);
  const Sum<V> cube = product_with_error(s, square.high);

  const V tail = long_log_tail(square.high);
  const Sum<V> factor = fma_with_error(square.high, tail, V(kTwoThirds<V>));
  const V factor_low = fma(square.low, tail, factor.low + kTwoThirdsLow<V>);
  const Sum<V> head = fma_with_error(cube.high, factor.high, s + s);
  const V slope = fma(fma(square.high, square.high + 1, 1), square.high, 1);
  const V small = fma(cube.high, factor_low, fma(fma(s, square.low, cube.low), factor.high, head.low));

  const Sum<V> whole = product_with_error(binade.exponent, V(kLn2<V>));
  const V high = whole.high + head.high;
  const V low = fma(twice_s_error, slope, small) + fma(binade.exponent, kLn2Low<V>, whole.low);
  return {high, whole.high - high + head.high + low};
}

template <class V>
SERRATE_LANEWISE V power_of_binade(Binade<V> binade, V y) {
  const Sum<V> logarithm = long_log(binade);
  const Sum<V> product = product_with_error(y, logarithm.high);
  const Ln2Multiple<V> reduced = reduce_by_ln2(product.high);
  const V low = reduced.rest.low + fma(y, logarithm.low, product.low);
  const V rest = reduced.rest.high + low;
  const V head = reduced.rest.high + 1;
  const V tail = fma(rest * rest, expm1_tail(rest), 1 - head + reduced.rest.high + low);
  return exp_from_mantissa(product.high, reduced, head + tail);
}

// The special cases of C's pow. `power` is |x|^y wherever both are finite and x is not 0.
template <class V>
SERRATE_LANEWISE V mend_power(V power, V x, V y) {
  const V magnitude = abs(x);
  const auto saturates = magnitude == 0 || magnitude == kInfinity || abs(y) == kInfinity;
  const V limit = select(select(magnitude < 1, -y, y) > 0, V(kInfinity), V(0));
  const V positive = select(magnitude == 1, 1, select(saturates, limit, power));

  const auto is_integer = round(y) == y;
  const auto is_odd = is_integer && round(y * 0.5) * 2 != y;
  const auto is_undefined = x != x || y != y || (x < 0 && magnitude < kInfinity && !is_integer);
  return select(x == 1 || y == 0, 1, select(is_undefined, kNaN, select(is_odd, times_sign(positive, x), positive)));
}

template <class V>
SERRATE_LANEWISE V pow(V x, V y) {
  Binade<V> binade = split_binade(x);
  const bool is_unusual = any(is_extreme(binade) || !(abs(y) < kInfinity));
  if (is_unusual) [[unlikely]] {
    binade = split_any_binade(abs(x));
  }
  const V power = power_of_binade(binade, y);
  if (is_unusual) [[unlikely]] {
    return mend_power(power, x, y);
  }
  return power;
}
