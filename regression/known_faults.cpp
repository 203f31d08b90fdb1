// Kinds of fault that users of similar libraries have reported. Each test names the report.

#include <cmath>
#include <functional>
#include <limits>

#include <gmock/gmock.h>

#include <serrate/serrate.hpp>

#include "regression/unary_calls.hpp"
#include "testing/literal.hpp"

namespace regression {
namespace {

using namespace testbed;
using serrate::bfloat16;
using serrate::Bounds;
using serrate::half;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr long double kLongInfinity = std::numeric_limits<long double>::infinity();
constexpr long double kLongNaN = std::numeric_limits<long double>::quiet_NaN();

template <class T, class Exec>
auto vector(GuardedIn<Exec>& memory, const Numbers& numbers) {
  return input<T*>(memory, {std::ssize(numbers)}, numbers);
}

template <class Exec>
serrate::Offsets lists(GuardedIn<Exec>& memory, const Numbers& entries) {
  return {memory.exec, vector<std::int64_t>(memory, entries)};
}

// call(exec, memory) makes its arguments in `memory`. On each path its output is the numbers, and nothing else changes.
template <class Call>
void expect_output(const Numbers& numbers, const Call& call, const Tolerance& tolerance = {.any_nan = true}) {
  for_each_path([&](const auto& exec) {
    GuardedIn memory(exec);
    call(exec, memory);
    EXPECT_EQ(difference(memory, numbers, tolerance), "") << "on the " << current_path() << " path";
  });
}

// On each path it throws with these words, and writes nothing.
template <class Call>
void expect_error(const std::string& words, const Call& call) {
  for_each_path([&](const auto& exec) {
    GuardedIn memory(exec);
    EXPECT_EQ(fault_in_refusal(memory, [&] { call(exec, memory); }), "") << words;
    EXPECT_THAT([&] { call(exec, memory); }, ThrowsMessage<serrate::Error>(HasSubstr(words)));
  });
}

Array floats(const std::vector<long double>& values) { return array_of(Type::f32, {std::ssize(values)}, values); }

// At every length up to 67, so that each value lands in a vector's body and in its tail.
void expect_unary(const std::string& op, const std::vector<long double>& inputs,
                  const std::vector<long double>& results) {
  for (std::size_t length = 1; length <= 67; ++length) {
    std::vector<long double> x;
    std::vector<long double> y;
    for (std::size_t i = length; i < 2 * length; ++i) {
      x.push_back(inputs[i % inputs.size()]);
      y.push_back(results[i % inputs.size()]);
    }
    ASSERT_EQ(fault_in_unary(op, floats(x), floats(y)), "") << op << " at length " << length;
  }
}

TEST(KnownFault, EmptyBatch_Fbgemm3750) {
  for_each_path([](const auto& exec) {
    GuardedIn memory(exec);
    EXPECT_EQ(entries_of(exec, serrate::Offsets::from_lengths(exec, vector<std::int64_t>(memory, {}))), Integers{0});
  });
  const auto pad = [](const Numbers& entries) {
    return [=](const auto& exec, auto& memory) {
      serrate::jagged_to_dense(exec, input<float**>(memory, {0, 3}, {}), lists(memory, entries),
                               output<float***>(memory, {0, 2, 3}));
    };
  };
  expect_output({}, pad({0}));
  expect_output({}, pad({}));
}

// Pads each list to two elements.
auto pad_to_two(const Numbers& values, const Numbers& entries, float pad = 0) {
  return [=](const auto& exec, auto& memory) {
    serrate::jagged_to_dense(exec, vector<float>(memory, values), lists(memory, entries),
                             output<float**>(memory, {std::ssize(entries) - 1, 2}), pad);
  };
}

TEST(KnownFault, AllListsEmpty_Fbgemm1187) { expect_output({7, 7, 7, 7}, pad_to_two({}, {0, 0, 0}, 7)); }

TEST(KnownFault, CorruptOffsets_Fbgemm5879) {
  expect_error("entry 2 of offsets is 1, less than the 2 before it", pad_to_two({1, 2, 3}, {0, 2, 1}));
  expect_error("the last offset, entry 1, is 4, but values has 3 rows", pad_to_two({1, 2, 3}, {0, 4}));
  expect_error("entry 1 of offsets is -1", pad_to_two({1, 2, 3}, {0, -1}));
  expect_error("entry 1 of lengths is -1", [](const auto& exec, auto& memory) {
    serrate::Offsets::from_lengths(exec, vector<std::int64_t>(memory, {2, -1}));
  });
}

TEST(KnownFault, ListLongerThanTheDenseOperand_Fbgemm1013) {
  expect_output({11, 22, 3, 34}, [](const auto& exec, auto& memory) {
    serrate::jagged_add(exec, vector<float>(memory, {1, 2, 3, 4}), lists(memory, {0, 3, 4}),
                        input<float**>(memory, {2, 2}, {10, 20, 30, 40}), output<float*>(memory, {4}),
                        {.keep = serrate::Keep::head});
  });
  const auto multiply = [](const Numbers& values) {
    return [=](const auto& exec, auto& memory) {
      serrate::jagged_mul(exec, vector<float>(memory, values), lists(memory, {0, 3, 4}),
                          input<float**>(memory, {2, 2}, {10, 20, 30, 40}), output<float*>(memory, {4}),
                          {.keep = serrate::Keep::head});
    };
  };
  expect_output({10, 40, 0, 120}, multiply({1, 2, 3, 4}));
  expect_output({10, 40, kLongNaN, 120}, multiply({1, 2, kLongInfinity, 4}));
}

TEST(KnownFault, OffsetsThatStartAboveZero_Awkward1406) {
  expect_output({1, 0, 2, 3}, pad_to_two({9, 9, 1, 2, 3, 9}, {2, 3, 5}));
}

TEST(KnownFault, OutputUnwrittenForAnEmptyGroup_PyTorch31421) {
  expect_output({0, 11}, [](const auto& exec, auto& memory) {
    serrate::jagged_jagged_bmm(exec, input<float**>(memory, {2, 1}, {1, 2}), input<float**>(memory, {2, 1}, {3, 4}),
                               lists(memory, {0, 0, 2}), output<float***>(memory, {2, 1, 1}));
  });
}

template <class Data, class Exec>
auto ones(GuardedIn<Exec>& memory, const Shape& shape) {
  return input<Data>(memory, shape, Numbers(count(shape), 1));
}

TEST(KnownFault, SixteenBitAccumulator_PyTorch83863_NumPy15785) {
  expect_output({2500}, [](const auto& exec, auto& memory) {
    serrate::sum(exec, ones<half*>(memory, {2500}), output<half*>(memory, {1}), {.axis = 0});
  });
  expect_output({2500}, [](const auto& exec, auto& memory) {
    serrate::jagged_sum(exec, ones<half*>(memory, {2500}), lists(memory, {0, 2500}), output<half*>(memory, {1}));
  });
  expect_output({300, 300}, [](const auto& exec, auto& memory) {
    serrate::jagged_dense_bmm(exec, ones<bfloat16**>(memory, {1, 300}), lists(memory, {0, 1}),
                              ones<bfloat16***>(memory, {1, 300, 2}), output<bfloat16**>(memory, {1, 2}));
  });
  expect_output({300}, [](const auto& exec, auto& memory) {
    serrate::jagged_jagged_bmm(exec, ones<bfloat16**>(memory, {300, 1}), ones<bfloat16**>(memory, {300, 1}),
                               lists(memory, {0, 300}), output<bfloat16***>(memory, {1, 1, 1}));
  });
}

TEST(KnownFault, SoftmaxFarFromZero_Kokkos1048) {
  const long double high = 1 / (1 + std::exp(-1.0L));
  const long double low = 1 - high;
  const long double error = 20 * Precision(Type::f32).unit;  // the manual's bound for the larger of two elements
  const auto softmax = [](const auto& exec, auto& memory) {
    serrate::jagged_softmax(
        exec, vector<float>(memory, {-300, -301, 500, 499, -kLongInfinity, 0, -kLongInfinity, -kLongInfinity}),
        lists(memory, {0, 2, 2, 4, 6, 8}), output<float*>(memory, {8}));
  };
  expect_output({high, low, high, low, 0, 1, kLongNaN, kLongNaN}, softmax,
                {.any_nan = true, .slack = {high * error, low * error, high * error, low * error, 0, 0, 0, 0}});
}

TEST(KnownFault, SumDependsOnAxisAndThreads_NumPy22956) {
  constexpr std::int64_t kRows = 4097;
  constexpr float kFirst = 0x1p24;
  constexpr float kTotal = kFirst + (kRows - 1);
  Numbers x(2 * kRows, 1);
  x[0] = x[1] = kFirst;
  const long double slack =
      Terms{.precision = Precision(Type::f32), .count = kRows, .magnitude = kTotal}.slack_of_sum();
  ASSERT_LT(kFirst, kTotal - slack) << "the bound must exclude a plain loop's sum";

  for (const Shape& strides : {Shape{2, 1}, Shape{1, kRows}}) {
    for_each_path([&](const auto& exec) {
      SameBits same_bits;
      for (const int chunks : {0, 5}) {
        const Tuned tuned(current_path(), {.chunks = chunks});
        GuardedIn memory(exec);
        serrate::sum(exec, input<float**>(memory, {kRows, 2}, x, {.strides = strides}), output<float*>(memory, {2}),
                     {.axis = 0});
        EXPECT_EQ(difference(memory, {kTotal, kTotal}, {.slack = {slack, slack}}), "");
        EXPECT_EQ(same_bits.difference(memory.read().output), "");
      }
    });
  }
}

TEST(KnownFault, LocalIndexReadsTheNextList) {
  const auto take = [](int position) {
    return [=](const auto& exec, auto& memory) {
      serrate::jagged_take(exec, vector<float>(memory, {1, 2, 3}), lists(memory, {0, 2, 3}),
                           vector<std::int64_t>(memory, {position, -1}), output<float*>(memory, {2}), 9);
    };
  };
  expect_output({2, 9}, take(1));
  expect_error("index 2 at position 0 of indices is outside list 0, which has length 2", take(2));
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
  expect_unary("exp", {kLongNaN, -kLongInfinity, kLongInfinity}, {kLongNaN, 0, kLongInfinity});
  expect_unary("log", {kLongNaN, -1, 0, kLongInfinity}, {kLongNaN, kLongNaN, -kLongInfinity, kLongInfinity});
  expect_unary("acos", {1.0000001, 1, -1}, {kLongNaN, 0, 3.1415927});
}

TEST(KnownFault, EarlyOverflow_Sleef461) {
  expect_unary("sinh", {89.25}, {2.8823884e38});
  expect_unary("exp", {88.5}, {2.723088e38});
  expect_unary("tanh", {60}, {1});
}

TEST(KnownFault, LargeArgumentPathIgnoresTheStride_NumPy16572) {
  EXPECT_EQ(fault_in_unary("sin", floats({1, 1e6, 2}), floats({0.84147096, -0.3499935, 0.9092974}), {.strides = {2}}),
            "");
}

TEST(KnownFault, ResultDependsOnNeighbours_Sleef444) {
  const auto cosines = [](const std::vector<long double>& values) {
    const Array x = array_of(Type::f64, {std::ssize(values)}, values);
    EXPECT_EQ(fault_in_unary("cos", x), "");
    Guarded memory;
    call_unary("cos", memory.add_input(x), memory.add_output({x.type, x.shape}));
    return memory.read().output.bits;
  };
  EXPECT_EQ(cosines({0.3})[0], cosines({0.3, 1e22})[0]);
  EXPECT_EQ(cosines({0.3, 1e22})[1], bits_of(Type::f64, 0.523214785395139));
}

TEST(KnownFault, SqrtOffByOneUlp_PyTorch31250) { expect_unary("sqrt", {19, 34}, {0x1.16f834p+2, 0x1.752e5p+2}); }

TEST(KnownFault, Overlap_PyTorch17935_NumPy9293) {
  expect_error("out overlaps x", [](const auto& exec, auto& memory) {
    const auto x = input<float*>(memory, {3}, {1, 4, 9}, {}, Guarded::kGuardBytes);
    serrate::sqrt(exec, x, output_inside<float*>(memory, x, {3}, {.offset = 1}));
  });
  expect_error("out overlaps x", [](const auto& exec, auto& memory) {
    const auto x = vector<float>(memory, {1, 4, 9});
    serrate::take(exec, x, vector<std::int64_t>(memory, {2, 1, 0}), output_inside<float*>(memory, x, {3}));
  });
}

TEST(KnownFault, BadIndexWrapsSilently_PyTorch196106) {
  for (const bool along_axis : {false, true}) {
    const auto take = [=](const Numbers& numbers) {
      return [=](const auto& exec, auto& memory) {
        const auto x = vector<float>(memory, {5, 6, 7, 8});
        const auto indices = vector<std::int64_t>(memory, numbers);
        const auto out = output<float*>(memory, {std::ssize(numbers)});
        if (along_axis) {
          serrate::take_along_axis(exec, x, indices, out);
        } else {
          serrate::take(exec, x, indices, out);
        }
      };
    };
    expect_output({8, 5}, take({3, 0}));
    expect_error("index -1 at position (0)", take({-1, -4}));
    expect_error("index 4 at position (0)", take({4}));
    expect_error("index -5 at position (1)", take({0, -5, 9}));
  }
}

TEST(KnownFault, TakeFromAnEmptyAxis_NumPy11677) {
  for (const Bounds bounds : {Bounds::check, Bounds::wrap, Bounds::clip}) {
    const auto take = [=](const Numbers& indices) {
      return [=](const auto& exec, auto& memory) {
        serrate::take(exec, input<float**>(memory, {2, 0}, {}), vector<std::int64_t>(memory, indices),
                      output<float**>(memory, {2, std::ssize(indices)}), {.axis = 1, .bounds = bounds});
      };
    };
    expect_error("which is empty", take({0}));
    expect_output({}, take({}));
  }
}

// FBGEMM rounds after each addition, and gets 2048.
TEST(KnownFault, SixteenBitSumRoundedTwice) {
  expect_output({2050}, [](const auto& exec, auto& memory) {
    serrate::jagged_add(exec, vector<half>(memory, {2048}), lists(memory, {0, 1}), ones<half**>(memory, {1, 1}),
                        ones<half**>(memory, {1, 1}), output<half*>(memory, {1}));
  });
}

}  // namespace
}  // namespace regression
