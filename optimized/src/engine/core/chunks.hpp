#pragma once

// Splits host work between the threads of a Kokkos instance. Callers need no Kokkos header.

#include <cstdint>

#include <serrate/detail/tensor.hpp>

#include "engine/core/float_environment.hpp"
#include "engine/core/tuning.hpp"

namespace serrate::detail {

// Work is measured in bytes copied. A thread pays for its launch, 1 to 2 µs, with about this much.
inline constexpr double kWorkPerThread = 192 << 10;

struct ChunkTask {
  const void* context;
  void (*run)(const void* context, std::int64_t begin, std::int64_t end);
  const char* label = nullptr;  // the caller's own, in place of the op's
};

// Work that is split into several chunks.
struct Launch {
  const char* op;
  double work;
  std::int64_t chunks, length, count;
  ChunkTask task;

  void run(std::int64_t chunk) const {
    const std::int64_t begin = chunk * length;
    if (begin < count) task.run(task.context, begin, begin + length < count ? begin + length : count);
  }
};

// If a test sets it, it runs the chunks in place of Kokkos.
inline void (*launch_in_tests)(const Launch&) = nullptr;

inline bool is_small(double work) { return work < 2 * kWorkPerThread && tuning().forced_chunks == 0; }

// Kokkos may not launch there.
bool is_inside_openmp();

int host_threads(Exec exec);

// How many parts that much work is split into.
std::int64_t chunk_count(Exec exec, double work);

void launch_chunks(Exec exec, const char* op, std::int64_t count, double work, ChunkTask task);

// Calls f(begin, end) on parts of [0, count), and returns when all are done. `cost` is the work per unit.
template <class F>
void split_between_threads(Exec exec, const char* op, std::int64_t count, std::int64_t cost, const F& f) {
  if (count == 0) return;
  const double work = static_cast<double>(count) * static_cast<double>(cost);
  if (is_small(work)) return f(std::int64_t{0}, count);
  launch_chunks(exec, op, count, work, {&f, [](const void* context, std::int64_t begin, std::int64_t end) {
                                          (*static_cast<const F*>(context))(begin, end);
                                        }});
}

// The same for the library's own kernels, which are kept apart from the caller's floating-point traps and flags.
template <class F>
void for_each_chunk(Exec exec, const char* op, std::int64_t count, std::int64_t cost, const F& f) {
  split_between_threads(exec, op, count, cost,
                        [&f, watch = RangeWatch::current()](std::int64_t begin, std::int64_t end) {
                          const QuietFloats quiet(watch);
                          f(begin, end);
                        });
}

}  // namespace serrate::detail
