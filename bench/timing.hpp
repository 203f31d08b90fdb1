#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bench/instance.hpp"
#include "bench/rounds.hpp"

namespace bench {

// A checked workload and its contenders: "serrate", "copy" of as many bytes, the hand-written "loop", and "libmvec".
class Race {
 public:
  Race(const Workload& workload, Scale scale);

  // Whether the workload has a "loop" or a "libmvec".
  bool has(const std::string& contender) const;

  // One round of about `duration` seconds after a warm-up. Its seconds are NaN if there is no such loop.
  Sample time(const std::string& contender, double duration);

  Instance instance;

 private:
  void check_roughly(const std::function<void(const Operands&)>& loop) const;
  Sample time(const std::string& key, double duration, const std::function<void()>& call);

  std::vector<Memory> copy_buffers_;
  std::map<std::string, double> estimates_;
};

}  // namespace bench
