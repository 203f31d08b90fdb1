#include <cstdio>
#include <serrate/serrate.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultHostExecutionSpace exec;

  // Three lists: [1, 2, 3], [] and [4, 5].
  float numbers[] = {1, 2, 3, 4, 5};
  int starts[] = {0, 3, 3, 5};
  const Kokkos::View<float*, Kokkos::HostSpace> values(numbers, 5), squares("squares", 3);
  const serrate::Offsets lists(exec, Kokkos::View<int*, Kokkos::HostSpace>(starts, 4));

  serrate::jagged_transform_reduce(
      exec, lists,
      SERRATE_LAMBDA(list, position, row) {
        const auto x = serrate::at(values, row);  // on a CPU, eight rows at once
        return x * x;
      },
      squares);
  exec.fence();
  std::printf("%g %g %g\n", squares(0), squares(1), squares(2));
}
