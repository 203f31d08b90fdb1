// The gradients of the products, each of which is made of forward ops.

#include "engine/walk/arguments.hpp"
#include "engine/walk/numbering.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/steps.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {
namespace {

constexpr const char* kBagName = "embedding_bag_backward";

// In the type that sums are kept in.
Tensor widened_copy(Exec exec, Scratch& scratch, const Tensor& x) {
  const Tensor copy = blank_like(scratch, x, computed(x.dtype));
  convert_all(exec, kBagName, copy, x);
  return copy;
}

Tensor divided_by_lengths(Exec exec, Scratch& scratch, const Tensor& gradient, const Level& lists) {
  const Tensor shares = widened_copy(exec, scratch, gradient);
  const Tensor lengths = blank_like(scratch, vector_tensor(nullptr, lists.size), DType::i64);
  const Tensor divisors = as_column(blank_like(scratch, lengths, shares.dtype), shares.rank);
  jagged_lengths(exec, lists, lengths, kBagName);
  convert_all(exec, kBagName, divisors, as_column(lengths, shares.rank));
  map(exec, kBagName, MapOp::div, shares, {&shares, &divisors});
  return shares;
}

// An id's gradient is itself a bag: of the gradients of the lists that hold it.
void sum_by_id(Exec exec, const PlainBags& bags, const Groups& groups, Tensor gradient, bool is_mean,
               const Tensor& rows) {
  const Level& lists = bags.lists;
  Scratch scratch(exec, kBagName);
  const Tensor order = vector_tensor(groups.rows, groups.lists.last);
  const auto in_order = [&](const Tensor& per_row) {
    const Tensor sorted = blank_like(scratch, per_row, per_row.dtype);
    take_as(exec, kBagName, per_row, order, sorted, {.bounds = Bounds::trusted});
    return sorted;
  };
  const DType index_type = lists.size <= INT32_MAX ? DType::i32 : DType::i64;
  const Tensor list_of_row = blank_like(scratch, vector_tensor(nullptr, lists.last), index_type);
  number_rows(exec, {.name = kBagName, .lists = Lists::of(lists), .out = by_row(list_of_row), .per_list = 1});
  std::optional<Tensor> weights;
  if (bags.weights)
    weights =
        in_order(is_short_float(bags.weights->dtype) ? widened_copy(exec, scratch, *bags.weights) : *bags.weights);
  if (is_mean) gradient = divided_by_lengths(exec, scratch, gradient, lists);
  const Axis axis{
      .extent = lists.size, .stride = byte_stride(gradient, 0), .bounds = Bounds::trusted, .index_type = index_type};
  const Lists& ids = groups.lists;
  pool_checked(exec, kBagName, Reduce::sum, {.rows = gradient, .indices = in_order(list_of_row), .table = axis},
               made_level(exec, ids.entries.plain(), ids.size, ids.last, ids.max_length), weights ? &*weights : nullptr,
               rows);
}

void add_to_largest(Exec exec, const PlainBags& bags, const Groups& groups, const Tensor& gradient,
                    const Tensor& rows) {
  Scratch scratch(exec, kBagName);
  const Tensor places = blank_like(scratch, gradient, DType::i64);
  pool_checked(exec, kBagName, Reduce::argmax, bags.factors, bags.lists, nullptr, places);
  auto* group_of_row = scratch.take<std::int64_t>(groups.lists.last);
  groups.number_by_group(exec, kBagName, group_of_row);
  const std::int64_t terms = element_count(gradient), results = element_count(rows);
  route_to_largest(exec, kBagName,
                   {.lists = Lists::of(bags.lists),
                    .group_of_row = group_of_row,
                    .groups = groups.lists.size,
                    .columns = terms / bags.lists.size,
                    .positions = reinterpret_cast<std::int64_t*>(places.data)});

  const DType dtype = computed(gradient.dtype);
  const Tensor values = vector_tensor(widened_copy(exec, scratch, gradient).data, dtype, terms);
  const Tensor sums = blank_like(scratch, vector_tensor(nullptr, results + 1), dtype), zero = scalar_tensor(dtype, 0);
  map(exec, kBagName, MapOp::copy, sums, {&zero});
  index_add_as(exec, kBagName, values, vector_tensor(places.data, DType::i64, terms), DType::i64, sums,
               {.bounds = Bounds::trusted});
  convert_all(exec, kBagName, rows, packed_like(rows, sums.data, dtype));
}

// Pooling and the dot product each multiply the values by a factor per row and one per list, and sum one of them away.
void check_gradients(const char* name, Exec exec, const Tensor& values, const Level& lists, const Argument& per_row,
                     const Argument& per_list, const Tensor& values_gradient, const Argument& other_gradient) {
  const Factors factors{.rows = values};
  check_rows(name, lists, factors.source());
  check_vectors(name, factors, lists, per_list);
  if (values.rank == 3 && per_row.tensor.rank == 1)
    fail(name, "values has rank 3 and so has heads, but ", per_row.name,
         " has none; without heads, pass values [N, D]");
  check_per_row(name, factors, per_row, values.rank == 3);
  const Argument first{"values_gradient", values_gradient};
  check_shape(name, first, shape_of(values));
  check_memory(name, exec, lists, first, {factors.source(), per_row, per_list});
  check_memory(name, exec, lists, other_gradient, {factors.source(), per_row, per_list, first});
}

}  // namespace

std::int64_t bag_gradient(Exec exec, const Tensor& table, const Tensor& indices, const Level& lists,
                          const Tensor* weights, const Tensor& gradient, const Tensor& ids, const Tensor& rows,
                          BagOptions options) {
  const char* name = kBagName;
  GivenFactors given(exec, name, table, &indices, lists, {"rows", rows});
  check_bag(name, *given, weights, options);
  check_columns(name, {"gradient", gradient}, lists.size, table);
  check_rank(name, {"ids", ids}, 1);
  check_columns(name, {"rows", rows}, ids.extent[0], table);
  if (ids.dtype == DType::i32 && table.extent[0] - 1 > INT32_MAX)
    fail(name, "ids has 32 bits, but the table has ", table.extent[0], " rows");
  const Argument factors = weights != nullptr ? Argument{"weights", *weights} : Argument{"indices", indices};
  check_memory(name, {"rows", rows}, {{"gradient", gradient}, factors});
  check_memory(name, exec, lists, {"ids", ids},
               {{"table", table}, {"indices", indices}, {"gradient", gradient}, factors, {"rows", rows}});
  const Factors& checked = given.with_checked_indices(exec, name, lists, options.bounds);
  if (lists.first == lists.last) return 0;

  const PlainBags bags(exec, name, checked, lists, weights, options.padding_index);
  const Tensor keys = bags.factors.elements().tensor;
  if (keys.extent[0] == 0) return 0;
  const Groups groups(exec, name, keys, table.extent[0]);
  const std::int64_t count = groups.lists.size;
  if (count > ids.extent[0])
    fail(name, "there are ", count, " distinct ids, but ids and rows have room for ", ids.extent[0]);
  groups.write_keys(exec, name, keys, rows_of(ids, 0, count));
  const Tensor written = rows_of(rows, 0, count);
  if (!options.max) sum_by_id(exec, bags, groups, gradient, options.mean, written);
  if (options.max && element_count(written) > 0) add_to_largest(exec, bags, groups, gradient, written);
  fence(exec, name);
  return count;
}

void pool_gradients(Exec exec, const Tensor& values, const Level& lists, const Tensor& weights, const Tensor& gradient,
                    const Tensor& values_gradient, const Tensor& weights_gradient) {
  const char* name = "jagged_pool_backward";
  const Argument second{"weights_gradient", weights_gradient};
  check_gradients(name, exec, values, lists, {"weights", weights}, {"gradient", gradient}, values_gradient, second);
  check_shape(name, second, shape_of(weights));
  dot_checked(exec, name, {.rows = values}, lists, gradient, weights_gradient);
  combine_checked(exec, name, Binary::mul, weights, lists, gradient, values_gradient);
}

void dot_gradients(Exec exec, const Tensor& values, const Level& lists, const Tensor& vectors, const Tensor& gradient,
                   const Tensor& values_gradient, const Tensor& vectors_gradient) {
  const char* name = "jagged_dot_backward";
  const Argument second{"vectors_gradient", vectors_gradient};
  check_gradients(name, exec, values, lists, {"gradient", gradient}, {"vectors", vectors}, values_gradient, second);
  check_shape(name, second, shape_of(vectors));
  pool_checked(exec, name, Reduce::sum, {.rows = values}, lists, &gradient, vectors_gradient);
  combine_checked(exec, name, Binary::mul, gradient, lists, vectors, values_gradient);
}

}  // namespace serrate::detail
