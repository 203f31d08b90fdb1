// Kinds of fault that users of similar libraries have reported. Each test names the report.

#include <limits>

#include <gmock/gmock.h>

#include <serrate/error.hpp>

#include "properties/harness/checks.hpp"

namespace harness {
namespace {

using Values = std::vector<long double>;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
constexpr long double kNaN = std::numeric_limits<long double>::quiet_NaN();

Array floats(const Shape& shape, const Values& values) { return array_of(Type::f32, shape, values); }
Array floats(const Values& values) { return floats({std::ssize(values)}, values); }
Array integers(const Values& values) { return array_of(Type::i64, {std::ssize(values)}, values); }

// The output's shape and type are those of the result.
std::string gives(Call call, const Array& result) {
  call.output.array = {result.type, result.shape};
  return check_result(call, result);
}

void expect_error(const Call& call, const std::string& words) {
  EXPECT_EQ(check_refusal(call), "");
  EXPECT_THAT([&] { Prepared(call).run(); }, ThrowsMessage<serrate::Error>(HasSubstr(words)));
}

// At every length up to 67, so that each value lands in a vector's body and in its tail.
void expect_unary(const std::string& op, const Values& inputs, const Values& results) {
  for (std::size_t length = 1; length <= 67; ++length) {
    Values x;
    Values y;
    for (std::size_t i = length; i < 2 * length; ++i) {
      x.push_back(inputs[i % inputs.size()]);
      y.push_back(results[i % inputs.size()]);
    }
    ASSERT_EQ(gives({.op = op, .inputs = {{floats(x)}}}, floats(y)), "") << op << " at length " << length;
  }
}

TEST(KnownFault, EmptyBatch_Fbgemm3750) {
  EXPECT_EQ(gives({.op = "from_lengths", .inputs = {{integers({})}}}, integers({0})), "");
  Call call{.op = "jagged_to_dense",
            .inputs = {{floats({0, 3}, {})}},
            .offsets = {{integers({0})}},
            .output = {floats({0, 2, 3}, {})}};
  EXPECT_EQ(check_result(call, floats({0, 2, 3}, {})), "");
  call.offsets = {{integers({})}};
  expect_error(call, "offsets has no entry");
}

TEST(KnownFault, AllListsEmpty_Fbgemm1187) {
  const Call call{.op = "jagged_to_dense",
                  .inputs = {{floats({})}},
                  .offsets = {{integers({0, 0, 0})}},
                  .scalar = bits_of(Type::f32, 7)};
  EXPECT_EQ(gives(call, floats({2, 2}, {7, 7, 7, 7})), "");
}

TEST(KnownFault, CorruptOffsets_Fbgemm5879) {
  const auto with = [](const Values& offsets) {
    return Call{.op = "jagged_to_dense",
                .inputs = {{floats({1, 2, 3})}},
                .offsets = {{integers(offsets)}},
                .output = {{Type::f32, {std::ssize(offsets) - 1, 2}}}};
  };
  expect_error(with({0, 2, 1}), "entry 2 of offsets is 1, less than the 2 before it");
  expect_error(with({0, 4}), "the last offset, entry 1, is 4, but values has 3 rows");
  expect_error(with({0, -1}), "entry 1 of offsets is -1");
  expect_error({.op = "from_lengths", .inputs = {{integers({2, -1})}}, .output = {{Type::i64, {3}}}},
               "entry 1 of lengths is -1");
}

TEST(KnownFault, ListLongerThanTheDenseOperand_Fbgemm1013) {
  const auto with = [](const char* op, const Values& values) {
    return Call{
        .op = op, .inputs = {{floats(values)}, {floats({2, 2}, {10, 20, 30, 40})}}, .offsets = {{integers({0, 3, 4})}}};
  };
  EXPECT_EQ(gives(with("jagged_add", {1, 2, 3, 4}), floats({11, 22, 3, 34})), "");
  EXPECT_EQ(gives(with("jagged_mul", {1, 2, 3, 4}), floats({10, 40, 0, 120})), "");
  EXPECT_EQ(gives(with("jagged_mul", {1, 2, kInfinity, 4}), floats({10, 40, kNaN, 120})), "");
}

TEST(KnownFault, OffsetsThatStartAboveZero_Awkward1406) {
  const Call call{
      .op = "jagged_to_dense", .inputs = {{floats({9, 9, 1, 2, 3, 9})}}, .offsets = {{integers({2, 3, 5})}}};
  EXPECT_EQ(gives(call, floats({2, 2}, {1, 0, 2, 3})), "");
}

TEST(KnownFault, OutputUnwrittenForAnEmptyGroup_PyTorch31421) {
  const Call call{.op = "jagged_jagged_bmm",
                  .inputs = {{floats({2, 1}, {1, 2})}, {floats({2, 1}, {3, 4})}},
                  .offsets = {{integers({0, 0, 2})}}};
  EXPECT_EQ(gives(call, floats({2, 1, 1}, {0, 11})), "");
}

TEST(KnownFault, SixteenBitAccumulator_PyTorch83863_NumPy15785) {
  const auto ones = [](Type type, const Shape& shape) {
    return Argument{array_of(type, shape, Values(count(shape), 1))};
  };
  const Array sum = array_of(Type::f16, {1}, {2500});
  EXPECT_EQ(gives({.op = "sum", .inputs = {ones(Type::f16, {2500})}}, sum), "");
  EXPECT_EQ(gives({.op = "jagged_sum", .inputs = {ones(Type::f16, {2500})}, .offsets = {{integers({0, 2500})}}}, sum),
            "");
  EXPECT_EQ(gives({.op = "jagged_dense_bmm",
                   .inputs = {ones(Type::bf16, {1, 300}), ones(Type::bf16, {1, 300, 2})},
                   .offsets = {{integers({0, 1})}}},
                  array_of(Type::bf16, {1, 2}, {300, 300})),
            "");
  EXPECT_EQ(gives({.op = "jagged_jagged_bmm",
                   .inputs = {ones(Type::bf16, {300, 1}), ones(Type::bf16, {300, 1})},
                   .offsets = {{integers({0, 300})}}},
                  array_of(Type::bf16, {1, 1, 1}, {300})),
            "");
}

TEST(KnownFault, SoftmaxFarFromZero_Kokkos1048) {
  const Call call{.op = "jagged_softmax",
                  .inputs = {{floats({-300, -301, 500, 499, -kInfinity, 0, -kInfinity, -kInfinity})}},
                  .offsets = {{integers({0, 2, 2, 4, 6, 8})}}};
  EXPECT_EQ(gives(call, floats({0.7310586, 0.2689414, 0.7310586, 0.2689414, 0, 1, kNaN, kNaN})), "");
}

TEST(KnownFault, SumDependsOnAxisAndThreads_NumPy22956) {
  Values x(std::size_t{2} * 4097, 1);
  x[0] = x[1] = 0x1p24;
  for (const Shape& strides : {Shape{2, 1}, Shape{1, 4097}}) {
    const Call call{.op = "sum", .inputs = {{floats({4097, 2}, x), strides}}, .output = {{Type::f32, {2}}}};
    EXPECT_EQ(check_result(call, floats({16781312, 16781312})), "");
    EXPECT_NE(check_result(call, floats({16777216, 16777216})), "") << "the bound must exclude a plain loop's sum";
    EXPECT_EQ(check_thread_independence(call), "");
  }
}

TEST(KnownFault, LocalIndexReadsTheNextList) {
  const auto with = [](long double position) {
    return Call{.op = "jagged_take",
                .inputs = {{floats({1, 2, 3})}, {integers({position, -1})}},
                .offsets = {{integers({0, 2, 3})}},
                .output = {{Type::f32, {2}}},
                .scalar = bits_of(Type::f32, 9)};
  };
  EXPECT_EQ(gives(with(1), floats({2, 9})), "");
  expect_error(with(2), "index 2 at position 0 of indices is outside list 0, which has length 2");
}

TEST(KnownFault, Ties_PyTorch16498) {
  expect_unary("round", {0.5, 2.5, -6.5, 7.5, 0.49999997, 8388609}, {0, 2, -6, 8, 0, 8388609});
}

TEST(KnownFault, SignOfZero_Luau2439) {
  expect_unary("ceil", {-0.25}, {-0.0});
  expect_unary("trunc", {-0.75}, {-0.0});
  expect_unary("round", {-0.5}, {-0.0});
  for (const char* op : {"floor", "sqrt", "sin", "tanh"}) expect_unary(op, {-0.0}, {-0.0});
}

TEST(KnownFault, NaNLostInAVector_Highway1016) {
  expect_unary("exp", {kNaN, -kInfinity, kInfinity}, {kNaN, 0, kInfinity});
  expect_unary("log", {kNaN, -1, 0, kInfinity}, {kNaN, kNaN, -kInfinity, kInfinity});
  expect_unary("acos", {1.0000001, 1, -1}, {kNaN, 0, 3.1415927});
}

TEST(KnownFault, EarlyOverflow_Sleef461) {
  expect_unary("sinh", {89.25}, {2.8823884e38});
  expect_unary("exp", {88.5}, {2.723088e38});
  expect_unary("tanh", {60}, {1});
}

TEST(KnownFault, LargeArgumentPathIgnoresTheStride_NumPy16572) {
  EXPECT_EQ(gives({.op = "sin", .inputs = {{floats({1, 1e6, 2}), {2}}}}, floats({0.84147096, -0.3499935, 0.9092974})),
            "");
}

TEST(KnownFault, ResultDependsOnNeighbours_Sleef444) {
  const auto cosines = [](const Values& x) {
    const Call call{
        .op = "cos", .inputs = {{array_of(Type::f64, {std::ssize(x)}, x)}}, .output = {{Type::f64, {std::ssize(x)}}}};
    EXPECT_EQ(check_agreement(call), "");
    const Prepared prepared(call);
    prepared.run();
    return prepared.read_output().bits;
  };
  EXPECT_EQ(cosines({0.3})[0], cosines({0.3, 1e22})[0]);
  EXPECT_EQ(cosines({0.3, 1e22})[1], bits_of(Type::f64, 0.523214785395139));
}

TEST(KnownFault, SqrtOffByOneUlp_PyTorch31250) { expect_unary("sqrt", {19, 34}, {0x1.16f834p+2, 0x1.752e5p+2}); }

TEST(KnownFault, Overlap_PyTorch17935_NumPy9293) {
  expect_error({.op = "sqrt", .inputs = {{floats({1, 4, 9})}}, .output = {{Type::f32, {3}}, {}, 1}, .output_inside = 0},
               "out overlaps x");
  expect_error({.op = "take",
                .inputs = {{floats({1, 4, 9})}, {integers({2, 1, 0})}},
                .output = {{Type::f32, {3}}},
                .output_inside = 0},
               "out overlaps x");
}

TEST(KnownFault, BadIndexWrapsSilently_PyTorch196106) {
  for (const char* op : {"take", "take_along_axis"}) {
    const auto with = [&](const Values& indices) {
      return Call{.op = op,
                  .inputs = {{floats({5, 6, 7, 8})}, {integers(indices)}},
                  .output = {{Type::f32, {std::ssize(indices)}}}};
    };
    EXPECT_EQ(gives(with({-1, -4}), floats({8, 5})), "");
    expect_error(with({4}), "index 4 at position (0)");
    expect_error(with({0, -5, 9}), "index -5 at position (1)");
  }
}

TEST(KnownFault, TakeFromAnEmptyAxis_NumPy11677) {
  for (const Bounds bounds : {Bounds::check, Bounds::wrap, Bounds::clip}) {
    const auto with = [&](const Values& indices) {
      return Call{.op = "take",
                  .inputs = {{floats({2, 0}, {})}, {integers(indices)}},
                  .output = {{Type::f32, {2, std::ssize(indices)}}},
                  .axis = 1,
                  .bounds = bounds};
    };
    expect_error(with({0}), "which is empty");
    EXPECT_EQ(gives(with({}), floats({2, 0}, {})), "");
  }
}

// FBGEMM rounds after each addition, and gets 2048.
TEST(KnownFault, SixteenBitSumRoundedTwice) {
  const Array one = array_of(Type::f16, {1, 1}, {1});
  const Call call{.op = "jagged_add_two",
                  .inputs = {{array_of(Type::f16, {1}, {2048})}, {one}, {one}},
                  .offsets = {{integers({0, 1})}}};
  EXPECT_EQ(gives(call, array_of(Type::f16, {1}, {2050})), "");
}

}  // namespace
}  // namespace harness
