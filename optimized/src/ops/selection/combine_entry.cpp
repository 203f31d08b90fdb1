// New lists from two levels: flattened, concatenated, or in pairs.

#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/offsets/levels.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {
namespace {

void check_two_levels(const char* op, Exec exec, const Level& a, const Level& b) {
  check_reach(op, exec, a);
  check_reach(op, exec, b);
  if (a.size != b.size) fail(op, "a has ", a.size, " lists, but b has ", b.size);
}

}  // namespace

Level flattened_level(Exec exec, const Level& outer, const Level& inner, const Allocate& allocate) {
  const char* op = "jagged_flatten";
  check_reach(op, exec, outer);
  check_reach(op, exec, inner);
  if (outer.last > inner.size)
    fail(op, "the last offset of outer, entry ", outer.size, ", is ", outer.last, ", but inner has ", inner.size,
         " lists");
  if (outer.rows != kAnyRows && outer.rows != inner.size)
    fail(op, "outer was made for ", outer.rows, " lists, but inner has ", inner.size, "; pass a slice of just those");
  if (inner.size == 0 && inner.first == 0) return uniform_level(exec, outer.size, 0, allocate);
  std::int64_t* entries = allocate(outer.size + 1);
  Level merged = measured_level(exec, op, {.kind = Measure::flatten, .a = Lists::of(outer), .b = Lists::of(inner)},
                                outer.size, entries);
  merged.first = outer.first == 0 ? inner.first : sliced_level(exec, inner, outer.first, outer.first).first;
  if (merged.first == 0) return merged;
  merged.last += merged.first;
  const Tensor all = vector_tensor(entries, outer.size + 1),
               first = scalar_tensor(DType::i64, static_cast<std::uint64_t>(merged.first));
  map(exec, op, MapOp::add, all, {&all, &first});
  return when_ready(exec, op, merged);
}

Level concatenated_level(Exec exec, const Level& a, const Level& b, const Allocate& allocate) {
  const char* op = "jagged_concat";
  check_two_levels(op, exec, a, b);
  if (a.last - a.first > INT64_MAX - (b.last - b.first)) fail(op, "the number of elements overflows 64 bits");
  const Measure measure{.kind = Measure::concatenate, .a = Lists::of(a), .b = Lists::of(b)};
  return measured_level(exec, op, measure, a.size, allocate(a.size + 1));
}

PairData pair_rows(Exec exec, const Level& a, const Level* b, const Allocate& allocate) {
  const bool within = b == nullptr;
  const char* op = within ? "jagged_pairs" : "jagged_cross";
  const Level& other = within ? a : *b;
  check_two_levels(op, exec, a, other);
  const auto check_fits = [&](std::int64_t count, std::int64_t times) {
    if (__builtin_mul_overflow(count, times, &count)) fail(op, "the size of the pairs overflows 64 bits");
  };
  check_fits(a.max_length, other.max_length);
  const Measure measure{.kind = within ? Measure::pairs : Measure::cross, .a = Lists::of(a), .b = Lists::of(other)};
  const Level pairs = measured_level(exec, op, measure, a.size, allocate(a.size + 1));
  check_fits(pairs.last, 2 * sizeof(std::int64_t));
  const Pairing job{.name = op,
                    .pairs = Lists::of(pairs),
                    .a = measure.a,
                    .b = measure.b,
                    .within = within,
                    .first = allocate(pairs.last),
                    .second = allocate(pairs.last)};
  const auto write_pairs = use_simd(exec) ? host_pair_rows : portable_pair_rows;
  if (pairs.last > 0) write_pairs(exec, job);
  return when_ready(exec, op, PairData{.lists = pairs, .first = job.first, .second = job.second});
}

}  // namespace serrate::detail
