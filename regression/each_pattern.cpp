// Each kernel of the patterns, for ci/cuda-check to compile. The properties run them.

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

}  // namespace regression
