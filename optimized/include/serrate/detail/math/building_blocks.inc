// What several families of formulas share.

template <class V>
SERRATE_LANEWISE BitsOf<V> to_bits(V x) {
  return reinterpret<typename BitsOf<V>::Element>(x);
}

template <class V>
SERRATE_LANEWISE V from_bits(BitsOf<V> bits) {
  return reinterpret<typename V::Element>(bits);
}

// -y where x has its sign bit set. An odd function works on |x| and ends with this.
template <class V>
SERRATE_LANEWISE V times_sign(V y, V x) {
  return from_bits<V>(to_bits(y) ^ (to_bits(x) & (1ULL << (kIsFloat<V> ? 31 : 63))));
}

// Adding this rounds a number to an integer, and leaves that integer in the low bits of the sum.
template <class V>
constexpr double kRounder = kIsFloat<V> ? 0x1.8p23 : 0x1.8p52;

// The same, with the bias of an exponent field added to the integer.
template <class V>
constexpr double kExponentRounder = kRounder<V> + (kIsFloat<V> ? 127 : 1023);

// 2^n from n + kExponentRounder, where 2^n is normal.
template <class V>
SERRATE_LANEWISE V power_of_two(V biased) {
  return from_bits<V>(to_bits(biased) << kFractionBits<V>);
}

// A number with more precision than one element holds, as high + low.
template <class V>
struct Sum {
  V high;
  V low;
};

// a b + c and its rounding error. It needs c - high to be exact, as it is when c is 0 or dominates.
template <class V>
SERRATE_LANEWISE Sum<V> fma_with_error(V a, V b, V c) {
  const V high = fma(a, b, c);
  return {high, fma(a, b, c - high)};
}

template <class V>
SERRATE_LANEWISE Sum<V> product_with_error(V a, V b) {
  const V high = a * b;
  return {high, fms(a, b, high)};
}

// c0 + c2 x + c4 x^2 + ...
template <class V, class... Rest>
SERRATE_LANEWISE V even_terms(V x, double c0, double /*c1*/ = 0, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return c0;
  } else {
    return fma(even_terms(x, rest...), x, c0);
  }
}

// c1 + c3 x + c5 x^2 + ...
template <class V, class... Rest>
SERRATE_LANEWISE V odd_terms(V x, double /*c0*/, Rest... rest) {
  return even_terms(x, rest...);
}

// c0 + c1 x + c2 x^2 + ... A long one runs its even and odd terms as two chains, which halves the latency. Joining
// them costs a rounding, so the two largest terms come after that.
template <class V, class... Rest>
SERRATE_LANEWISE V polynomial(V x, double c0, double c1, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return fma(V(c1), x, c0);
  } else if constexpr (sizeof...(Rest) < 6) {
    return fma(polynomial(x, c1, rest...), x, c0);
  } else {
    const V square = x * x;
    const V upper = fma(odd_terms(square, rest...), x, even_terms(square, rest...));
    return fma(fma(upper, x, c1), x, c0);
  }
}

// numerator / x within 7%, for a numerator that is a power of two: the bits of a number are nearly its logarithm.
template <class V>
SERRATE_LANEWISE V rough_quotient(double numerator, V x) {
  return from_bits<V>(to_bits(V(numerator)) + to_bits(V(0.9453125)) - to_bits(x));
}
