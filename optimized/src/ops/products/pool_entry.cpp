// jagged_pool and embedding_bag.

#include "engine/lists/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/steps.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {
namespace {

void pool_one_head(Exec exec, const char* name, Reduce op, const Factors& factors, const Level& lists,
                   const Tensor* weights, const Tensor& out) {
  const Tensor& rows = factors.rows;
  Reduction job({.name = name,
                 .lists = Lists::of(lists),
                 .operand = {by_list(out), by_row(rows)},
                 .columns = columns_of({&out, &rows}, kFollowInput)},
                {{op, finds_extreme(op) ? &run_extreme : &run_sum}});
  if (op != Reduce::argmax) job.empty = 0;
  if (weights != nullptr) job.weights = by_row(*weights);
  if (factors.indices) job.indices = entries_of(*factors.indices);
  job.table = factors.table;
  run_reduction(exec, job);
}

}  // namespace

void pool_checked(Exec exec, const char* name, Reduce op, const Factors& factors, const Level& lists,
                  const Tensor* weights, const Tensor& out) {
  if (element_count(out) == 0) return;
  const auto pool_heads = [&](const Tensor& rows, const Tensor& sums) {
    const Factors terms = factors.with_rows(rows);
    if (weights == nullptr || weights->rank == 1) return pool_one_head(exec, name, op, terms, lists, weights, sums);
    for (std::int64_t head = 0; head < sums.extent[1]; ++head) {
      const Tensor own = part_of(*weights, 1, head);
      pool_one_head(exec, name, op, terms.head(head), lists, &own, part_of(sums, 1, head));
    }
  };
  if (finds_extreme(op)) return pool_heads(factors.rows, out);
  run_without_overflow(exec, {name, factors.rows, factors.used_by(lists), out, {}}, pool_heads);
}

void pool(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor* weights,
          const Tensor& out, BagOptions options) {
  const char* name = indices != nullptr ? "embedding_bag" : "jagged_pool";
  GivenFactors given(exec, name, rows, indices, lists, {"out", out});
  check_columns(name, {"out", out}, lists.size, rows);
  check_bag(name, *given, weights, options);
  if (weights != nullptr) check_memory(name, {"out", out}, {{"weights", *weights}});
  const Factors& factors = given.with_checked_indices(exec, name, lists, options.bounds, options.padding_index);
  const Reduce op = options.max ? Reduce::max : options.mean ? Reduce::mean : Reduce::sum;
  if (!options.padding_index || lists.first == lists.last)
    return pool_checked(exec, name, op, factors, lists, weights, out);
  const PlainBags bags(exec, name, factors, lists, weights, options.padding_index);
  pool_checked(exec, name, op, bags.factors, bags.lists, bags.weights_if_any(), out);
}

}  // namespace serrate::detail
