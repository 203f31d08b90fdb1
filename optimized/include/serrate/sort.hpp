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

}  // namespace serrate
