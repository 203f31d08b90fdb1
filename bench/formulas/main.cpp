// Races formulas against plain loops, in turns, once their results agree. An argument keeps the jobs whose names have
// it.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/formulas/jobs.hpp"
#include "bench/rounds.hpp"

namespace bench::formulas {
namespace {

constexpr int kRounds = 21;

template <class Out>
std::vector<double> numbers_in(const Out& out) {
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out);
  return {copy.data(), copy.data() + copy.size()};
}

// A sum may cancel, so the typical result counts beside each one's own.
bool agree(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance) {
  double typical = 0;
  for (const double value : expected) typical += std::abs(value) / static_cast<double>(expected.size());
  return std::ranges::equal(actual, expected,
                            [&](double a, double e) { return std::abs(a - e) <= tolerance * (typical + std::abs(e)); });
}

class Table {
 public:
  explicit Table(std::string filter) : filter_(std::move(filter)) {
    std::printf("| Job | Formula, ms | Beside the loop | Beside it with -ffast-math | Without -march |\n");
    std::printf("|---|--:|--:|--:|--:|\n");
  }

  template <class Make, class Data>
  void race(const std::string& name, Kernels::Of<Data> Kernels::* job, const Make& make) {
    if (name.find(filter_) == std::string::npos) return;
    const Data data = make();
    const auto seconds_of = [&](const Kernels& kernels) {
      const Kokkos::Timer timer;
      (kernels.*job)(data);
      Kokkos::fence();
      return timer.seconds();
    };
    seconds_of(loops());
    const std::vector<double> expected = numbers_in(data.out);
    for (const Kernels& kernels : {formulas(), formulas_without_march()}) {
      Kokkos::deep_copy(data.out, NAN);
      seconds_of(kernels);
      if (!agree(numbers_in(data.out), expected, sizeof(*data.out.data()) == 4 ? 1e-4 : 1e-12))
        throw std::runtime_error("the formula and the loop disagree on " + name);
    }

    std::vector<double> times, ratios[kRatios];
    for (int round = 0; round < kRounds; ++round) {
      const double loop = seconds_of(loops()), formula = seconds_of(formulas());
      times.push_back(formula);
      ratios[0].push_back(loop / formula);
      ratios[1].push_back(seconds_of(loops_with_fast_math()) / formula);
      ratios[2].push_back(loop / seconds_of(formulas_without_march()));
    }
    std::printf("| %s | %.3f |", name.c_str(), 1e3 * median(times));
    for (int i = 0; i < kRatios; ++i) {
      std::printf(" %.2f |", median(ratios[i]));
      logarithms_[i] += std::log(median(ratios[i]));
    }
    std::printf("\n");
    ++jobs_;
  }

  // Of the jobs since the last.
  void print_mean() {
    if (jobs_ == 0) return;
    std::printf("| **Geometric mean** | |");
    for (double& sum : logarithms_) std::printf(" **%.2f** |", std::exp(std::exchange(sum, 0) / jobs_));
    std::printf("\n");
    jobs_ = 0;
  }

 private:
  static constexpr int kRatios = 3;

  std::string filter_;
  double logarithms_[kRatios] = {};
  int jobs_ = 0;
};

template <class T>
void race_forces(Table& table, const std::string& type, Kernels::Of<Particles<T>> Kernels::* lennard_jones,
                 Kernels::Of<Particles<T>> Kernels::* yukawa) {
  const auto with_skin = [] { return lattice<T>(2.5 / 2.8); };
  table.race("Lennard-Jones, 63% inside the cutoff, " + type, lennard_jones, with_skin);
  table.race("Lennard-Jones, all inside, " + type, lennard_jones, [] { return lattice<T>(1.01); });
  table.race("Yukawa, " + type, yukawa, with_skin);
}

void race_all(Table table) {
  race_forces(table, "double", &Kernels::lennard_jones_double, &Kernels::yukawa_double);
  race_forces(table, "float", &Kernels::lennard_jones_float, &Kernels::yukawa_float);
  table.race("Sparse product, about 5 a row", &Kernels::sparse_product, [] { return banded_matrix(5, false); });
  table.race("Sparse product, 27 a row", &Kernels::sparse_product, [] { return banded_matrix(27, true); });
  const auto short_lists = [] { return events(200'000, 3); };
  table.race("pt cosh(eta) with cuts, lists of about 3", &Kernels::momentum, short_lists);
  table.race("Squares, lists of about 3", &Kernels::squares, short_lists);
  table.race("Squares, lists of about 30", &Kernels::squares, [] { return events(50'000, 30); });
  table.race("Pair masses, lists of about 3", &Kernels::pair_masses, short_lists);
  table.race("a exp(-b b) + c, float", &Kernels::gaussian, [] { return columns<float>(300'000, -3, 3); });
  table.race("Black-Scholes, double", &Kernels::black_scholes, [] { return columns<double>(150'000, 50, 150); });
  table.print_mean();

  table.race("Fluid density, double, LayoutLeft, median 35", &Kernels::density, fluid);
  table.race("Greatest w tanh over edges, int64, median 5", &Kernels::best_edge, graph);
  table.race("Decayed ratings, half and strided, median 14", &Kernels::decay, histories);
  table.race("Great-circle track lengths, double, median 70", &Kernels::track_lengths, tracks);
  table.race("Least distance in a cross, LayoutLeft, medians 3 and 7", &Kernels::least_distance, clusters);
  table.race("Logistic loss, int8 and strided", &Kernels::log_loss, predictions);
  table.print_mean();
}

}  // namespace
}  // namespace bench::formulas

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  bench::formulas::race_all(bench::formulas::Table(argc > 1 ? argv[1] : ""));
} catch (const std::exception& error) {
  std::fprintf(stderr, "serrate_formulas: %s\n", error.what());
  return 1;
}
