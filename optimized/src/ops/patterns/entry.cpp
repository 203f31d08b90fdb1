#include <algorithm>

#include <serrate/detail/pattern_job.hpp>

#include "engine/core/tuning.hpp"
#include "engine/walk/arguments.hpp"

namespace serrate::detail::patterns {
namespace {

// No product that counts a list's tuples may overflow, nor their sum over the lists.
bool can_count(const Job& job) {
  const auto a = static_cast<double>(job.a.max_length);
  const auto rows = static_cast<double>(job.a.last - job.a.first);
  constexpr double kLimit = 0x1p62;
  switch (job.tuples) {
  case Tuples::elements: break;
  case Tuples::pairs: return rows * a < kLimit;
  case Tuples::triples: return rows * a * a < kLimit;
  case Tuples::quadruples: return rows * a * a * a < kLimit;
  case Tuples::cross: return rows * static_cast<double>(job.b.max_length) < kLimit;
  }
  return rows < kLimit;
}

}  // namespace

void check(Exec exec, const Job& job, const Tensor* out) {
  check_reach(job.op, exec, job.a);
  check_reach(job.op, exec, job.b);
  if (job.a.size != job.b.size) fail(job.op, "a has ", job.a.size, " lists, but b has ", job.b.size);
  if (!can_count(job))
    fail(job.op, "with lists of length ", job.a.max_length, ", the number of tuples may overflow 64 bits");
  if (const std::int64_t last = std::max(job.a.last, job.b.last); job.narrows_rows && last - 1 > INT32_MAX)
    fail(job.op, "the rows run up to ", last - 1, ", but f takes its row in 32 bits; declare it as std::int64_t");
  if (out == nullptr) return;
  check_shape(job.op, {"out", *out}, {&job.a.size, 1});
  check_memory(job.op, exec, job.a, {"out", *out}, {});
  if (job.tuples == Tuples::cross) check_memory(job.op, exec, job.b, {"out", *out}, {});
}

bool takes_portable_path() { return tuning().path == Path::portable; }

}  // namespace serrate::detail::patterns
