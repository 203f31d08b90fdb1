#include <cmath>

#include "engine/core/convert.hpp"
#include "engine/device/falling_exp.hpp"
#include "engine/device/fold_portably.hpp"
#include "ops/scan/scan.hpp"

namespace serrate::detail {

template <class T, class A, class Joined = A>
struct Scanning {
  using Element = T;
  using Term = A;
  using Partial = Joined;
  using Carried = Joined;

  explicit Scanning(const ScanJob& job) : rows{job.operand[1].per_row} {}

  static bool has_even_rows() { return true; }
  static SERRATE_INLINE A term(T element) { return convert<A>(element); }
  static SERRATE_INLINE Joined carried(Joined partial, std::int64_t /*first_row*/) { return partial; }

  EvenRows rows;
};

template <class T, class A>
struct Adding : Scanning<T, A> {
  using Scanning<T, A>::Scanning;

  template <class>
  static SERRATE_INLINE A identity() {
    return -A{0};  // as 0 + -0 is 0
  }
  static SERRATE_INLINE A join(A earlier, A later) { return earlier + later; }
};

template <class T, class A = std::conditional_t<std::is_integral_v<T>, std::uint64_t, Computed<T>>>
struct Accumulating : Adding<T, A> {
  static constexpr Yields kYields = Yields::running;
  static constexpr Second kSecond = Second::nothing;
  static constexpr int kRows = 128 / sizeof(A);
  using Adding<T, A>::Adding;

  static SERRATE_INLINE A of_row(A x, A /*second*/, int /*row*/) { return x; }

  // In a tile that lies within one list, `own` is the sum from the tile's start and `total` the whole tile's.
  // `through`, the sum up to its end, was rounded in another order than `sum`. The tile's sums are held to it, so that
  // they do not fall where the next tile starts, nor move there on a zero.
  static SERRATE_INLINE A held(A sum, A own, A total, A through) {
    if constexpr (std::is_integral_v<A>) return sum;
    const bool is_last = (own == total) & (total != 0);
    const bool overshoots = (own < total) & (sum > through);
    return (is_last | overshoots) ? through : sum;
  }
};

// `rest` is the sum of exp(x - largest) less 1, which keeps the digits of a small one. Elements of -inf count for
// nothing, so it is -1 only if there are no others.
template <class A>
struct ShiftedSum {
  A largest, rest;
};

template <class T, class A = Computed<T>>
struct Normalizing : Scanning<T, A, ShiftedSum<A>> {
  using Sum = ShiftedSum<A>;
  static constexpr Yields kYields = Yields::from_whole;
  static constexpr Second kSecond = Second::nothing;
  static constexpr int kRows = 64 / sizeof(A);

  explicit Normalizing(const ScanJob& job) : Scanning<T, A, Sum>(job), is_logarithm(job.op == Scan::log_softmax) {}

  // It passes over a NaN in x, which the sum then takes in.
  static SERRATE_INLINE A larger(A so_far, A x) { return x > so_far ? x : so_far; }

  static SERRATE_INLINE A shifted(A x, A largest) { return falling_exp(x - largest); }

  template <class>
  static SERRATE_INLINE Sum identity() {
    return {kLowest<A>, -1};
  }

  static SERRATE_INLINE Sum join(Sum a, Sum b) {
    if (a.rest == -1 || b.rest == -1) return a.rest == -1 ? b : a;
    const Sum high = a.largest < b.largest ? b : a;
    const Sum low = a.largest < b.largest ? a : b;
    return {high.largest, high.rest + (low.rest + 1) * shifted(low.largest, high.largest)};
  }

  // With the sum's logarithm or reciprocal in place of the rest.
  SERRATE_INLINE Sum settled(Sum whole) const {
    return {whole.largest, is_logarithm ? std::log1p(whole.rest) : 1 / (whole.rest + 1)};
  }

  SERRATE_INLINE A result(Sum settled, A x, A /*second*/) const {
    return is_logarithm ? x - settled.largest - settled.rest : shifted(x, settled.largest) * settled.rest;
  }

  bool is_logarithm;
};

template <class T, class A = Computed<T>>
struct Differentiating : Adding<T, A> {
  static constexpr Yields kYields = Yields::from_whole;
  static constexpr Second kSecond = Second::like_the_first;
  static constexpr int kRows = 64 / sizeof(A);
  using Adding<T, A>::Adding;

  static SERRATE_INLINE A of_row(A softmax, A gradient, int /*row*/) { return softmax * gradient; }
  static SERRATE_INLINE A settled(A whole) { return whole; }
  static SERRATE_INLINE A result(A whole, A softmax, A gradient) { return (gradient - whole) * softmax; }
};

void portable_scan(Exec exec, const ScanJob& job) {
  const DType dtype = job.operand[1].dtype;
  if (job.op == Scan::cumsum) {
    return with_Arithmetic(dtype, [&]<class T>(T) { fold_portably(exec, job, Accumulating<T>(job)); });
  }
  with_Floating(dtype, [&]<class T>(T) {
    if (job.op == Scan::softmax_backward) return fold_portably(exec, job, Differentiating<T>(job));
    fold_portably(exec, job, Normalizing<T>(job));
  });
}

}  // namespace serrate::detail
