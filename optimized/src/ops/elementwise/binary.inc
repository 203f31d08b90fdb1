// The kernels of several operands. Included inside the namespace of each set of lane operations.

#include "engine/math/arithmetic.inc"

#define SERRATE_FORMULA(Name, expression)          \
  struct Name {                                    \
    template <class V>                             \
    static SERRATE_LANEWISE auto apply(V a, V b) { \
      return expression;                           \
    }                                              \
  }
SERRATE_FORMULA(Minimum, select(b == b, at_most(a, b), b));
SERRATE_FORMULA(Maximum, select(b == b, at_least(a, b), b));
SERRATE_FORMULA(Equal, a == b);
SERRATE_FORMULA(NotEqual, a != b);
SERRATE_FORMULA(Less, a < b);
SERRATE_FORMULA(LessEqual, a <= b);
SERRATE_FORMULA(Conjunction, a&& b);
SERRATE_FORMULA(Disjunction, a || b);
#undef SERRATE_FORMULA

struct Negation {
  template <class Mask>
  static SERRATE_LANEWISE Mask apply(Mask a) {
    return !a;
  }
};

struct Clamp {
  template <class V>
  static SERRATE_LANEWISE V apply(V x, V low, V high) {
    return Minimum::apply(Maximum::apply(x, low), high);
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
#define SERRATE_CASE(name, types, ...) \
  case MapOp::name: return with_##types(dtype, [&]<class T>(T) { return f(Signature<__VA_ARGS__>()); })
  switch (op) {
    SERRATE_CASE(add, Arithmetic, Add, T, T, T);
    SERRATE_CASE(sub, Arithmetic, Sub, T, T, T);
    SERRATE_CASE(mul, Arithmetic, Mul, T, T, T);
    SERRATE_CASE(div, Floating, Div, T, T, T);
    SERRATE_CASE(minimum, Arithmetic, Minimum, T, T, T);
    SERRATE_CASE(maximum, Arithmetic, Maximum, T, T, T);
    SERRATE_CASE(clamp, Arithmetic, Clamp, T, T, T, T);
    SERRATE_CASE(equal, Arithmetic, Equal, Flag, T, T);
    SERRATE_CASE(not_equal, Arithmetic, NotEqual, Flag, T, T);
    SERRATE_CASE(less, Arithmetic, Less, Flag, T, T);
    SERRATE_CASE(less_equal, Arithmetic, LessEqual, Flag, T, T);
    SERRATE_CASE(add_float, ShortFloat, Add, T, T, float);
    SERRATE_CASE(sub_float, ShortFloat, Sub, T, T, float);
    SERRATE_CASE(mul_float, ShortFloat, Mul, T, T, float);
    SERRATE_CASE(div_float, ShortFloat, Div, T, T, float);
    SERRATE_CASE(float_sub, ShortFloat, Sub, T, float, T);
    SERRATE_CASE(float_div, ShortFloat, Div, T, float, T);
  case MapOp::logical_and: return f(Signature<Conjunction, Flag, Flag, Flag>());
  case MapOp::logical_or: return f(Signature<Disjunction, Flag, Flag, Flag>());
  case MapOp::logical_not: return f(Signature<Negation, Flag, Flag>());
  case MapOp::where: return with_word(size_of(dtype), [&]<class T>(T) { return f(Signature<Where, T, Flag, T, T>()); });
  case MapOp::copy: return with_word(size_of(dtype), [&]<class T>(T) { return f(Signature<Copy, T, T>()); });
#define SERRATE_ROW(name, ...) case MapOp::name:
    SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
  case MapOp::cast:
  case MapOp::add3:     // only the host maps it
  case MapOp::greater:  // these two run as less and less_equal
  case MapOp::greater_equal: break;
  }
  unreachable();
#undef SERRATE_CASE
}
