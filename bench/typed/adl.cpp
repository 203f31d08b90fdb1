#include <span>
#include <vector>

#include "bench/typed/views.hpp"
#include "testing/adl_loops.hpp"

namespace bench::typed {
namespace {

adl::Events events_of(const Operands& p) {
  const auto column = [&](int i) { return view_of<const float>(p.in[i]); };
  const auto particles = [&](int kind) {
    return adl::Particles{lists_of(p, kind), column(5 * kind), column(5 * kind + 1), column(5 * kind + 2),
                          column(5 * kind + 3)};
  };
  return {.jets = {particles(0), column(4)},
          .muons = {particles(1), view_of<const int>(p.in[9])},
          .electrons = {particles(2), view_of<const int>(p.in[14])},
          .met = column(15),
          .met_phi = column(16)};
}

template <TwoHistograms (*kQuery)(const adl::Events&)>
void run(const Operands& p) {
  const TwoHistograms both = kQuery(events_of(p));
  std::vector<double> results;
  for (const Histogram& histogram : {both.first, both.second}) {
    results.insert(results.end(), histogram.bins, histogram.bins + Binning::kBins);
    results.push_back(histogram.sum);
  }
  write_bytes(p.out.data, std::as_bytes(std::span(results)));
}

struct Query {
  Contenders contenders;
  void (*in_double)(const Operands&);
};

template <int kNumber>
constexpr Query kQuery = {{run<adl_by_serrate<kNumber>>, run<adl_by_a_loop<float, kNumber>>},
                          run<adl_by_a_loop<double, kNumber>>};
constexpr Query kQueries[] = {kQuery<3>, kQuery<4>, kQuery<5>, kQuery<6>, kQuery<7>, kQuery<8>};

}  // namespace

Contenders adl_query(int number) { return kQueries[number - 3].contenders; }

void adl_query_in_double(int number, const Operands& operands) { kQueries[number - 3].in_double(operands); }

}  // namespace bench::typed
