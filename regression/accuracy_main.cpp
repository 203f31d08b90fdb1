#include <cstdio>
#include <regex>

#include <CLI/CLI.hpp>

#include "regression/accuracy.hpp"
#include "testing/runtime.hpp"

using namespace testbed;

int main(int argc, char** argv) try {
  RuntimeOptions options;
  std::string filter = ".*";
  std::int64_t floats = 200'000;
  std::int64_t doubles = 200'000;
  CLI::App app(
      "Reports each unary op's worst error against the reference. It takes all 16-bit inputs, and every path.");
  options.add_to(app);
  app.add_option("--op", filter, "Regular expression for the whole name of an op");
  app.add_option("--floats", floats, "Floats to take; 4294967296 is all of them")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--doubles", doubles, "Doubles to take")->check(CLI::PositiveNumber)->capture_default_str();
  for (CLI::Option* option : app.get_options()) option->take_last();
  CLI11_PARSE(app, argc, argv);
  const Runtime runtime(options);

  int swept = 0;
  int failures = 0;
  std::printf("%-11s %-9s %11s %10s  %s\n", "op", "type", "inputs", "worst ULP", "at");
  for (const UnaryOp& op : unary_ops()) {
    if (!std::regex_match(op.name, std::regex(filter))) continue;
    for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64}) {
      const auto found = regression::sweep(op, type,
                                           type == Type::f64   ? doubles
                                           : type == Type::f32 ? floats
                                                               : 1 << 16);
      std::printf("%-11s %-9s %11lld ", op.name, name_of(type), static_cast<long long>(found.inputs));
      if (found.worst_ulp == 0) {
        std::printf("%10s  all correctly rounded", op.ulp == 0 ? "exact" : "0.5");
      } else {
        std::printf("%10.4f  %s", found.worst_ulp, text_of(type, found.worst_input).c_str());
      }
      if (found.worst_ulp > op.bound(type)) std::printf("  FAILED: the bound is %g", op.bound(type));
      if (found.path_differences > 0)
        std::printf("  FAILED: the paths differ on %lld inputs", static_cast<long long>(found.path_differences));
      std::printf("\n");
      std::fflush(stdout);
      failures += found.worst_ulp > op.bound(type) || found.path_differences > 0 ? 1 : 0;
      ++swept;
    }
  }
  if (swept == 0) throw std::invalid_argument("no unary op matches '" + filter + "'");
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "serrate_accuracy: %s\n", error.what());
  return 2;
}
