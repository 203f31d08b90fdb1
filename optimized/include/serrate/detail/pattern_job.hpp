#pragma once

// What the patterns' templates and the compiled library say to each other. The library checks the arguments and shares
// out the work, and the templates hold only the loops around the user's code.

#include <cstddef>
#include <cstdint>
#include <functional>

#include <serrate/detail/tensor.hpp>
#include <serrate/detail/tuples.hpp>
#include <serrate/detail/visibility.hpp>

namespace serrate::detail::patterns {

enum class Kind : std::uint8_t { for_each, reduce, scan };

struct Job {
  const char* op;
  const char* label;  // the user's, or null
  Kind kind;
  Tuples tuples;
  Level a, b;  // the same, unless the tuples cross
  std::int64_t value_bytes;
  bool narrows_rows;        // the functor takes them in 32 bits
  bool is_formula = false;  // it computes lanes that it discards, and Serrate's math
  bool is_dense = false;    // it has one list, which stands for a range of indices
};

// The user's side of a call. Only a reduction has a use for `finish`, which is given each list's result.
template <Kind kWhich, class Reducer, class F, class Finish>
struct Body {
  static constexpr Kind kKind = kWhich;
  using Value = typename Reducer::value_type;

  Reducer reducer;
  F f;
  Finish finish;
};

// The reducer of a pattern that has no value, and the `finish` of one that has no result.
struct Nothing {
  using value_type = Nothing;

  SERRATE_INLINE void init(Nothing& /*value*/) const {}
  SERRATE_INLINE void join(Nothing& /*earlier*/, const Nothing& /*later*/) const {}
};

// A View that takes a value for each list of a reduction, or else for each row.
struct Output {
  Tensor tensor;
  std::int64_t columns;  // of a Vec that lies along a second axis, or 0
};

// `out` may be null.
SERRATE_EXPORT void check(Exec exec, const Job& job, const Output* out);

// Consecutive lists, none of them long.
struct Batch {
  static constexpr int kMostLists = 256;

  std::int64_t first, count;
  const std::int64_t *a, *b;  // their offsets
  // Whether one loop over all tuples is quicker than one per list, whose ends would be mispredicted.
  bool is_uneven;

  Rows rows_in_a(std::int64_t i) const { return {a[i], a[i + 1]}; }
  Rows rows_in_b(std::int64_t i) const { return {b[i], b[i + 1]}; }
};

// Tuples [from, to) of a long list.
struct TupleRange {
  std::int64_t list;
  Rows a, b;
  std::int64_t from, to;
};

// A compiler may round each copy of the user's code in its own way. So the calls that a list's tuples get, and their
// arguments, follow from the offsets alone and never from the threads.
class HostLoops {
 public:
  virtual void whole(const Batch& batch) const = 0;
  // Sets a piece's partial result.
  virtual void fold(const TupleRange& piece, void* partial) const = 0;
  // Turns a piece's partial result into the total up to its end.
  virtual void join(const void* before, void* partial) const = 0;
  // A reduction's last step.
  virtual void report(std::int64_t list, const void* total) const = 0;
  // A scan's last step. `before` is null for the first piece.
  virtual void finish(const TupleRange& piece, const void* before) const = 0;

 protected:
  ~HostLoops() = default;
};

// What a unit of the same code has cost lately, by which a small job decides whether threads pay.
struct Pace {
  float work = -1;  // none has run yet
};

SERRATE_EXPORT void run_on_host(Exec exec, const Job& job, const HostLoops& loops, Pace& pace);

// The list from entries[0], which is 0, to entries[1], for the host.
inline Level one_list(const std::int64_t (&entries)[2]) {
  Level list = kNoLists;
  list.entries.data = reinterpret_cast<const std::byte*>(entries);
  list.size = 1;
  list.last = list.max_length = entries[1];
  return list;
}

// The memory for a total over all lists, which the execution space can reach.
struct TotalRoom {
  Level terms;    // one list, with a row for each term
  void* results;  // a value for each of the user's lists
  void* total;
};

// Calls `run`, and copies the room's total into the host's. Blocks.
SERRATE_EXPORT void run_for_total(Exec exec, const char* op, std::int64_t terms, std::int64_t results,
                                  std::int64_t value_bytes, void* total,
                                  const std::function<void(const TotalRoom&)>& run);

// Teams share out units: each list has one per tuple, and then one for its end. A team takes one span of them.
struct TeamJob {
  Entries offsets;  // of the tuples
  std::int64_t lists, first, units;
  int span_shift, spans;
  int team_size;
  // Per span: the result of the tuples after its last end, and that of those before its first. The second is kept only
  // for a list that began in an earlier span, which `head_lists` names, or else has -1.
  void *tails, *heads;
  std::int64_t* head_lists;
};

inline constexpr int kLanes = 128;  // that a team's threads stand for; on a device it has as many

// A tile has 2^tile_shift units. `launch` is not called if there is nothing to do.
SERRATE_EXPORT void run_in_teams(Exec exec, const Job& job, int tile_shift,
                                 const std::function<void(const TeamJob&)>& launch);

// Whether a test has asked the host to run what a device would.
SERRATE_EXPORT bool takes_portable_path();
// Whether the CPU has the instructions of a formula's lanes, and no test has asked for one lane.
SERRATE_EXPORT bool takes_lanes();

}  // namespace serrate::detail::patterns
