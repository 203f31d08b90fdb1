#include "elementwise/convert.hpp"
#include "lists/portable_walk.hpp"
#include "math/scalar_lanes.hpp"
#include "scan/scan.hpp"

namespace serrate::detail {
namespace scalar {
#include "math/formulas.inc"
}  // namespace scalar

template <class T, class A>
struct Scanning {
  static constexpr bool kEachPiece = true;

  explicit Scanning(const ScanJob& job) : out(job.operand[0]), x(job.operand[1]), second(job.operand[2]), op(job.op) {}

  // f(row, element)
  template <class F>
  SERRATE_INLINE void each(const Steps& at, const Piece& piece, F f) const {
    for_each_element<T>(x.at(at[1], 0, piece.begin), x.per_row, piece.end - piece.begin,
                        [&](std::int64_t i, T element) { f(piece.begin + i, convert<A>(element)); });
  }

  SERRATE_INLINE void put(const Steps& at, std::int64_t row, A result) const {
    if (std::is_integral_v<T> && out.dtype == DType::i64) return write(out.at(at[0], 0, row), result);
    write(out.at(at[0], 0, row), convert<T>(result));
  }

  ListOperand out, x, second;
  Scan op;
};

template <class T, class A = std::conditional_t<std::is_integral_v<T>, std::uint64_t, Computed<T>>>
struct Accumulating : Scanning<T, A> {
  using Partial = A;
  using Scanning<T, A>::Scanning;

  static SERRATE_INLINE A join(A earlier, A later) { return earlier + later; }

  // The one piece of a short list has no use for its total.
  SERRATE_INLINE A fold(const Steps& at, const Piece& piece) const {
    A sum = 0;
    if (piece.count > 1) this->each(at, piece, [&](std::int64_t, A element) { sum += element; });
    return sum;
  }

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, A before, A /*whole*/) const {
    this->each(at, piece, [&](std::int64_t row, A element) { this->put(at, row, before += element); });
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

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, Partial /*before*/, Partial whole) const {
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

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, A /*before*/, A whole) const {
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
