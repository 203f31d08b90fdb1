#pragma once

// The steps that the patterns' calls share.

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/host_loops.hpp>
#include <serrate/detail/outputs.hpp>
#include <serrate/detail/pattern_checks.hpp>
#include <serrate/detail/reducers.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/detail/team_loops.hpp>
#include <serrate/offsets.hpp>

namespace serrate::detail::patterns {

// The library's tests define this, so that OpenMP runs what a device would. It would slow any other build.
#ifdef SERRATE_TEAMS_ON_THE_HOST
inline constexpr bool kTeamsOnTheHost = true;
#else
inline constexpr bool kTeamsOnTheHost = false;
#endif

template <class Of>
struct TuplesIn {
  Offsets a, b;
};

template <class Of>
Of kind_of(const TuplesIn<Of>& tuples);
OfElements kind_of(const Offsets& lists);

// The indices from 0 to some count, as the rows of one list.
struct DenseRange {
  Level list;
};
OfElements kind_of(const DenseRange& range);

inline std::pair<Level, Level> levels_of(const Offsets& lists) { return {level_of(lists), level_of(lists)}; }
inline std::pair<Level, Level> levels_of(const DenseRange& range) { return {range.list, range.list}; }
template <class Of>
std::pair<Level, Level> levels_of(const TuplesIn<Of>& tuples) {
  return {level_of(tuples.a), level_of(tuples.b)};
}

template <class T>
concept Visited = holds(
    requires(const T& visited) { patterns::kind_of(visited); },
    "serrate: this argument must be Offsets, combinations or a cross");

struct Names {
  const char* op;
  const char* label;
};

template <class Over>
using KindOf = decltype(patterns::kind_of(std::declval<const Over&>()));

// What the kind of the user's code adds to a Job.
struct Needs {
  bool narrows_rows = false;
  bool is_formula = false;
  const Output* out = nullptr;
};

template <Kind kKind, class Value, class Exec, class Over>
Job checked_job(Names names, const Exec& exec, const Over& over, Needs needs) {
  const auto [a, b] = levels_of(over);
  const Job job{.op = names.op,
                .label = names.label,
                .kind = kKind,
                .tuples = KindOf<Over>::kTuples,
                .a = a,
                .b = b,
                .value_bytes = sizeof(Value),
                .narrows_rows = needs.narrows_rows,
                .is_formula = needs.is_formula,
                .is_dense = std::is_same_v<Over, DenseRange>};
  check(erase_exec(exec), job, needs.out);
  return job;
}

template <class Loops>
SERRATE_HIDDEN Pace& pace_of() {
  static Pace pace;
  return pace;
}

template <class Exec>
inline constexpr bool kIsHost = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;

// Runs `body` in teams, or on the host the Loops that are made from it.
template <class Of, class Loops, class Exec, class Body>
void run_job(const Exec& exec, const Job& job, const Body& body) {
  constexpr bool is_host = kIsHost<Exec>;
  if constexpr (!is_host || kTeamsOnTheHost) {
    if (!is_host || takes_portable_path()) {
      return run_in_teams(erase_exec(exec), job, TeamTile<typename Body::Value>::kShift,
                          [&](const TeamJob& teams) { launch_passes<Of>(exec, job, teams, body); });
    }
  }
  if constexpr (is_host) run_on_host(erase_exec(exec), job, Loops(body), pace_of<Loops>());
}

template <Kind kKind, class Exec, class Over, class Reducer, class F, class Finish>
void run(Names names, const Exec& exec, const Over& over, const Reducer& reducer, const F& f, const Finish& finish,
         const Output* out = nullptr) {
  using Own = Body<kKind, Reducer, F, Finish>;
  using Value = typename Own::Value;
  const Job job = checked_job<kKind, Value>(
      names, exec, over, {.narrows_rows = narrows_rows<kKind, KindOf<Over>::kTuples, F, Value>(), .out = out});
  run_job<KindOf<Over>, HostLoopsFor<KindOf<Over>, Own>>(exec, job, Own{.reducer = reducer, .f = f, .finish = finish});
}

template <class Exec, class Over, class F>
void for_each(const char* label, const Exec& exec, const Over& over, const F& f) {
  const Region region("jagged_for_each");
  if constexpr (fits_for_each<KindOf<Over>::kTuples, F>())
    run<Kind::for_each>({"jagged_for_each", label}, exec, over, Nothing(), f, Nothing());
}

template <class Reducer, class Exec, class F>
void scan(const char* label, const Exec& exec, const Offsets& lists, const F& f) {
  const Region region("jagged_scan");
  if constexpr (fits_scan<F, typename Reducer::value_type>())
    run<Kind::scan>({"jagged_scan", label}, exec, lists, const_reducer<Reducer>(), f, Nothing());
}

}  // namespace serrate::detail::patterns
