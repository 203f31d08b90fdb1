#include "engine/core/convert.hpp"
#include "engine/math/scalar_lanes.hpp"
#include "engine/walk/portable_walk.hpp"
#include "ops/scan/scan.hpp"

namespace serrate::detail {
namespace scalar {
#include "engine/math/formulas.inc"
}  // namespace scalar

template <class T, class A>
struct Scanning {
  static constexpr Finishes kFinishes = Finishes::each_piece;

  explicit Scanning(const ScanJob& job) : out(job.operand[0]), x(job.operand[1]), second(job.operand[2]), op(job.op) {}

  // f(row, element)
  template <class F>
  SERRATE_INLINE void each(const Steps& at, const Piece& piece, F f) const {
    for_each_element<T>(x.at(at[1], 0, piece.begin), x.per_row, piece.end - piece.begin,
                        [&](std::int64_t i, T element) { f(piece.begin + i, convert<A>(element)); });
  }

  SERRATE_INLINE void put(const Steps& at, std::int64_t row, A result) const {
    write_sum<T>(out.at(at[0], 0, row), out.dtype, result);
  }

  ListOperand out, x, second;
  Scan op;
};

template <class T, class A = std::conditional_t<std::is_integral_v<T>, std::uint64_t, Computed<T>>>
struct Accumulating : Scanning<T, A> {
  using Partial = A;
  static constexpr Finishes kFinishes = Finishes::each_prefix;
  static constexpr A kNothing = -A{0};  // as 0 + -0 is 0
  using Scanning<T, A>::Scanning;

  static SERRATE_INLINE A join(A earlier, A later) { return earlier + later; }

  SERRATE_INLINE A fold(const Steps& at, const Piece& piece) const {
    A sum = kNothing;
    this->each(at, piece, [&](std::int64_t, A element) { sum += element; });
    return sum;
  }

  // `through` was rounded in another order than before + total. The piece's sums are held to it, so that they do not
  // fall where the next piece starts, nor move there on a zero.
  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, A before, A through) const {
    const bool is_held = std::is_floating_point_v<A> && piece.count > 1;
    const A total = is_held ? fold(at, piece) : 0;
    A own = kNothing;
    this->each(at, piece, [&](std::int64_t row, A element) {
      own += element;
      A sum = before + own;
      if (is_held && ((own == total && own != 0) || (own < total && sum > through))) sum = through;
      this->put(at, row, sum);
    });
  }
};

template <class T, class A = Computed<T>>
struct Normalizing : Scanning<T, A> {
  // The sum of exp(x - largest). Elements of -inf count for nothing, so it is 0 only if there are no others.
  struct Partial {
    A largest, sum;
  };

  using Scanning<T, A>::Scanning;

  static SERRATE_INLINE A exp(A x) { return scalar::exp(scalar::Lanes<A>(x)).value; }

  static SERRATE_INLINE Partial join(Partial a, Partial b) {
    if (a.sum == 0 || b.sum == 0) return a.sum == 0 ? b : a;
    const Partial high = a.largest < b.largest ? b : a;
    const Partial low = a.largest < b.largest ? a : b;
    return {high.largest, high.sum + low.sum * exp(low.largest - high.largest)};
  }

  SERRATE_INLINE Partial fold(const Steps& at, const Piece& piece) const {
    Partial result{kLowest<A>, 0};
    this->each(at, piece, [&](std::int64_t, A x) { result.largest = x > result.largest ? x : result.largest; });
    this->each(at, piece, [&](std::int64_t, A x) { result.sum += exp(x - result.largest); });
    return result;
  }

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, Partial whole) const {
    const bool logarithm = this->op == Scan::log_softmax;
    const A scale = logarithm ? scalar::log(scalar::Lanes<A>(whole.sum)).value : 1 / whole.sum;
    this->each(at, piece, [&](std::int64_t row, A x) {
      this->put(at, row, logarithm ? x - whole.largest - scale : exp(x - whole.largest) * scale);
    });
  }
};

template <class T, class A = Computed<T>>
struct Differentiating : Scanning<T, A> {
  using Partial = A;
  using Scanning<T, A>::Scanning;

  static SERRATE_INLINE A join(A earlier, A later) { return earlier + later; }

  SERRATE_INLINE A gradient(const Steps& at, std::int64_t row) const {
    return convert<A>(read<T>(this->second.at(at[2], 0, row)));
  }

  SERRATE_INLINE A fold(const Steps& at, const Piece& piece) const {
    A sum = 0;
    this->each(at, piece, [&](std::int64_t row, A y) { sum = std::fma(y, gradient(at, row), sum); });
    return sum;
  }

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, A whole) const {
    this->each(at, piece, [&](std::int64_t row, A y) { this->put(at, row, (gradient(at, row) - whole) * y); });
  }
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
