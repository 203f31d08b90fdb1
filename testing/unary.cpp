#include "testing/unary.hpp"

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

}  // namespace

std::span<const UnaryOp> unary_ops() { return kOps; }

const UnaryOp& unary_op(const std::string& name) {
  for (const UnaryOp& op : kOps) {
    if (name == op.name) return op;
  }
  throw std::out_of_range("there is no unary op named " + name);
}

}  // namespace testbed
