// The public templates, with real Views. The properties start below them.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>
#include <thread>

#include <gmock/gmock.h>

#include "engine/core/tuning.hpp"
#include "regression/errors.hpp"
#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::ALL;
using Kokkos::View;
using serrate::Offsets;
using testing::ElementsAre;

template <class T, class Scalar>
T converted(Scalar value) {
  const View<T> x("x");
  serrate::masked_fill(Exec(), x, filled(View<bool>("mask"), {1}), value);
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x)();
}

TEST(Api, LayoutsMayDifferAndSubviewsNeedNotBeContiguous) {
  const auto whole = filled(View<float**, Kokkos::LayoutRight>("whole", 2, 3), {1.5, 2.5, 3.5, 4.5, 5.5, 6.5});
  const View<const float**, Kokkos::LayoutRight> x = Kokkos::subview(whole, ALL, std::pair(1, 3));
  const View<float**, Kokkos::LayoutLeft> out("out", 2, 2);
  serrate::floor(Exec(), x, out);
  EXPECT_THAT(values_of(out), ElementsAre(2, 3, 5, 6));
  serrate::ceil(Exec(), Kokkos::subview(whole, ALL, 0), Kokkos::subview(whole, ALL, 2));
  EXPECT_THAT(values_of(whole), ElementsAre(1.5, 2.5, 2, 4.5, 5.5, 5));
}

TEST(Api, RanksZeroAndEightAndEmptyViews) {
  const auto scalar = filled(View<double>("scalar"), {9});
  serrate::sqrt(Exec(), scalar, scalar);
  EXPECT_THAT(values_of(scalar), ElementsAre(3));
  const auto eight = filled(View<float********>("eight", 1, 2, 1, 1, 1, 1, 1, 2), {-1.5, 0.5, 2.5, 3.5});
  serrate::round(Exec(), eight, eight);
  EXPECT_THAT(values_of(eight), ElementsAre(-2, 0, 2, 4));
  EXPECT_NO_THROW(serrate::acos(Exec(), View<float**>(), View<float**>()));
  EXPECT_THAT([&] { serrate::sqrt(Exec(), View<double>(), scalar); }, fails_with("x has shape () but no memory"));
}

TEST(Api, SixteenBitTypes) {
  static_assert(sizeof(serrate::half) == 2 && sizeof(serrate::bfloat16) == 2);
  static_assert(!std::is_convertible_v<float, serrate::half> && !std::is_convertible_v<serrate::bfloat16, float>);
  const auto check = [](const auto& x) {
    serrate::trunc(Exec(), x, x);
    EXPECT_THAT(values_of(x), ElementsAre(2, -7));
  };
  check(vector_of<serrate::half>({2.75, -7.5}));
  check(vector_of<serrate::bfloat16>({2.75, -7.5}));
  check(vector_of<Kokkos::Experimental::half_t>({2.75, -7.5}));
}

TEST(Api, ScalarsAreRoundedOnceOrExact) {
  // Through float, each of these would land on a tie and round down.
  EXPECT_EQ(converted<serrate::half>(1 + 0x1p-11 + 0x1p-40).bits, 0x3c01);
  EXPECT_EQ(converted<serrate::bfloat16>((1LL << 40) + (1LL << 32) + 1).bits, 0x5381);
  EXPECT_EQ(converted<float>((1LL << 60) + (1LL << 36) + 1), 0x1.000002p60F);
  EXPECT_EQ(converted<serrate::half>(-1e9).bits, 0xfc00);
  EXPECT_EQ(converted<serrate::half>(serrate::half(1.5F)).bits, 0x3e00);
  EXPECT_EQ(converted<double>(serrate::bfloat16(1.5F)), 1.5);
  EXPECT_EQ(converted<std::int64_t>((1LL << 53) + 1), (1LL << 53) + 1);
  EXPECT_EQ(converted<std::uint64_t>(~0ULL), ~0ULL);
  EXPECT_EQ(converted<std::int8_t>(-128), -128);
  EXPECT_THAT([] { converted<std::int8_t>(128); },
              fails_with("serrate::masked_fill: the scalar 128 is out of range for int8"));
  EXPECT_THAT([] { converted<std::uint8_t>(-1); }, fails_with("the scalar -1 is out of range for uint8"));
}

TEST(Api, MasksAndGathers) {
  const auto x = filled(View<int**>("x", 2, 3), {1, 2, 3, 4, 5, 6});
  const View<int**> out("out", 2, 3);
  serrate::masked_fill(Exec(), x, vector_of<std::uint8_t>({0, 2, 0}), -1, out);
  EXPECT_THAT(values_of(out), ElementsAre(1, -1, 3, 4, -1, 6));
  serrate::take(Exec(), x, vector_of<std::int64_t>({2, 0, 1}), out, {.axis = 1});
  EXPECT_THAT(values_of(out), ElementsAre(3, 1, 2, 6, 4, 5));
  const auto indices = filled(View<int**>("indices", 2, 3), {9, 0, -9, 1, 1, 7});
  serrate::take_along_axis(Exec(), x, indices, out, {.axis = -1, .bounds = serrate::Bounds::clip});
  EXPECT_THAT(values_of(out), ElementsAre(3, 1, 1, 5, 5, 6));
  EXPECT_THAT([&] { serrate::take(Exec(), x, vector_of<int>({0}), out); },
              fails_with("serrate::take: out has shape (2, 3), but must have shape (1, 3)"));
}

TEST(Api, OffsetsKeepTheirViewAndTheirTotals) {
  const Offsets lists(Exec(), vector_of<int>({2, 3, 3, 7}));
  EXPECT_THAT((std::array{lists.size(), lists.first(), lists.last(), lists.total(), lists.max_length()}),
              ElementsAre(3, 2, 7, 5, 4));
  EXPECT_THAT(values_of(lists.view<int, Exec::memory_space>()), ElementsAre(2, 3, 3, 7));
  EXPECT_THAT(([&] { lists.view<std::int64_t, Exec::memory_space>(); }), fails_with("the entries are int32"));

  const auto scanned = Offsets::from_lengths(Exec(), vector_of<std::size_t>({1, 0, 4}));
  const auto entries = scanned.view<std::int64_t, Exec::memory_space>();
  EXPECT_THAT(values_of(entries), ElementsAre(0, 1, 1, 5));
  EXPECT_THAT(values_of(scanned.view<long long, Exec::memory_space>()), ElementsAre(0, 1, 1, 5));
  const auto trusted = Offsets::trusted(entries, {.first = 0, .last = 5, .max_length = 4});
  EXPECT_EQ((trusted.view<std::int64_t, Exec::memory_space>().data()), entries.data());
  EXPECT_THAT([&] { Offsets::trusted(entries, {.first = 0, .last = 5}); }, fails_with("max_length 0"));
}

TEST(Api, JaggedOps) {
  const auto outer = Offsets::from_lengths(Exec(), vector_of<int>({1, 2}));
  const auto inner = Offsets::from_lengths(Exec(), vector_of<int>({2, 0, 1}));
  const auto values = vector_of<float>({1, 2, 3});
  const View<float***> nested("nested", 2, 2, 2);
  serrate::jagged_to_dense(Exec(), values, {outer, inner}, nested, -1);
  EXPECT_THAT(values_of(nested), ElementsAre(1, 2, -1, -1, -1, -1, 3, -1));

  const auto dense = filled(View<float**>("dense", 3, 2), {10, 20, 30, 40, 50, 60});
  const View<float*> out("out", 3);
  serrate::dense_to_jagged(Exec(), dense, inner, out);
  EXPECT_THAT(values_of(out), ElementsAre(10, 20, 50));
  serrate::jagged_add(Exec(), values, inner, dense, out);
  EXPECT_THAT(values_of(out), ElementsAre(11, 22, 53));
  serrate::jagged_add(Exec(), values, {inner}, dense, dense, out);
  EXPECT_THAT(values_of(out), ElementsAre(21, 42, 103));
  serrate::jagged_mul(Exec(), values, std::vector{inner}, dense, out);
  EXPECT_THAT(values_of(out), ElementsAre(10, 40, 150));
  serrate::jagged_add_to_dense(Exec(), values, inner, dense, dense);
  EXPECT_THAT(values_of(dense), ElementsAre(11, 22, 30, 40, 53, 60));
}

// Only the middle one of three pages may be touched, and the outer level selects the lists in it.
TEST(Api, RowsOutsideTheListsAreNotEvenRead) {
  using Host = Kokkos::HostSpace;
  const Kokkos::DefaultHostExecutionSpace exec;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* memory = static_cast<std::uint8_t*>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(memory + page, page, PROT_READ | PROT_WRITE), 0);
  const View<std::uint8_t*, Host> values(memory, 3 * page);
  const auto rows = static_cast<double>(page);
  const Offsets outer(exec, filled(View<int*, Host>("outer", 2), {1, 4}));
  const Offsets inner(exec,
                      filled(View<int*, Host>("inner", 6), {0, rows, 2 * rows - 5, 2 * rows - 2, 2 * rows, 3 * rows}));
  const View<std::uint8_t***, Host> dense("dense", 1, 40, 4);
  on_each_path([&] {
    std::fill_n(memory + page, page, 1);
    serrate::jagged_to_dense(exec, values, {outer, inner}, dense, 0, {.keep = serrate::Keep::head});
    EXPECT_EQ(std::ranges::count(values_of(dense), 1), 4 + 3 + 2);
    serrate::dense_to_jagged(exec, dense, {outer, inner}, values, {.keep = serrate::Keep::head});
    EXPECT_EQ(std::count(memory + page, memory + 2 * page, 1), 4 + 3 + 2);
  });
  munmap(memory, 3 * page);
}

TEST(Api, AnOutputMayNotOverlapTheOffsets) {
  const auto entries = vector_of<int>({0, 2});
  EXPECT_THAT([&] { serrate::dense_to_jagged(Exec(), View<int**>("dense", 1, 2), Offsets(Exec(), entries), entries); },
              fails_with("values overlaps the offsets"));
}

TEST(Api, OffsetsInUnreachableMemoryThrow) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  if (std::is_same_v<Host, Exec>) GTEST_SKIP() << "this build has no device";
  const Offsets on_host(Host(), View<int*, Kokkos::HostSpace>("offsets", 2));
  EXPECT_THAT([&] { serrate::jagged_to_dense(Exec(), View<int*>(), on_host, View<int**>("dense", 1, 1)); },
              fails_with("cannot reach"));
}

TEST(Api, SizesPast64BitsThrow) {
  const View<float*> memory("memory", 1);
  const View<float***, Kokkos::LayoutStride> huge(memory.data(),
                                                  Kokkos::LayoutStride(1 << 30, 0, 1 << 30, 0, 1 << 30, 0));
  EXPECT_THAT([&] { serrate::floor(Exec(), huge, huge); }, fails_with("overflows 64 bits"));
}

TEST(Api, AnUnknownPathNamesTheChoices) {
  EXPECT_THAT([] { serrate::detail::path_named("SSE2"); },
              fails_with("'SSE2' is not a path of this CPU and build, which has portable"));
}

// Large enough to be split between threads, and with a reduction and a scan.
bool pads_correctly() {
  constexpr int kLists = 100'000;
  const Kokkos::DefaultHostExecutionSpace exec;
  std::vector<int> ones(kLists, 1);
  std::vector<std::int64_t> entries(kLists + 1);
  std::vector<int> padded(std::size_t{2} * kLists);
  const View<int*, Kokkos::HostSpace> lengths(ones.data(), kLists);
  const View<std::int64_t*, Kokkos::HostSpace> offsets(entries.data(), kLists + 1);
  serrate::detail::scanned_level(serrate::detail::erase_exec(exec), serrate::detail::erase_view(lengths),
                                 [&](std::int64_t /*count*/) { return entries.data(); });
  serrate::jagged_to_dense(exec, lengths, Offsets(exec, offsets),
                           View<int**, Kokkos::HostSpace>(padded.data(), kLists, 2), 7);
  return std::ranges::count(padded, 1) == kLists && std::ranges::count(padded, 7) == kLists;
}

TEST(Api, CallsFromSeveralHostThreads) {
  std::array<bool, 3> correct{};
  {
    std::vector<std::jthread> threads;
    for (bool& result : correct) threads.emplace_back([&result] { result = pads_correctly(); });
  }
  EXPECT_THAT(correct, testing::Each(true));
}

#ifdef KOKKOS_ENABLE_OPENMP
TEST(KnownFault, CallInsideAnOpenMpRegion_Kokkos7357) {
  on_each_path([] {
    int correct = 0;
#pragma omp parallel num_threads(2) reduction(+ : correct)
    correct += pads_correctly() ? 1 : 0;
    EXPECT_EQ(correct, 2);
  });
}
#endif

// A caller's own functions with our names. Argument-dependent lookup finds ours too, through half and Offsets.
template <class Queue, class In, class Out>
int exp(const Queue& /*queue*/, const In& /*x*/, const Out& /*out*/) {
  return 1;
}

int jagged_sum(const Kokkos::DefaultExecutionSpace& /*exec*/, std::span<const float> /*values*/,
               const serrate::Offsets& /*lists*/, std::span<float> /*out*/) {
  return 2;
}

TEST(PublicApi, ACallersOwnOverloadsAreLeftAlone) {
  const Exec exec;
  const Kokkos::View<serrate::half*> x("x", 1);
  EXPECT_EQ(exp("a queue", x, x), 1);
  std::vector<float> values;
  EXPECT_EQ(jagged_sum(exec, values, serrate::Offsets(exec, vector_of<int>({0})), values), 2);
}

}  // namespace
}  // namespace regression
