#include "bench/rounds.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace bench {
namespace {

constexpr double kMostWaiting = 0.1;  // of a round, for any one thread
constexpr double kMostSpread = 1.3;   // the median round over the fastest

// This also sees what the scheduler cannot: another user of a GPU, or of a virtual machine's cores.
bool agree(const Rounds& rounds) {
  return std::ranges::all_of(rounds, [](const auto& contender) {
    return median(contender.second) <= kMostSpread * std::ranges::min(contender.second);
  });
}

std::map<std::string, double> seconds_waited() {
  std::map<std::string, double> waited;
  std::error_code no_such_folder;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", no_such_folder)) {
    double running_ns = 0;
    double waiting_ns = 0;
    std::ifstream(thread.path() / "schedstat") >> running_ns >> waiting_ns;
    waited[thread.path().filename()] = waiting_ns / 1e9;
  }
  return waited;
}

}  // namespace

std::optional<Rounds> steady_rounds(int wanted, const std::function<Round()>& take_round) {
  Rounds rounds;
  int kept = 0;
  for (int left = 3 * wanted; kept + left >= wanted && left > 0; --left) {
    const Round round = take_round();
    if (std::ranges::any_of(round, [](const auto& contender) { return contender.second.disturbed; })) continue;
    for (const auto& [contender, sample] : round) {
      std::vector<double>& seconds = rounds[contender];
      seconds.push_back(sample.seconds);
      if (std::ssize(seconds) > wanted) seconds.erase(seconds.begin());
    }
    if (++kept >= wanted && agree(rounds)) return rounds;
  }
  return std::nullopt;
}

double seconds_per_call(const std::function<void()>& call, void (*wait)(), double duration) {
  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> taken{};
  std::int64_t calls = 0;
  // The batches grow, so that the clock and the waits cost a short call little.
  for (std::int64_t batch = 1; calls == 0 || taken.count() < duration; batch = calls / 4 + 1) {
    for (std::int64_t i = 0; i < batch; ++i) call();
    wait();
    calls += batch;
    taken = std::chrono::steady_clock::now() - start;
  }
  return taken.count() / static_cast<double>(calls);
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[samples.size() / 2] + samples[(samples.size() - 1) / 2]) / 2;
}

CoreWatch::CoreWatch() : waited_(seconds_waited()), start_(std::chrono::steady_clock::now()) {}

bool CoreWatch::lost_a_core() const {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  return std::ranges::any_of(seconds_waited(), [&](const auto& thread) {
    const auto before = waited_.find(thread.first);
    return before != waited_.end() && thread.second - before->second > kMostWaiting * elapsed.count();
  });
}

}  // namespace bench
