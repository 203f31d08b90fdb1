// Operands of one shape and layout take one flat loop.

#include <cmath>
#include <cstring>

#include <serrate/detail/unary_table.hpp>

#include "bench/loops/forms.hpp"
#include "engine/core/tensors.hpp"

namespace bench::loops {

#define LOOP_FORMULA(Name, expression)                               \
  struct Name {                                                      \
    template <class C>                                               \
    static SERRATE_INLINE auto of(C a, [[maybe_unused]] C b = C{}) { \
      return expression;                                             \
    }                                                                \
  }
namespace formula {
LOOP_FORMULA(ceil, std::ceil(a));
LOOP_FORMULA(floor, std::floor(a));
LOOP_FORMULA(round, std::nearbyint(a));
LOOP_FORMULA(trunc, std::trunc(a));
LOOP_FORMULA(abs, std::abs(a));
LOOP_FORMULA(neg, -a);
LOOP_FORMULA(sign, C(int{a > 0} - int{a < 0}));
LOOP_FORMULA(sqrt, std::sqrt(a));
LOOP_FORMULA(reciprocal, 1 / a);
LOOP_FORMULA(rsqrt, 1 / std::sqrt(a));
LOOP_FORMULA(exp, std::exp(a));
LOOP_FORMULA(expm1, std::expm1(a));
LOOP_FORMULA(log, std::log(a));
LOOP_FORMULA(log1p, std::log1p(a));
LOOP_FORMULA(log2, std::log2(a));
LOOP_FORMULA(sin, std::sin(a));
LOOP_FORMULA(cos, std::cos(a));
LOOP_FORMULA(tan, std::tan(a));
LOOP_FORMULA(asin, std::asin(a));
LOOP_FORMULA(acos, std::acos(a));
LOOP_FORMULA(atan, std::atan(a));
LOOP_FORMULA(sinh, std::sinh(a));
LOOP_FORMULA(cosh, std::cosh(a));
LOOP_FORMULA(tanh, std::tanh(a));
LOOP_FORMULA(erf, std::erf(a));
LOOP_FORMULA(sigmoid, 1 / (1 + std::exp(-a)));
LOOP_FORMULA(add, a + b);
LOOP_FORMULA(sub, a - b);
LOOP_FORMULA(mul, (a * b));
LOOP_FORMULA(div, a / b);
LOOP_FORMULA(minimum, b < a ? b : a);
LOOP_FORMULA(maximum, b > a ? b : a);
LOOP_FORMULA(equal, a == b);
LOOP_FORMULA(not_equal, a != b);
LOOP_FORMULA(less, a < b);
LOOP_FORMULA(less_equal, a <= b);
LOOP_FORMULA(greater, a > b);
LOOP_FORMULA(greater_equal, a >= b);
LOOP_FORMULA(logical_and, (a & b));
LOOP_FORMULA(logical_or, a | b);
LOOP_FORMULA(logical_not, a ^ 1);
}  // namespace formula
#undef LOOP_FORMULA

template <class T, class F = Form<1, Order::right>>
Table<T, F> flat(Tensor tensor) {
  tensor.rank = 1;
  return Table<T, F>(tensor);
}

inline Index elements(const Operands& p) { return library::element_count(p.out); }

template <class T>
T scalar_of(std::uint64_t bits) {
  T value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <class Formula>
struct Unary {
  template <class T, class F>
  static void run(const Operands& p) {
    const auto x = flat<const T, F>(p.in[0]);
    const auto out = flat<T>(p.out);
    each(elements(p), LOOP_BODY(Index i) { out(i) = T(Formula::of(Computed<T>(x(i)))); });
  }
};

template <class Formula, bool kGivesMask>
struct Binary {
  template <class T, class F>
  static void run(const Operands& p) {
    using Out = std::conditional_t<kGivesMask, bool, T>;
    const auto a = flat<const T, F>(p.in[0]);
    const auto b = flat<const T>(p.in[1]);
    const auto out = flat<Out>(p.out);
    each(elements(p), LOOP_BODY(Index i) { out(i) = Out(Formula::of(Computed<T>(a(i)), Computed<T>(b(i)))); });
  }
};

template <class Formula>
struct WithScalar {
  template <class T, class F>
  static void run(const Operands& p) {
    const auto a = flat<const T, F>(p.in[0]);
    const auto out = flat<T>(p.out);
    const auto b = Computed<T>(scalar_of<T>(p.in[1].scalar));
    each(elements(p), LOOP_BODY(Index i) { out(i) = T(Formula::of(Computed<T>(a(i)), b)); });
  }
};

// The second operand is [N, 1] or [columns].
template <class Formula, bool kPerRow>
struct Broadcast {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> a(p.in[0]);
    const Table<T, F> out(p.out);
    const auto b = flat<const T>(p.in[1]);
    each_element<F>(
        p.out.extent[0], a.width, LOOP_BODY(Index row, Index column) {
          out(row, column) = T(Formula::of(Computed<T>(a(row, column)), Computed<T>(b(kPerRow ? row : column))));
        });
  }
};

struct Where {
  template <class T, class F>
  static void run(const Operands& p) {
    const auto yes = flat<const T, F>(p.in[0]);
    const auto no = flat<const T>(p.in[1]);
    const auto mask = flat<const std::uint8_t>(p.in[2]);
    const auto out = flat<T>(p.out);
    each(elements(p), LOOP_BODY(Index i) { out(i) = blend(mask(i) != 0, yes(i), no(i)); });
  }
};

struct MaskedFill {
  template <class T, class F>
  static void run(const Operands& p) {
    const auto x = flat<const T, F>(p.in[0]);
    const auto mask = flat<const std::uint8_t>(p.in[1]);
    const auto out = flat<T>(p.out);
    const T value = scalar_of<T>(p.in[2].scalar);
    if (!p.call.out->inside.empty())
      return each(elements(p), LOOP_BODY(Index i) { out(i) = blend(mask(i) != 0, value, out(i)); });
    each(elements(p), LOOP_BODY(Index i) { out(i) = blend(mask(i) != 0, value, x(i)); });
  }
};

struct Clamp {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const auto x = flat<const T, F>(p.in[0]);
    const auto out = flat<T>(p.out);
    const C low = C(scalar_of<T>(p.in[1].scalar)), high = C(scalar_of<T>(p.in[2].scalar));
    each(
        elements(p),
        LOOP_BODY(Index i) { out(i) = T(formula::minimum::of(formula::maximum::of(C(x(i)), low), high)); });
  }
};

template <class To>
struct Cast {
  template <class T, class F>
  static void run(const Operands& p) {
    const auto x = flat<const T, F>(p.in[0]);
    const auto out = flat<To>(p.out);
    each(elements(p), LOOP_BODY(Index i) { out(i) = To(Computed<To>(Computed<T>(x(i)))); });
  }
};

namespace {

Order flat_order(const Call& call) { return order_of(call) == Order::strided ? Order::strided : Order::right; }

template <class Loop>
HandLoop on_Floating(const Call& call) {
  return with_floats(call.inputs[0], [&]<class T>(T) { return in_one_column<Loop, T>(flat_order(call)); });
}

template <class Loop>
HandLoop on_Arithmetic(const Call& call) {
  return with_numbers(call.inputs[0], [&]<class T>(T) { return in_one_column<Loop, T>(flat_order(call)); });
}

template <class Loop>
HandLoop on_words(const Call& call) {
  return library::with_word(size_of(call.inputs[0].array.type),
                            [&]<class T>(T) { return in_one_column<Loop, T>(flat_order(call)); });
}

template <class Formula>
HandLoop broadcasting(const Call& call) {
  const Argument& b = call.inputs[1];
  if (b.is_scalar) return on_Arithmetic<WithScalar<Formula>>(call);
  if (b.array.shape == call.out->array.shape) return on_Arithmetic<Binary<Formula, false>>(call);
  if (b.array.shape.size() == 2) return for_numbers<Broadcast<Formula, true>>(call);
  return for_numbers<Broadcast<Formula, false>>(call);
}

template <class Loop>
HandLoop on_masks(const Call& call) {
  return in_one_column<Loop, std::uint8_t>(flat_order(call));
}

HandLoop cast(const Call& call) {
  return with_numbers(*call.out, [&]<class To>(To) { return on_Arithmetic<Cast<To>>(call); });
}

}  // namespace

#define LOOP_ROW(name, types, ...) {#name, on_##types<Unary<formula::name>>},

Loops elementwise() {
  return {SERRATE_UNARY_OPS(LOOP_ROW){"add", broadcasting<formula::add>},
          {"mul", broadcasting<formula::mul>},
          {"div", on_Floating<Binary<formula::div, false>>},
          {"sub", on_Arithmetic<Binary<formula::sub, false>>},
          {"minimum", on_Arithmetic<Binary<formula::minimum, false>>},
          {"maximum", on_Arithmetic<Binary<formula::maximum, false>>},
          {"equal", on_Arithmetic<Binary<formula::equal, true>>},
          {"not_equal", on_Arithmetic<Binary<formula::not_equal, true>>},
          {"less", on_Arithmetic<Binary<formula::less, true>>},
          {"less_equal", on_Arithmetic<Binary<formula::less_equal, true>>},
          {"greater", on_Arithmetic<Binary<formula::greater, true>>},
          {"greater_equal", on_Arithmetic<Binary<formula::greater_equal, true>>},
          {"logical_and", on_masks<Binary<formula::logical_and, false>>},
          {"logical_or", on_masks<Binary<formula::logical_or, false>>},
          {"logical_not", on_masks<Unary<formula::logical_not>>},
          {"where", on_words<Where>},
          {"masked_fill", on_words<MaskedFill>},
          {"clamp", on_Arithmetic<Clamp>},
          {"cast", cast}};
}

}  // namespace bench::loops
