#include <serrate/serrate.hpp>

static_assert(SERRATE_VERSION >= 100 && SERRATE_VERSION_MINOR == SERRATE_VERSION / 100 % 100);

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultHostExecutionSpace exec;
  const Kokkos::View<float*, Kokkos::HostSpace> x("x", 1000);
  Kokkos::deep_copy(x, 2.5F);
  serrate::floor(exec, x, x);
  exec.fence();
  return x(999) == 2 ? 0 : 1;
}
