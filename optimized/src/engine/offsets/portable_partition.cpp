#include "engine/core/divisor.hpp"
#include "engine/core/scratch.hpp"
#include "engine/device/launch.hpp"
#include "engine/lists/arguments.hpp"

namespace serrate::detail {

struct FindCuts {
  Lists lists;
  Part* parts;
  std::int64_t count;
  Divisor by_count{count};
  std::int64_t share = lists.total() / count, rest = lists.total() % count;

  std::int64_t threads() const { return count; }

  // Where part i starts. Of two lists that start as near, the earlier.
  SERRATE_INLINE std::int64_t cut(std::int64_t i) const {
    if (i == 0 || i == count) return i == 0 ? 0 : lists.size;
    std::int64_t remainder = i * rest;
    const std::int64_t row = lists.first + i * share + by_count.split(remainder);
    const std::int64_t list = last_at_most(lists, 0, lists.size + 1, row);
    return list < lists.size && lists[list + 1] - row < row - lists[list] ? list + 1 : list;
  }

  SERRATE_INLINE void operator()(std::int64_t i) const {
    const std::int64_t first = cut(i);
    const std::int64_t last = cut(i + 1);
    parts[i] = {first, last, lists[first], lists[last]};
  }
};

void partition(Exec exec, const Level& lists, Part* parts, std::int64_t count) {
  const char* op = "jagged_partition";
  check_reach(op, exec, lists);
  if (count < 1 || count > INT32_MAX) fail(op, "count is ", count, ", but must be from 1 to ", INT32_MAX);
  Scratch scratch(exec, op);
  const FindCuts kernel{Lists::of(lists), scratch.take<Part>(count), count};
  launch(exec, op, kernel);
  copy_to_host(exec, op, parts, kernel.parts, static_cast<std::size_t>(count) * sizeof(Part));
}

}  // namespace serrate::detail
