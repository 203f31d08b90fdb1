// The entry points that index within lists.

#include <algorithm>
#include <span>

#include "engine/core/branches.hpp"
#include "engine/core/chunks.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/walk/arguments.hpp"
#include "engine/walk/numbering.hpp"
#include "engine/walk/runs.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/indexing/indexing.hpp"
#include "ops/indexing/positions.hpp"

namespace serrate::detail {
namespace {

enum class Numbered : std::uint8_t { by_list, by_position };

void number(Exec exec, const char* op, const Level& lists, const Tensor& out, Numbered by) {
  const bool local = by == Numbered::by_position;
  check_rank(op, {"out", out}, 1);
  check_room(op, lists, {"out", out});
  check_memory(op, exec, lists, {"out", out}, {});
  check_holds(op, out, (local ? lists.max_length : lists.size) - 1);
  if (Lists::of(lists).have_one_row_each()) {
    // Their numbers are the positions in one list of all the rows.
    reach(Branch::lists_of_one_row);
    return number_rows(exec, {.name = op,
                              .lists = Lists::even(1, lists.size),
                              .out = by_row(rows_of(out, lists.first, lists.last)),
                              .per_position = local ? 0 : 1});
  }
  number_rows(exec, {.name = op,
                     .lists = Lists::of(lists),
                     .out = by_row(out),
                     .per_list = local ? 0 : 1,
                     .per_position = local ? 1 : 0});
}

// A row like those of `per_list` for each list that has rows.
Tensor blank_rows(NonEmpty& some, const Tensor& per_list) {
  const Tensor shape = rows_of(per_list, 0, some.lists.size);
  return packed_in_its_order(shape, some.scratch.take<std::byte>(element_count(shape) * size_of(shape.dtype)),
                             shape.dtype);
}

}  // namespace

Tensor rows_of_nonempty(Exec exec, const char* op, NonEmpty& some, const Tensor& per_list) {
  const Tensor taken = blank_rows(some, per_list);
  take_as(exec, op, per_list, vector_tensor(some.numbers, some.lists.size), taken, {.bounds = Bounds::trusted});
  return taken;
}

void spread_nonempty(Exec exec, const char* op, NonEmpty& some, const Tensor& out, std::uint64_t fill,
                     const std::function<void(const Tensor&)>& compute) {
  const Tensor results = blank_rows(some, out);
  compute(results);
  const Tensor filler = scalar_tensor(out.dtype, fill);
  const auto write = [&](Exec on, std::int64_t first, std::int64_t last) {
    const std::span numbers(some.numbers, static_cast<std::size_t>(some.lists.size));
    const std::int64_t from = std::ranges::lower_bound(numbers, first) - numbers.begin();
    const std::int64_t to = std::ranges::lower_bound(numbers, last) - numbers.begin();
    map(on, op, MapOp::copy, rows_of(out, first, last), {&filler});
    put_as(on, op, rows_of(results, from, to), as_column(vector_tensor(some.numbers + from, to - from), out.rank), out,
           {.bounds = Bounds::trusted});
  };
  // Narrow results would each miss the cache, unless they land on a block that has just been filled.
  constexpr std::int64_t kNarrowBytes = 128;
  const std::int64_t row_bytes = element_count(rows_of(out, 0, 1)) * size_of(out.dtype);
  if (row_bytes == 0 || row_bytes > kNarrowBytes) return write(exec, 0, out.extent[0]);
  const std::int64_t block = std::max<std::int64_t>(tuning().near_bytes / 2 / row_bytes, 1);
  for_each_chunk(exec, op, out.extent[0], row_bytes, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t first = begin; first < end; first += block)
      write({.space = Space::serial, .instance = nullptr}, first, std::min(first + block, end));
  });
}

void jagged_broadcast(Exec exec, const Tensor& per_list, const Level& lists, const Tensor& out) {
  const char* op = "jagged_broadcast";
  check_room(op, lists, {"out", out});
  check_columns(op, {"per_list", per_list}, lists.size, out);
  check_memory(op, exec, lists, {"out", out}, {{"per_list", per_list}});
  if (Lists::of(lists).have_one_row_each())
    return map(exec, op, MapOp::copy, rows_of(out, lists.first, lists.last), {&per_list});
  const ListJob job{.name = op,
                    .lists = Lists::of(lists),
                    .operand = {by_row(out), by_row(per_list)},
                    .columns = columns_of({&out, &per_list}, kFollowOutput)};
  move_runs(exec, RunJob(job, RunJob::broadcast));
}

void jagged_reverse(Exec exec, const Tensor& values, const Level& lists, const Tensor& out) {
  const char* op = "jagged_reverse";
  check_rows(op, lists, {"values", values});
  check_shape(op, {"out", out}, shape_of(values));
  check_memory(op, exec, lists, {"out", out}, {{"values", values}});
  if (lists.max_length <= 1) {
    const Tensor same = rows_of(values, lists.first, lists.last);
    return map(exec, op, MapOp::copy, rows_of(out, lists.first, lists.last), {&same});
  }
  RunJob job({.name = op,
              .lists = Lists::of(lists),
              .operand = {by_row(out), by_row(values)},
              .columns = columns_of({&out, &values}, kFollowOutput)},
             RunJob::reversed);
  job.starts = entries_of(rows_of(entries_tensor(lists), 1, lists.size + 1));
  job.a.last = lists.last;
  move_runs(exec, job);
}

void jagged_list_index(Exec exec, const Level& lists, const Tensor& out) {
  number(exec, "jagged_list_index", lists, out, Numbered::by_list);
}

void jagged_local_index(Exec exec, const Level& lists, const Tensor& out) {
  number(exec, "jagged_local_index", lists, out, Numbered::by_position);
}

void jagged_take(Exec exec, const Tensor& values, const Level& lists, const Tensor& given, const Level* index_lists,
                 const Tensor& out, std::uint64_t fill) {
  const char* op = "jagged_take";
  check_rows(op, lists, {"values", values});
  check_rank(op, {"indices", given}, 1);
  check_columns(op, {"out", out}, given.extent[0], values);
  check_memory(op, exec, lists, {"out", out}, {{"values", values}, {"indices", given}});
  if (index_lists == nullptr) {
    check_shape(op, {"indices", given}, {&lists.size, 1});
  } else {
    if (index_lists->size != lists.size)
      fail(op, "there are ", lists.size, " lists, but ", index_lists->size, " of indices");
    check_rows(op, *index_lists, {"indices", given});
    check_memory(op, exec, *index_lists, {"out", out}, {});
  }
  const std::int64_t first = index_lists != nullptr ? index_lists->first : 0;
  const std::int64_t count = index_lists != nullptr ? index_lists->last - first : lists.size;
  if (count == 0) return;
  const WideIndices wide(exec, op, {"indices", given}, nullptr, {first, first + count});
  const Tensor& indices = *wide;
  if (index_lists == nullptr && use_simd(exec)) {
    const ListJob operands{.name = op,
                           .lists = Lists::of(lists),
                           .operand = {by_list(out), by_row(values)},
                           .columns = columns_of({&out, &values}, kFollowOutput)};
    if (host_take_one_per_list(exec, {operands, entries_of(indices), fill})) return;
  }

  Scratch scratch(exec, op);
  const Resolving job{.lists = Lists::of(lists),
                      .positions = entries_of(rows_of(indices, first, first + count)),
                      .rows = scratch.take<std::int64_t>(count),
                      .has_lists = index_lists != nullptr,
                      .missing = scratch.take<bool>(count)};
  if (job.has_lists) {
    ListOperand numbers = numbers_at(job.rows);
    numbers.data -= first * numbers.per_row;
    number_rows(exec, {.name = op, .lists = Lists::of(*index_lists), .out = numbers, .per_list = 1});
  }
  const Resolved found = resolve_positions(exec, op, job, count);
  if (found.bad_at >= 0) {
    fail(op, "index ", text_of_entry(found.bad_position, is_unsigned(indices.dtype)), " at position ",
         first + found.bad_at, " of indices is outside list ", found.bad_list, ", which has length ", found.bad_length,
         "; only -1 gives the fill value");
  }

  const Tensor taken = rows_of(out, first, first + count);
  if (lists.last > lists.first) {
    take_as(exec, op, rows_of(values, lists.first, lists.last), vector_tensor(job.rows, count), taken,
            {.bounds = Bounds::clip});
  }
  if (!found.any_missing) return;
  const Tensor missing = as_column(vector_tensor(job.missing, DType::boolean, count), out.rank);
  const Tensor filler = scalar_tensor(out.dtype, fill);
  map(exec, op, MapOp::where, taken, {&missing, &filler, &taken});
}

}  // namespace serrate::detail
