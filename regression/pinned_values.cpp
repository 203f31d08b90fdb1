// The properties trust the reference. These hold the reference itself to results from NumPy and MPFR.

#include <set>

#include <gtest/gtest.h>

#include "properties/harness/checks.hpp"

namespace harness {
namespace {

struct Pinned {
  Call call;
  Array result;
};

std::vector<Pinned> pinned_values() {
  return {
#include "regression/pinned_values.inc"
  };
}

TEST(Pinned, TheReferenceGivesTheSameBits) {
  for (auto& [call, result] : pinned_values()) {
    if (call.output.array.bits.empty()) call.output.array = {result.type, result.shape};
    const Op& op = op_named(call.op);
    EXPECT_EQ(difference(op, op.expect(call, Prepared(call).read_output()).array, {result}), "") << describe(call);
    EXPECT_EQ(check_agreement(call), "") << describe(call);
  }
}

TEST(Pinned, EveryOpHasAValue) {
  std::set<std::string> names = {"scalar"};  // pinned in public_api.cpp
  for (const Pinned& pinned : pinned_values()) names.insert(pinned.call.op);
  for (const Op& op : ops()) EXPECT_TRUE(names.contains(op.name)) << op.name << " needs a line in pin_values.py";
}

TEST(Pinned, UlpErrors) {
  EXPECT_EQ(ulp_error(Type::f32, 0x3f800001, 1), 1);
  EXPECT_EQ(ulp_error(Type::f32, 0x3f800000, 1 - 0x1p-25L), 0.5);
  EXPECT_EQ(ulp_error(Type::f16, 0x0002, 0x1p-26L), 1.75);
  EXPECT_EQ(ulp_error(Type::f64, 0x3ff0000000000000, 1 - 0x1p-60L), 0x1p-7);
  EXPECT_EQ(ulp_error(Type::f16, 0x7c00, 65520), 0.5);
  EXPECT_GT(ulp_error(Type::f16, 0x7bff, 1e6), 1);
  EXPECT_GT(ulp_error(Type::f32, 0, -0.0L), 1);
  EXPECT_GT(ulp_error(Type::f32, 0x7fc00000, 1), 1);
}

}  // namespace
}  // namespace harness
