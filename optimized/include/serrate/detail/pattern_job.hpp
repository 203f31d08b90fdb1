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

// `out` is null, or must have an element per list.
SERRATE_EXPORT void check(Exec exec, const Job& job, const Tensor* out);

// Of a tuple's members in their lists.
struct Positions {
  std::uint8_t of[4];
};

// Consecutive lists, none of them long.
struct Batch {
  static constexpr int kMostLists = 256;

  std::int64_t first, count;
  const std::int64_t *a, *b;  // their offsets
  // If not null, the list of each tuple, counted from `first`. One loop over these mispredicts no ends of lists.
  const std::uint8_t* visits;
  const Positions* positions;  // of each tuple, unless they are elements
  std::int64_t visit_count;

  Rows rows_in_a(std::int64_t i) const { return {a[i], a[i + 1]}; }
  Rows rows_in_b(std::int64_t i) const { return {b[i], b[i + 1]}; }
};

// A Batch has `visits` only for values of at most this size, as it then needs one on the stack for each list.
inline constexpr std::int64_t kLargestBatchedValue = 128;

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

SERRATE_EXPORT void run_on_host(Exec exec, const Job& job, const HostLoops& loops);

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

}  // namespace serrate::detail::patterns
