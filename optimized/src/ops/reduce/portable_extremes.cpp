#include <limits>

#include "ops/reduce/reducing.hpp"

namespace serrate::detail {

template <class A, class Row>
struct alignas(8) Chosen {
  A value;
  Row row;
};

// It looks for the greatest. For the least, it first flips the order of the elements.
template <class T>
struct Choosing : Reducing<T, std::conditional_t<kIsFloating<T>, PooledRows, SpacedRows>> {
  using Term = Computed<T>;
  using Bits = std::conditional_t<sizeof(Term) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Second kSecond = Second::nothing;
  static constexpr int kRows = 128 / sizeof(Term);
  static constexpr Term kLeast = kIsFloating<T> ? -std::numeric_limits<Term>::infinity() : kLowest<Term>;
  static constexpr Bits kReversal = kIsFloating<T> ? ~(~Bits{0} >> 1) : ~Bits{0};

  explicit Choosing(const Reduction& job) : Choosing::Reducing(job), flipped(finds_least(job.op) ? kReversal : 0) {}

  SERRATE_INLINE Term flip(Term x) const { return bit_cast<Term>(bit_cast<Bits>(x) ^ flipped); }
  static SERRATE_INLINE Term term(T element) { return static_cast<Term>(element); }

  // The first NaN wins, or else the first of the ties.
  static SERRATE_INLINE bool is_beaten(Term earlier, Term later) { return !(later <= earlier) & (earlier == earlier); }

  Bits flipped;
};

template <class T, class A = Computed<T>>
struct ChoosingValue : Choosing<T> {
  using Partial = A;
  using Carried = A;
  using Choosing<T>::Choosing;

  SERRATE_INLINE A of_row(A x, A /*second*/, int /*row*/) const { return this->flip(x); }
  static SERRATE_INLINE A carried(A partial, std::int64_t /*first_row*/) { return partial; }

  template <class>
  static SERRATE_INLINE A identity() {
    return Choosing<T>::kLeast;
  }
  static SERRATE_INLINE A join(A earlier, A later) { return Choosing<T>::is_beaten(earlier, later) ? later : earlier; }

  SERRATE_INLINE void finish(std::byte* to, A best, std::int64_t /*first_row*/, std::int64_t /*length*/) const {
    write_sum<T>(to, this->out, this->flip(best));
  }
};

template <class T, class A = Computed<T>>
struct ChoosingRow : Choosing<T> {
  using Partial = Chosen<A, std::int32_t>;
  using Carried = Chosen<A, std::int64_t>;
  using Choosing<T>::Choosing;

  SERRATE_INLINE Partial of_row(A x, A /*second*/, int row) const { return {this->flip(x), row}; }
  static SERRATE_INLINE Carried carried(Partial best, std::int64_t first_row) {
    return {best.value, first_row + best.row};
  }

  template <class V>
  static SERRATE_INLINE V identity() {
    return {Choosing<T>::kLeast, 0};
  }
  template <class V>
  static SERRATE_INLINE bool is_beaten(V earlier, V later) {
    return Choosing<T>::is_beaten(earlier.value, later.value);
  }
  template <class V>
  static SERRATE_INLINE V chosen(bool takes_later, V earlier, V later) {
    return {takes_later ? later.value : earlier.value, takes_later ? later.row : earlier.row};
  }
  template <class V>
  static SERRATE_INLINE V join(V earlier, V later) {
    return chosen(is_beaten(earlier, later), earlier, later);
  }

  // If nothing beats the identity, all rows tie.
  static SERRATE_INLINE void finish(std::byte* to, Carried best, std::int64_t first_row, std::int64_t /*length*/) {
    write<std::int64_t>(to, best.value == Choosing<T>::kLeast ? 0 : best.row - first_row);
  }
};

// The first of the best elements that are not NaN. Its value is NaN while there is none.
template <class T, class A = Computed<T>>
struct ChoosingAmongSome : Measuring<T, Chosen<A, std::int32_t>, Chosen<A, std::int64_t>> {
  explicit ChoosingAmongSome(const Reduction& job)
      : ChoosingAmongSome::Measuring(job), wants_least(finds_least(job.op)) {}

  static SERRATE_INLINE Chosen<A, std::int32_t> of_row(A x, A /*second*/, int row) { return {x, row}; }
  static SERRATE_INLINE Chosen<A, std::int64_t> carried(Chosen<A, std::int32_t> best, std::int64_t first_row) {
    return {best.value, first_row + best.row};
  }

  template <class V>
  static SERRATE_INLINE V identity() {
    return {kNone, 0};
  }
  template <class V>
  SERRATE_INLINE V join(V earlier, V later) const {
    const bool is_better = wants_least ? later.value < earlier.value : later.value > earlier.value;
    const bool wins = is_better | (earlier.value != earlier.value);
    return {wins ? later.value : earlier.value, wins ? later.row : earlier.row};
  }

  SERRATE_INLINE void finish(std::byte* to, Chosen<A, std::int64_t> best, std::int64_t first_row,
                             std::int64_t /*length*/) const {
    if (best.value != best.value) return this->finish_empty(to);
    if (finds_position(this->op)) return write<std::int64_t>(to, best.row - first_row);
    this->put(to, best.value);
  }

  static constexpr A kNone = std::numeric_limits<A>::quiet_NaN();
  bool wants_least;
};

void portable_extreme(Exec exec, const Reduction& job) {
  const DType dtype = job.operand[1].dtype;
  if (job.skips_nan)
    return with_Floating(dtype, [&]<class T>(T) { fold_portably(exec, job, ChoosingAmongSome<T>(job)); });
  with_Arithmetic(dtype, [&]<class T>(T) {
    if (finds_position(job.op)) return fold_portably(exec, job, ChoosingRow<T>(job));
    fold_portably(exec, job, ChoosingValue<T>(job));
  });
}

}  // namespace serrate::detail
