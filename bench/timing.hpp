#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bench/baselines.hpp"
#include "bench/instance.hpp"
#include "bench/rounds.hpp"

namespace bench {

// The libraries that this program times itself. No workload has both.
inline const std::vector<std::string> kLibraries = {"libmvec", "vqsort"};

// A checked workload and its contenders: "serrate", "copy" of as many bytes, the hand-written "loop", and kLibraries.
class Race {
 public:
  Race(const Workload& workload, Scale scale);

  // The "loop" and the library, of those that the workload has.
  std::vector<std::string> rivals() const;

  // One round of about `duration` seconds after a warm-up. Its seconds are NaN if there is no such loop.
  Sample time(const std::string& contender, double duration);

  Instance instance;

 private:
  Sample time_copy(double duration);
  Sample time_copies(const std::string& key, double duration, const Run& run, std::vector<BoundCall> bound = {});
  Sample time(const std::string& key, double duration, const std::function<void()>& call);

  std::map<std::string, std::function<Sample(double duration)>> contenders_;
  std::vector<Memory> copy_buffers_;
  std::map<std::string, double> estimates_;
};

}  // namespace bench
