// The unary kernels. Included inside the namespace of each set of lane operations, after the math functions.

#define SERRATE_ROW(name, types, low, high, ulp, cost) \
  struct Unary_##name {                                \
    static constexpr bool kApproximates = ulp > 0;     \
    static constexpr int kCost = cost;                 \
    template <class V>                                 \
    static SERRATE_LANEWISE V apply(V x) {             \
      return name(x);                                  \
    }                                                  \
  };
SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW

// Calls f with the Signature of the op's kernel.
template <class F>
auto with_unary(MapOp op, DType dtype, F f) {
  switch (static_cast<Unary>(op)) {
#define SERRATE_ROW(name, types, ...) \
  case Unary::name: return with_##types(dtype, [&]<class T>(T) { return f(Signature<Unary_##name, T, T>()); });
    SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
  }
  unreachable();
}
