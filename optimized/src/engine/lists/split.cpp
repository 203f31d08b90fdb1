#include "engine/lists/split.hpp"

namespace serrate::detail {
namespace {

struct UnitsBefore {
  const Lists& lists;
  SERRATE_INLINE std::int64_t operator[](std::int64_t list) const { return lists.units_before(list); }
};

struct Cut {
  std::int64_t list, row;
};

Cut cut_at(const Lists& lists, std::int64_t unit) {
  if (unit == 0) return {0, lists.first};
  if (unit == lists.units()) return {lists.size, lists.last};
  const std::int64_t list = list_of_unit(lists, unit);
  const std::int64_t into = unit - lists.units_before(list);
  return {into == 0 ? list : list + 1, lists[list] + into};
}

}  // namespace

std::int64_t list_of_unit(const Lists& lists, std::int64_t unit) {
  return last_at_most(UnitsBefore{lists}, 0, lists.size, unit);
}

const std::int64_t* plain_entries(const Lists& lists, std::int64_t first, std::int64_t count, std::int64_t* buffer) {
  if (const std::int64_t* plain = lists.entries.plain()) return plain + first;
  if (const std::uint32_t* narrow = lists.entries.plain_narrow()) {
    std::copy_n(narrow + first, count + 1, buffer);
    return buffer;
  }
  const Lists own = lists;  // a copy stays in registers across the stores
  for (std::int64_t i = 0; i <= count; ++i) buffer[i] = own[first + i];
  return buffer;
}

Stretch stretch_of(const Lists& lists, std::int64_t begin, std::int64_t end) {
  const Cut from = cut_at(lists, begin);
  const Cut to = cut_at(lists, end);
  return {.first = from.list, .last = to.list, .begin = from.row, .end = to.row};
}

}  // namespace serrate::detail
