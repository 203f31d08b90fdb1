#pragma once

// How many threads a pattern gets. The cost of the user's code is unknown, so a job that is too small to fill them all
// at the least cost is timed, and the next one with the same code goes by that.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include <serrate/detail/pattern_job.hpp>

#include "engine/core/chunks.hpp"
#include "ops/patterns/tuple_lists.hpp"

namespace serrate::detail::patterns {

class Threads {
 public:
  Threads(Exec exec, const Job& job, Pace& pace) : exec_(exec), job_(job), pace_(pace.work) {}
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;

  // A costly call is forgotten over several cheap ones, as the same code may have both.
  ~Threads() {
    if (!is_timed_) return;
    const auto measured = static_cast<float>(kWorkPerNanosecond * static_cast<double>(nanoseconds_) / units_);
    pace_.store(std::max(measured, pace_.load(std::memory_order_relaxed) / 2), std::memory_order_relaxed);
  }

  // Decides for a job of that many units.
  std::int64_t chunks(double units) {
    units_ = units;
    work_ = (job_.is_formula ? kLeastFormulaCost : kLeastCost) * units;
    chunks_ = chunk_count(exec_, work_);
    const double most_work = kWorkPerThread * units / TupleLists::kSmallestPart;
    is_timed_ = chunks_ < chunk_count(exec_, most_work);
    if (!is_timed_) return chunks_;
    const float pace = pace_.load(std::memory_order_relaxed);
    work_ = pace < 0 ? most_work : std::clamp(pace * units, work_, most_work);
    return chunks_ = chunk_count(exec_, work_);
  }

  // A lambda runs in the caller's floating-point environment, and a formula in the library's.
  template <class F>
  void in_each_chunk(const F& f) {
    const auto run = [&](std::int64_t first, std::int64_t last) {
      const auto start = is_timed_ ? Clock::now() : Clock::time_point();
      std::optional<QuietFloats> quiet;
      if (job_.is_formula) quiet.emplace(nullptr);
      for (std::int64_t chunk = first; chunk < last; ++chunk) f(chunk);
      if (is_timed_) nanoseconds_ += std::chrono::nanoseconds(Clock::now() - start).count();
    };
    if (chunks_ == 1) return run(0, 1);
    const auto erased = [](const void* context, std::int64_t first, std::int64_t last) {
      (*static_cast<decltype(run)*>(context))(first, last);
    };
    launch_chunks(exec_, job_.op, chunks_, work_, {.context = &run, .run = erased, .label = job_.label});
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr double kLeastCost = 128, kLeastFormulaCost = 16;  // of a unit
  static constexpr double kWorkPerNanosecond = 32;

  Exec exec_;
  const Job& job_;
  std::atomic_ref<float> pace_;
  double units_ = 0, work_ = 0;
  std::int64_t chunks_ = 1;
  bool is_timed_ = false;
  std::atomic<std::int64_t> nanoseconds_ = 0;  // of all threads
};

}  // namespace serrate::detail::patterns
