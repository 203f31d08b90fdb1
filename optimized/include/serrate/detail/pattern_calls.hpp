#pragma once

// The steps that the patterns' calls share.

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/host_loops.hpp>
#include <serrate/detail/moved.hpp>
#include <serrate/detail/pattern_checks.hpp>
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

template <class T>
concept Visited = holds(
    requires(const T& visited) { patterns::kind_of(visited); },
    "serrate: this argument must be Offsets, combinations or a cross");

template <class T>
struct Summing {
  using value_type = T;

  SERRATE_INLINE void init(T& sum) const { sum = T{}; }
  SERRATE_INLINE void join(T& earlier, const T& later) const { earlier += later; }
};

template <class View>
struct StoreIn {
  View out;

  SERRATE_INLINE void operator()(std::int64_t list, const ElementOf<View>& result) const { out(list) = result; }
};

// Kokkos's reducers are made from the place of their result, which `init` and `join` never touch.
template <class Reducer>
Reducer reducer_of_type() {
  if constexpr (std::is_default_constructible_v<Reducer>) {
    return Reducer();
  } else {
    static typename Reducer::value_type unused;
    return Reducer(unused);
  }
}

// A user's reducer need not declare its members const.
template <class Reducer>
struct AsConst {
  using value_type = typename Reducer::value_type;

  SERRATE_INLINE void init(value_type& value) const { Reducer().init(value); }
  SERRATE_INLINE void join(value_type& earlier, const value_type& later) const { Reducer().join(earlier, later); }
};

template <class Reducer>
auto const_reducer() {
  using Value = typename Reducer::value_type;
  static_assert(std::is_trivially_destructible_v<Value> && alignof(Value) <= 64,
                "serrate: a reducer's value_type must be a plain value, aligned to at most 64 bytes");
  if constexpr (requires(const Reducer& reducer, Value& value) { reducer.init(value), reducer.join(value, value); }) {
    return reducer_of_type<Reducer>();
  } else {
    return AsConst<Reducer>();
  }
}

struct Names {
  const char* op;
  const char* label;
};

template <class Over>
using KindOf = decltype(patterns::kind_of(std::declval<const Over&>()));

template <class Exec, class Over>
Job checked_job(Names names, Kind kind, const Exec& exec, const Over& over, std::int64_t value_bytes,
                const Tensor* out = nullptr) {
  Job job{.op = names.op,
          .label = names.label,
          .kind = kind,
          .tuples = KindOf<Over>::kTuples,
          .a = {},
          .b = {},
          .value_bytes = value_bytes};
  if constexpr (KindOf<Over>::kTuples == Tuples::elements) {
    job.a = job.b = level_of(over);
  } else {
    job.a = level_of(over.a);
    job.b = level_of(over.b);
  }
  check(erase_exec(exec), job, out);
  return job;
}

// Runs `body` in teams, or on the host the Loops that are made from it.
template <class Of, class Loops, class Exec, class Body>
void run_job(const Exec& exec, const Job& job, const Body& body) {
  constexpr bool is_host = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;
  if constexpr (!is_host || kTeamsOnTheHost) {
    if (!is_host || takes_portable_path()) {
      return run_in_teams(erase_exec(exec), job, TeamTile<typename Body::Value>::kShift,
                          [&](const TeamJob& teams) { launch_passes<Of>(exec, job, teams, body); });
    }
  }
  if constexpr (is_host) run_on_host(erase_exec(exec), job, Loops(body));
}

template <Kind kKind, class Exec, class Over, class Reducer, class F, class Finish>
void run(Names names, const Exec& exec, const Over& over, const Reducer& reducer, const F& f, const Finish& finish,
         const Tensor* out = nullptr) {
  using Own = Body<kKind, Reducer, F, Finish>;
  const Job job = checked_job(names, kKind, exec, over, sizeof(typename Own::Value), out);
  run_job<KindOf<Over>, HostLoopsFor<KindOf<Over>, Own>>(exec, job, Own{.reducer = reducer, .f = f, .finish = finish});
}

template <class Exec, class Over, class F>
void for_each(const char* label, const Exec& exec, const Over& over, const F& f) {
  const Region region("jagged_for_each");
  if constexpr (fits_for_each<KindOf<Over>::kTuples, F>())
    run<Kind::for_each>({"jagged_for_each", label}, exec, over, Nothing(), f, Nothing());
}

template <class Reducer, class Exec, class Over, class F, class Out>
void reduce(const char* label, const Exec& exec, const Over& over, const F& f, const Out& out) {
  const Names names{"jagged_reduce", label};
  const Region region(names.op);
  if constexpr (AnyView<Out>) {
    using Chosen = std::conditional_t<std::is_void_v<Reducer>, Summing<ElementOf<Out>>, Reducer>;
    static_assert(std::is_same_v<typename Chosen::value_type, ElementOf<Out>>,
                  "serrate: out must hold the reducer's value_type");
    static_assert(may_have_rank<Out>(1), "serrate: out must have rank 1");
    require_writable<Out>();
    require_reach<Exec, Out>();
    const Tensor erased = erase_in_words(out);
    if constexpr (fits_reduce<KindOf<Over>::kTuples, F, typename Chosen::value_type>())
      run<Kind::reduce>(names, exec, over, const_reducer<Chosen>(), f, StoreIn<Out>{out}, &erased);
  } else {
    static_assert(!std::is_void_v<Reducer>,
                  "serrate: unless out is a View, name a reducer, as in jagged_reduce<Kokkos::Sum<double>>");
    using Value = typename Reducer::value_type;
    if constexpr (fits_reduce<KindOf<Over>::kTuples, F, Value>() && fits_output<Out, Value>())
      run<Kind::reduce>(names, exec, over, const_reducer<Reducer>(), f, out);
  }
}

template <class Reducer, class Exec, class F>
void scan(const char* label, const Exec& exec, const Offsets& lists, const F& f) {
  const Region region("jagged_scan");
  if constexpr (fits_scan<F, typename Reducer::value_type>())
    run<Kind::scan>({"jagged_scan", label}, exec, lists, const_reducer<Reducer>(), f, Nothing());
}

}  // namespace serrate::detail::patterns
