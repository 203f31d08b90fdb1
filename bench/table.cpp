#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <optional>
#include <stdexcept>

#include <serrate/version.hpp>

#include "bench/report.hpp"
#include "bench/timing.hpp"
#include "testing/tuning.hpp"

namespace bench {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unnamed CPU";
}

// Another contender's time over Serrate's, by workload.
using Ratios = std::map<std::string, double>;

std::optional<Rounds> time_steadily(Race& race, const Settings& settings) {
  constexpr double kTooSlowToRepeat = 0.25;
  std::optional<Sample> slow_loop;
  return steady_rounds(settings.rounds, [&] {
    Round round;
    round["serrate"] = race.time("serrate", settings.round_seconds);
    round["copy"] = race.time("copy", settings.round_seconds);
    const Sample loop = slow_loop ? *slow_loop : race.time("loop", settings.round_seconds);
    if (!loop.disturbed && loop.seconds > kTooSlowToRepeat) slow_loop = loop;
    if (!std::isnan(loop.seconds)) round["loop"] = loop;
    for (const std::string& library : kLibraries) {
      const Sample sample = race.time(library, settings.round_seconds);
      if (!std::isnan(sample.seconds)) round[library] = sample;
    }
    return round;
  });
}

void print_lead(const Ratios& over_loop) {
  if (over_loop.empty()) return;
  double logs = 0;
  for (const auto& [name, ratio] : over_loop) logs += std::log(ratio);
  const auto [least, most] = std::ranges::minmax_element(over_loop, {}, &Ratios::value_type::second);
  std::printf("%zu have a Kokkos loop: %.1fx its speed as a geometric mean, from %.1fx (%s) to %.1fx (%s).\n",
              over_loop.size(), std::exp(logs / static_cast<double>(over_loop.size())), least->second,
              least->first.c_str(), most->second, most->first.c_str());
}

void print_near_a_copy(const Ratios& over_copy) {
  if (over_copy.empty()) return;
  const auto near = std::ranges::count_if(over_copy, [](const auto& row) { return row.second >= 0.75; });
  std::printf("%td of the %zu timed reach 75%% or more of the speed of a plain copy.\n", near, over_copy.size());
}

struct Table {
  nlohmann::json rows = nlohmann::json::array();
  std::vector<std::string> disturbed;
  Ratios over_copy, over_loop;

  // Times the workload, and prints the rest of its line.
  void add(const Workload& workload, const Settings& settings) {
    Race race(workload, settings.scale);
    std::optional<Rounds> rounds = time_steadily(race, settings);
    if (!rounds) {
      std::printf("%10s\n", "disturbed");
      disturbed.push_back(workload.name);
      return;
    }
    const double seconds = median(rounds->at("serrate"));
    over_copy[workload.name] = median(rounds->at("copy")) / seconds;
    std::printf("%10s %8.1f %8.0f%%", readable(seconds).c_str(),
                static_cast<double>(race.instance.bytes) / seconds / 1e9, 100 * over_copy[workload.name]);
    if (rounds->contains("loop")) {
      over_loop[workload.name] = median(rounds->at("loop")) / seconds;
      std::printf(" %14.1fx", over_loop[workload.name]);
    } else {
      (*rounds)["loop"].assign(rounds->at("serrate").size(), std::nan(""));  // stored as null
    }
    for (const std::string& library : kLibraries) {
      if (rounds->contains(library)) std::printf(" %10.2fx %s", median(rounds->at(library)) / seconds, library.c_str());
    }
    std::printf("\n");
    rows.push_back({{"name", workload.name}, {"bytes", race.instance.bytes}, {"seconds", *rounds}});
  }
};

}  // namespace

nlohmann::json context() {
  return {{"cpu", cpu_name()},
          {"last_cache_bytes", last_cache_bytes()},
          {"space", space_name()},
          {"threads", threads()},
          {"path", on_device() ? paths().front() : current_path()},
          {"serrate", SERRATE_VERSION_STRING},
          {"kokkos", kokkos_version()},
          {"compiler", __VERSION__}};
}

std::string readable(double seconds) {
  const char* unit = seconds < 1e-6 ? "ns" : seconds < 1e-3 ? "us" : "ms";
  char text[32];
  std::snprintf(text, sizeof text, "%.1f %s", seconds * (seconds < 1e-6 ? 1e9 : seconds < 1e-3 ? 1e6 : 1e3), unit);
  return text;
}

std::string machine() {
  return cpu_name() + "; " + space_name() + " with " + std::to_string(threads()) + " host thread(s), " +
         context()["path"].get<std::string>() + " path";
}

void print_table(const std::vector<Workload>& workloads, const Settings& settings,
                 const std::function<void(const nlohmann::json&)>& store) {
  std::printf("%s. Medians of %d alternating rounds, each result checked first.\n\n", machine().c_str(),
              settings.rounds);
  std::printf("%9s  %-34s %10s %8s %9s %15s %11s\n", "", "workload", "time", "GB/s", "of a copy", "vs Kokkos loop",
              "vs library");
  Table table;
  std::string failures;
  for (std::size_t number = 0; const Workload& workload : workloads) {
    const std::string progress = std::to_string(++number) + "/" + std::to_string(workloads.size());
    std::printf("%9s  %-34s ", progress.c_str(), workload.name.c_str());
    std::fflush(stdout);
    try {
      table.add(workload, settings);
    } catch (const std::exception& error) {
      std::printf("FAILED: %s\n", error.what());
      failures += "\n  " + workload.name + ": " + error.what();
    }
    store({{"format", "serrate-bench"},
           {"version", 1},
           {"context", context()},
           {"workloads", table.rows},
           {"disturbed", table.disturbed}});
  }

  std::printf("\n%zu workload(s) gave the reference's result.\n", table.rows.size() + table.disturbed.size());
  print_lead(table.over_loop);
  print_near_a_copy(table.over_copy);
  if (!table.disturbed.empty()) {
    std::printf("%zu had no steady time, as the cores were busy. Stop other programs, or try fewer --threads.\n",
                table.disturbed.size());
  }
  if (!failures.empty()) throw std::runtime_error("these workloads failed:" + failures);
}

}  // namespace bench
