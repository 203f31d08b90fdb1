// Times the per-list ops on five kinds of lengths, beside a copy, the hand loops and CUB.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <regex>
#include <stdexcept>
#include <utility>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "bench/cub/jobs.hpp"
#include "bench/options.hpp"
#include "bench/rounds.hpp"
#include "testing/runtime.hpp"

namespace bench::beside_cub {
namespace {

constexpr int kFewestElements = 64;

struct Options {
  std::int64_t elements = 1'000'000;
  int rounds = 20;
  std::string filter;
  std::string results;
};

// The first call is not timed, as it allocates scratch. A slow contender gets fewer rounds.
double median_seconds(const std::string& name, const Job& job, const std::function<void()>& run, int rounds) {
  constexpr double kMostSeconds = 0.1;
  run_as_region("warm-up", run);
  std::vector<double> seconds;
  for (double spent = 0; std::ssize(seconds) < rounds && spent < kMostSeconds; spent += seconds.back()) {
    job.free_results();
    const auto start = std::chrono::steady_clock::now();
    run_as_region(name, run);
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return median(seconds);
}

// A failure ends only the work that it happens in, as time on a GPU is short.
void attempt(const std::string& name, nlohmann::json& results, const std::function<void()>& work) try {
  work();
} catch (const std::exception& error) {
  std::cout << "\nFAILED " << name << ": " << error.what() << '\n' << std::flush;
  results["failed"].push_back(name);
}

// Prints its row, and adds it to the results.
void time_job(const std::string& name, const Job& job, int rounds, nlohmann::json& results) {
  std::printf("%-40s", name.c_str());
  std::fflush(stdout);
  const double ours = median_seconds(name, job, job.run, rounds);
  const auto bytes = static_cast<double>(job.bytes);
  std::printf(" %12.6f %10.1f %8.1f", bytes / 1e6, ours * 1e6, bytes / ours / 1e9);
  results["workloads"].push_back({{"name", name}, {"bytes", job.bytes}, {"seconds", {{"serrate", ours}}}});
  for (const Peer& peer : job.make_peers()) {
    const std::string region = name + " by " + peer.name;
    attempt(region, results, [&] {
      const double theirs = median_seconds(region, job, peer.run, rounds);
      if (peer.agrees && !peer.agrees()) throw std::runtime_error("the results differ");
      std::printf("  %s %.2f", peer.name.c_str(), theirs / ours);
      results["workloads"].back()["seconds"][peer.name] = theirs;
    });
  }
  std::cout << '\n' << std::flush;
}

void run(const Options& options) {
  const std::regex filter(options.filter);
  const testbed::Runtime runtime({});
  nlohmann::json results = {{"format", "serrate-cub"},
                            {"version", 1},
                            {"space", testbed::space_name()},
                            {"elements", options.elements},
                            {"workloads", nlohmann::json::array()},
                            {"failed", nlohmann::json::array()}};
  std::printf("%-40s %12s %10s %8s  %s\n", "op/lengths/columns", "MB", "us", "GB/s", "The others' time over ours");
  // One column first, as only that has CUB beside it.
  for (const auto& [count, is_left] : {std::pair{1, false}, {64, false}, {64, true}, {3, false}, {3, true}}) {
    for (const Kind& kind : kinds_of_lengths()) {
      const std::string shape = "/" + kind.name + '/' + std::to_string(count) + (is_left ? "_left" : "");
      const auto is_wanted = [&](const Job& job) { return std::regex_search(job.op + shape, filter); };
      // A tiny problem tells the ops' names, without the cost of making their arguments.
      if (std::ranges::none_of(jobs_on({{kFewestElements / count}, count, is_left}), is_wanted)) continue;
      attempt(shape, results, [&] {
        for (const Job& job : jobs_on({lengths_of(kind, options.elements / count), count, is_left})) {
          if (!is_wanted(job)) continue;
          attempt(job.op + shape, results, [&] { time_job(job.op + shape, job, options.rounds, results); });
          if (!options.results.empty()) write_whole(unfinished(options.results), results.dump(1) + '\n');
        }
      });
    }
  }
  if (!results["failed"].empty()) throw std::runtime_error("these failed: " + results["failed"].dump());
  if (results["workloads"].empty()) throw std::invalid_argument("no workload matches '" + options.filter + "'");
  if (!options.results.empty()) std::filesystem::rename(unfinished(options.results), options.results);
  std::cout << results["workloads"].size() << " workloads were timed on " << testbed::space_name() << ".\n";
}

}  // namespace
}  // namespace bench::beside_cub

int main(int argc, char** argv) try {
  bench::beside_cub::Options options;
  CLI::App app(
      "Times the per-list ops on floats beside a copy, the hand loops and, with CUDA, CUB. It compares the results.");
  app.add_option("--elements", options.elements, "In each workload")
      ->check(CLI::Range(bench::beside_cub::kFewestElements, 1 << 30))
      ->capture_default_str();
  app.add_option("--rounds", options.rounds, "Timed calls of each, unless they take over 0.1 s")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  app.add_option("--filter", options.filter, "Only the workloads whose names contain this regular expression");
  app.add_option("--json", options.results,
                 "Where the results go. Until the end they are in that name plus .unfinished.");
  CLI11_PARSE(app, argc, argv);
  bench::beside_cub::run(options);
} catch (const std::exception& error) {
  std::cerr << "serrate_cub: " << error.what() << '\n';
  return 2;
}
