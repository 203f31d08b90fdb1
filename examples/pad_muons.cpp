// Pads or cuts each collision event's muon momenta to 4, as a model with a fixed input size would need them.

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include <serrate/serrate.hpp>

#include "arguments.hpp"
#include "columns.hpp"
#include "lengths.hpp"
#include "npy.hpp"

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto [folder, holds] =
      npy::parse_arguments(argc, argv, "pad_muons [--offsets] FOLDER, which holds lengths.npy and pt.npy");
  const Kokkos::DefaultExecutionSpace exec;
  constexpr std::int64_t kSlots = 4;

  const auto pt = to_view("pt", npy::read_floats(folder / "pt.npy"));
  const auto lengths = npy::read_lengths(folder / "lengths.npy", holds, {.rows = pt.size()});
  const auto events = serrate::Offsets::from_lengths(exec, to_view("lengths", lengths));
  if (events.total() != static_cast<std::int64_t>(pt.size())) {
    throw std::runtime_error("lengths.npy describes " + std::to_string(events.total()) + " muons, but pt.npy has " +
                             std::to_string(pt.size()) + " values");
  }
  const Kokkos::View<float**> padded("padded", events.size(), kSlots);
  serrate::jagged_to_dense(exec, pt, events, padded, 0, {.keep = serrate::Keep::head});

  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), padded);
  double sum = 0;
  for (std::size_t i = 0; i < on_host.span(); ++i) sum += on_host.data()[i];
  long long kept = 0;
  for (const std::int64_t length : lengths) kept += std::min(length, kSlots);
  std::printf("%zu events padded to 4 muons: %lld kept, and their pt sums to %.3f\n", lengths.size(), kept, sum);
} catch (const std::exception& error) {
  std::fprintf(stderr, "pad_muons: %s\n", error.what());
  return 1;
}
