#include <stdexcept>
#include <type_traits>

#include <serrate/serrate.hpp>

static_assert(SERRATE_VERSION >= 200);
static_assert(SERRATE_VERSION == SERRATE_VERSION_MAJOR * 10000 + SERRATE_VERSION_MINOR * 100 + SERRATE_VERSION_PATCH);
static_assert(SERRATE_VERSION_STRING[0] == '0' + SERRATE_VERSION_MAJOR);
static_assert(std::is_base_of_v<std::invalid_argument, serrate::Error>);

// Users wrap the memory of other libraries' 16-bit floats.
template <class T>
constexpr bool kIsTwoPlainBytes = sizeof(T) == 2 && std::is_trivial_v<T>;
static_assert(kIsTwoPlainBytes<serrate::half> && kIsTwoPlainBytes<serrate::bfloat16>);

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultHostExecutionSpace exec;
  const Kokkos::View<float*, Kokkos::HostSpace> x("x", 1000);
  Kokkos::deep_copy(x, 2.5F);
  serrate::floor(exec, x, x);
  exec.fence();
  return x(999) == 2 ? 0 : 1;
}
