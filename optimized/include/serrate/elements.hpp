#pragma once

// Ops between lists and their elements that keep the lists as they are.

#include <cstdint>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/plan.hpp>
#include <serrate/detail/scalar.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// out[i, ...] = per_list[b, ...] for each row i of list b.
template <class Exec, class PerList, class Out>
void jagged_broadcast(const Exec& exec, const PerList& per_list, const Offsets& lists, const Out& out) {
  detail::require_one_type<PerList, Out>();
  detail::jagged_broadcast(detail::erase_exec(exec), detail::input<Exec>(per_list), detail::level_of(lists),
                           detail::output<Exec>(out));
}

/// out[i] = the list of row i, as int32 or int64.
template <class Exec, class Out>
void jagged_list_index(const Exec& exec, const Offsets& lists, const Out& out) {
  detail::require_Index<Out>();
  detail::jagged_list_index(detail::erase_exec(exec), detail::level_of(lists), detail::output<Exec>(out));
}

/// out[i] = the position of row i in its list, as int32 or int64.
template <class Exec, class Out>
void jagged_local_index(const Exec& exec, const Offsets& lists, const Out& out) {
  detail::require_Index<Out>();
  detail::jagged_local_index(detail::erase_exec(exec), detail::level_of(lists), detail::output<Exec>(out));
}

/// out[b, ...] = the element of list b at position indices[b], as jagged_argmax gives it. -1 gives `fill`, and any
/// other position outside the list throws. Blocks.
template <class Exec, class Values, class Indices, class Out, class Scalar = int>
void jagged_take(const Exec& exec, const Values& values, const Offsets& lists, const Indices& indices, const Out& out,
                 Scalar fill = 0) {
  detail::require_one_type<Values, Out>();
  detail::jagged_take(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                      detail::index_input<Exec>(indices), nullptr, detail::output<Exec>(out),
                      detail::scalar_bits<detail::dtype_of<Values>>("jagged_take", fill));
}

/// The same with a list of positions per list, as jagged_argsort gives them. `out` has a row per index.
template <class Exec, class Values, class Indices, class Out, class Scalar = int>
void jagged_take(const Exec& exec, const Values& values, const Offsets& lists, const Indices& indices,
                 const Offsets& index_lists, const Out& out, Scalar fill = 0) {
  detail::require_one_type<Values, Out>();
  detail::jagged_take(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                      detail::index_input<Exec>(indices), &detail::level_of(index_lists), detail::output<Exec>(out),
                      detail::scalar_bits<detail::dtype_of<Values>>("jagged_take", fill));
}

/// Sorts each list of values [N]. It is stable in both directions. NaN counts as the largest, and -0 as equal to 0.
template <class Exec, class Values, class Out>
void jagged_sort(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                 SortOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Out>();
  detail::jagged_sort(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                      detail::output<Exec>(out), options);
}

/// The positions in its list that jagged_sort takes each element from, as int32 or int64.
template <class Exec, class Values, class Out>
void jagged_argsort(const Exec& exec, const Values& values, const Offsets& lists, const Out& out,
                    SortOptions options = {}) {
  detail::require_Arithmetic<Values>();
  detail::require_Index<Out>();
  detail::jagged_argsort(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                         detail::output<Exec>(out), options);
}

}  // namespace serrate
