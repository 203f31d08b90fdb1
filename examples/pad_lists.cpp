#include <cstdio>
#include <serrate/serrate.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultHostExecutionSpace exec;
  int lengths[] = {3, 0, 2};
  float values[] = {1, 2, 3, 4, 5};
  const auto lists = serrate::Offsets::from_lengths(exec, Kokkos::View<int*, Kokkos::HostSpace>(lengths, 3));
  const Kokkos::View<float**, Kokkos::HostSpace> dense("dense", lists.size(), lists.max_length());
  serrate::jagged_to_dense(exec, Kokkos::View<float*, Kokkos::HostSpace>(values, 5), lists, dense, -1);
  exec.fence();
  for (int i = 0; i < 3; ++i) std::printf("%g %g %g\n", dense(i, 0), dense(i, 1), dense(i, 2));
}
