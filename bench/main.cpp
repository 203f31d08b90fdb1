#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <regex>

#include <CLI/CLI.hpp>

#include "bench/report.hpp"
#include "npy.hpp"

namespace bench {
namespace {

struct CustomShape {
  std::string lengths_file;
  std::int64_t lists = 128;
  std::int64_t columns = 0;  // 0 until chosen
  std::int64_t longest = 0;
  std::string dtype;
};

const std::map<std::string, Type> kTypes = {{"half", Type::f16},   {"bfloat16", Type::bf16}, {"float", Type::f32},
                                            {"double", Type::f64}, {"int32", Type::i32},     {"int64", Type::i64}};

void require_memory(double elements, const std::string& what) {
  constexpr double kBytesPerElement = 64;  // the reference holds several copies, at eight bytes each
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (elements * kBytesPerElement <= memory) return;
  std::ostringstream text;
  text << what << " would have " << elements << " elements, too many to check in this machine's memory";
  throw std::invalid_argument(text.str());
}

Shape read_lengths(const std::string& file) {
  const Shape lengths = npy::read_integers(file);
  if (lengths.empty()) throw std::invalid_argument(file + " holds no lengths");
  const auto bad = std::ranges::find_if(lengths, [](std::int64_t length) { return length < 0; });
  if (bad != lengths.end()) {
    throw std::invalid_argument(file + ": entry " + std::to_string(bad - lengths.begin()) + " is " +
                                std::to_string(*bad) + ", but a length cannot be negative");
  }
  return lengths;
}

// A user's own lengths default to 1-D floats, and drawn ones to the standard 512 halves.
JaggedShape shape_of(const CustomShape& custom) {
  const bool own = !custom.lengths_file.empty();
  require_memory(static_cast<double>(custom.lists), "the lengths");
  JaggedShape shape;
  shape.lengths = own ? read_lengths(custom.lengths_file)
                      : uniform_lengths(custom.lists, custom.longest > 0 ? custom.longest : 128);
  shape.padded = custom.longest > 0 ? custom.longest : own ? std::ranges::max(shape.lengths) : 128;
  shape.columns = custom.columns > 0 ? custom.columns : own ? 1 : 512;
  shape.type = kTypes.at(!custom.dtype.empty() ? custom.dtype : own ? "float" : "half");

  const auto columns = static_cast<double>(shape.columns);
  const double rows = std::accumulate(shape.lengths.begin(), shape.lengths.end(), 0.0);
  require_memory(rows * columns, "the values");
  require_memory(static_cast<double>(shape.lengths.size()) * static_cast<double>(shape.padded) * columns,
                 "padded to " + std::to_string(shape.padded) + " (see --longest), the dense array");
  std::cerr << shape.lengths.size() << " lists of " << static_cast<std::int64_t>(rows) << " rows in all, padded to "
            << shape.padded << ", with " << shape.columns << " " << name_of(shape.type) << " column(s)\n";
  return shape;
}

// Whole or not at all.
void write_results(const std::filesystem::path& file, const nlohmann::json& rows) {
  const std::filesystem::path partial = file.string() + ".partial";
  std::ofstream stream(partial);
  stream << nlohmann::json{{"format", "serrate-bench"}, {"version", 1}, {"context", context()}, {"workloads", rows}}
                .dump(1)
         << '\n';
  stream.close();
  if (!stream) throw std::runtime_error("cannot write " + partial.string());
  std::filesystem::rename(partial, file);
}

int run(int argc, char** argv) {
  RuntimeOptions runtime_options;
  Settings settings;
  CustomShape custom;
  std::string filter;
  std::string results;
  bool list = false;
  bool serving = false;
  CLI::App app("Checks each workload against the reference, then times it beside a plain copy and a Kokkos loop.");
  runtime_options.add_to(app);
  const auto positive = CLI::Range(std::int64_t{1}, std::int64_t{1} << 40).description("");
  app.add_option("--filter", filter, "Only workloads whose names contain this regular expression");
  app.add_flag("--list", list, "Print the workloads' names");
  app.add_option("--rounds", settings.rounds, "Rounds per workload")->check(positive)->capture_default_str();
  app.add_option("--scale", settings.scale.times, "Make each workload this many times as large")->check(positive);
  app.add_option("--large-bytes", settings.scale.large_bytes,
                 "Bytes moved by the large workloads (default: 4 x the last cache)")
      ->check(positive);
  app.add_option("--json", results, "Also write the results to this file");
  app.add_flag("--serve", serving, "Take commands from a script");
  CLI::App* shape = app.add_option_group("Jagged shape", "Any of these times the jagged ops alone, on that shape");
  CLI::Option* lists =
      shape->add_option("--lists", custom.lists, "Number of lists, with uniform lengths (default: 128)")
          ->check(positive);
  shape->add_option("--lengths", custom.lengths_file, "A .npy file of your own list lengths")->excludes(lists);
  shape->add_option("--columns", custom.columns, "Columns; 1 for 1-D values (default: 512, or 1 with --lengths)")
      ->check(positive);
  shape
      ->add_option("--longest", custom.longest,
                   "Padded length, and the limit of drawn lengths (default: 128, or the file's longest)")
      ->check(positive);
  shape->add_option("--dtype", custom.dtype, "Element type (default: half, or float with --lengths)")
      ->check(CLI::IsMember(kTypes));
  CLI11_PARSE(app, argc, argv);
  if (!results.empty() && !std::filesystem::is_directory(std::filesystem::absolute(results).parent_path())) {
    throw std::invalid_argument("the folder of " + results + " does not exist");
  }

  const Runtime runtime(runtime_options);
  std::vector<Workload> workloads = standard_workloads();
  if (shape->count_all() > 0) workloads = jagged_workloads("custom", [chosen = shape_of(custom)] { return chosen; });
  std::erase_if(workloads, [pattern = std::regex(filter)](const Workload& workload) {
    return !std::regex_search(workload.name, pattern);
  });
  if (workloads.empty()) throw std::invalid_argument("no workload matches '" + filter + "'; see --list");

  if (list) {
    for (const Workload& workload : workloads) std::cout << workload.name << '\n';
  } else if (serving) {
    serve(workloads, settings);
  } else if (const nlohmann::json rows = print_table(workloads, settings); !results.empty()) {
    write_results(results, rows);
  }
  return 0;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try { return bench::run(argc, argv); } catch (const std::regex_error& error) {
  std::cerr << "serrate_bench: --filter is not a regular expression: " << error.what() << '\n';
  return 2;
} catch (const std::exception& error) {
  std::cerr << "serrate_bench: " << error.what() << '\n';
  return 2;
}
