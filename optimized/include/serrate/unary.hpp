#pragma once

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>

namespace serrate {

/// For each row of detail/unary_table.hpp, `name(exec, x, out)`. The two Views have one shape and type, and `out`
/// may be `x`. The row gives the op's types and error bound.
#define SERRATE_ROW(name, types, ...)                                                                                \
  template <class Exec, class X, class Out>                                                                          \
  void name(const Exec& exec, const X& x, const Out& out) {                                                          \
    detail::require_##types<X>();                                                                                    \
    detail::require_one_type<X, Out>();                                                                              \
    detail::unary(detail::erase_exec(exec), detail::Unary::name, detail::input<Exec>(x), detail::output<Exec>(out)); \
  }
SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW

}  // namespace serrate
