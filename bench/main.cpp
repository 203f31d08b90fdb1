#include <algorithm>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>

#include "bench/options.hpp"
#include "bench/report.hpp"
#include "bench/survey/survey.hpp"
#include "testing/events.hpp"

namespace bench {
namespace {

const std::map<std::string, Type> kTypes = {{"half", Type::f16},   {"bfloat16", Type::bf16}, {"float", Type::f32},
                                            {"double", Type::f64}, {"int32", Type::i32},     {"int64", Type::i64}};

void require_memory(double bytes, const std::string& what) {
  if (bytes <= memory_bytes()) return;
  std::ostringstream text;
  text.precision(3);
  text << what << " would take about " << bytes / 1e9 << " GB to check and time, and this machine's memory is "
       << memory_bytes() / 1e9 << " GB";
  throw std::invalid_argument(text.str());
}

std::vector<Workload> workloads_on(const ShapeOptions& options) {
  require_memory(static_cast<double>(options.lists) * kBytesToCheckAnElement, "so many --lists");
  const JaggedShape shape{
      .lengths = options.own_lengths.empty() ? uniform_lengths(options.lists, options.longest) : options.own_lengths,
      .columns = options.columns,
      .padded = options.longest,
      .type = kTypes.at(options.dtype)};
  const double row_bytes = static_cast<double>(shape.columns) * kBytesToCheckAnElement;
  const auto lists = static_cast<double>(shape.lengths.size());
  const double rows = std::accumulate(shape.lengths.begin(), shape.lengths.end(), 0.0);
  require_memory((rows + lists) * row_bytes, "these lists and columns");
  std::cerr << shape.lengths.size() << " lists of " << static_cast<std::int64_t>(rows) << " rows in all, padded to "
            << shape.padded << ", with " << shape.columns << " " << options.dtype << " column(s)\n";

  std::vector<Workload> workloads;
  std::vector<std::string> too_large;
  if (lists * static_cast<double>(shape.padded) * row_bytes <= memory_bytes()) {
    workloads = padding_workloads("custom", [shape] { return JaggedShape(shape); });
  } else {
    too_large.emplace_back("the padding ops (see --longest)");
  }
  std::ranges::move(list_workloads("custom", shape, too_large), std::back_inserter(workloads));
  for (const std::string& name : too_large) std::cerr << "Left out, as too large to check: " << name << '\n';
  return workloads;
}

std::vector<Workload> workloads_on(const adl::EventColumns& events) {
  if (!is_default_space()) throw std::invalid_argument("the ADL queries run on the default execution space only");
  return adl_workloads("resampled", [&events](std::int64_t count) { return resampled_events(events, count); });
}

bool wants_headlines(const Options& options) {
  return !options.all && !options.filter && !options.list && !options.serve && !options.shape && !options.events;
}

std::vector<Workload> chosen_workloads(const Options& options) {
  if (wants_headlines(options)) return headline_workloads();
  std::vector<Workload> workloads = options.events  ? workloads_on(*options.events)
                                    : options.shape ? workloads_on(*options.shape)
                                                    : standard_workloads();
  const std::string filter = options.filter.value_or("");
  std::erase_if(workloads, [matches = matcher(filter)](const Workload& workload) { return !matches(workload.name); });
  if (workloads.empty()) throw std::invalid_argument("no workload matches '" + filter + "'; see --list");
  return workloads;
}

void require_memory(const std::vector<Workload>& workloads, Scale scale) {
  for (const Workload& workload : workloads) {
    if (scale.times > 1) {
      require_memory(memory_needed(workload, scale), "at this --scale, " + workload.name);
    } else if (workload.large && scale.large_bytes > 0) {
      require_memory(memory_needed(workload, scale), "with these --large-bytes, " + workload.name);
    }
  }
}

void run_survey(const Options& options) {
  const std::vector<Op> surveyed = survey::surveyed_ops();
  std::vector<survey::Case> cases = options.survey_case
                                        ? std::vector{survey::case_named(*options.survey_case, surveyed)}
                                        : survey::drawn_cases(options.survey.value_or(0), options.seed, surveyed);
  const std::string filter = options.filter.value_or("");
  std::erase_if(cases, [matches = matcher(filter)](const survey::Case& drawn) { return !matches(drawn.name()); });
  if (cases.empty()) throw std::invalid_argument("no drawn workload matches '" + filter + "'; see --list");
  if (options.list) {
    for (const survey::Case& drawn : cases) std::cout << drawn.name() << '\n';
    return;
  }
  // The arguments, the numbers that they are made from, and two outputs to compare.
  constexpr double kCopies = 10;
  require_memory(kCopies * static_cast<double>(options.large_bytes), "with these --large-bytes, the survey");
  const std::vector<survey::Result> results = survey::run(cases, options.large_bytes);
  survey::print(results, options.large_bytes);
  if (options.results) write_whole(*options.results, survey::stored(results).dump(1) + '\n');
}

void run(const Options& options) {
  const Runtime runtime({.space = options.space, .threads = options.threads});
  if (options.survey || options.survey_case) return run_survey(options);
  const std::vector<Workload> workloads = chosen_workloads(options);
  if (options.list) {
    for (const Workload& workload : workloads) std::cout << workload.name << '\n';
    return;
  }
  const Settings settings{.scale = {.times = options.scale, .large_bytes = options.large_bytes},
                          .rounds = options.rounds};
  require_memory(workloads, settings.scale);
  if (options.serve) {
    serve(workloads, settings);
    return;
  }
  print_table(workloads, settings, [&](const nlohmann::json& results) {
    if (options.results) write_whole(unfinished(*options.results), results.dump(1) + '\n');
  });
  if (options.results) std::filesystem::rename(unfinished(*options.results), *options.results);
  if (wants_headlines(options)) {
    std::cout << "--all times all " << standard_workloads().size() << " workloads, and --filter chooses among them.\n";
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  if (const auto options = bench::parse_options(argc, argv)) bench::run(*options);
} catch (const std::exception& error) {
  std::cerr << "serrate_bench: " << error.what() << '\n';
  return 2;
}
