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

// A sum or mean of the elements that are not NaN.
template <class T, class A = Computed<T>>
struct TotallingSome : Measuring<T, Tally<A, std::int32_t>, Tally<A, std::int64_t>> {
  using Measuring<T, Tally<A, std::int32_t>, Tally<A, std::int64_t>>::Measuring;

  static SERRATE_INLINE Tally<A, std::int32_t> of_row(A x, A /*second*/, int /*row*/) {
    return {x == x ? x : -A{0}, x == x ? 1 : 0};
  }
  static SERRATE_INLINE Tally<A, std::int64_t> carried(Tally<A, std::int32_t> own, std::int64_t /*first_row*/) {
    return {own.total, own.count};
  }

  template <class V>
  static SERRATE_INLINE V identity() {
    return {-A{0}, 0};
  }
  template <class V>
  static SERRATE_INLINE V join(V a, V b) {
    return {a.total + b.total, a.count + b.count};
  }

  SERRATE_INLINE void finish(std::byte* to, Tally<A, std::int64_t> whole, std::int64_t /*first_row*/,
                             std::int64_t /*length*/) const {
    if (whole.count == 0) return this->finish_empty(to);
    this->put(to, this->op == Reduce::mean ? whole.total / static_cast<A>(whole.count) : whole.total);
  }
};

// any and all count the true elements. A floating product is among the statistics.
void portable_sum(Exec exec, const Reduction& job) {
  const DType dtype = job.operand[1].dtype;
  ListJob with_weights = job;
  with_weights.operand[2] = job.weights;
  if (job.skips_nan) return with_Floating(dtype, [&]<class T>(T) { fold_portably(exec, job, TotallingSome<T>(job)); });
  if (job.op != Reduce::prod)
    return with_Summable(dtype, [&]<class T>(T) { fold_portably(exec, with_weights, Totalling<T, Addition>(job)); });
  if (dtype == DType::i32) return fold_portably(exec, with_weights, Totalling<std::int32_t, Multiplication>(job));
  fold_portably(exec, with_weights, Totalling<std::int64_t, Multiplication>(job));
}

}  // namespace serrate::detail
