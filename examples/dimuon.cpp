// Runs dimuon.hpp on a folder of .npy columns. Under MPI each rank takes a part of the events.

#include "dimuon.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

#ifdef DIMUON_MPI
#include <mpi.h>
#endif

#include "arguments.hpp"
#include "columns.hpp"
#include "lengths.hpp"
#include "npy.hpp"

namespace {

constexpr int kCounts = 4, kBins = 16, kBinWidth = 10;
using Totals = std::array<long long, kCounts + kBins>;

struct Ranks {
  int own = 0, count = 1;
#ifdef DIMUON_MPI
  Ranks() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
  }
  ~Ranks() { MPI_Finalize(); }
  static void add_up(Totals& totals) {
    MPI_Allreduce(MPI_IN_PLACE, totals.data(), kCounts + kBins, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
  }
#else
  static void add_up(Totals& /*totals*/) {}
#endif
};

Muons read_muons(const Kokkos::DefaultExecutionSpace& exec, const std::filesystem::path& folder, npy::Holds holds) {
  const std::vector<float> pt = npy::read_floats(folder / "pt.npy");
  const auto lengths = npy::read_lengths(folder / "lengths.npy", holds, {.rows = std::ssize(pt)});
  const auto events = serrate::Offsets::from_lengths(exec, to_view("lengths", lengths));
  const auto column = [&](const std::string& file, const auto& values) {
    if (std::ssize(values) == events.total()) return to_view(file, values);
    throw std::runtime_error("lengths.npy describes " + std::to_string(events.total()) + " muons, but " + file +
                             " has " + std::to_string(values.size()) + " values");
  };
  const auto floats = [&](const std::string& file) { return column(file, npy::read_floats(folder / file)); };
  const std::vector<std::int64_t> charges = npy::read_integers(folder / "charge.npy");
  const auto bad = std::ranges::find_if(charges, [](std::int64_t charge) { return charge != 1 && charge != -1; });
  if (bad != charges.end())
    throw std::runtime_error("charge.npy holds " + std::to_string(*bad) + ", but a charge must be 1 or -1");
  return {events, column("pt.npy", pt), floats("eta.npy"), floats("phi.npy"),
          column("charge.npy", std::vector<int>(charges.begin(), charges.end()))};
}

void print(const Totals& totals) {
  std::printf(
      "%lld muons pass the cuts\n%lld events have two or more\n%lld pairs have opposite charges\n"
      "%lld events have a pair between 60 and 120 GeV\n\n",
      totals[0], totals[1], totals[2], totals[3]);
  const long long tallest = std::max(1LL, *std::max_element(totals.begin() + kCounts, totals.end()));
  for (int bin = 0; bin < kBins; ++bin) {
    const long long pairs = totals[kCounts + bin];
    const std::string bar(static_cast<std::size_t>((50 * pairs + tallest - 1) / tallest), '#');
    std::printf("%s %3d GeV %8lld %s\n", bin + 1 < kBins ? "from" : "over", bin * kBinWidth, pairs, bar.c_str());
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Ranks ranks;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto [folder, holds] = npy::parse_arguments(
      argc, argv, "dimuon [--offsets] FOLDER, which holds lengths.npy, pt.npy, eta.npy, phi.npy and charge.npy");
  const Kokkos::DefaultExecutionSpace exec;
  Muons muons = read_muons(exec, folder, holds);
  const serrate::Part part = serrate::jagged_partition(exec, muons.events, ranks.count)[ranks.own];
  muons.events = muons.events.slice(exec, part.first_list, part.last_list);

  const Dimuons found = select_dimuons(exec, muons, Kokkos::View<bool*>("has_z", muons.events.size()));
  Totals totals = {found.muons, found.events_with_two, found.opposite_pairs, found.events_with_z};
  const auto masses = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), found.masses);
  for (std::size_t i = 0; i < masses.size(); ++i) {
    if (masses(i) >= 0) ++totals[kCounts + static_cast<int>(std::min(masses(i) / kBinWidth, kBins - 1.0F))];
  }
  Ranks::add_up(totals);
  if (ranks.own == 0) print(totals);
} catch (const std::exception& error) {
  std::fprintf(stderr, "dimuon: %s\n", error.what());
  return 1;
}
