// The rows of each distinct key, and `unique`, which is made of them.

#include <utility>

#include "engine/core/branches.hpp"
#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/numbering.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/selection/selection.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

Groups::Groups(Exec exec, const char* op, const Tensor& keys, std::optional<std::int64_t> limit) : scratch(exec, op) {
  constexpr std::int64_t kMostKeysPerRow = 4;  // that are quicker to count than to sort
  const std::int64_t count = keys.extent[0];
  rows = scratch.take<std::int64_t>(count);
  if (limit && use_simd(exec) && *limit <= kMostKeysPerRow * count && count <= UINT32_MAX) {
    reach(Branch::groups_by_counting);
    auto* next = scratch.take<std::int64_t>(*limit + 1);
    const PlanData all = host_group(exec, {.name = op, .keys = {"keys", keys}, .first_row = 0, .count = *limit},
                                    [&](std::int64_t) { return std::exchange(next, rows); });
    lists = Lists(counted.emplace(exec, op, Lists::of(all.lists), KeptLists::Drop::every_empty));
    return;
  }
  // The filter leaves its two entries, and then the place where each group starts.
  auto* memory = scratch.take<std::int64_t>(2 + count + 1);
  auto* is_new = scratch.take<bool>(count);
  const Lists all = Lists::even(1, count);
  sort(exec, {.name = op,
              .lists = all,
              .values = by_row(keys),
              .descending = false,
              .result = Sorting::rows,
              .kept = all,
              .out = numbers_at(rows),
              .key_bits = limit ? bits_for(*limit) : 64});
  mark_new_values(exec, {.name = op, .lists = all, .values = by_row(keys), .sorted = rows}, is_new);
  const PlanData starts = filter_into(exec, op, all, vector_tensor(is_new, DType::boolean, count), memory);
  const std::int64_t groups = starts.lists.last;
  const Tensor end = scalar_tensor(DType::i64, static_cast<std::uint64_t>(count));
  map(exec, op, MapOp::copy, vector_tensor(starts.sources + groups, 1), {&end});
  lists = Lists::of(checked_level(exec, vector_tensor(starts.sources, groups + 1), op));
}

Level Groups::level(Exec exec) const {
  return made_level(exec, lists.entries.plain(), lists.size, lists.last, lists.max_length);
}

void Groups::first_rows(Exec exec, const char* op, std::int64_t* to) const {
  take_as(exec, op, vector_tensor(rows, lists.last), vector_tensor(lists.entries.plain(), lists.size),
          vector_tensor(to, lists.size), {.bounds = Bounds::trusted});
}

void Groups::write_keys(Exec exec, const char* op, const Tensor& keys, const Tensor& out) const {
  Scratch own(exec, op);
  Tensor distinct = vector_tensor(counted ? counted->numbers : nullptr, lists.size);
  if (!counted) {
    auto* first = own.take<std::int64_t>(lists.size);
    first_rows(exec, op, first);
    distinct = vector_tensor(own.take<std::int64_t>(lists.size), keys.dtype, lists.size);
    take_as(exec, op, keys, vector_tensor(first, lists.size), distinct, {.bounds = Bounds::trusted});
  }
  convert_all(exec, op, out, distinct);
}

std::int64_t unique_rows(Exec exec, const Tensor& values, const Allocate& allocate) {
  const char* op = "unique";
  check_rank(op, {"values", values}, 1);
  check_size(op, {"values", values});
  const Groups groups(exec, op, values, std::nullopt);
  const std::int64_t size = groups.lists.size, rows = values.extent[0];
  groups.first_rows(exec, op, allocate(size));

  jagged_lengths(exec, groups.level(exec), vector_tensor(allocate(size), size), op);
  groups.number_by_group(exec, op, allocate(rows));
  return size;
}

void unique_values(Exec exec, const Tensor& values, const std::int64_t* first, const Tensor& out) {
  take_as(exec, "unique", values, vector_tensor(first, out.extent[0]), out, {.bounds = Bounds::trusted});
  fence(exec, "unique");
}

}  // namespace serrate::detail
