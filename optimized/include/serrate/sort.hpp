#pragma once

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// Sorts each list of values [N]. It is stable in both directions. NaN counts as the largest, and -0 as equal to 0.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_sort(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                 SortOptions options = {}) {
  detail::require_Sortable<Values>();
  detail::require_one_type<Values, Out>();
  const detail::Region region("jagged_sort");
  detail::jagged_sort(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                      detail::output<Exec>(out), options);
}

/// The positions in its list that jagged_sort takes each element from, as 32- or 64-bit integers.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_argsort(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                    SortOptions options = {}) {
  detail::require_Sortable<Values>();
  const detail::Region region("jagged_argsort");
  detail::jagged_argsort(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                         detail::index_output<Exec>(out), options);
}

namespace detail {

template <class Exec, class Values, class Queries, class Out>
void search_lists(const Exec& exec, const Values& values, const Offsets& lists, const Queries& queries,
                  const Level* query_lists, const Out& out, SearchOptions options) {
  require_Sortable<Values>();
  require_one_type<Values, Queries>();
  const Region region("jagged_searchsorted");
  detail::jagged_searchsorted(erase_exec(exec), input<Exec>(values), level_of(lists), input<Exec>(queries), query_lists,
                              index_output<Exec>(out), options);
}

}  // namespace detail

/// out[b] = how many elements of list b are less than queries[b], or with Side::right not greater: [[1, 3, 3], [5]] and
/// [3, 9] give [1, 1]. Each list of the values [N] must be in the ascending order of jagged_sort. If it is not, the
/// result is some number from 0 to its length. `out` holds 32- or 64-bit integers.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Queries, detail::AnyView Out>
void jagged_searchsorted(const Exec& exec, const Values& values, const Offsets& lists, const Queries& queries,
                         const Out& out, SearchOptions options = {}) {
  detail::search_lists(exec, values, lists, queries, nullptr, out, options);
}

/// The same with a list of queries per list. `out` has a row per query.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Queries, detail::AnyView Out>
void jagged_searchsorted(const Exec& exec, const Values& values, const Offsets& lists, const Queries& queries,
                         const Offsets& query_lists, const Out& out, SearchOptions options = {}) {
  detail::search_lists(exec, values, lists, queries, &detail::level_of(query_lists), out, options);
}

}  // namespace serrate
