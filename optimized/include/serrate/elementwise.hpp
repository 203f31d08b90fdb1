#pragma once

// Ops that compute each element of `out` from the same element of their operands. `out` may be exactly one of them.
// None of these ops allocates a View or blocks.

#include <serrate/detail/elementwise_calls.hpp>
#include <serrate/detail/moved.hpp>

namespace serrate {

// Ops of one operand. Both Views have one shape and type. They take the floating types, and abs, neg and sign int32
// and int64 too. "Within 1 ULP" holds for every input, and is 0.501 ULP in the 16-bit types.

/// Rounds up to an integer: -1.5 gives -1.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void ceil(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::ceil>(exec, x, out);
}

/// Rounds down to an integer: -1.5 gives -2.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void floor(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::floor>(exec, x, out);
}

/// Rounds to the nearest integer, and ties to the even one: 2.5 gives 2.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void round(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::round>(exec, x, out);
}

/// Rounds towards zero: -1.5 gives -1.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void trunc(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::trunc>(exec, x, out);
}

/// |x|. The least integer wraps to itself.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void abs(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::abs>(exec, x, out);
}

/// -x. The least integer wraps to itself.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void neg(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::neg>(exec, x, out);
}

/// -1, 0 or 1. NaN gives NaN, and either zero +0.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void sign(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::sign>(exec, x, out);
}

/// The square root, correctly rounded.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void sqrt(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::sqrt>(exec, x, out);
}

/// 1 / x, correctly rounded.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void reciprocal(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::reciprocal>(exec, x, out);
}

/// 1 / sqrt(x), within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void rsqrt(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::rsqrt>(exec, x, out);
}

/// e^x, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void exp(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::exp>(exec, x, out);
}

/// e^x - 1, within 1 ULP near 0 too.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void expm1(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::expm1>(exec, x, out);
}

/// The natural logarithm, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void log(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::log>(exec, x, out);
}

/// log(1 + x), within 1 ULP near 0 too.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void log1p(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::log1p>(exec, x, out);
}

/// The logarithm to base 2, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void log2(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::log2>(exec, x, out);
}

/// The sine of an angle in radians, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void sin(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::sin>(exec, x, out);
}

/// The cosine of an angle in radians, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void cos(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::cos>(exec, x, out);
}

/// The tangent of an angle in radians, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void tan(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::tan>(exec, x, out);
}

/// The inverse sine, in [-pi/2, pi/2] and within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void asin(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::asin>(exec, x, out);
}

/// The inverse cosine, in [0, pi] and within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void acos(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::acos>(exec, x, out);
}

/// The inverse tangent, in [-pi/2, pi/2] and within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void atan(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::atan>(exec, x, out);
}

/// The hyperbolic sine, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void sinh(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::sinh>(exec, x, out);
}

/// The hyperbolic cosine, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void cosh(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::cosh>(exec, x, out);
}

/// The hyperbolic tangent, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void tanh(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::tanh>(exec, x, out);
}

/// The error function, within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void erf(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::erf>(exec, x, out);
}

/// 1 / (1 + e^-x), within 1 ULP.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void sigmoid(const Exec& exec, const X& x, const Out& out) {
  detail::call_unary<detail::Unary::sigmoid>(exec, x, out);
}

// Arithmetic, on floating, int32 and int64 elements. Each operand is a View that broadcasts to `out`, or a scalar.

/// a + b. Integers wrap. Beside 16-bit Views a scalar is a float.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void add(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_arithmetic<detail::Binary::add>(exec, a, b, out);
}

/// a - b. Integers wrap. Beside 16-bit Views a scalar is a float.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void sub(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_arithmetic<detail::Binary::sub>(exec, a, b, out);
}

/// a * b. Integers wrap. Beside 16-bit Views a scalar is a float.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void mul(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_arithmetic<detail::Binary::mul>(exec, a, b, out);
}

/// a / b, in the floating types. Beside 16-bit Views a scalar is a float.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void div(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_arithmetic<detail::Binary::div>(exec, a, b, out);
}

/// The lesser of a and b. It is NaN if either is one, and `a` on a tie.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void minimum(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_arithmetic<detail::Binary::minimum>(exec, a, b, out);
}

/// The greater of a and b. It is NaN if either is one, and `a` on a tie.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void maximum(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_arithmetic<detail::Binary::maximum>(exec, a, b, out);
}

/// out = minimum(maximum(x, low), high).
template <detail::Instance Exec, detail::AnyView X, detail::ViewOrScalar Low, detail::ViewOrScalar High,
          detail::AnyView Out>
void clamp(const Exec& exec, const X& x, const Low& low, const High& high, const Out& out) {
  detail::require_Arithmetic<X>();
  detail::require_one_type<X, Out>();
  const detail::Region region("clamp");
  detail::clamp(detail::erase_exec(exec), detail::input<Exec>(x), detail::operand<Exec, X>("clamp", low),
                detail::operand<Exec, X>("clamp", high), detail::output<Exec>(out));
}

/// Converts between any two element types, in Views of one shape. A floating result is rounded once. From floating to
/// integer it truncates and saturates, and NaN gives 0. Between integers it wraps. A bool result is `x != 0`.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void cast(const Exec& exec, const X& x, const Out& out) {
  const detail::Region region("cast");
  detail::cast(detail::erase_exec(exec), detail::input<Exec>(x), detail::output<Exec>(out));
}

// Masks are bool or uint8: any byte but 0 is true, and a result is 0 or 1. The operands of a comparison broadcast to
// its mask, and one may be a scalar, which is rounded to the type of the other.

/// a == b. It is false if either is NaN.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void equal(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_comparison<detail::Binary::equal>(exec, a, b, out);
}

/// a != b. It is true if either is NaN.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void not_equal(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_comparison<detail::Binary::not_equal>(exec, a, b, out);
}

/// a < b. It is false if either is NaN.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void less(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_comparison<detail::Binary::less>(exec, a, b, out);
}

/// a <= b. It is false if either is NaN.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void less_equal(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_comparison<detail::Binary::less_equal>(exec, a, b, out);
}

/// a > b. It is false if either is NaN.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void greater(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_comparison<detail::Binary::greater>(exec, a, b, out);
}

/// a >= b. It is false if either is NaN.
template <detail::Instance Exec, detail::ViewOrScalar A, detail::ViewOrScalar B, detail::AnyView Out>
void greater_equal(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_comparison<detail::Binary::greater_equal>(exec, a, b, out);
}

/// Whether both are true, of masks that broadcast to `out`.
template <detail::Instance Exec, detail::AnyView A, detail::AnyView B, detail::AnyView Out>
void logical_and(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_logical<detail::Binary::logical_and>(exec, a, b, out);
}

/// Whether either is true, of masks that broadcast to `out`.
template <detail::Instance Exec, detail::AnyView A, detail::AnyView B, detail::AnyView Out>
void logical_or(const Exec& exec, const A& a, const B& b, const Out& out) {
  detail::call_logical<detail::Binary::logical_or>(exec, a, b, out);
}

/// Whether x is false, of a mask with the shape of `out`.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Out>
void logical_not(const Exec& exec, const X& x, const Out& out) {
  const detail::Region region("logical_not");
  detail::logical_not(detail::erase_exec(exec), detail::mask_input<Exec>(x), detail::mask_output<Exec>(out));
}

/// out = mask ? value : x. The mask broadcasts to x, and `out` may be `x`.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Mask, class Scalar, detail::AnyView Out>
void masked_fill(const Exec& exec, const X& x, const Mask& mask, Scalar value, const Out& out) {
  const detail::Region region("masked_fill");
  const auto run = [&](const detail::Tensor& from, const detail::Tensor& fill, const detail::Tensor& to) {
    detail::masked_fill(detail::erase_exec(exec), from, detail::mask_input<Exec>(mask), fill.scalar, to);
  };
  detail::move_with_fills<Out>(run, detail::moved_input<Exec, Out>(x),
                               detail::moved_operand<Exec, Out>("masked_fill", value), detail::moved_output<Exec>(out));
}

/// The same, in place.
template <detail::Instance Exec, detail::AnyView X, detail::AnyView Mask, class Scalar>
void masked_fill(const Exec& exec, const X& x, const Mask& mask, Scalar value) {
  serrate::masked_fill(exec, x, mask, value, x);
}

/// out = mask ? yes : no. All three broadcast to `out`, and `yes` and `no` may be scalars.
template <detail::Instance Exec, detail::AnyView Mask, class Yes, class No, detail::AnyView Out>
  requires detail::OperandFor<Yes, Out> && detail::OperandFor<No, Out>
void where(const Exec& exec, const Mask& mask, const Yes& yes, const No& no, const Out& out) {
  const detail::Region region("where");
  const auto run = [&](const detail::Tensor& if_true, const detail::Tensor& if_false, const detail::Tensor& to) {
    detail::where(detail::erase_exec(exec), detail::mask_input<Exec>(mask), if_true, if_false, to);
  };
  detail::move_with_fills<Out>(run, detail::moved_operand<Exec, Out>("where", yes),
                               detail::moved_operand<Exec, Out>("where", no), detail::moved_output<Exec>(out));
}

}  // namespace serrate
