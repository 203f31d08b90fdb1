#pragma once

// Tells a measurement from the noise of a busy machine.

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct Sample {
  double seconds = 0;      // per call
  bool disturbed = false;  // a thread had to wait for a core
};

// By contender.
using Round = std::map<std::string, Sample>;
using Rounds = std::map<std::string, std::vector<double>>;

// Takes rounds until the last `wanted` undisturbed ones agree. Returns nothing if three times as many do not.
std::optional<Rounds> steady_rounds(int wanted, const std::function<Round()>& take_round);

// Makes calls for about that long, and at least one. `wait` returns once they are done.
double seconds_per_call(const std::function<void()>& call, void (*wait)(), double duration);

double median(std::vector<double> samples);

// Watches how long this process's threads are ready to run without a core. Only Linux says; elsewhere none is lost.
class CoreWatch {
 public:
  CoreWatch();
  bool lost_a_core() const;

 private:
  std::map<std::string, double> waited_;  // seconds, by thread
  std::chrono::steady_clock::time_point start_;
};

}  // namespace bench
