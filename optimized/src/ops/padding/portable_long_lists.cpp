#include "engine/core/kokkos.hpp"
#include "ops/padding/padding.hpp"

namespace serrate::detail {

struct FindLongList {
  using value_type = LongList;

  Levels lists;
  int level;
  std::int64_t most;

  KOKKOS_INLINE_FUNCTION static void init(LongList& first) { first = {}; }

  KOKKOS_INLINE_FUNCTION static void join(LongList& first, const LongList& other) {
    if (other.list >= 0 && (first.list < 0 || other.list < first.list)) first = other;
  }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, LongList& first) const {
    std::int64_t begin = 0, end = lists.level[0].size;
    for (int outer = 0; outer < level; ++outer) {
      begin = lists.level[outer].entries[begin];
      end = lists.level[outer].entries[end];
    }
    if (i >= end - begin) return;
    const Entries& entries = lists.level[level].entries;
    const std::int64_t length = entries[begin + i + 1] - entries[begin + i];
    if (length > most) join(first, {begin + i, length});
  }
};

LongList first_longer_than(Exec exec, const char* op, const Levels& lists, int level, std::int64_t most) {
  // The level above reaches at most that many.
  const std::int64_t count =
      level == 0 ? lists.level[0].size : lists.level[level - 1].last - lists.level[level - 1].first;
  for (int outer = 0; outer < level; ++outer) {
    if (lists.level[outer].size == 0) return {};
  }
  return reduce(exec, op, count, FindLongList{.lists = lists, .level = level, .most = most});
}

}  // namespace serrate::detail
