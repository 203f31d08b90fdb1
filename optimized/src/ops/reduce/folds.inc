// How each reduction folds its elements. Included inside the namespace of each set of lane operations.

// An operation joins two numbers, or two vectors of them, and joining its identity changes nothing.
struct Addition {
  template <class A>
  static constexpr A kIdentity = -A{0};  // as 0 + -0 is 0

  template <class V>
  static SERRATE_LANEWISE V join(V a, V b) {
    return a + b;
  }
};

struct Multiplication {
  template <class A>
  static constexpr A kIdentity = A{1};

  template <class V>
  static SERRATE_LANEWISE V join(V a, V b) {
    return a * b;
  }
};

// Calls f with the op's kind of fold. The portable any and all count true elements; the host has host_decide for them.
template <class F>
void with_fold(Reduce op, DType dtype, F f) {
  switch (op) {
  case Reduce::sum:
  case Reduce::mean:
  case Reduce::any:
  case Reduce::all: return with_Summable(dtype, [&]<class T>(T) { f(Accumulation<T, Addition>()); });
  case Reduce::prod: return with_Arithmetic(dtype, [&]<class T>(T) { f(Accumulation<T, Multiplication>()); });
  case Reduce::min:
  case Reduce::max:
  case Reduce::argmin:
  case Reduce::argmax: return with_Arithmetic(dtype, [&]<class T>(T) { f(Choice<T>()); });
  case Reduce::var:  // these are statistics
  case Reduce::stddev:
  case Reduce::logsumexp:
  case Reduce::count_nonzero: break;
  }
  unreachable();
}
