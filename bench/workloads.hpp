#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/ops.hpp"
#include "examples/npy/events.hpp"

namespace bench {

// A large workload is a smaller call repeated along its slowest axis. The slow reference then checks the one call,
// and every repeat of the output is compared with that.
struct Workload {
  std::string name;  // op/variant
  std::function<Call()> make;
  std::int64_t repeats = 1;
  bool large = false;     // repeat until it is beyond the caches
  std::string once = {};  // the input that is not repeated
  // Instead of `make`, for a call that cannot be repeated: makes it that many times as large.
  std::function<Call(std::int64_t times)> make_times = {};
  bool is_counted = true;  // by the gate, unless other workloads run the same loops
  bool has_peers = true;   // unless it is large or column-major
};

inline constexpr std::int64_t kMillion = 1'000'000;

Workload large(Workload workload);

inline Workload uncounted(Workload workload) {
  workload.is_counted = false;
  return workload;
}

inline Workload growing(const std::string& name, const std::function<Call(std::int64_t times)>& make_times) {
  return {.name = name, .make = {}, .make_times = make_times};
}

struct JaggedShape {
  Shape lengths;
  std::int64_t columns = 1;  // 1 gives 1-D values
  std::int64_t padded = 0;
  Type type = Type::f32;
  bool left = false;
};

void add_padding_workloads(std::vector<Workload>& all);
void add_dense_workloads(std::vector<Workload>& all);
void add_list_workloads(std::vector<Workload>& all);
void add_typed_workloads(std::vector<Workload>& all);

// The queries 3 to 8, on as many events as they ask of `make_events`.
std::vector<Workload> adl_workloads(const std::string& variant,
                                    const std::function<adl::EventColumns(std::int64_t)>& make_events);

std::vector<Workload> standard_workloads();
// Those that a run without options times.
std::vector<Workload> headline_workloads();

std::vector<Workload> padding_workloads(const std::string& variant, const std::function<JaggedShape()>& shape);
// Every per-list op that takes this shape. Those that the reference would take too long on are named in `too_large`.
std::vector<Workload> list_workloads(const std::string& variant, const JaggedShape& shape,
                                     std::vector<std::string>& too_large);

// Those that the op must read and write.
std::int64_t bytes_moved(const Call& call);

}  // namespace bench
