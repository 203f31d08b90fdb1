// Runs the queries of adl.hpp on a folder of .npy columns.

#include "adl.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>

#include "arguments.hpp"
#include "event_views.hpp"

namespace {

void print(int query, const char* what, const Histogram& histogram, Binning binning = adl::kEnergyBins) {
  std::printf("Query %d, %s: %td values with the sum %.2f\n", query, what, histogram.count(), histogram.sum);
  const std::int64_t tallest =
      std::max<std::int64_t>(1, *std::max_element(histogram.bins, histogram.bins + Binning::kBins));
  for (int bin = 0; bin < Binning::kBins; ++bin) {
    const std::string bar(static_cast<std::size_t>((50 * histogram.bins[bin] + tallest - 1) / tallest), '#');
    const double from = binning.low + (binning.high - binning.low) * static_cast<double>(bin) / Binning::kBins;
    std::printf("%8.1f %9td %s\n", from, histogram.bins[bin], bar.c_str());
  }
  std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto [folder, holds] =
      npy::parse_arguments(argc, argv, "adl [--offsets] FOLDER, with the columns that docs/examples.md lists");
  const adl::Exec exec;
  const adl::Events events = adl::to_views(exec, adl::read_events(folder, holds));

  print(1, "missing energy", adl::query1(exec, events));
  print(2, "pt of jets", adl::query2(exec, events));
  print(3, "pt of central jets", adl::query3(exec, events));
  print(4, "missing energy with two fast jets", adl::query4(exec, events));
  print(5, "missing energy with a Z boson", adl::query5(exec, events));
  const auto [pt, tag] = adl::query6(exec, events);
  print(6, "pt of the top quark's jets", pt);
  print(6, "their largest b-tag", tag, adl::kTagBins);
  print(7, "summed pt of isolated jets", adl::query7(exec, events));
  print(8, "transverse mass of the third lepton", adl::query8(exec, events));
} catch (const std::exception& error) {
  std::fprintf(stderr, "adl: %s\n", error.what());
  return 1;
}
