// Formulas in a file with the user's own flags. CMakeLists.txt builds a program for each set of those.

#include <gtest/gtest.h>

#include "testing/compare.hpp"
#include "testing/formula_values.hpp"
#include "testing/random.hpp"
#include "testing/tuning.hpp"

namespace regression {

using namespace testbed;

constexpr std::int64_t kInputs = 10'000;

// The scalar path has the bits of the built-in ops.
template <class T>
void expect_accurate(Function function, const std::string& name, const Array& x, const Array& y) {
  const Expected expected = expect_of_function(name, x, y);
  SameBits other_paths;
  for (const Path& path : paths()) {
    const Tuned tuned(path);
    Guarded memory;
    const Region first = memory.add_input(x), second = memory.add_input(y), out = memory.add_output({x.type, x.shape});
    with_exec([&](const auto& exec) {
      evaluate(exec, function, view<T*>(exec, first), view<T*>(exec, second), view<T*>(exec, out));
    });
    const Guarded::Outcome outcome = memory.read();
    EXPECT_EQ(difference(outcome, expected), "") << name << " on the " << path << " path";
    EXPECT_EQ(other_paths.difference(outcome.output), "") << name << " on the " << path << " path";
  }
}

template <class T>
void expect_all_accurate() {
  Random random(1);
  for (int number = 0; const std::string& name : function_names()) {
    const auto [low, high] = usual_range(name);
    // One special value sends its whole vector another way, so some vectors have none.
    for (const auto draw : {typical_values, mixed_values}) {
      const Array x = draw(type_of<T>, {kInputs}, random, low, high);
      expect_accurate<T>(static_cast<Function>(number), name, x, draw(type_of<T>, {kInputs}, random, -30, 30));
    }
    ++number;
  }
}

TEST(UserFlags, MathOfFloatsIsWithinOneUlp) { expect_all_accurate<float>(); }
TEST(UserFlags, MathOfDoublesIsWithinOneUlp) { expect_all_accurate<double>(); }

template <class Data>
using OnHost = Kokkos::View<Data, Kokkos::HostSpace>;

#if defined(__x86_64__) && !defined(__FMA__)
TEST(UserFlags, LanesFuseNothingWhereTheUsersLoopWouldNot) {
  const OnHost<float*> x("x", 16), out("out", 16);
  Kokkos::deep_copy(x, 0.1F);
  serrate::transform(
      Kokkos::DefaultHostExecutionSpace(),
      SERRATE_LAMBDA(i) { return serrate::at(x, i) * serrate::at(x, i) - 0.1F * 0.1F; }, out);
  EXPECT_EQ(out(0), 0);
}
#endif

TEST(UserFlags, AGuardedDivisionDoesNotTrap) {
  enum { kLeast = 1 };  // NOLINT(performance-enum-size)
  const OnHost<int*> a("a", 16), b("b", 16);
  Kokkos::deep_copy(a, INT32_MIN);
  for (int i = 0; i < 16; ++i) b(i) = i % 4 - 1;
  int count = 0;
  serrate::transform_reduce(
      Kokkos::DefaultHostExecutionSpace(), 16,
      SERRATE_LAMBDA(i) { return serrate::at(b, i) >= kLeast && serrate::at(a, i) / serrate::at(b, i) < 0; }, count);
  EXPECT_EQ(count, 8);
}

#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
// One of 16 indices is that of the row after the table, which has memory all the same.
void gather_past_the_end(int lane, bool is_guarded) {
  const OnHost<float* [3]> memory("memory", 5), table(memory.data(), 4), out("out", 16);
  const OnHost<int*> indices("indices", 16);
  indices(lane) = 4;
  serrate::transform(
      Kokkos::DefaultHostExecutionSpace(),
      SERRATE_LAMBDA(i) {
        const auto index = serrate::at(indices, i);
        return is_guarded ? serrate::at_if(index < 4, table, index) : serrate::at(table, index);
      },
      out);
}

void read_one_ahead() {
  const OnHost<float*> memory("memory", 17), x(memory.data(), 16), out("out", 16);
  serrate::transform(Kokkos::DefaultHostExecutionSpace(), SERRATE_LAMBDA(i) { return serrate::at(x, i + 1); }, out);
}

TEST(UserFlags, BoundsChecksSeeEveryLane) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (int lane = 0; lane < 8; ++lane) {
    EXPECT_DEATH(gather_past_the_end(lane, false), "out of bounds");
    gather_past_the_end(lane, true);
  }
  EXPECT_DEATH(read_one_ahead(), "out of bounds");
}
#endif

}  // namespace regression
