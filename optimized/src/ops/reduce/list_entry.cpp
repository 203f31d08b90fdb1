// The reductions of each list.

#include <algorithm>

#include "engine/lists/arguments.hpp"
#include "ops/reduce/rules.hpp"
#include "ops/reduce/sum_types.hpp"

namespace serrate::detail {

void reduce_lists(Exec exec, ReduceOp chosen, const Tensor& values, const Level& lists, const Tensor& out,
                  const ListReduceOptions& options) {
  const Reduce op = chosen.op;
  const char* name = jagged_name_of(op);
  check_rows(name, lists, {"values", values});
  check_columns(name, {"out", out}, lists.size, values);
  check_memory(name, exec, lists, {"out", out}, {{"values", values}});
  const Rule rule = checked_rule(name, chosen, values, options.skip_nan, options.correction);
  const auto reduce = [&](const Tensor& numbers, const Tensor& to, std::uint64_t empty) {
    const Linear call{name, numbers, UsedRows::of(lists), to, {}};
    in_types_of_the_kernels(exec, rule.op, call, [&](const Tensor& rows, const Tensor& results) {
      Reduction job({.name = name,
                     .lists = Lists::of(lists),
                     .operand = {by_list(results), by_row(rows)},
                     .columns = columns_of({&results, &rows}, kFollowInput)},
                    rule);
      job.empty = decides(op) ? std::min<std::uint64_t>(empty, 1) : empty;
      run_reduction(exec, job);
    });
  };
  if (!options.empty) return reduce(in_words(values), in_words(out), empty_list_result(op, out.dtype));
  // That is the real part of a complex result.
  reduce(one_word(values, 0), one_word(out, 0), given_empty_result(name, out.dtype, *options.empty));
  if (values.words > 1) reduce(one_word(values, 1), one_word(out, 1), 0);
}

}  // namespace serrate::detail
