#include <algorithm>

#include <serrate/detail/pattern_job.hpp>

#include "engine/core/scratch.hpp"
#include "engine/core/tuning.hpp"
#include "engine/lists/arguments.hpp"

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

void check(Exec exec, const Job& job, const Output* out) {
  check_reach(job.op, exec, job.a);
  check_reach(job.op, exec, job.b);
  if (job.a.size != job.b.size) fail(job.op, "a has ", job.a.size, " lists, but b has ", job.b.size);
  if (!can_count(job))
    fail(job.op, "with lists of length ", job.a.max_length, ", the number of tuples may overflow 64 bits");
  if (const std::int64_t last = std::max(job.a.last, job.b.last); job.narrows_rows && last - 1 > INT32_MAX)
    fail(job.op, "the rows run up to ", last - 1, ", but f takes its row in 32 bits; declare it as std::int64_t");
  if (out == nullptr) return;
  const Argument argument{"out", out->tensor};
  std::int64_t shape[] = {job.a.size, out->columns};
  if (job.kind == Kind::for_each) {
    check_room(job.op, job.a, argument);
    shape[0] = out->tensor.extent[0];
  }
  check_shape(job.op, argument, {shape, out->columns > 0 ? 2U : 1U});
  check_memory(job.op, exec, job.a, argument, {});
  if (job.tuples == Tuples::cross) check_memory(job.op, exec, job.b, argument, {});
}

void run_for_total(Exec exec, const char* op, std::int64_t terms, std::int64_t results, std::int64_t value_bytes,
                   void* total, const std::function<void(const TotalRoom&)>& run) {
  check_count(op, "count", terms);
  Scratch scratch(exec, op);
  const std::int64_t entries[] = {0, terms};
  TotalRoom room{.terms = one_list(entries),
                 .results = scratch.take<std::byte>(results * value_bytes),
                 .total = scratch.take<std::byte>(value_bytes)};
  if (exec.space == Space::device) {
    room.terms = uniform_level(exec, 1, terms, [&](std::int64_t count) { return scratch.take<std::int64_t>(count); });
    room.terms.on_host = false;
    room.terms.on_device = true;
  }
  run(room);
  copy_to_host(exec, op, total, room.total, static_cast<std::size_t>(value_bytes));
}

bool takes_portable_path() { return tuning().path == Path::portable; }
bool takes_lanes() { return tuning().path != Path::portable && tuning().path != Path::scalar; }

}  // namespace serrate::detail::patterns
