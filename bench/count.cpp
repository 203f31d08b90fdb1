// Makes one counted call per workload under callgrind, which dumps a profile named after each. See ci/bench-gate.
// Usage: serrate_count FILTER JOB JOBS, where each of JOBS processes, numbered from 0, takes its share.

#include <algorithm>
#include <iostream>
#include <regex>
#include <stdexcept>
#include <string>

#include <valgrind/callgrind.h>

#include "bench/instance.hpp"
#include "engine/core/tuning.hpp"
#include "toolchain.hpp"

namespace bench {
namespace {

using serrate::detail::Path;

// The machine's own cache would make the counts differ between machines.
constexpr std::int64_t kStreamBytes = std::int64_t{32} << 20;
constexpr Scale kScale{.large_bytes = 8 << 20};

// The big sizes repeat the loop of the smaller ones, and the large variant has their streaming stores. On skewed lists,
// the other arithmetic walks as jagged_add does. The attention and ADL jobs are ops that have their own rows.
bool is_redundant(const Workload& workload) {
  return std::regex_match(workload.name, std::regex("(?!masked_fill/).*/1e[678]|jagged_(mul|add_two)/"
                                                    "(short|heavy_tail|one_huge)|.*/uniform_32|attention/.*|adl.*"));
}

Path pinned_path() {
  for (const Path path : {Path::avx2, Path::neon}) {
    if (is_supported(path)) return path;
  }
  throw std::runtime_error("this CPU has neither AVX2 nor NEON");
}

void count_instructions(const Workload& workload, Path path) {
  serrate::detail::tuning() = {.path = path, .stream_bytes = workload.large ? 0 : kStreamBytes, .forced_chunks = 0};
  const Instance instance(workload, kScale);
  instance.op.run(instance.first());  // resolves symbols and grows scratch
  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_TOGGLE_COLLECT;
  instance.op.run(instance.first());
  CALLGRIND_TOGGLE_COLLECT;
  CALLGRIND_DUMP_STATS_AT(workload.name.c_str());
  CALLGRIND_STOP_INSTRUMENTATION;
}

void run(const std::regex& filter, int job, int jobs) {
  const Runtime runtime({.space = "host", .threads = 1});
  const Path path = pinned_path();
  std::cout << "compiler: " SERRATE_COMPILER "\narchitecture: " SERRATE_ARCHITECTURE "\npath: " << name_of(path)
            << '\n';
  for (int turn = 0; const Workload& workload : standard_workloads()) {
    if (is_redundant(workload) || !std::regex_search(workload.name, filter) || turn++ % jobs != job) continue;
    count_instructions(workload, path);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  if (argc != 4 || !RUNNING_ON_VALGRIND) throw std::runtime_error("only callgrind can count; run ci/bench-gate");
  bench::run(std::regex(argv[1]), std::stoi(argv[2]), std::max(std::stoi(argv[3]), 1));
} catch (const std::exception& error) {
  std::cerr << "serrate_count: " << error.what() << '\n';
  return 2;
}
