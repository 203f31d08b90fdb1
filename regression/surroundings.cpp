// Ops among what real programs put around them: moves, small stacks, traps, flushing and changing thread counts.

#include <pthread.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <memory>

#include <gmock/gmock.h>

#include "regression/views.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace regression {
namespace {

using Kokkos::View;
using testing::Each;
using testing::ElementsAre;

using Host = Kokkos::DefaultHostExecutionSpace;
template <class Data, class Layout = Kokkos::LayoutRight>
using HostView = View<Data, Layout, Kokkos::HostSpace>;

template <class T>
void move_into_a_scope_that_ends(T& original) {
  T constructed = std::move(original);  // NOLINT(performance-move-const-arg): as a user would write it
  T assigned = constructed;
  assigned = std::move(original);  // NOLINT(bugprone-use-after-move,performance-move-const-arg)
}

TEST(Surroundings, MovedFromListsAndPlansStayWhole) {
  const Exec exec;
  constexpr int kLists = 100'000;
  serrate::Offsets lists = lists_of(Values(kLists, 2));
  serrate::Plan heads = serrate::jagged_head(exec, lists, 1);
  serrate::Concatenation twice = serrate::jagged_concat(exec, heads.offsets(), lists_of(Values(kLists, 1)));
  move_into_a_scope_that_ends(lists);
  move_into_a_scope_that_ends(heads);
  move_into_a_scope_that_ends(twice);

  const auto ones = vector_of<float>(Values(2 * kLists, 1));
  const View<float*> sums("sums", kLists), firsts("firsts", kLists), joined("joined", 2 * kLists);
  serrate::jagged_sum(exec, ones, lists, sums);
  serrate::jagged_apply(exec, heads, ones, firsts);
  serrate::jagged_apply(exec, twice, firsts, firsts, joined);
  EXPECT_THAT(values_of(sums), Each(2));
  EXPECT_THAT(values_of(firsts), Each(1));
  EXPECT_THAT(values_of(joined), Each(1));
}

// The bytes of stack that f needs, found by painting a thread's stack first.
std::size_t stack_used_by(std::function<void()> f) {
  constexpr std::size_t kBytes = 1 << 20;
  constexpr std::byte kPaint{0x5a};
  struct alignas(4096) Stack {
    std::byte bytes[kBytes];
  };
  const auto stack = std::make_unique<Stack>();
  std::ranges::fill(stack->bytes, kPaint);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack->bytes, kBytes);
  const auto run = [](void* call) -> void* {
    (*static_cast<std::function<void()>*>(call))();
    return nullptr;
  };
  pthread_t thread{};
  EXPECT_EQ(pthread_create(&thread, &attributes, run, &f), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return std::end(stack->bytes) - std::ranges::find_if(stack->bytes, [=](std::byte byte) { return byte != kPaint; });
}

// Every family, in the mixed layouts that take the most tiles.
template <class T>
void expect_small_stacks() {
  constexpr int kLists = 3, kRows = 1500, kColumns = 40, kPadded = 700;
  static constexpr serrate::PadOptions kCut = {.keep = serrate::Keep::head};
  const Host exec;
  int lengths[kLists] = {2, 98, 1400};
  const auto lists = serrate::Offsets::from_lengths(exec, HostView<int*>(lengths, kLists));
  using Left = HostView<T**, Kokkos::LayoutLeft>;
  const Left left("left", kRows, kColumns), per_list("per_list", kLists, kColumns);
  const HostView<T**> right("right", kRows, kColumns), wide("wide", kRows, 2 * kColumns);
  const HostView<T***, Kokkos::LayoutLeft> dense("dense", kLists, kPadded, kColumns),
      square("square", kLists, kColumns, kColumns);
  const HostView<int*> indices("indices", kRows);
  const HostView<std::int64_t> position("position");
  const Left out("out", kRows, kColumns);
  const auto column = Kokkos::subview(right, Kokkos::ALL, 0), out_column = Kokkos::subview(wide, Kokkos::ALL, 0);
  const std::map<std::string, std::function<void()>> calls = {
      {"tanh", [&] { serrate::tanh(exec, right, out); }},
      {"clamp", [&] { serrate::clamp(exec, right, left, right, out); }},
      {"take", [&] { serrate::take(exec, right, indices, out); }},
      {"index_add", [&] { serrate::index_add(exec, right, indices, out); }},
      {"jagged_add", [&] { serrate::jagged_add(exec, left, lists, dense, dense, out, kCut); }},
      {"jagged_add_to_dense", [&] { serrate::jagged_add_to_dense(exec, left, lists, dense, dense, kCut); }},
      {"argmax", [&] { serrate::argmax(exec, left, position); }},
      {"jagged_max", [&] { serrate::jagged_max(exec, right, lists, per_list); }},
      {"embedding_bag", [&] { serrate::embedding_bag(exec, left, indices, lists, column, per_list); }},
      {"jagged_softmax", [&] { serrate::jagged_softmax(exec, right, lists, out); }},
      {"jagged_cumsum", [&] { serrate::jagged_cumsum(exec, column, lists, out_column); }},
      {"jagged_dot", [&] { serrate::jagged_dot(exec, left, lists, per_list, out_column); }},
      {"jagged_dense_bmm", [&] { serrate::jagged_dense_bmm(exec, left, lists, square, out); }},
      {"jagged_jagged_bmm", [&] { serrate::jagged_jagged_bmm(exec, left, right, lists, square); }},
      {"jagged_sort", [&] { serrate::jagged_sort(exec, column, lists, out_column); }},
      {"jagged_top_k", [&] { serrate::jagged_apply(exec, serrate::jagged_top_k(exec, column, lists, 3), right, out); }},
      {"jagged_pairs", [&] { serrate::jagged_pairs(exec, lists); }}};
  const std::size_t idle = stack_used_by([] {});
  on_each_path([&] {
    for (const auto& [name, call] : calls) EXPECT_LE(stack_used_by(call) - idle, 64 << 10) << name;
  });
}

TEST(Surroundings, NoOpNeedsMoreThan64KiBOfStack) {
  if (std::string_view(Host::name()) == "Threads") GTEST_SKIP() << "Kokkos::Threads launches only from the main thread";
  expect_small_stacks<double>();
  expect_small_stacks<serrate::half>();
  const auto fill_an_array = [] {
    volatile char array[100 << 10];
    for (volatile char& byte : array) byte = 0;
  };
  EXPECT_GT(stack_used_by(fill_an_array), 100 << 10) << "the measure must be able to move";
}

TEST(Surroundings, HarmlessInputDoesNotTrap) {
  const Exec exec;
  constexpr int kTraps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  const auto x = vector_of<double>({2, 3, 4});
  const auto lists = lists_of({1, 0, 2});
  const View<double*> quotients("quotients", 3), inverses("inverses", 3), roots("roots", 3), softmax("softmax", 3),
      means("means", 3);
  on_each_path([&] {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(kTraps);  // many Arm CPUs cannot, and then the flags tell
    const int traps = fegetexcept();
    serrate::div(exec, x, x, quotients);
    serrate::reciprocal(exec, x, inverses);
    serrate::rsqrt(exec, x, roots);
    serrate::jagged_softmax(exec, x, lists, softmax);
    serrate::jagged_mean(exec, x, lists, means);
    EXPECT_EQ(fedisableexcept(kTraps), traps) << "the caller's traps must stay on";
    EXPECT_EQ(std::fetestexcept(kTraps), 0);
    EXPECT_THAT(values_of(quotients), Each(1));
    EXPECT_THAT(values_of(inverses), ElementsAre(0.5, 1.0 / 3, 0.25));
    EXPECT_EQ(values_of(roots)[2], 0.5);
    EXPECT_EQ(values_of(softmax)[0], 1);
    EXPECT_THAT(values_of(means), ElementsAre(2, testing::IsNan(), 3.5));
  });
}

TEST(Surroundings, TheCallersOwnFlagsAreKept) {
  const Host exec;
  const HostView<double*> x("x", 3);
  int lengths[] = {3};
  const auto lists = serrate::Offsets::from_lengths(exec, HostView<int*>(lengths, 1));
  std::feclearexcept(FE_ALL_EXCEPT);
  double* zeros = x.data();
  serrate::jagged_for_each(exec, lists, [=](auto, auto, std::int64_t row) { zeros[row] = 1 / zeros[row]; });
  serrate::sub(exec, x, x, x);
  EXPECT_EQ(std::fetestexcept(FE_DIVBYZERO | FE_INVALID), FE_DIVBYZERO);
  std::feclearexcept(FE_ALL_EXCEPT);
}

TEST(Surroundings, AnotherRoundingModeChangesNoResult) {
  const auto x = vector_of<float>({0.5, 100.25});
  const View<float*> usual("usual", 2), out("out", 2);
  on_each_path([&] {
    serrate::sin(Exec(), x, usual);
    std::fesetround(FE_UPWARD);
    serrate::sin(Exec(), x, out);
    const int after = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(after, FE_UPWARD) << "the caller's mode must stay";
    EXPECT_EQ(values_of(out), values_of(usual));
  });
}

#ifdef __x86_64__
TEST(Surroundings, AnotherLibrarysFlushingChangesNoResult) {
  const Exec exec;
  const float tiny = 1.23456796e-35F;
  const auto x = vector_of<float>({tiny, std::numeric_limits<float>::denorm_min()});
  const View<float*> out("out", 2);
  on_each_path([&] {
    constexpr unsigned kFlushing = 0x8040;
    const unsigned before = _mm_getcsr();
    _mm_setcsr(before | kFlushing);
    serrate::tanh(exec, x, out);
    const unsigned after = _mm_getcsr();
    _mm_setcsr(before);
    EXPECT_EQ(after & kFlushing, kFlushing) << "the caller's mode must stay";
    EXPECT_EQ(values_of(out), values_of(x));
  });
}
#endif

#ifdef KOKKOS_ENABLE_OPENMP
TEST(Surroundings, OpenMPMayGiveFewerThreadsThanKokkosBeganWith) {
  const HostView<std::uint32_t*> lengths("lengths", 100'000);
  Kokkos::deep_copy(lengths, 1);
  // As omp_set_dynamic(1) does on a busy machine, but every time.
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  on_each_path([&] {
    const auto entries = serrate::Offsets::from_lengths(Host(), lengths).view<std::int64_t, Kokkos::HostSpace>();
    EXPECT_EQ(entries(60'000), 60'000);
    EXPECT_EQ(entries(100'000), 100'000);
  });
  omp_set_max_active_levels(levels);
}
#endif

}  // namespace
}  // namespace regression
