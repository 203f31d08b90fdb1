template <class V>
SERRATE_LANEWISE V neg(V x) {
  return -x;
}

// abs turns -0 into +0 and keeps NaN.
template <class V>
SERRATE_LANEWISE V sign(V x) {
  return select(x > 0, 1, select(x < 0, -1, abs(x)));
}

template <class V>
SERRATE_LANEWISE V reciprocal(V x) {
  return 1 / x;
}

// Halving the bits of x gives a seed with x seed^2 between 3/4 and 27/32. A polynomial in that ratio improves it, and
// one step of the series for (1 - error)^(-1/2) ends it. This beats a square root and a division, which share a unit.
template <class V>
SERRATE_LANEWISE V rsqrt_of_moderate(V x) {
  const V seed = from_bits<V>(to_bits(V(0.75)) + (to_bits(V(1.5)) >> 1) - (to_bits(x) >> 1));
  const V y = seed * rsqrt_of_seed_ratio(x * seed * seed);
  // Rounding y^2 costs at most 0.36 ULP, because y is too small and so never past a power of two that the result is
  // short of. Rounding x y could cost 0.5.
  const V error = fnma(x, y * y, 1);
  if constexpr (kIsFloat<V>) {
    return fma(y * 0.5, error, y);
  } else {
    return fma(y * error, fma(error, 0.375, 0.5), y);
  }
}

template <class V>
SERRATE_LANEWISE V rsqrt(V x) {
  constexpr double kLimit = kIsFloat<V> ? 0x1p120 : 0x1p1000;
  if (any(x < 1 / kLimit || x > kLimit)) [[unlikely]] {
    const V scale = select(x < 1, V(0x1p32), V(0x1p-32));
    return select(x > 0 && x < kInfinity, rsqrt_of_moderate(x * scale * scale) * scale, 1 / sqrt(x));
  }
  return rsqrt_of_moderate(x);
}

// A root of the rounded sum of squares, corrected by its remainder. Scaling keeps the squares and their errors normal.
template <class V>
SERRATE_LANEWISE V hypot(V x, V y) {
  constexpr double kLimit = kIsFloat<V> ? 0x1p50 : 0x1p450;
  constexpr double kScale = kIsFloat<V> ? 0x1p100 : 0x1p700;
  const V larger = at_least(abs(x), abs(y));
  const auto huge = larger > kLimit;
  const auto tiny = larger < 1 / kLimit;
  const V scale = select(huge, 1 / kScale, select(tiny, kScale, V(1)));
  const V a = larger * scale;
  const V b = at_most(abs(y), abs(x)) * scale;
  const V root = sqrt(fma(a, a, b * b));
  const Sum<V> square = product_with_error(root, root);
  const V remainder = fma(b, b, fms(a, a, square.high)) - square.low;
  const V length =
      fma(remainder, rough_quotient(0.5, root), root) * select(huge, kScale, select(tiny, 1 / kScale, V(1)));
  return select(abs(x) == kInfinity || abs(y) == kInfinity, kInfinity, length);
}
