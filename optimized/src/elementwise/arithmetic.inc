// The kernels of several operands. Included inside the namespace of each set of lane operations.

struct Copy {
  template <class V>
  static SERRATE_LANEWISE V apply(V x) {
    return x;
  }
};

struct Add {
  template <class V>
  static SERRATE_LANEWISE V apply(V a, V b) {
    return a + b;
  }
  template <class V>
  static SERRATE_LANEWISE V apply(V a, V b, V c) {
    return (a + b) + c;
  }
};

struct Mul {
  template <class V>
  static SERRATE_LANEWISE V apply(V a, V b) {
    return a * b;
  }
};

struct Where {
  template <class V>
  static SERRATE_LANEWISE V apply(typename V::Mask mask, V yes, V no) {
    return select(mask, yes, no);
  }
};

// Calls f with the Signature of the op's kernel.
template <class F>
auto with_arithmetic(MapOp op, DType dtype, F f) {
  switch (op) {
  case MapOp::add: return with_Arithmetic(dtype, [&]<class T>(T) { return f(Signature<Add, T, T, T>()); });
  case MapOp::add3: return with_Arithmetic(dtype, [&]<class T>(T) { return f(Signature<Add, T, T, T, T>()); });
  case MapOp::mul: return with_Arithmetic(dtype, [&]<class T>(T) { return f(Signature<Mul, T, T, T>()); });
  case MapOp::where: return with_word(size_of(dtype), [&]<class T>(T) { return f(Signature<Where, T, Flag, T, T>()); });
  default: return with_word(size_of(dtype), [&]<class T>(T) { return f(Signature<Copy, T, T>()); });
  }
}
