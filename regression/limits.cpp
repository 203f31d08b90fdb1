// Calls that are too large, or that concern a small part of something large. None takes memory in proportion to it.

#include <functional>
#include <map>
#include <new>
#include <string>
#include <tuple>

#include <gmock/gmock.h>

#include "regression/errors.hpp"
#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;
using serrate::Offsets;

constexpr std::int64_t kLittleMemory = 256 << 10;

// Without a stride, any number of elements needs the memory of one.
View<int*, Kokkos::LayoutStride> many_of(const View<int*>& one, std::int64_t count) {
  return View<int*, Kokkos::LayoutStride>(one.data(), Kokkos::LayoutStride(count, 0));
}

TEST(Limits, TooManyLengthsAreRefusedAtOnce) {
  const View<int*> zero("zero", 1);
  on_each_path([&] {
    EXPECT_THAT([&] { Offsets::from_lengths(Exec(), many_of(zero, std::int64_t{1} << 61)); },
                fails_with("2305843009213693952"));
  });
}

TEST(Limits, ABadKeyIsNamedBeforeTheListsTakeMemory) {
  const Exec exec;
  constexpr int kCount = 1 << 29;
  const auto keys = vector_of<int>({0, -3});
  const View<int*> bins(Kokkos::view_alloc(Kokkos::WithoutInitializing, "bins"), 1 << 22);
  const std::map<std::string, std::function<void()>> calls = {
      {"group_by_key", [&] { serrate::group_by_key(exec, keys, kCount); }},
      {"jagged_transpose", [&] { serrate::jagged_transpose(exec, lists_of({2}), keys, kCount); }},
      {"bincount", [&] { serrate::bincount(exec, keys, bins); }},
      {"weighted bincount", [&] { serrate::bincount(exec, keys, keys, bins); }}};
  on_each_path([&] {
    for (const auto& named : calls) {
      const auto refuse = [&] { EXPECT_THAT(named.second, fails_with("-3")); };
      EXPECT_LE(testbed::peak_memory_of(refuse), kLittleMemory) << named.first;
    }
  });
}

TEST(Limits, LackOfMemoryIsAlwaysABadAlloc) {
  const Exec exec;
  constexpr std::int64_t kHuge = std::int64_t{1} << 52;
  const View<int*> zero("zero", 1);
  const std::map<std::string, std::function<void()>> calls = {
      {"Offsets::uniform", [&] { Offsets::uniform(exec, kHuge, 1); }},
      {"Offsets::from_lengths", [&] { Offsets::from_lengths(exec, many_of(zero, kHuge)); }},
      {"group_by_key", [&] { serrate::group_by_key(exec, zero, kHuge); }},
      {"jagged_pairs", [&] { serrate::jagged_pairs(exec, lists_of({1 << 27})); }},
      {"unique", [&] { serrate::unique(exec, many_of(zero, kHuge)); }}};
  on_each_path([&] {
    for (const auto& [name, call] : calls) {
      EXPECT_THAT(call, testing::ThrowsMessage<std::bad_alloc>(
                            testing::ContainsRegex("^serrate::" + name + ": could not allocate [0-9]+ bytes")));
    }
  });
}

// Otherwise a loop over the slices of a column takes quadratic time.
TEST(Limits, ASliceWidensOnlyItsOwnNarrowIds) {
  const Exec exec;
  constexpr int kRows = 1'000'000;
  const Offsets all = Offsets::uniform(exec, kRows / 4, 4);
  const View<std::int16_t*> ids("ids", kRows);
  const View<float*> per_row("per_row", kRows), taken("taken", kRows);
  const View<float**> table("table", 1, 1), per_list("per_list", 2, 1), out("out", 2, 1);
  const View<int*> used("used", 2);
  for (const std::int64_t first : {0, kRows / 8, kRows / 4 - 2}) {
    const Offsets part = all.slice(exec, first, first + 2);
    const std::map<std::string, std::function<void()>> calls = {
        {"embedding_bag", [&] { serrate::embedding_bag(exec, table, ids, part, out); }},
        {"with padding", [&] { serrate::embedding_bag(exec, table, ids, part, out, {.padding_index = 0}); }},
        {"embedding_dot", [&] { serrate::embedding_dot(exec, table, ids, part, per_list, per_row); }},
        {"jagged_attention", [&] { serrate::jagged_attention(exec, table, ids, part, per_list, out); }},
        {"backward",
         [&] { std::ignore = serrate::embedding_bag_backward(exec, table, ids, part, per_list, used, out); }},
        {"weights_backward",
         [&] { serrate::embedding_bag_weights_backward(exec, table, ids, part, per_list, per_row); }},
        {"jagged_take", [&] { serrate::jagged_take(exec, per_row, part, ids, part, taken); }},
        {"jagged_transpose", [&] { serrate::jagged_transpose(exec, part, ids, 1); }}};
    on_each_path([&] {
      for (const auto& [name, call] : calls) EXPECT_LE(testbed::peak_memory_of(call), kLittleMemory) << name;
    });
  }
}

}  // namespace
}  // namespace regression
