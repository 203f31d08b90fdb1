// asin(t) for t = min(|x|, sqrt((1 - |x|) / 2)), which is at most 1/2. Beyond |x| = 1/2, acos(|x|) = 2 asin(t).
template <class V>
SERRATE_LANEWISE V acos(V x) {
  const V square = at_most(x * x, fnma(abs(x), 0.5, 0.5));
  const V root = sqrt(square);
  const V root_error = fnma(root, root, square) * rough_quotient(0.5, root);
  const V angle = root + fma(root * square, asin_tail(square), root_error);

  // For side = -1, 0 and 1 the result is pi - 2 angle, pi/2 -+ angle and 2 angle.
  const V side = round(x);
  const V multiple = fms(side, 3, copysign(V(1), x));
  return fma(fnma(side, kHalfPiFactor<V>, kHalfPiFactor<V>), kHalfPiCofactor<V>, multiple * angle);
}

// The same t as in acos. Beyond |x| = 1/2, asin(|x|) = pi/2 - 2 asin(t), which cancels and so is summed exactly.
template <class V>
SERRATE_LANEWISE V asin(V x) {
  const V magnitude = abs(x);
  const V folded = fnma(magnitude, 0.5, 0.5);
  const V square = at_most(x * x, folded);
  const V root = at_most(sqrt(folded), magnitude);
  const V twice_root_error = fnma(root, root, square) * rough_quotient(1, root);

  const V side = round(magnitude);
  const V multiple = fnma(side, 3, 1);
  const Sum<V> head = fma_with_error(multiple, root, side * kHalfPi<V>);
  const V low = fma(side, kHalfPiLow<V> - twice_root_error, head.low);
  return times_sign(head.high + fma(multiple * root * square, asin_tail(square), low), x);
}

// k pi/4 + atan(t) + correction.
template <class V>
SERRATE_LANEWISE V angle_from_eighth(V k, V t, V correction) {
  const V square = t * t;
  const V high = fma(k, kHalfPi<V> / 2, t);
  const V low = fma(k, kHalfPiLow<V> / 2, fms(k, kHalfPi<V> / 2, high) + t) + correction;
  return high + fma(t * square, atan_tail(square), low);
}

// atan(|x|) = k pi/4 + atan(t), where t is |x|, (|x| - 1) / (|x| + 1) or -1 / |x| for k = 0, 1 or 2. The middle range
// starts where the result reaches 1/2, so that the two roundings in its t cost under half an ULP.
template <class V>
SERRATE_LANEWISE V atan(V x) {
  const V magnitude = abs(x);
  const V step = select(magnitude > kAtanTailLimit, V(1), V(0));
  const auto large = magnitude > 2;
  const V t = select(large, -1, magnitude - step) / select(large, magnitude, fma(step, magnitude, 1));
  return times_sign(angle_from_eighth(select(large, 2, step), t, V(-0.0)), x);
}

// The ranges of atan for |y| / |x|, with one division whose remainder corrects it.
template <class V>
SERRATE_LANEWISE V atan2(V y, V x) {
  const V larger = at_least(abs(y), abs(x));
  // So that neither the sum of the two overflows, nor the remainder underflows.
  const V scale = select(larger < 0x1p30, V(0x1p90), V(0x1p-4));
  V rise = abs(y) * scale;
  V run = abs(x) * scale;
  if (any(larger == 0 || larger == kInfinity)) [[unlikely]] {
    const auto infinite = larger == kInfinity;
    rise = select(infinite, select(rise == kInfinity, 1, rise * 0), rise);
    run = select(infinite, select(run == kInfinity, 1, run * 0), select(larger == 0, run + 1, run));
  }
  const V step = select(rise > run * kAtanTailLimit, V(1), V(0));
  const auto steep = rise > run + run;
  const V numerator = select(steep, -run, fnma(step, run, rise));
  const V greater = at_least(run, rise);
  const V added = select(steep, 0, step * at_most(rise, run));
  const V denominator = greater + added;
  const V t = numerator / denominator;
  const V remainder = fnma(t, greater - denominator + added, fnma(t, denominator, numerator));
  const V correction = remainder * rough_quotient(1, denominator) * fnma(t * t, 0.8125, 1);

  // Left of the y axis the angle is pi less that of the mirror image.
  const V k = 2 + times_sign(select(steep, 0, step - 2), x);
  return times_sign(abs(angle_from_eighth(k, times_sign(t, x), times_sign(correction, x))), y);
}
