#include "ops/products/steps.hpp"

#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/offsets/levels.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {

Factors Factors::head(std::int64_t number) const {
  return {.rows = part_of(rows, 1, number), .indices = indices, .table = table};
}

Factors Factors::with_rows(const Tensor& others) const {
  Factors factors{.rows = others, .indices = indices, .table = table};
  factors.table.stride = byte_stride(others, 0);
  return factors;
}

GivenFactors::GivenFactors(Exec exec, const char* op, const Tensor& rows, const Tensor* indices, const Level& lists,
                           const Argument& out)
    : factors_{.rows = rows} {
  if (indices != nullptr) {
    check_rank(op, {"indices", *indices}, 1);
    factors_.indices = *indices;
  }
  if (rows.rank == 0) fail(op, factors_.source().name, " has rank 0, but must have rows");
  check_rows(op, lists, factors_.elements());
  check_memory(op, exec, lists, out, {factors_.source(), factors_.elements()});
}

const Factors& GivenFactors::with_checked_indices(Exec exec, const char* op, const Level& lists, Bounds bounds,
                                                  std::optional<std::int64_t> padding_index) {
  if (factors_.indices) {
    if (!wide_)
      factors_.indices = *wide_.emplace(exec, op, Argument{"indices", *factors_.indices}, nullptr, UsedRows::of(lists));
    factors_.table = checked_axis(exec, op, factors_.source(), 0, rows_of(*factors_.indices, lists.first, lists.last),
                                  bounds, lists.last > lists.first, lists.first, padding_index);
  }
  return factors_;
}

void check_vectors(const char* op, const Factors& factors, const Level& lists, const Argument& per_list) {
  if (factors.rows.rank != 2 && factors.rows.rank != 3)
    fail(op, factors.source().name, " has rank ", factors.rows.rank, ", but must have rank 2, or 3 with heads");
  check_columns(op, per_list, lists.size, factors.rows);
}

void check_per_row(const char* op, const Factors& factors, const Argument& argument, bool heads) {
  const std::int64_t shape[] = {factors.elements().tensor.extent[0], heads ? factors.rows.extent[1] : 0};
  check_shape(op, argument, {shape, heads ? 2U : 1U});
}

void check_bag(const char* op, const Factors& factors, const Tensor* weights, BagOptions options) {
  if (options.max && (options.mean || weights != nullptr)) fail(op, "max goes with neither mean nor weights");
  if (weights != nullptr)
    check_per_row(op, factors, {"weights", *weights}, weights->rank == 2 && factors.rows.rank > 2);
}

FromRowZero::FromRowZero(Exec exec, const char* op, const Factors& given, const Level& given_lists)
    : scratch(exec, op), factors(given), lists(given_lists) {
  Tensor& elements = factors.indices ? *factors.indices : factors.rows;
  elements = rows_of(elements, lists.first, lists.last);
  if (lists.first > 0) lists = level_from_zero(exec, op, Lists::of(lists), scratch.take<std::int64_t>(lists.size + 1));
}

PlainBags::PlainBags(Exec exec, const char* op, const Factors& given, const Level& given_lists,
                     const Tensor* given_weights, std::optional<std::int64_t> padding_index)
    : FromRowZero(exec, op, given, given_lists) {
  const std::int64_t table_rows = given.rows.extent[0];
  bool* is_kept = padding_index ? scratch.take<bool>(lists.last) : nullptr;
  const Tensor mask = vector_tensor(is_kept, DType::boolean, padding_index ? lists.last : 0);
  const Tensor used = factors.elements().tensor;
  Tensor rows = used;
  // Most indices are rows as they stand, which the host's vectors see at little cost.
  const bool may_stand = use_simd(exec) && is_arithmetic(rows.dtype) && table_rows <= INT32_MAX &&
                         padding_index.value_or(0) == static_cast<std::int32_t>(padding_index.value_or(0));
  if (!may_stand || (given.table.bounds != Bounds::check && !are_inside(exec, op, used, table_rows))) {
    rows = blank_like(scratch, used, table_rows <= INT32_MAX ? DType::i32 : DType::i64);
    Axis table = given.table;
    table.stride = 1;
    resolve_indices(exec, op,
                    {.indices = entries_of(used),
                     .table = table,
                     .count = lists.last,
                     .rows = by_row(rows),
                     .padding_index = padding_index.value_or(0),
                     .is_kept = is_kept});
  } else if (padding_index) {
    const Tensor padding = scalar_tensor(rows.dtype, signed_bits(op, rows.dtype, *padding_index));
    map(exec, op, MapOp::not_equal, mask, {&used, &padding});
  }
  if (given_weights != nullptr) weights = rows_of(*given_weights, given_lists.first, given_lists.last);

  if (padding_index) {
    const PlanData kept =
        filter_into(exec, op, Lists::of(lists), mask, scratch.take<std::int64_t>(lists.size + 1 + lists.last));
    lists = kept.lists;
    const auto keep = [&](const Tensor& all) {
      const Tensor some = blank_like(scratch, rows_of(all, 0, lists.last), all.dtype);
      take_as(exec, op, all, vector_tensor(kept.sources, lists.last), some, {.bounds = Bounds::trusted});
      return some;
    };
    rows = keep(rows);
    if (weights) weights = keep(*weights);
  }
  const Axis table{
      .extent = table_rows, .stride = given.table.stride, .bounds = Bounds::trusted, .index_type = rows.dtype};
  factors = {.rows = given.rows, .indices = rows, .table = table};
}

}  // namespace serrate::detail
