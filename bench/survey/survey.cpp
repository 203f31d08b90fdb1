#include "bench/survey/survey.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "bench/checked.hpp"
#include "bench/loops/loops.hpp"
#include "bench/placed.hpp"
#include "bench/rounds.hpp"
#include "bench/survey/cases.hpp"
#include "testing/tuning.hpp"

namespace bench::survey {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::int64_t kCheckedBytes = 32 << 10;

struct Effort {
  int rounds;
  double round_seconds;
  double most_seconds;  // after which no round starts
};
constexpr Effort kFirstLook = {.rounds = 3, .round_seconds = 0.002, .most_seconds = 0.1};
constexpr Effort kSecondLook = {.rounds = 9, .round_seconds = 0.01, .most_seconds = 2};

std::int64_t bytes_for(Size size, std::int64_t large_bytes) {
  const std::int64_t large = large_bytes > 0 ? large_bytes : 2 * last_cache_bytes();
  switch (size) {
  case Size::second_cache: return std::min(kSecondCacheBytes, large);
  case Size::last_cache: return large / 8;
  case Size::memory: break;
  }
  return large;
}

// On a small call of the same shape, as the reference is slow. Returns whether the op has only one right result.
bool check_by_reference(const Case& of, const Op& op, const Run& loop) {
  const Call call = in_full(call_of(of, kCheckedBytes));
  Checked checked(call);
  checked.check(of.name() + ": Serrate", op.run, false);
  if (op.has_comparable_loop()) checked.check(of.name() + ": the hand loop", loop, true);
  return op.has_comparable_loop() && checked.is_exact();
}

std::vector<std::byte> output_of(Placed& placed, const Run& run) {
  placed.fill();
  placed.run(run);
  fence();
  return bytes_in(placed["out"]);
}

double seconds_of(Placed& placed, const Run& run, double duration) {
  double seconds = 0;
  placed.run(run, [&](BoundCall call) { seconds = seconds_per_call(call, fence, duration); });
  return seconds;
}

// The medians of alternating rounds.
Result timed(const Case& of, Placed& placed, const Run& serrate, const Run& loop, Effort effort) {
  std::vector<double> ours, theirs;
  std::size_t disturbed = 0;
  const auto deadline = Clock::now() + std::chrono::duration<double>(effort.most_seconds);
  while (std::ssize(ours) < effort.rounds && (ours.empty() || Clock::now() < deadline)) {
    const CoreWatch watch;
    ours.push_back(seconds_of(placed, serrate, effort.round_seconds));
    theirs.push_back(seconds_of(placed, loop, effort.round_seconds));
    disturbed += watch.lost_a_core() ? 1 : 0;
  }
  return {.of = of,
          .serrate_seconds = median(ours),
          .loop_seconds = median(theirs),
          .is_disturbed = 2 * disturbed >= ours.size()};
}

std::optional<Result> race(const Case& of, std::int64_t large_bytes, Effort effort) {
  const Op& op = op_named(of.op);
  const Call call = call_of(of, bytes_for(of.size, large_bytes));
  const Run loop = hand_loop(call);
  if (!loop) return std::nullopt;
  Placed placed(call);
  const bool is_exact = check_by_reference(of, op, loop);
  // These runs also warm up.
  const bool agree = output_of(placed, op.run) == output_of(placed, loop);
  if (is_exact && !agree) throw std::logic_error(of.name() + ": Serrate and the hand loop differ at full size");
  return timed(of, placed, op.run, loop, effort);
}

void show_progress(const char* doing, std::size_t done, std::size_t all) {
  if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, done < all ? "\r%s %zu/%zu" : "\r\033[K", doing, done + 1, all);
}

}  // namespace

std::vector<Op> surveyed_ops() {
  std::vector<Op> all = ops();
  std::erase_if(all, [](const Op& op) {
    return !has_hand_loop(op) || op.inputs.empty() || (op.is_typed && !is_default_space());
  });
  return all;
}

std::vector<Result> run(const std::vector<Case>& cases, std::int64_t large_bytes) {
  std::vector<Result> results;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    show_progress("timing", i, cases.size());
    if (const auto result = race(cases[i], large_bytes, kFirstLook)) results.push_back(*result);
  }
  // Later, as noise comes in bursts. The new time stands whether it is better or worse.
  for (std::size_t i = 0; i < results.size(); ++i) {
    show_progress("timing some again", i, results.size());
    if (results[i].is_disturbed) results[i] = race(results[i].of, large_bytes, kFirstLook).value_or(results[i]);
    if (results[i].ratio() < 0.95) results[i] = race(results[i].of, large_bytes, kSecondLook).value_or(results[i]);
  }
  show_progress("", 0, 0);
  return results;
}

}  // namespace bench::survey
