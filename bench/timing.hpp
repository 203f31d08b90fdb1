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
  Run rival(const std::string& name) const;
  void check_rival(const std::string& name, const Run& loop);
  void check_roughly(const Run& loop) const;
  Sample time(const std::string& key, double duration, const std::function<void()>& call);

  std::vector<Memory> copy_buffers_;
  std::map<std::string, double> estimates_;
};

}  // namespace bench
