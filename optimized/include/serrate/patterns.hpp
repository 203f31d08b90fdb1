#pragma once

// Your own code, run per list. These read as Kokkos's parallel_for, parallel_reduce and parallel_scan do, and like them
// take an optional label first. The work is split by elements or tuples, whatever the lengths.
//
// `f` is a KOKKOS_LAMBDA or a functor, and must not throw. Several threads may run it on one list at once. Its first
// arguments are int64:
//   over Offsets            (list, position in the list, row)
//   over combinations<K>    (list, K rows in ascending order)
//   over cross              (list, row of a, row of b)
//
// A reducer is one of Kokkos's, or any default-constructible type with `value_type`, `init(value&)` and
// `join(value& earlier, const value& later)`. The join need only be associative, and `f` must have the effect of
// joining something to its `partial`. Without NDEBUG even short lists are cut, so that a small test shows it if not. A
// result has the same bits in every run and with any number of threads.

#include <string>
#include <utility>

#include <serrate/detail/pattern_calls.hpp>
#include <serrate/detail/pattern_filter.hpp>
#include <serrate/detail/pattern_reductions.hpp>
#include <serrate/offsets.hpp>
#include <serrate/selection.hpp>
#include <serrate/vec.hpp>

namespace serrate {

/// Each choice of K elements of each list, in lexicographic order: rows 0, 1 and 2 have the pairs (0, 1), (0, 2) and
/// (1, 2). No indices are stored.
template <int K>
detail::patterns::TuplesIn<detail::patterns::OfCombinations<K>> combinations(const Offsets& lists) {
  static_assert(K >= 2 && K <= 4, "serrate: combinations have 2, 3 or 4 elements");
  return {lists, lists};
}

/// Each element of a list of `a` with each element of the same list of `b`, in lexicographic order.
inline detail::patterns::TuplesIn<detail::patterns::OfCross> cross(const Offsets& a, const Offsets& b) {
  return {a, b};
}

/// Calls f(list, position, row) once for each element, or f(list, rows...) for each tuple.
template <detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F>
void jagged_for_each(const Exec& exec, const Over& over, const F& f) {
  detail::patterns::for_each(nullptr, exec, over, f);
}
template <detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F>
void jagged_for_each(const std::string& label, const Exec& exec, const Over& over, const F& f) {
  detail::patterns::for_each(label.c_str(), exec, over, f);
}

/// Calls f(list, position, row, partial) exactly once for each element, or f(list, rows..., partial) for each tuple,
/// and joins each list's results in order. An empty list gives `init`. `out` is one of
///   a View [B] of the value type, or [B, K] for a Vec of K;
///   a functor (list, const value&), which is given each result once;
///   a variable of the value type, for the join over all lists. Then the call blocks.
/// Without a reducer it sums the type that the View or the variable holds.
template <class Reducer = void, detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F, class Out>
void jagged_reduce(const Exec& exec, const Over& over, const F& f, Out&& out) {
  detail::patterns::reduce<Reducer>({"jagged_reduce", nullptr}, exec, over, detail::patterns::Lambda<F>{f},
                                    std::forward<Out>(out));
}
template <class Reducer = void, detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F, class Out>
void jagged_reduce(const std::string& label, const Exec& exec, const Over& over, const F& f, Out&& out) {
  detail::patterns::reduce<Reducer>({"jagged_reduce", label.c_str()}, exec, over, detail::patterns::Lambda<F>{f},
                                    std::forward<Out>(out));
}

/// The same, with finish(list, result, sum) called once for each list. The variable `total` becomes the sum of all that
/// it adds to `sum`. Blocks.
template <class Reducer = void, detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F, class Finish,
          class Total>
void jagged_reduce(const Exec& exec, const Over& over, const F& f, const Finish& finish, Total&& total) {
  detail::patterns::reduce<Reducer>({"jagged_reduce", nullptr}, exec, over, detail::patterns::Lambda<F>{f}, finish,
                                    std::forward<Total>(total));
}
template <class Reducer = void, detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F, class Finish,
          class Total>
void jagged_reduce(const std::string& label, const Exec& exec, const Over& over, const F& f, const Finish& finish,
                   Total&& total) {
  detail::patterns::reduce<Reducer>({"jagged_reduce", label.c_str()}, exec, over, detail::patterns::Lambda<F>{f},
                                    finish, std::forward<Total>(total));
}

/// Calls f(list, position, row, partial, final). It is final exactly once for each element, and `partial` then starts
/// as the join of the elements before it in its list. Before that, `f` may be called for the element twice more.
template <class Reducer, detail::Instance Exec, class F>
void jagged_scan(const Exec& exec, const Offsets& lists, const F& f) {
  detail::patterns::scan<Reducer>(nullptr, exec, lists, f);
}
template <class Reducer, detail::Instance Exec, class F>
void jagged_scan(const std::string& label, const Exec& exec, const Offsets& lists, const F& f) {
  detail::patterns::scan<Reducer>(label.c_str(), exec, lists, f);
}

namespace detail {

// Anything with data is meant as a mask.
template <class Keeps>
concept Test = !requires(const Keeps& keeps) { keeps.data(); };

template <class Exec, class Keeps>
Plan plan_of_kept(const char* label, const Exec& exec, const Offsets& lists, const Keeps& keeps) {
  const Region region("jagged_filter");
  Allocations<Exec> memory{exec, "jagged_filter"};
  return {patterns::filter(label, exec, lists, keeps, memory.allocate()), memory, level_of(lists).rows};
}

}  // namespace detail

/// Keeps the elements for which keeps(list, position, row) is true. It asks exactly once about each element, and
/// keeps the answer in a bit. Blocks.
template <detail::Instance Exec, detail::Test Keeps>
Plan jagged_filter(const Exec& exec, const Offsets& lists, const Keeps& keeps) {
  return detail::plan_of_kept(nullptr, exec, lists, keeps);
}
template <detail::Instance Exec, detail::Test Keeps>
Plan jagged_filter(const std::string& label, const Exec& exec, const Offsets& lists, const Keeps& keeps) {
  return detail::plan_of_kept(label.c_str(), exec, lists, keeps);
}

}  // namespace serrate
