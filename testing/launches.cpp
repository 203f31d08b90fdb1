#include "testing/launches.hpp"

#include <algorithm>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "engine/core/chunks.hpp"

namespace testbed {
namespace {

using serrate::detail::Launch;
using serrate::detail::launch_in_tests;

double split_work = 0;

void run_in_turn(const Launch& launch) {
  for (std::int64_t chunk = launch.chunks - 1; chunk >= 0; --chunk) launch.run(chunk);
}

void count_and_run(const Launch& launch) {
  if (std::string_view(launch.op) != "Offsets") split_work += launch.work;
  run_in_turn(launch);
}

// Neighbouring chunks, which are the likeliest to race, go to different threads.
void run_on_plain_threads(const Launch& launch) {
  const std::int64_t threads = std::min<std::int64_t>(launch.chunks, 3);
  const auto run_share = [&](std::int64_t first) {
    for (std::int64_t chunk = first; chunk < launch.chunks; chunk += threads) launch.run(chunk);
  };
  std::vector<std::jthread> others;
  for (std::int64_t thread = 1; thread < threads; ++thread) others.emplace_back(run_share, thread);
  run_share(0);
}

}  // namespace

std::int64_t work_split_by(const std::function<void()>& work) {
  struct Counting {
    decltype(launch_in_tests) before = std::exchange(launch_in_tests, count_and_run);
    ~Counting() { launch_in_tests = before; }
  };
  const Counting counting;
  split_work = 0;
  work();
  return static_cast<std::int64_t>(split_work);
}

ChunksInTurn::ChunksInTurn() : is_in_force_(launch_in_tests == nullptr) {
  if (is_in_force_) launch_in_tests = run_in_turn;
}

ChunksInTurn::~ChunksInTurn() {
  if (is_in_force_) launch_in_tests = nullptr;
}

void launch_on_plain_threads() { launch_in_tests = run_on_plain_threads; }

}  // namespace testbed
