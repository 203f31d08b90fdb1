#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>

#include "reference/ops.hpp"
#include "reference/tensor.hpp"

namespace reference {
namespace {

template <class Generic>
Function widths(Generic f) {
  return {f, f, f};
}

float as_float(Type type, Bits bits) { return static_cast<float>(value_of(type, bits)); }
double as_double(Type type, Bits bits) { return static_cast<double>(value_of(type, bits)); }

template <class Read, class Write, class Op>
Array fold_as(const std::vector<Array>& arrays, Read read, Write write, Op op) {
  Array result = arrays[0];
  for (std::size_t i = 0; i < result.bits.size(); ++i) {
    auto total = read(result.type, result.bits[i]);
    for (std::size_t k = 1; k < arrays.size(); ++k) total = op(total, read(result.type, arrays[k].bits[i]));
    result.bits[i] = write(result.type, total);
  }
  return result;
}

template <class Op>
Array fold(const std::vector<Array>& arrays, Op op) {
  if (arrays[0].type == Type::f64) return fold_as(arrays, as_double, bits_of, op);
  if (is_floating(arrays[0].type)) return fold_as(arrays, as_float, bits_of, op);
  const auto wrap = [](Type type, Bits bits) { return type == Type::i32 ? bits & 0xffffffff : bits; };
  return fold_as(arrays, wrap, wrap, op);
}

}  // namespace

const Function& unary(const std::string& name) {
  static const std::map<std::string, Function> functions = {
      {"ceil", widths([](auto x) { return std::ceil(x); })},
      {"floor", widths([](auto x) { return std::floor(x); })},
      {"round", widths([](auto x) { return std::nearbyint(x); })},
      {"trunc", widths([](auto x) { return std::trunc(x); })},
      {"sqrt", widths([](auto x) { return std::sqrt(x); })},
      {"abs", widths([](auto x) { return std::abs(x); })},
      {"neg", widths([](auto x) { return -x; })},
      {"sign", widths([](auto x) { return x > 0   ? 1
                                          : x < 0 ? -1
                                                  : std::abs(x); })},
      {"reciprocal", widths([](auto x) { return 1 / x; })},
      {"rsqrt", widths([](auto x) { return 1 / std::sqrt(x); })},
      {"sigmoid", widths([](auto x) { return 1 / (1 + std::exp(-x)); })},
      {"exp", widths([](auto x) { return std::exp(x); })},
      {"expm1", widths([](auto x) { return std::expm1(x); })},
      {"log", widths([](auto x) { return std::log(x); })},
      {"log1p", widths([](auto x) { return std::log1p(x); })},
      {"log2", widths([](auto x) { return std::log2(x); })},
      {"sin", widths([](auto x) { return std::sin(x); })},
      {"cos", widths([](auto x) { return std::cos(x); })},
      {"tan", widths([](auto x) { return std::tan(x); })},
      {"asin", widths([](auto x) { return std::asin(x); })},
      {"atan", widths([](auto x) { return std::atan(x); })},
      {"sinh", widths([](auto x) { return std::sinh(x); })},
      {"cosh", widths([](auto x) { return std::cosh(x); })},
      {"tanh", widths([](auto x) { return std::tanh(x); })},
      {"erf", widths([](auto x) { return std::erf(x); })},
      {"acos", widths([](auto x) { return std::acos(x); })},
  };
  return functions.at(name);
}

Bits Function::rounded(Type type, Bits x) const {
  if (!is_floating(type)) return bits_of(type, in_long_double(value_of(type, x)));
  return bits_of(type, type == Type::f64 ? in_double(as_double(type, x)) : in_float(as_float(type, x)));
}

long double Function::exact(Type type, Bits x) const {
  return type == Type::f64 ? in_long_double(value_of(type, x)) : in_double(as_double(type, x));
}

Array masked_fill(const Array& x, const Array& mask, Bits value) {
  const Array chosen = broadcast(mask, x.shape);
  Array result = x;
  const auto n = x.bits.size();
  reshaped(result, n) = xt::where(xt::not_equal(reshaped(chosen, n), 0U), value, reshaped(x, n));
  return result;
}

Array add(const std::vector<Array>& terms) { return fold(terms, std::plus<>()); }
Array mul(const std::vector<Array>& factors) { return fold(factors, std::multiplies<>()); }

Array binary(const std::string& name, const Array& a, const Array& b, Array out) {
  const std::vector<Array> both = {broadcast(a, out.shape), broadcast(b, out.shape)};
  if (name == "add") return add(both);
  if (name == "mul") return mul(both);
  if (name == "sub") return fold(both, std::minus<>());
  if (name == "div") return fold(both, std::divides<>());

  // For minimum and maximum, whether the result is `b`.
  using X = long double;
  static const std::map<std::string, bool (*)(X, X)> predicates = {
      {"minimum", [](X x, X y) { return y < x || std::isnan(y); }},
      {"maximum", [](X x, X y) { return y > x || std::isnan(y); }},
      {"equal", [](X x, X y) { return x == y; }},
      {"not_equal", [](X x, X y) { return x != y; }},
      {"less", [](X x, X y) { return x < y; }},
      {"less_equal", [](X x, X y) { return x <= y; }},
      {"greater", [](X x, X y) { return x > y; }},
      {"greater_equal", [](X x, X y) { return x >= y; }},
      {"logical_and", [](X x, X y) { return x != 0 && y != 0; }},
      {"logical_or", [](X x, X y) { return x != 0 || y != 0; }},
  };
  const auto holds = predicates.at(name);
  for (std::size_t i = 0; i < out.bits.size(); ++i) {
    out.bits[i] = holds(value_of(a.type, both[0].bits[i]), value_of(b.type, both[1].bits[i])) ? 1 : 0;
  }
  return name == "minimum" || name == "maximum" ? where(out, b, a, out) : out;
}

Array where(const Array& mask, const Array& yes, const Array& no, Array out) {
  const Array all[] = {broadcast(mask, out.shape), broadcast(yes, out.shape), broadcast(no, out.shape)};
  for (std::size_t i = 0; i < out.bits.size(); ++i) out.bits[i] = all[all[0].bits[i] != 0 ? 1 : 2].bits[i];
  return out;
}

Array cast(const Array& x, Type type) {
  const bool is_signed = value_of(type, bits_of(type, -1)) < 0;
  const long double limit = std::ldexp(1.0L, 8 * size_of(type) - (is_signed ? 1 : 0));
  Array result{type, x.shape};
  for (const Bits bits : x.bits) {
    long double value = value_of(x.type, bits);
    if (type == Type::boolean) {
      value = value != 0 ? 1 : 0;
    } else if (is_floating(x.type) && !is_floating(type)) {
      value = std::isnan(value) ? 0 : std::clamp(std::trunc(value), is_signed ? -limit : 0, limit - 1);
    }
    result.bits.push_back(bits_of(type, value));
  }
  return result;
}

}  // namespace reference
