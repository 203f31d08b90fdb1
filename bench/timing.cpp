#include "bench/timing.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include <benchmark/benchmark.h>

#include "bench/loops/loops.hpp"

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;

struct LastRun : benchmark::BenchmarkReporter {
  double seconds = 0;

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override { seconds = runs.back().real_accumulated_time; }
};

// Makes that many calls, or fewer once they have taken twice the `duration` that they should.
double seconds_per_call(const std::function<void()>& call, std::int64_t calls, double duration) {
  std::int64_t made = 0;
  const auto body = [&](benchmark::State& state) {
    const auto deadline = Clock::now() + std::chrono::duration<double>(2 * duration);
    const std::int64_t batch = calls / 32 + 1;  // between looks at the clock
    while (state.KeepRunning()) {
      do {
        for (const std::int64_t end = std::min(made + batch, calls); made < end; ++made) call();
      } while (made < calls && Clock::now() < deadline);
      fence();
    }
  };
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("call", body)->Iterations(1)->UseRealTime();
  LastRun reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "call");
  return reporter.seconds / static_cast<double>(made);
}

}  // namespace

Race::Race(const Workload& workload, Scale scale) : instance(workload, scale) {
  instance.check("Serrate", instance.op.run);
}

Sample Race::time(const std::string& key, double duration, const std::function<void()>& call) {
  double& estimate = estimates_[key];
  const auto calls_in = [&](double seconds) {
    return std::max<std::int64_t>(static_cast<std::int64_t>(seconds / std::max(estimate, 1e-9)), 1);
  };
  if (estimate == 0) estimate = seconds_per_call(call, 1, duration);
  // A call that outlasts a round has nothing in the caches to warm.
  if (estimate < duration) estimate = seconds_per_call(call, calls_in(duration / 4), duration / 4);
  const CoreWatch watch;
  estimate = seconds_per_call(call, calls_in(duration), duration);
  return {.seconds = estimate, .disturbed = watch.lost_a_core()};
}

Run Race::rival(const std::string& name) const {
  if (name == "libmvec") return libmvec_loop(instance.call);
  // The other loops read offsets as 32 bits.
  if (instance.first().lists.level[0].last > UINT32_MAX) return {};
  if (name == "vqsort") return vqsort_loop(instance.call);
  if (name == "loop") return hand_loop(instance.call);
  throw std::invalid_argument("there is no contender named " + name);
}

std::vector<std::string> Race::rivals() const {
  std::vector<std::string> names = kLibraries;
  names.insert(names.begin(), "loop");
  std::erase_if(names, [&](const std::string& name) { return !rival(name); });
  return names;
}

void Race::check_rival(const std::string& name, const Run& loop) {
  if (name == "libmvec") return check_roughly(loop);
  if (instance.op.has_comparable_loop())
    instance.check(name == "loop" ? "The hand-written loop" : "VQSort", loop, Adds::one_by_one);
}

// Within the 4 ULP that glibc states, and Serrate's own 1.
void Race::check_roughly(const Run& loop) const {
  const library::Tensor& out = instance.first().out;
  const auto output_of = [&](const Run& run) {
    instance.reset();
    run(instance.first());
    return read_bytes(out.data, bytes_of(out));
  };
  const std::vector<std::byte> ours = output_of(instance.op.run), theirs = output_of(loop);
  const auto size = static_cast<std::size_t>(size_of(out.dtype));
  for (std::size_t at = 0; at < ours.size(); at += size) {
    Bits a = 0, b = 0;
    std::memcpy(&a, &ours[at], size);
    std::memcpy(&b, &theirs[at], size);
    if (std::max(a, b) - std::min(a, b) > 5)
      throw std::logic_error("libmvec differs from Serrate at element " + std::to_string(at / size));
  }
}

Sample Race::time(const std::string& contender, double duration) {
  if (contender == "serrate") return time(contender, duration, [&] { instance.op.run(instance.next()); });
  if (contender != "copy") {
    const Run loop = rival(contender);
    if (!loop) return {.seconds = std::nan("")};
    if (!estimates_.contains(contender)) check_rival(contender, loop);
    return time(contender, duration, [&] { loop(instance.next()); });
  }

  const auto size = static_cast<std::size_t>(instance.bytes / 2);
  while (copy_buffers_.size() < 2 * instance.copies())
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
