// The variances, counts, logsumexp and the floating product.

#include <cmath>
#include <limits>

#include "engine/device/falling_exp.hpp"
#include "ops/reduce/exponents.hpp"
#include "ops/reduce/reducing.hpp"

namespace serrate::detail {

// The product is fraction * 2^exponent. The fraction's size is from 1 up to 2, unless it is 0, infinite or NaN.
template <class A, class Exponent>
struct Factored {
  A fraction;
  std::int32_t has_any;
  Exponent exponent;
};

template <class T, class A = Computed<T>, class Own = Factored<A, std::int32_t>,
          class Whole = Factored<A, std::int64_t>>
struct Multiplying : Measuring<T, Own, Whole> {
  using Measuring<T, Own, Whole>::Measuring;

  SERRATE_INLINE Own of_row(A x, A /*second*/, int /*row*/) const {
    if (this->is_skipped(x)) return identity<Own>();
    // Two steps bring a subnormal number to its place.
    const int first = held_exponent(x);
    const A near = x * two_to_the<A>(-first);
    const int second = held_exponent(near);
    return {.fraction = near * two_to_the<A>(-second), .has_any = 1, .exponent = first + second};
  }
  static SERRATE_INLINE Whole carried(Own own, std::int64_t /*first_row*/) {
    return {own.fraction, own.has_any, own.exponent};
  }

  template <class V>
  static SERRATE_INLINE V identity() {
    return {1, 0, 0};
  }
  template <class V>
  static SERRATE_INLINE V join(V a, V b) {
    const A product = a.fraction * b.fraction;
    const bool carries = std::abs(product) >= 2;
    return {product * (carries ? A{0.5} : A{1}), a.has_any | b.has_any, a.exponent + b.exponent + (carries ? 1 : 0)};
  }

  SERRATE_INLINE void finish(std::byte* to, Whole whole, std::int64_t /*first_row*/, std::int64_t /*length*/) const {
    if (whole.has_any == 0) return this->finish_empty(to);
    this->put(to, times_two_to_the(whole.fraction, whole.exponent));
  }
};

// `total` is the number of those that are not zero.
template <class T, class Own = Tally<std::int32_t, std::int32_t>, class Whole = Tally<std::int64_t, std::int64_t>>
struct Counting : Measuring<T, Own, Whole> {
  using Term = Computed<T>;
  using Measuring<T, Own, Whole>::Measuring;

  SERRATE_INLINE Own of_row(Term x, Term /*second*/, int /*row*/) const {
    const int counts = this->is_skipped(x) ? 0 : 1;
    return {x != 0 ? counts : 0, counts};
  }
  static SERRATE_INLINE Whole carried(Own own, std::int64_t /*first_row*/) { return {own.total, own.count}; }

  template <class V>
  static SERRATE_INLINE V identity() {
    return {0, 0};
  }
  template <class V>
  static SERRATE_INLINE V join(V a, V b) {
    return {a.total + b.total, a.count + b.count};
  }

  SERRATE_INLINE void finish(std::byte* to, Whole whole, std::int64_t /*first_row*/, std::int64_t /*length*/) const {
    if (whole.count == 0) return this->finish_empty(to);
    write(to, whole.total);
  }
};

// Of a quarter of each element, so that no distance overflows. The mean is pivot + offset. The pivot is one of the
// elements, so that a large mean takes no digits from the rest.
template <class A>
struct Moments {
  A count, pivot, offset;
  A squares;  // of the distances from the mean, in units of 2^exponent
  int exponent;
};

template <class T, class A = Computed<T>>
struct Spreading : Measuring<T, Moments<A>> {
  explicit Spreading(const Reduction& job) : Spreading::Measuring(job), correction(job.correction) {}

  // x - x is NaN for an element that is not finite.
  SERRATE_INLINE Moments<A> of_row(A x, A /*second*/, int /*row*/) const {
    if (this->is_skipped(x)) return {};
    return {.count = 1, .pivot = x * A{0.25}, .offset = 0, .squares = x - x, .exponent = -kMostExponent<A>};
  }
  static SERRATE_INLINE Moments<A> carried(Moments<A> own, std::int64_t /*first_row*/) { return own; }

  template <class>
  static SERRATE_INLINE Moments<A> identity() {
    return {};
  }

  // After Chan, Golub and LeVeque (1979).
  static SERRATE_INLINE Moments<A> join(Moments<A> a, Moments<A> b) {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const A count = a.count + b.count;
    const A apart = (b.pivot - a.pivot) + (b.offset - a.offset);
    const A share = b.count / count;
    const int of_parts = a.exponent > b.exponent ? a.exponent : b.exponent;
    const int exponent = held_exponent(apart) > of_parts ? held_exponent(apart) : of_parts;
    const A units = apart * two_to_the<A>(-exponent);
    const A squares =
        a.squares * two_to_the<A>(2 * (a.exponent - exponent)) + b.squares * two_to_the<A>(2 * (b.exponent - exponent));
    return {.count = count,
            .pivot = a.pivot,
            .offset = a.offset + apart * share,
            .squares = squares + units * (units * share) * a.count,
            .exponent = exponent};
  }

  SERRATE_INLINE void finish(std::byte* to, Moments<A> whole, std::int64_t /*first_row*/,
                             std::int64_t /*length*/) const {
    if (whole.count == 0) return this->finish_empty(to);
    const auto freedom = static_cast<A>(whole.count - correction);
    const A variance = freedom > 0 ? whole.squares / freedom : kUndefined;
    const bool takes_root = this->op == Reduce::stddev;
    this->put(
        to, times_two_to_the(takes_root ? std::sqrt(variance) : variance, (whole.exponent + 2) * (takes_root ? 1 : 2)));
  }

  static constexpr A kUndefined = std::numeric_limits<A>::quiet_NaN();
  double correction;
};

// `rest` is the sum of exp(x - largest) less 1, which keeps the digits of a small one. Each of the largest elements
// adds 1, even an infinite one, so it is -1 only without any.
template <class A>
struct Powers {
  A largest, rest;
};

template <class T, class A = Computed<T>>
struct Exponentiating : Measuring<T, Powers<A>> {
  using Measuring<T, Powers<A>>::Measuring;

  SERRATE_INLINE Powers<A> of_row(A x, A /*second*/, int /*row*/) const {
    return {x == x ? x : kLeast, x == x ? 0 : this->skips_nan ? -1 : x};
  }
  static SERRATE_INLINE Powers<A> carried(Powers<A> own, std::int64_t /*first_row*/) { return own; }

  template <class>
  static SERRATE_INLINE Powers<A> identity() {
    return {kLeast, -1};
  }

  static SERRATE_INLINE Powers<A> join(Powers<A> a, Powers<A> b) {
    const Powers<A> high = a.largest < b.largest ? b : a;
    const Powers<A> low = a.largest < b.largest ? a : b;
    const A distance = low.largest == high.largest ? 0 : low.largest - high.largest;
    return {high.largest, high.rest + (low.rest + 1) * falling_exp(distance)};
  }

  SERRATE_INLINE void finish(std::byte* to, Powers<A> whole, std::int64_t /*first_row*/,
                             std::int64_t /*length*/) const {
    if (whole.rest == -1) return this->finish_empty(to);
    this->put(to, whole.largest + std::log1p(whole.rest));
  }

  static constexpr A kLeast = -std::numeric_limits<A>::infinity();
};

void portable_statistics(Exec exec, const Reduction& job) {
  const DType dtype = job.operand[1].dtype;
  if (job.op == Reduce::count_nonzero)
    return with_Arithmetic(dtype, [&]<class T>(T) { fold_portably(exec, job, Counting<T>(job)); });
  with_Floating(dtype, [&]<class T>(T) {
    if (job.op == Reduce::var || job.op == Reduce::stddev) return fold_portably(exec, job, Spreading<T>(job));
    if (job.op == Reduce::prod) return fold_portably(exec, job, Multiplying<T>(job));
    fold_portably(exec, job, Exponentiating<T>(job));
  });
}

}  // namespace serrate::detail
