// Each kernel of the patterns and the formulas, for ci/cuda-check to compile. The properties run them.

#include <serrate/formulas.hpp>
#include <serrate/patterns.hpp>

namespace regression {

using Index = std::int64_t;

void call_each_pattern(const serrate::Offsets& lists, const Kokkos::View<float*>& x, const Kokkos::View<float*>& out) {
  const Kokkos::DefaultExecutionSpace exec;
  const auto copy = KOKKOS_LAMBDA(Index, Index i, Index j) { out(i) = x(j); };
  const auto add = KOKKOS_LAMBDA(Index, Index, Index j, float& sum) { sum += x(j); };
  serrate::jagged_for_each(exec, lists, copy);
  serrate::jagged_reduce(exec, lists, add, out);
  serrate::jagged_scan<Kokkos::Sum<float>>(
      exec, lists, KOKKOS_LAMBDA(Index, Index, Index row, float& sum, bool is_final) {
        sum += x(row);
        if (is_final) out(row) = sum;
      });
  const serrate::Plan plan =
      serrate::jagged_filter(exec, lists, KOKKOS_LAMBDA(Index, Index, Index row) { return x(row) > 0; });

  serrate::jagged_for_each(exec, serrate::cross(lists, plan.offsets()), copy);
  serrate::jagged_reduce(exec, serrate::cross(lists, lists), add, out);
  serrate::jagged_for_each(exec, serrate::combinations<2>(lists), copy);
  serrate::jagged_reduce(exec, serrate::combinations<2>(lists), add, out);
  serrate::jagged_reduce(
      exec, serrate::combinations<3>(lists),
      KOKKOS_LAMBDA(Index, Index i, Index j, Index k, float& sum) { sum += x(i) * x(j) * x(k); }, out);
  serrate::jagged_for_each(
      exec, serrate::combinations<4>(lists),
      KOKKOS_LAMBDA(Index, Index i, Index j, Index k, Index l) { out(i) = x(j) + x(k) + x(l); });
}

void call_each_formula(const serrate::Offsets& lists, const Kokkos::View<float*>& x, const Kokkos::View<float*>& out) {
  using serrate::at;
  const Kokkos::DefaultExecutionSpace exec;
  const auto of_row = SERRATE_LAMBDA(list, position, row) { return serrate::exp(at(x, row)); };
  const auto of_index = SERRATE_LAMBDA(i) { return serrate::at_if(i > 0, x, i - 1); };
  float total = 0;
  serrate::jagged_transform_reduce(exec, lists, of_row, out);
  serrate::jagged_transform(exec, lists, of_row, out);
  serrate::transform(exec, of_index, out);
  serrate::transform_reduce(exec, x.size(), of_index, total);
}

}  // namespace regression
