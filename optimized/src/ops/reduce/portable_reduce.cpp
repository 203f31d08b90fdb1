#include <limits>

#include "ops/reduce/reducing.hpp"

namespace serrate::detail {

struct Addition {
  template <class A>
  static constexpr A kIdentity = -A{0};  // as 0 + -0 is 0

  template <class A>
  static SERRATE_INLINE A join(A a, A b) {
    return a + b;
  }
};

struct Multiplication {
  template <class A>
  static constexpr A kIdentity = A{1};

  template <class A>
  static SERRATE_INLINE A join(A a, A b) {
    return a * b;
  }
};

template <class T, class Operation, bool kPools = kIsFloating<T> && std::is_same_v<Operation, Addition>>
struct Totalling : Reducing<T, std::conditional_t<kPools, PooledRows, SpacedRows>> {
  using Term = std::conditional_t<std::is_same_v<T, Flag>, std::uint32_t, Computed<T>>;
  using Carried = std::conditional_t<kIsFloating<T>, Term, std::uint64_t>;
  using Partial = std::conditional_t<std::is_same_v<T, Flag>, Term, Carried>;
  static constexpr Second kSecond = kPools ? Second::weight_if_any : Second::nothing;
  // A product of int32 in 32 rows would spill.
  static constexpr int kRows = 128 / (std::is_same_v<Operation, Addition> ? sizeof(Term) : sizeof(Partial));

  explicit Totalling(const Reduction& job) : Totalling::Reducing(job), terms_per_row(job.terms_per_row) {}

  static SERRATE_INLINE Term term(T element) { return convert<Term>(element); }
  static SERRATE_INLINE Partial of_row(Term x, Term /*second*/, int /*row*/) { return static_cast<Partial>(x); }
  static SERRATE_INLINE Carried carried(Partial partial, std::int64_t /*first_row*/) { return partial; }

  template <class V>
  static SERRATE_INLINE V identity() {
    return Operation::template kIdentity<V>;
  }
  template <class V>
  static SERRATE_INLINE V join(V earlier, V later) {
    return Operation::join(earlier, later);
  }

  SERRATE_INLINE void finish(std::byte* to, Carried sum, std::int64_t /*first_row*/, std::int64_t length) const {
    if constexpr (kIsFloating<T>) {
      if (this->op == Reduce::mean) sum /= static_cast<Carried>(length * terms_per_row);
      if (sizeof(sum) == 4 && this->out != DType::f32) {
        return this->out == DType::f16 ? write(to, convert<half>(sum)) : write(to, convert<bfloat16>(sum));
      }
    } else if (this->op == Reduce::any) {
      return write<bool>(to, sum > 0);
    } else if (this->op == Reduce::all) {
      return write<bool>(to, sum == static_cast<Carried>(length * terms_per_row));
    }
    write(to, sum);
  }

  std::int64_t terms_per_row;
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

// any and all count the true elements. A floating product is among the statistics.
void portable_reduce(Exec exec, const Reduction& job) {
  const DType dtype = job.operand[1].dtype;
  ListJob with_weights = job;
  with_weights.operand[2] = job.weights;
  if (finds_position(job.op))
    return with_Arithmetic(dtype, [&]<class T>(T) { fold_portably(exec, job, ChoosingRow<T>(job)); });
  if (finds_extreme(job.op))
    return with_Arithmetic(dtype, [&]<class T>(T) { fold_portably(exec, job, ChoosingValue<T>(job)); });
  if (job.op != Reduce::prod)
    return with_Summable(dtype, [&]<class T>(T) { fold_portably(exec, with_weights, Totalling<T, Addition>(job)); });
  if (dtype == DType::i32) return fold_portably(exec, with_weights, Totalling<std::int32_t, Multiplication>(job));
  fold_portably(exec, with_weights, Totalling<std::int64_t, Multiplication>(job));
}

}  // namespace serrate::detail
