#include "bench/timing.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "bench/loops/loops.hpp"

namespace bench {
namespace {

// Within the 4 ULP that glibc states, and Serrate's own 1.
void check_roughly(Instance& instance, const Run& loop) {
  const std::vector<std::byte> ours = instance.output_of(instance.call.run), theirs = instance.output_of(loop);
  const auto size = static_cast<std::size_t>(size_of(instance.call["out"].type));
  for (std::size_t at = 0; at < ours.size(); at += size) {
    Bits a = 0, b = 0;
    std::memcpy(&a, &ours[at], size);
    std::memcpy(&b, &theirs[at], size);
    if (std::max(a, b) - std::min(a, b) > 5)
      throw std::logic_error("libmvec differs from Serrate at element " + std::to_string(at / size));
  }
}

}  // namespace

Race::Race(const Workload& workload, Scale scale) : instance(workload, scale) {
  instance.check("Serrate", instance.call.run);
  contenders_["serrate"] = [this](double duration) { return time_copies("serrate", duration, instance.call.run); };
  contenders_["copy"] = [this](double duration) { return time_copy(duration); };
  // A rival is checked before its first round. `who` is null for one with an error bound of its own.
  const auto add_rival = [this](const std::string& name, const char* who, const Run& run) {
    if (!run) return;
    contenders_[name] = [=, this](double duration) {
      if (!estimates_.contains(name) && who == nullptr) check_roughly(instance, run);
      if (!estimates_.contains(name) && instance.op.has_comparable_loop()) instance.check(who, run, true);
      return time_copies(name, duration, run);
    };
  };
  add_rival("libmvec", nullptr, libmvec_loop(instance.call));
  // The other loops read offsets as 32 bits.
  if (Operands(instance.copies[0]).lists.level[0].last > UINT32_MAX) return;
  add_rival("loop", "The hand-written loop", hand_loop(instance.call));
  add_rival("vqsort", "VQSort", vqsort_loop(instance.call));
}

Sample Race::time(const std::string& key, double duration, const std::function<void()>& call) {
  double& estimate = estimates_[key];
  // A call that outlasts a round has nothing in the caches to warm.
  if (estimate < duration) seconds_per_call(call, fence, duration / 4);
  const CoreWatch watch;
  estimate = seconds_per_call(call, fence, duration);
  return {.seconds = estimate, .disturbed = watch.lost_a_core()};
}

// Builds the Views of one copy after another, and then times the calls in turn.
Sample Race::time_copies(const std::string& key, double duration, const Run& run, std::vector<BoundCall> bound) {
  if (bound.size() == instance.copies.size()) {
    std::size_t turn = 0;
    return time(key, duration, [&] { bound[turn = turn + 1 == bound.size() ? 0 : turn + 1](); });
  }
  Sample sample;
  instance.copies[bound.size()].run(run, [&](BoundCall call) {
    bound.push_back(call);
    // A copy that no round reaches must still have its result.
    if (instance.copies.size() > 1) call();
    sample = time_copies(key, duration, run, bound);
  });
  return sample;
}

std::vector<std::string> Race::rivals() const {
  std::vector<std::string> names = kLibraries;
  names.insert(names.begin(), "loop");
  std::erase_if(names, [&](const std::string& name) { return !contenders_.contains(name); });
  return names;
}

Sample Race::time(const std::string& contender, double duration) {
  return contenders_.contains(contender) ? contenders_.at(contender)(duration) : Sample{.seconds = std::nan("")};
}

Sample Race::time_copy(double duration) {
  const auto size = static_cast<std::size_t>(instance.bytes / 2);
  while (copy_buffers_.size() < 2 * instance.copies.size())
    copy_buffers_.emplace_back(size).write(std::vector(size, std::byte{1}));
  std::size_t turn = 0;
  const auto copy = [&](bool threaded) {
    return time(threaded ? "threaded copy" : "copy", duration, [&] {
      turn = turn + 2 == copy_buffers_.size() ? 0 : turn + 2;
      plain_copy(copy_buffers_[turn].data(), copy_buffers_[turn + 1].data(), size, threaded);
    });
  };
  // A small copy is faster without a launch, and the faster one is the yardstick.
  if (on_device() || threads() == 1) return copy(false);
  const Sample threaded = copy(true);
  if (size > 4 << 20) return threaded;
  const Sample alone = copy(false);
  return {.seconds = std::min(threaded.seconds, alone.seconds), .disturbed = threaded.disturbed || alone.disturbed};
}

}  // namespace bench
