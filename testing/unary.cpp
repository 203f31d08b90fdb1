#include "testing/unary.hpp"

#include <cmath>
#include <stdexcept>

#include "reference/unary.hpp"
#include "testing/tensors.hpp"

namespace testbed {
namespace {

template <class T>
using Definition = Tensor<T> (*)(const Tensor<T>&);

template <class T>
Expected expect_in(Definition<T> definition, const Array& x, double bound) {
  const Tensor<T> result = definition(to_tensor<T>(x));
  Expected expected{.array = to_array(x.type, result), .any_nan = true, .ulp = bound};
  if (bound > 0) expected.exact.assign(result.data(), result.data() + result.size());
  return expected;
}

// Double is wide enough to judge the narrower types, and an exact double would be rounded twice in Real.
Expected expect_floating(Definition<double> narrow, Definition<Real> wide, const Array& x, double bound) {
  return x.type == Type::f64 && bound > 0 ? expect_in(wide, x, bound) : expect_in(narrow, x, bound);
}

#define TESTBED_EXPECT_Floating(name) expect_floating(reference::name<double>, reference::name<Real>, x, bound)
#define TESTBED_EXPECT_Arithmetic(name) \
  is_floating(x.type) ? TESTBED_EXPECT_Floating(name) : expect_in<Integer>(reference::name<Integer>, x, bound)
#define TESTBED_ROW(name, types, low, high, ulp) \
  {#name, low, high, ulp, [](const Array& x, double bound) { return TESTBED_EXPECT_##types(name); }},

constexpr UnaryOp kOps[] = {TESTBED_UNARY_OPS(TESTBED_ROW)};

bool is_binary(const std::string& function) { return function == "pow" || function == "atan2" || function == "hypot"; }

Real binary_function(const std::string& function, Real x, Real y) {
  if (function == "atan2") return std::atan2(x, y);
  if (function == "hypot") return std::hypot(x, y);
  // For long double, glibc has -infinity to the power -2^63 wrong.
  return std::isinf(x) ? std::pow(static_cast<double>(x), static_cast<double>(y)) : std::pow(x, y);
}

}  // namespace

std::span<const UnaryOp> unary_ops() { return kOps; }

const UnaryOp& unary_op(const std::string& name) {
  for (const UnaryOp& op : kOps) {
    if (name == op.name) return op;
  }
  throw std::out_of_range("there is no unary op named " + name);
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const UnaryOp& op : kOps) names.emplace_back(op.name);
  names.insert(names.end(), {"pow", "atan2", "hypot"});
  return names;
}

std::pair<double, double> usual_range(const std::string& function) {
  if (is_binary(function)) return {-2, 20};
  return {unary_op(function).low, unary_op(function).high};
}

Expected expect_of_function(const std::string& function, const Array& x, const Array& y) {
  if (!is_binary(function)) return unary_op(function).expect(x);
  std::vector<Real> exact = values_of(x);
  for (std::size_t i = 0; const Real second : values_of(y)) {
    exact[i] = binary_function(function, exact[i], second);
    ++i;
  }
  return {.array = array_of(x.type, x.shape, exact), .any_nan = true, .exact = exact, .ulp = 1};
}

}  // namespace testbed
