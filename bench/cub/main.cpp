// Times the per-list ops on five kinds of lengths, beside CUB where it has a counterpart.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <regex>
#include <stdexcept>

#include <CLI/CLI.hpp>

#include "bench/cub/jobs.hpp"
#include "bench/rounds.hpp"
#include "testing/random.hpp"
#include "testing/runtime.hpp"

namespace bench::beside_cub {
namespace {

using testbed::Shape;

constexpr int kFewestElements = 64;

struct Options {
  std::int64_t elements = 1'000'000;
  int rounds = 20;
  std::string filter;
};

// More lists than it takes to hold that many rows.
Shape many_lengths(const std::string& kind, std::int64_t rows) {
  constexpr std::int64_t kSpare = 1000;
  if (kind == "short") return testbed::poisson_lengths(rows + kSpare, 2);
  if (kind == "uniform") return testbed::uniform_lengths(rows / 32 + kSpare, 128);
  if (kind == "heavy_tailed") return testbed::heavy_tailed_lengths(rows / 32 + kSpare);
  if (kind == "one_list") return {rows};
  Shape lengths = testbed::poisson_lengths(2 * rows + kSpare, 30);
  testbed::Random random(1);
  for (std::int64_t& length : lengths) length = random.below(100) < 97 ? 0 : length;
  return lengths;
}

Shape lengths_of(const std::string& kind, std::int64_t rows) {
  Shape lengths;
  for (const std::int64_t length : many_lengths(kind, rows)) {
    if (rows == 0) break;
    rows -= lengths.emplace_back(std::min(length, rows));
  }
  return lengths;
}

Problem problem_of(const std::string& kind, const std::string& columns, std::int64_t elements) {
  const std::int64_t count = std::stoi(columns);
  return {.lengths = lengths_of(kind, elements / count), .columns = count, .is_layout_left = columns.ends_with("left")};
}

// The first call is not timed, as it allocates scratch.
double median_seconds(const std::string& name, const Job& job, const std::function<void()>& run, int rounds) {
  run_as_region("warm-up", run);
  std::vector<double> seconds;
  for (int round = 0; round < rounds; ++round) {
    job.free_results();
    const auto start = std::chrono::steady_clock::now();
    run_as_region(name, run);
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return median(seconds);
}

void time_job(const std::string& name, const Job& job, int rounds) {
  const double ours = median_seconds(name, job, job.run, rounds);
  const auto bytes = static_cast<double>(job.bytes);
  std::printf("%-40s %12.6f %10.1f %8.1f", name.c_str(), bytes / 1e6, ours * 1e6, bytes / ours / 1e9);
  for (const Peer& peer : job.peers) {
    const double theirs = median_seconds(name + " by " + peer.name, job, peer.run, rounds);
    if (peer.agrees && !peer.agrees()) throw std::runtime_error(name + " differs from " + peer.name);
    std::printf("  %s %.2f", peer.name.c_str(), theirs / ours);
  }
  std::cout << '\n' << std::flush;
}

void run(const Options& options) {
  const std::regex filter(options.filter);
  const testbed::Runtime runtime({});
  std::printf("%-40s %12s %10s %8s  %s\n", "op/lengths/columns", "MB", "us", "GB/s", "CUB's time over ours");
  int timed = 0;
  for (const std::string kind : {"short", "uniform", "heavy_tailed", "mostly_empty", "one_list"}) {
    for (const std::string columns : {"1", "3", "64", "3_left", "64_left"}) {
      const std::string shape = "/" + kind + '/' += columns;
      const auto is_wanted = [&](const Job& job) { return std::regex_search(job.op + shape, filter); };
      // A tiny problem tells the ops' names, without the cost of making their arguments.
      if (std::ranges::none_of(jobs_on(problem_of("one_list", columns, kFewestElements)), is_wanted)) continue;
      for (const Job& job : jobs_on(problem_of(kind, columns, options.elements))) {
        if (!is_wanted(job)) continue;
        time_job(job.op + shape, job, options.rounds);
        ++timed;
      }
    }
  }
  if (timed == 0) throw std::invalid_argument("no workload matches '" + options.filter + "'");
  std::cout << timed << " workloads were timed on " << testbed::space_name() << ".\n";
}

}  // namespace
}  // namespace bench::beside_cub

int main(int argc, char** argv) try {
  bench::beside_cub::Options options;
  CLI::App app("Times the per-list ops on floats. With CUDA, it also times CUB and compares the results.");
  app.add_option("--elements", options.elements, "In each workload")
      ->check(CLI::Range(bench::beside_cub::kFewestElements, 1 << 30))
      ->capture_default_str();
  app.add_option("--rounds", options.rounds, "Timed calls of each")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  app.add_option("--filter", options.filter, "Only the workloads whose names contain this regular expression");
  CLI11_PARSE(app, argc, argv);
  bench::beside_cub::run(options);
} catch (const std::exception& error) {
  std::cerr << "serrate_cub: " << error.what() << '\n';
  return 2;
}
