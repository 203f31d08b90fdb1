#include <serrate/plans.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const serrate::Offsets lists(exec, vector_of({0, 2, 2, 3}));
  const auto values = vector_of<float>({1, 2, 3});
  const auto applied = [&](const serrate::Plan& plan) {
    const Host<float*> out("out", plan.offsets().total());
    serrate::jagged_apply(exec, plan, values, out);
    return out;
  };
  const auto mask = vector_of({false, true, true});
  expect("jagged_filter", applied(serrate::jagged_filter(exec, lists, mask)), {2, 3});
  expect("jagged_select by a mask", applied(serrate::jagged_select(exec, lists, mask)), {3});
  expect("jagged_select", applied(serrate::jagged_select(exec, lists, vector_of({5, 0}), serrate::Bounds::clip)),
         {3, 1, 2});
  expect("jagged_window", applied(serrate::jagged_window(exec, lists, 1, 5)), {2});
  expect("jagged_window from a View", applied(serrate::jagged_window(exec, lists, vector_of({0, 0, 1}), 1)), {1});
  expect("jagged_head", applied(serrate::jagged_head(exec, lists, 1)), {1, 3});
  expect("jagged_tail", applied(serrate::jagged_tail(exec, lists, 1)), {2, 3});
  expect("jagged_top_k", applied(serrate::jagged_top_k(exec, values, lists, 1)), {2, 3});
  expect("jagged_top_k, least", applied(serrate::jagged_top_k(exec, values, lists, 1, {.largest = false})), {1, 3});

  const auto sums = vector_of<float>({10, 20, 30});
  serrate::jagged_index_add(exec, serrate::jagged_tail(exec, lists, 1), vector_of<float>({1, 2}), sums);
  expect("jagged_index_add", sums, {10, 21, 32});

  const serrate::Concatenation both = serrate::jagged_concat(exec, lists, lists);
  const Host<float*> joined("joined", both.offsets().total());
  serrate::jagged_apply(exec, both, values, sums, joined);
  expect("jagged_concat", joined, {1, 2, 10, 21, 3, 32});

  const serrate::Pairs<Kokkos::HostSpace> pairs = serrate::jagged_pairs(exec, lists);
  expect("jagged_pairs", pairs.lists.total() == 1 && pairs.first(0) == 0 && pairs.second(0) == 1);
  const auto [cross_lists, first, second] = serrate::jagged_cross(exec, lists, lists);
  expect("jagged_cross, lists", cross_lists.max_length() == 4);
  expect("jagged_cross, first", first, {0, 0, 1, 1, 2});
  expect("jagged_cross, second", second, {0, 1, 0, 1, 2});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
