// Ops that use scratch memory, called again while the program exits. CTest checks the status.

#include <cstdio>
#include <cstdlib>

#include <serrate/serrate.hpp>

namespace {

template <class Exec>
void sort_one_list() {
  constexpr int kRows = 100'000;
  const Exec exec;
  const Kokkos::View<int*, Exec> length("length", 1), x("x", kRows), sorted("sorted", kRows);
  Kokkos::deep_copy(length, kRows);
  const auto lists = serrate::Offsets::from_lengths(exec, length);
  serrate::jagged_local_index(exec, lists, x);
  serrate::jagged_sort(exec, x, lists, sorted, {.descending = true});
  serrate::jagged_cumsum(exec, x, lists, x);  // it takes the thread's tiles too
  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sorted);
  for (int i = 0; i < kRows; ++i) {
    if (result(i) == kRows - 1 - i) continue;
    std::fprintf(stderr, "element %d of the sorted list is %d\n", i, result(i));
    std::_Exit(1);
  }
}

}  // namespace

int main() {
  Kokkos::initialize();
  // They run last to first, and after the destructors of whatever the first call makes.
  std::atexit([] { Kokkos::finalize(); });
  // Kokkos 4.6 keeps a static for each CUDA kernel, so no kernel can be launched on a device by then.
  std::atexit(sort_one_list<Kokkos::DefaultHostExecutionSpace>);
  sort_one_list<Kokkos::DefaultHostExecutionSpace>();
  sort_one_list<Kokkos::DefaultExecutionSpace>();
}
