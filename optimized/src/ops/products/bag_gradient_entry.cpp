// embedding_bag_backward.

#include "engine/core/tuning.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/numbering.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/bag_gradient.hpp"
#include "ops/products/steps.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {
namespace {

constexpr const char* kName = "embedding_bag_backward";

// In the type that sums are kept in.
Tensor widened_copy(Exec exec, Scratch& scratch, const Tensor& x) {
  const Tensor copy = blank_like(scratch, x, computed(x.dtype));
  convert_all(exec, kName, copy, x);
  return copy;
}

Tensor divided_by_lengths(Exec exec, Scratch& scratch, const Tensor& gradient, const Level& lists) {
  const Tensor shares = widened_copy(exec, scratch, gradient);
  const Tensor lengths = blank_like(scratch, vector_tensor(nullptr, lists.size), DType::i64);
  const Tensor divisors = as_column(blank_like(scratch, lengths, shares.dtype), shares.rank);
  jagged_lengths(exec, lists, lengths, kName);
  convert_all(exec, kName, divisors, as_column(lengths, shares.rank));
  map(exec, kName, MapOp::div, shares, {&shares, &divisors});
  return shares;
}

// An id's gradient is itself a bag: of the gradients of the lists that hold it.
void sum_by_id(Exec exec, const PlainBags& bags, const Groups& groups, Tensor gradient, bool is_mean,
               const Tensor& rows) {
  const Level& lists = bags.lists;
  Scratch scratch(exec, kName);
  const Tensor order = vector_tensor(groups.rows, groups.lists.last);
  const auto in_order = [&](const Tensor& per_row) {
    const Tensor sorted = blank_like(scratch, per_row, per_row.dtype);
    take_as(exec, kName, per_row, order, sorted, {.bounds = Bounds::trusted});
    return sorted;
  };
  const DType index_type = lists.size <= INT32_MAX ? DType::i32 : DType::i64;
  const Tensor list_of_row = blank_like(scratch, vector_tensor(nullptr, lists.last), index_type);
  number_rows(exec, {.name = kName, .lists = Lists::of(lists), .out = by_row(list_of_row), .per_list = 1});
  std::optional<Tensor> weights;
  if (bags.weights)
    weights =
        in_order(is_short_float(bags.weights->dtype) ? widened_copy(exec, scratch, *bags.weights) : *bags.weights);
  if (is_mean) gradient = divided_by_lengths(exec, scratch, gradient, lists);
  // Each of its rows is looked up many times, so it should be one run of memory.
  if (gradient.rank > 1 && gradient.stride[gradient.rank - 1] != 1) gradient = widened_copy(exec, scratch, gradient);
  const Axis axis{
      .extent = lists.size, .stride = byte_stride(gradient, 0), .bounds = Bounds::trusted, .index_type = index_type};
  pool_checked(exec, kName, Reduce::sum, {.rows = gradient, .indices = in_order(list_of_row), .table = axis},
               groups.level(exec), weights ? &*weights : nullptr, rows);
}

void add_to_largest(Exec exec, const PlainBags& bags, const Groups& groups, const Tensor& gradient,
                    const Tensor& rows) {
  Scratch scratch(exec, kName);
  const Tensor places = blank_like(scratch, gradient, DType::i64);
  pool_checked(exec, kName, Reduce::argmax, bags.factors, bags.lists, nullptr, places);
  auto* group_of_row = scratch.take<std::int64_t>(groups.lists.last);
  groups.number_by_group(exec, kName, group_of_row);
  const std::int64_t terms = element_count(gradient), results = element_count(rows);
  route_to_largest(exec, kName,
                   {.lists = Lists::of(bags.lists),
                    .group_of_row = group_of_row,
                    .groups = groups.lists.size,
                    .columns = terms / bags.lists.size,
                    .positions = reinterpret_cast<std::int64_t*>(places.data)});

  const DType dtype = computed(gradient.dtype);
  const Tensor values = vector_tensor(widened_copy(exec, scratch, gradient).data, dtype, terms);
  const Tensor sums = blank_like(scratch, vector_tensor(nullptr, results + 1), dtype);
  sum_by_key(exec, kName, values, vector_tensor(places.data, DType::i64, terms), DType::i64, sums);
  convert_all(exec, kName, rows, packed_like(rows, sums.data, dtype));
}

void check_room(std::int64_t count, const Tensor& ids) {
  if (count > ids.extent[0])
    fail(kName, "there are ", count, " distinct ids, but ids and rows have room for ", ids.extent[0]);
}

// Grouping costs more than adding a narrow row, and reads wide ones out of order.
bool prefers_a_table(Exec exec, const Tensor& table, const Level& lists, const Tensor* weights) {
  constexpr std::int64_t kNarrowBytes = 64, kCommonUses = 8;
  const std::int64_t ids = table.extent[0], uses = lists.last - lists.first;
  if (!use_simd(exec) || table.rank > 2 || (weights != nullptr && weights->rank > 1) || ids > INT32_MAX) return false;
  const std::int64_t width = table.rank == 2 ? table.extent[1] : 1;
  if (width == 0 || width > kWidestTableOfSums) return false;
  if (width * size_of(computed(table.dtype)) <= kNarrowBytes) return ids <= 2 * uses;
  return ids * kCommonUses <= uses && ids <= lists.size;
}

Plane plane_of(const Tensor& rows) {
  return {rows.data, rows.rank == 2 ? byte_stride(rows, 1) : size_of(rows.dtype), byte_stride(rows, 0)};
}

// Gives nothing for an index out of range.
std::optional<std::int64_t> add_to_a_table(Exec exec, const Factors& factors, const Level& lists, const Tensor* weights,
                                           Tensor gradient, bool is_mean, const Tensor& ids, const Tensor& rows) {
  Scratch scratch(exec, kName);
  if (is_mean) gradient = divided_by_lengths(exec, scratch, gradient, lists);
  const auto count = host_bag_gradient(exec, {.name = kName,
                                              .lists = Lists::of(lists),
                                              .indices = entries_of(*factors.indices),
                                              .table = factors.table,
                                              .weights = weights != nullptr ? by_row(*weights) : ListOperand{},
                                              .gradient_dtype = gradient.dtype,
                                              .rows_dtype = rows.dtype,
                                              .gradient = plane_of(gradient),
                                              .rows = plane_of(rows),
                                              .ids = by_row(ids),
                                              .width = rows.rank == 2 ? rows.extent[1] : 1,
                                              .room = ids.extent[0]});
  if (count) check_room(*count, ids);
  return count;
}

std::optional<std::int64_t> sum_in_a_table(Exec exec, const Factors& factors, const Level& lists, const Tensor* weights,
                                           const Tensor& gradient, bool is_mean, const Tensor& ids,
                                           const Tensor& rows) {
  const auto add = [&](const Tensor& terms, const Tensor& sums) {
    return add_to_a_table(exec, factors, lists, weights, terms, is_mean, ids, sums);
  };
  const RangeWatch watch;
  const auto count = add(gradient, rows);
  if (count && watch.overflowed()) mend_overflow(exec, {kName, gradient, {}, rows, {0, *count}}, add);
  return count;
}

}  // namespace

std::int64_t bag_gradient(Exec exec, const Tensor& table, const Tensor& indices, const Level& lists,
                          const Tensor* weights, const Tensor& gradient, const Tensor& ids, const Tensor& rows,
                          BagOptions options) {
  GivenFactors given(exec, kName, table, &indices, lists, {"rows", rows});
  check_bag(kName, *given, weights, options);
  check_columns(kName, {"gradient", gradient}, lists.size, table);
  check_rank(kName, {"ids", ids}, 1);
  check_columns(kName, {"rows", rows}, ids.extent[0], table);
  if (ids.dtype == DType::i32 && table.extent[0] - 1 > INT32_MAX)
    fail(kName, "ids has 32 bits, but the table has ", table.extent[0], " rows");
  const Argument factors = weights != nullptr ? Argument{"weights", *weights} : Argument{"indices", indices};
  check_memory(kName, {"rows", rows}, {{"gradient", gradient}, factors});
  check_memory(kName, exec, lists, {"ids", ids},
               {{"table", table}, {"indices", indices}, {"gradient", gradient}, factors, {"rows", rows}});

  const bool in_a_table = !options.max && lists.last > lists.first && prefers_a_table(exec, table, lists, weights);
  if (in_a_table && !options.padding_index) {
    // The sums wait in scratch, so the indices need no pass of their own. The check below names a bad one.
    const Bounds bounds = options.bounds == Bounds::check ? Bounds::trusted : options.bounds;
    const Factors& unchecked = given.with_checked_indices(exec, kName, lists, bounds);
    if (const auto count = sum_in_a_table(exec, unchecked, lists, weights, gradient, options.mean, ids, rows))
      return *count;
  }
  const Factors& checked = given.with_checked_indices(exec, kName, lists, options.bounds, options.padding_index);
  if (lists.first == lists.last) return 0;

  const PlainBags bags(exec, kName, checked, lists, weights, options.padding_index);
  const Tensor keys = bags.factors.elements().tensor;
  if (keys.extent[0] == 0) return 0;
  if (in_a_table) {
    if (const auto count =
            sum_in_a_table(exec, bags.factors, bags.lists, bags.weights_if_any(), gradient, options.mean, ids, rows))
      return *count;
  }
  const Groups groups(exec, kName, keys, table.extent[0]);
  const std::int64_t count = groups.lists.size;
  check_room(count, ids);
  groups.write_keys(exec, kName, keys, rows_of(ids, 0, count));
  const Tensor written = rows_of(rows, 0, count);
  if (!options.max) sum_by_id(exec, bags, groups, gradient, options.mean, written);
  if (options.max && element_count(written) > 0) add_to_largest(exec, bags, groups, gradient, written);
  fence(exec, kName);
  return count;
}

}  // namespace serrate::detail
