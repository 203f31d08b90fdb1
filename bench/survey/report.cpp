#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>

#include <nlohmann/json.hpp>

#include "bench/report.hpp"
#include "bench/rounds.hpp"
#include "bench/survey/survey.hpp"

namespace bench::survey {
namespace {

using Results = std::vector<Result>;

// Below this the time is mostly that of the launch.
constexpr double kShortestLoop = 20e-6;

struct Band {
  double below;
  char mark;
  const char* name;
};
constexpr Band kBands[] = {{0.6, 'X', "below 0.6"}, {0.9, 'x', "0.6 to 0.9"}, {1.1, '=', "0.9 to 1.1"},
                           {2, '+', "1.1 to 2"},    {4, '*', "2 to 4"},       {INFINITY, '#', "4 and more"}};

const Band& band_of(double ratio) {
  return *std::find_if(kBands, std::end(kBands) - 1, [&](const Band& band) { return ratio < band.below; });
}

Results those(Results results, const std::function<bool(const Result&)>& is_kept) {
  std::erase_if(results, std::not_fn(is_kept));
  return results;
}

double geometric_mean(const Results& results) {
  double logs = 0;
  for (const Result& result : results) logs += std::log(result.ratio());
  return std::exp(logs / static_cast<double>(results.size()));
}

double percent(std::size_t part, const Results& all) {
  return 100 * static_cast<double>(part) / static_cast<double>(all.size());
}

// One column of the picture.
struct Value {
  std::string name;
  std::function<bool(const Case&)> holds;
};

std::vector<std::vector<Value>> dimensions() {
  std::vector<std::vector<Value>> all(5);
  for (int i = 0; const std::string& name : kLengthNames)
    all[0].push_back({name, [value = static_cast<Lengths>(i++)](const Case& of) { return of.lengths == value; }});
  for (const std::int64_t count : kColumns)
    all[1].push_back({std::to_string(count), [=](const Case& of) { return of.columns == count; }});
  for (int i = 0; const std::string& name : kLayoutNames)
    all[2].push_back({name, [value = static_cast<Layout>(i++)](const Case& of) { return of.layout == value; }});
  for (const Type type : kTypes) all[3].push_back({name_of(type), [=](const Case& of) { return of.type == type; }});
  for (int i = 0; const std::string& name : kSizeNames)
    all[4].push_back({name, [value = static_cast<Size>(i++)](const Case& of) { return of.size == value; }});
  return all;
}

void print_line(const std::string& start, const std::function<char(const Value&)>& mark_of) {
  std::string line = start;
  for (const std::vector<Value>& dimension : dimensions()) {
    line += "  ";
    for (const Value& value : dimension) line += {' ', mark_of(value)};
  }
  std::printf("%s\n", line.substr(0, line.find_last_not_of(' ') + 1).c_str());
}

// The values' names are written downwards. `results` has the worst first.
void print_picture(const Results& results) {
  constexpr std::size_t kLongestName = 12;
  std::printf("\nThe worst ratio of each op, by lengths, columns, layout, type and size:\n\n");
  for (std::size_t left = kLongestName; left > 0; --left) {
    print_line(left > 1 ? std::string(41, ' ') : "op                            cases  mean", [&](const Value& value) {
      return left > value.name.size() ? ' ' : value.name[value.name.size() - left];
    });
  }
  for (const Op& op : ops()) {
    const Results own = those(results, [&](const Result& result) { return result.of.op == op.name; });
    if (own.empty()) continue;
    char start[64];
    std::snprintf(start, sizeof start, "%-30s %4zu %5.1f", op.name.c_str(), own.size(), geometric_mean(own));
    print_line(start, [&](const Value& value) {
      const auto worst = std::ranges::find_if(own, value.holds, &Result::of);
      return worst == own.end() ? '.' : band_of(worst->ratio()).mark;
    });
  }
}

void print_distribution(const Results& results) {
  std::printf("\nThe loop's time over Serrate's:\n");
  for (const Band& band : kBands) {
    const std::size_t count =
        those(results, [&](const Result& result) { return &band_of(result.ratio()) == &band; }).size();
    const std::string bar(std::lround(percent(count, results) / 2), band.mark);
    std::printf("  %c %-11s %5zu %5.1f%%  %s\n", band.mark, band.name, count, percent(count, results), bar.c_str());
  }
}

// `results` has the worst first.
void print_figures(const char* which, const Results& results) {
  if (results.empty()) return;
  std::vector<double> ratios;
  for (const Result& result : results) ratios.push_back(result.ratio());
  const auto level = std::ranges::count_if(ratios, [](double ratio) { return ratio >= 0.9; });
  std::printf("%-22s %6zu %15.2f %7.2f %12.1f%% %6.2f\n", which, results.size(), geometric_mean(results),
              median(ratios), percent(level, results), ratios.front());
}

// The loop is easiest to beat where it calls libm or converts halves, one element at a time.
bool is_math_or_half(const Result& result) {
  return op_named(result.of.op).ulp > 0 || result.of.type == Type::f16 || result.of.variant.makes_halves;
}

void print_summary(const Results& results) {
  std::printf("\n%-22s %6s %15s %7s %13s %6s\n", "", "shapes", "geometric mean", "median", "at least 0.9", "least");
  print_figures("All", results);
  print_figures("Without math and half", those(results, std::not_fn(is_math_or_half)));
}

void print_worst(const Results& results, std::int64_t large_bytes) {
  constexpr std::size_t kShown = 20;
  std::string options = " --threads " + std::to_string(threads());
  if (!is_default_space()) options += " --space host";
  if (large_bytes > 0) options += " --large-bytes " + std::to_string(large_bytes);
  std::printf("\nThe worst cases:\n%6s %10s %10s  to run it again\n", "ratio", "Serrate", "loop");
  for (std::size_t i = 0; i < std::min(kShown, results.size()); ++i) {
    const Result& result = results[i];
    std::printf("%6.2f %10s %10s  ci/bench%s --case %s\n", result.ratio(), readable(result.serrate_seconds).c_str(),
                readable(result.loop_seconds).c_str(), options.c_str(), result.of.name().c_str());
  }
}

}  // namespace

void print(const Results& results, std::int64_t large_bytes) {
  // A single case is shown however short it is.
  Results counted =
      those(results, [&](const Result& one) { return one.loop_seconds > kShortestLoop || results.size() == 1; });
  std::ranges::sort(counted, {}, &Result::ratio);
  std::printf("%s. %zu workload(s) gave the reference's result.\n", machine().c_str(), results.size());
  if (counted.size() < results.size())
    std::printf("The loop takes at most 20 us on %zu of them, which are left out below.\n",
                results.size() - counted.size());
  if (const auto disturbed = std::ranges::count_if(results, &Result::is_disturbed); disturbed > 0)
    std::printf("The cores were busy during %td of them, whose times may be far off.\n", disturbed);
  if (counted.empty()) return;
  if (counted.size() > 1) {
    print_picture(counted);
    print_distribution(counted);
    print_summary(counted);
  }
  print_worst(counted, large_bytes);
}

nlohmann::json stored(const Results& results) {
  nlohmann::json rows = nlohmann::json::array();
  for (const Result& result : results) {
    rows.push_back({{"name", result.of.name()},
                    {"seconds", {{"serrate", result.serrate_seconds}, {"loop", result.loop_seconds}}},
                    {"disturbed", result.is_disturbed}});
  }
  return {{"format", "serrate-survey"}, {"version", 1}, {"context", context()}, {"workloads", rows}};
}

}  // namespace bench::survey
