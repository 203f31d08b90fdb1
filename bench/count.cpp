// Makes one counted call per workload under callgrind, which dumps a profile named after each. See ci/bench-gate.
// Usage: serrate_count FILTER JOB JOBS, where each of JOBS processes, numbered from 0, takes its share.

#include <algorithm>
#include <iostream>
#include <regex>
#include <stdexcept>
#include <string>

#include <valgrind/callgrind.h>

#include "bench/instance.hpp"
#include "bench/survey/cases.hpp"
#include "engine/core/tuning.hpp"
#include "toolchain.hpp"

namespace bench {
namespace {

using serrate::detail::Path;

// The machine's own cache would make the counts differ between machines.
constexpr std::int64_t kStreamBytes = std::int64_t{32} << 20;
constexpr Scale kScale{.large_bytes = 8 << 20};

Path pinned_path() {
  for (const Path path : {Path::avx2, Path::neon}) {
    if (is_supported(path)) return path;
  }
  throw std::runtime_error("this CPU has neither AVX2 nor NEON");
}

// Shapes of the survey that each need a kernel or a route of their own.
constexpr const char* kShapes[] = {
    "put_along_axis/3/right/float/index64/l2",
    "index_add/1/right/half/index64/few_keys/l2",
    "index_add/16/left/float/index32/few_keys/l2",
    "take/3/right/double/index64/l2",
    "take_along_axis/2/right/float/index32/l2",
    "mul/3/right/double/per_row/l2",
    "neg/1/column/double/l2",
    "sum/3/right/double/axis_1/l2",
    "argmax/7/right/double/axis_1/l2",
    "any/3/right/axis_1/l2",
    "all/512/right/axis_0/l2",
    "jagged_any/poisson_3/1/right/index32/l2",
    "jagged_sum/poisson_3/1/column/float/index64/l2",
    "jagged_sum/poisson_3/3/right/double/index64/l2",
    "jagged_sum/poisson_3/3/left/double/index64/l2",
    "jagged_sum/mostly_empty/1/right/float/index64/l2",
    "jagged_sum/ones/4/right/float/index32/l2",
    "jagged_max/poisson_3/3/right/float/index32/l2",
    "jagged_argmax/poisson_30/1/right/float/index64/l2",
    "jagged_argmax/mostly_empty/1/right/float/index64/l2",
    "jagged_cumsum/poisson_30/3/right/int32/index64/l2",
    "jagged_cumsum/mostly_empty/1/right/float/index64/l2",
    "jagged_softmax/mostly_empty/1/right/float/index64/l2",
    "jagged_broadcast/poisson_30/3/right/double/index64/l2",
    "jagged_broadcast/poisson_3/3/left/double/index64/l2",
    "jagged_broadcast/mostly_empty/1/right/float/index64/l2",
    "jagged_take/poisson_3/3/right/double/index64/l2",
    "jagged_pool/poisson_30/3/left/float/index64/l2",
    "embedding_bag/poisson_30/3/left/float/index64/l2",
    "embedding_bag/mostly_empty/16/right/float/index64/l2",
    "embedding_dot/poisson_30/3/left/float/index64/l2",
    "jagged_dot/poisson_3/3/right/double/index64/l2",
    "jagged_dot/to_127/2/left/double/index32/l2",
    "jagged_dense_bmm/poisson_3/3/right/float/index64/l2",
    "jagged_jagged_bmm/poisson_30/3/right/float/index64/l2",
    "jagged_to_dense/poisson_30/1/column/float/index64/l2",
    "jagged_add/poisson_3/4/right/float/index64/l2",
    "jagged_add/mostly_empty/7/left/float/index64/l2",
    "jagged_add_to_dense/poisson_30/2/right/double/index64/l2",
    "jagged_top_k/to_127/1/right/float/index64/k_1/l2",
    "jagged_sort/to_127/1/right/float/index64/in_order/l2",
    "prod/64/right/float/axis_1/l2",
    "var/3/right/float/axis_1/l2",
    "logsumexp/64/right/float/axis_0/l2",
    "cumsum/64/right/float/axis_0/l2",
    "cumsum/3/right/float/axis_1/l2",
    "filter/1/right/float/l2",
    "unique/1/right/int64/l2",
    "jagged_var/to_127/1/right/float/index64/l2",
    "jagged_count_nonzero/poisson_30/16/right/int32/index64/l2",
    "jagged_nan_mean/poisson_3/1/right/float/index64/l2",
    "jagged_nan_max/poisson_30/4/right/float/index64/l2",
    "jagged_mul_per_list/poisson_30/16/right/float/index64/row/l2",
    "jagged_sub_per_list/poisson_3/1/right/float/index64/l2",
    "jagged_reverse/poisson_30/3/right/float/index64/l2",
    "jagged_searchsorted/to_127/1/right/float/index64/l2",
    "jagged_flatten/poisson_3/index64/l2",
    "permute_keys/poisson_30/1/right/int64/index64/l2",
    "select_samples/poisson_30/1/right/int64/index64/l2",
    "embedding_bag_max/poisson_30/64/right/float/index64/l2",
    "embedding_bag_padded/poisson_30/64/right/float/index64/l2",
    "embedding_bag_backward/poisson_30/64/right/float/index64/many_keys/l2",
    "jagged_pool_backward/poisson_30/64/right/float/index64/l2",
    "jagged_dot_backward/poisson_30/64/right/float/index64/l2",
    "embedding_attention/poisson_30/64/right/half/index64/l2",
    "shared_bmm/poisson_3/64/right/float/index64/l2",
};

void count_one_call(const std::string& name, Arguments& arguments) {
  arguments.run(arguments.call.run, [&](BoundCall call) {
    call();  // resolves symbols and grows scratch
    CALLGRIND_START_INSTRUMENTATION;
    CALLGRIND_TOGGLE_COLLECT;
    call();
    CALLGRIND_TOGGLE_COLLECT;
    CALLGRIND_DUMP_STATS_AT(name.c_str());
    CALLGRIND_STOP_INSTRUMENTATION;
  });
}

void count_shape(const std::string& name, Path path) {
  serrate::detail::tuning() = {.path = path, .cached_bytes = kStreamBytes, .forced_chunks = 0};
  const Call call = survey::call_of(survey::case_named(name, ops()), survey::kSecondCacheBytes);
  Placed placed(call);
  placed.fill();
  count_one_call(name, placed);
}

void count_instructions(const Workload& workload, Path path) {
  serrate::detail::tuning() = {.path = path, .cached_bytes = workload.large ? 0 : kStreamBytes, .forced_chunks = 0};
  Instance instance(workload, kScale);
  count_one_call(workload.name, instance.copies[0]);
}

void run(const std::regex& filter, int job, int jobs) {
  const Runtime runtime({.space = "host", .threads = 1});
  const Path path = pinned_path();
  std::cout << "compiler: " SERRATE_COMPILER "\narchitecture: " SERRATE_ARCHITECTURE "\npath: " << name_of(path)
            << '\n';
  for (int turn = 0; const Workload& workload : standard_workloads()) {
    if (!workload.is_counted || !std::regex_search(workload.name, filter) || turn++ % jobs != job) continue;
    count_instructions(workload, path);
  }
  for (int turn = 0; const char* name : kShapes) {
    if (std::regex_search(name, filter) && turn++ % jobs == job) count_shape(name, path);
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
