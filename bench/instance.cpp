#include "bench/instance.hpp"

#include <cstring>
#include <stdexcept>

#include "bench/options.hpp"
#include "testing/tuning.hpp"

namespace bench {
namespace {

constexpr std::int64_t kDeviceCacheBytes = 64 << 20;

std::int64_t repeats_for(const Workload& workload, const Call& call, Scale scale) {
  if (workload.make_times) return 1;
  if (!workload.large) return workload.repeats * scale.times;
  if (scale.large_bytes == 0) scale.large_bytes = on_device() ? 1'000'000'000 : 4 * last_cache_bytes();
  return (scale.large_bytes + bytes_moved(call) - 1) / bytes_moved(call) * scale.times;
}

}  // namespace

double memory_needed(const Workload& workload, Scale scale) {
  const Call call = workload.make_times ? workload.make_times(1) : workload.make();
  const auto elements = static_cast<double>(call.elements()), bytes = static_cast<double>(call.bytes());
  const auto times = static_cast<double>(scale.times);
  if (workload.make_times) return times * elements * kBytesToCheckAnElement;
  // Only one repeat is checked by the reference. The plain copy has buffers of its own.
  const auto repeats = static_cast<double>(repeats_for(workload, call, {.large_bytes = scale.large_bytes}));
  return elements * kBytesToCheckAnElement + times * repeats * (bytes + static_cast<double>(bytes_moved(call)));
}

Instance::Instance(const Workload& workload, Scale scale)
    : call(workload.make_times ? workload.make_times(scale.times) : workload.make()),
      op(op_named(call.op)),
      repeats(repeats_for(workload, call, scale)),
      bytes(repeats * bytes_moved(call)),
      base_(call) {
  const bool rotate = on_device() && bytes > kDeviceCacheBytes / 16;
  do {
    copies.emplace_back(call, repeats, workload.once);
  } while (rotate && std::ssize(copies) * bytes < 4 * kDeviceCacheBytes);
  reset();
}

void Instance::reset() const {
  base_.memory.reset();
  for (const Placed& copy : copies) copy.fill(base_);
}

std::vector<std::byte> Instance::output_of(const Run& run) {
  reset();
  copies[0].run(run);
  fence();
  return bytes_in(copies[0]["out"]);
}

void Instance::check(const std::string& who, const Run& run, bool is_plain_loop) {
  base_.check(who, run, is_plain_loop);
  const std::vector<std::byte> checked = bytes_in(base_["out"]), whole = output_of(run);
  for (std::size_t at = 0; at < whole.size(); at += checked.size()) {
    if (std::memcmp(&whole[at], checked.data(), checked.size()) != 0)
      throw std::logic_error(who + " gives a wrong result: repeat " + std::to_string(at / checked.size()) +
                             " of the output differs");
  }
}

}  // namespace bench
