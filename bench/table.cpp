#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>

#include <serrate/version.hpp>

#include "bench/report.hpp"
#include "bench/timing.hpp"

namespace bench {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unnamed CPU";
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[samples.size() / 2] + samples[(samples.size() - 1) / 2]) / 2;
}

std::string readable(double seconds) {
  const char* unit = seconds < 1e-6 ? "ns" : seconds < 1e-3 ? "us" : "ms";
  char text[32];
  std::snprintf(text, sizeof text, "%.1f %s", seconds * (seconds < 1e-6 ? 1e9 : seconds < 1e-3 ? 1e6 : 1e3), unit);
  return text;
}

}  // namespace

nlohmann::json context() {
  return {{"cpu", cpu_name()},
          {"last_cache_bytes", serrate::detail::last_cache_bytes()},
          {"space", space_name()},
          {"threads", threads()},
          {"path", name_of(on_device() ? serrate::detail::Path::portable : serrate::detail::tuning().path)},
          {"serrate", SERRATE_VERSION_STRING},
          {"kokkos", kokkos_version()},
          {"compiler", __VERSION__}};
}

nlohmann::json print_table(const std::vector<Workload>& workloads, const Settings& settings) {
  std::printf(
      "%s; %s with %d host thread(s), %s path. Medians of %d alternating rounds, each result checked first.\n\n",
      cpu_name().c_str(), space_name().c_str(), threads(), context()["path"].get<std::string>().c_str(),
      settings.rounds);
  std::printf("%9s  %-34s %10s %8s %9s %15s\n", "", "workload", "time", "GB/s", "of a copy", "vs Kokkos loop");
  nlohmann::json rows = nlohmann::json::array();
  for (const Workload& workload : workloads) {
    const std::string progress = std::to_string(rows.size() + 1) + "/" + std::to_string(workloads.size());
    std::printf("%9s  %-34s ", progress.c_str(), workload.name.c_str());
    std::fflush(stdout);
    Race race(workload, settings.scale);
    std::map<std::string, std::vector<double>> samples;
    for (int round = 0; round < settings.rounds; ++round) {
      for (const std::string who : {"serrate", "copy", "loop"}) {
        constexpr double kTooSlowToRepeat = 0.25;
        if (round == 0 || who != "loop" || samples[who][0] < kTooSlowToRepeat)
          samples[who].push_back(race.time(who, settings.round_seconds));
      }
    }
    const double seconds = median(samples["serrate"]);
    std::printf("%10s %8.1f %8.0f%%", readable(seconds).c_str(),
                static_cast<double>(race.instance.bytes) / seconds / 1e9, 100 * median(samples["copy"]) / seconds);
    if (!std::isnan(samples["loop"][0])) std::printf(" %14.1fx", median(samples["loop"]) / seconds);
    std::printf("\n");
    rows.push_back({{"name", workload.name}, {"bytes", race.instance.bytes}, {"seconds", samples}});
  }
  return rows;
}

}  // namespace bench
