#include "bench/options.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <regex>
#include <stdexcept>
#include <thread>

#include <CLI/CLI.hpp>

#include "lengths.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kLargest = std::int64_t{1} << 40;
constexpr int kMostRounds = 100'000;

// OpenMP crashes where the system cannot start the threads.
int most_threads() { return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1024); }

CLI::Validator between(std::int64_t least, std::int64_t most) { return CLI::Range(least, most).description(""); }

std::vector<std::int64_t> read_lengths(const std::string& option, const std::string& file, npy::Holds holds) {
  if (file.empty()) throw std::invalid_argument(option + " takes a .npy file, but the name is empty");
  std::vector<std::int64_t> lengths = npy::read_lengths(file, holds);
  if (lengths.empty()) throw std::invalid_argument(file + " holds no lists");
  return lengths;
}

void check_filter(const std::string& filter) {
  try {
    matcher(filter);
  } catch (const std::regex_error& error) {
    throw std::invalid_argument(std::string("--filter is not a regular expression: ") + error.what());
  }
}

fs::path partial_of(const fs::path& file) { return file.string() + ".partial"; }

void check_results_file(const fs::path& file) {
  if (!file.has_filename() || (fs::exists(file) && !fs::is_regular_file(file))) {
    throw std::invalid_argument("--json takes a file, which '" + file.string() + "' is not");
  }
  if (!fs::is_directory(fs::absolute(file).parent_path())) {
    throw std::invalid_argument("the folder of " + file.string() + " does not exist");
  }
  if (!std::ofstream(partial_of(file))) throw std::invalid_argument("cannot write " + file.string());
  fs::remove(partial_of(file));
}

void add_run_options(CLI::App& app, Options& options) {
  app.add_flag("--all", options.all, "Time every workload, and not only the headline ones");
  app.add_option("--filter", options.filter, "All workloads whose names contain this regular expression");
  app.add_flag("--list", options.list, "Print the workloads' names");
  app.add_option("--space", options.space, "Execution space")->check(CLI::IsMember({"default", "host", "device"}));
  app.add_option("--threads", options.threads, "Host threads (default: all)")->check(between(0, most_threads()));
  app.add_option("--rounds", options.rounds, "Rounds per workload")
      ->check(between(1, kMostRounds))
      ->capture_default_str();
  app.add_option("--scale", options.scale, "Make each workload this many times as large")->check(between(1, kLargest));
  app.add_option("--large-bytes", options.large_bytes,
                 "Bytes moved by the large workloads (default: 4 x the last cache)")
      ->check(between(1, kLargest));
  app.add_flag("--serve", options.serve, "Take commands from a script");
}

void add_survey_options(CLI::App& app, Options& options) {
  constexpr std::int64_t kMostDrawn = 1'000'000;
  CLI::Option* survey = app.add_option("--survey", options.survey, "Time this many drawn workloads beside their loops")
                            ->check(between(1, kMostDrawn));
  app.add_option("--seed", options.seed, "Of the survey")
      ->needs(survey)
      ->check(between(0, INT64_MAX))
      ->capture_default_str();
  CLI::Option* one = app.add_option("--case", options.survey_case, "Time one workload of the survey, by its name")
                         ->excludes(survey)
                         ->excludes("--filter");
  for (const char* other : {"--all", "--rounds", "--scale", "--serve", "--events"}) {
    survey->excludes(other);
    one->excludes(other);
  }
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv, Pipes pipes) {
  Options options;
  ShapeOptions shape;
  std::string results;
  std::string lists_file;
  std::string events_folder;
  CLI::App app("Checks each workload against the reference, then times it beside a plain copy and a Kokkos loop.");
  add_run_options(app, options);
  app.add_option("--json", results, "Also write the results to this file");
  app.add_option("--events", events_folder,
                 "Time the ADL queries alone, on 2 million events resampled from this folder");
  add_survey_options(app, options);
  CLI::App* group =
      app.add_option_group("Jagged shape", "Any of these times the padding and per-list ops alone, on that shape");
  group->add_option("--lists", shape.lists, "Number of lists, with uniform lengths (default: 128)")
      ->check(between(1, kLargest));
  const CLI::Option* lengths =
      group->add_option("--lengths", lists_file, "A .npy file of your own list lengths")->excludes("--lists");
  const CLI::Option* offsets =
      group
          ->add_option("--offsets", lists_file,
                       "Or of their offsets. With --events and no file: its lengths are offsets")
          ->expected(0, 1)
          ->excludes("--lists")
          ->excludes("--lengths");
  group->add_option("--columns", shape.columns, "Columns; 1 for 1-D values (default: 512, or 1 with a file)")
      ->check(between(1, kLargest));
  group
      ->add_option("--longest", shape.longest,
                   "Padded length, and the limit of drawn lengths (default: 128, or the file's longest)")
      ->check(between(1, kLargest));
  group->add_option("--dtype", shape.dtype, "Element type (default: half, or float with a file)")
      ->check(CLI::IsMember({"half", "bfloat16", "float", "double", "int32", "int64"}));
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp& help) {
    app.exit(help);
    return std::nullopt;
  }

  if (options.filter) check_filter(*options.filter);
  if (app.count("--json") > 0) {
    check_results_file(results);
    options.results = results;
  }
  const npy::Holds holds = *offsets ? npy::Holds::offsets : npy::Holds::lengths;
  if (app.count("--events") > 0) {
    if (group->count_all() > offsets->count() || !lists_file.empty())
      throw std::invalid_argument("--events goes with no option of the jagged shape but --offsets without a file");
    options.events = adl::read_events(events_folder, holds);
    if (options.events->met.empty()) throw std::invalid_argument(events_folder + " holds no events");
    return options;
  }
  if ((*lengths || *offsets) && (pipes == Pipes::read || !fs::is_fifo(lists_file))) {
    shape.own_lengths = read_lengths((*offsets ? offsets : lengths)->get_name(), lists_file, holds);
    if (group->count("--columns") == 0) shape.columns = 1;
    if (group->count("--longest") == 0) shape.longest = std::ranges::max(shape.own_lengths);
    if (group->count("--dtype") == 0) shape.dtype = "float";
  }
  if ((options.survey || options.survey_case) && group->count_all() > 0)
    throw std::invalid_argument("the survey draws its own shapes, and goes with no option of the jagged shape");
  if (group->count_all() > 0) options.shape = shape;
  return options;
}

std::function<bool(const std::string&)> matcher(const std::string& filter) {
  return [pattern = std::regex(filter)](const std::string& name) { return std::regex_search(name, pattern); };
}

fs::path unfinished(const fs::path& file) { return fs::path(file) += ".unfinished"; }

void write_whole(const fs::path& file, const std::string& text) {
  std::ofstream stream(partial_of(file));
  stream << text;
  stream.close();
  std::error_code error;
  if (stream) fs::rename(partial_of(file), file, error);
  if (!stream || error) {
    fs::remove(partial_of(file), error);
    throw std::runtime_error("cannot write " + file.string());
  }
}

double memory_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace bench
