#pragma once

// Arithmetic between each row of the values [N, ...] and its list's row of `per_list` [B, ...], with no copy of that
// row. The results are those of add, sub, mul and div. Either operand has the rank of `out`, with 1 for an axis that
// it is broadcast along, or has rank 1, so [B] is one number per list. `out` may be the values.

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/offsets.hpp>

namespace serrate {
namespace detail {

template <class Exec, class Values, class PerList, class Out>
void call_per_list(const Exec& exec, const char* name, Binary op, const Values& values, const Offsets& lists,
                   const PerList& per_list, const Out& out) {
  require_one_type<Values, PerList, Out>();
  const Region region(name);
  combine_per_list(erase_exec(exec), name, op, input<Exec>(values), level_of(lists), input<Exec>(per_list),
                   output<Exec>(out));
}

}  // namespace detail

/// [[1, 2], [3]] and [10, 20] give [[11, 12], [23]].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView PerList, detail::AnyView Out>
void jagged_add_per_list(const Exec& exec, const Values& values, const Offsets& lists, const PerList& per_list,
                         const Out& out) {
  detail::require_Arithmetic<Values>();
  detail::call_per_list(exec, "jagged_add_per_list", detail::Binary::add, values, lists, per_list, out);
}

/// [[1, 2], [3]] and [1, 3] give [[0, 1], [0]].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView PerList, detail::AnyView Out>
void jagged_sub_per_list(const Exec& exec, const Values& values, const Offsets& lists, const PerList& per_list,
                         const Out& out) {
  detail::require_Arithmetic<Values>();
  detail::call_per_list(exec, "jagged_sub_per_list", detail::Binary::sub, values, lists, per_list, out);
}

/// [[1, 2], [3]] and [10, 2] give [[10, 20], [6]].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView PerList, detail::AnyView Out>
void jagged_mul_per_list(const Exec& exec, const Values& values, const Offsets& lists, const PerList& per_list,
                         const Out& out) {
  detail::require_Arithmetic<Values>();
  detail::call_per_list(exec, "jagged_mul_per_list", detail::Binary::mul, values, lists, per_list, out);
}

/// [[1, 3], [5]] and [4, 5] give [[0.25, 0.75], [1]].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView PerList, detail::AnyView Out>
void jagged_div_per_list(const Exec& exec, const Values& values, const Offsets& lists, const PerList& per_list,
                         const Out& out) {
  detail::require_Floating<Values>();
  detail::call_per_list(exec, "jagged_div_per_list", detail::Binary::div, values, lists, per_list, out);
}

}  // namespace serrate
