#pragma once

// Elementwise ops of several operands. Each operand is a View that broadcasts to `out`, or a scalar. `out` may be
// exactly one of them. None of these ops allocates or blocks.

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/scalar.hpp>

namespace serrate {

/// `name(exec, a, b, out)`. Integers wrap. minimum and maximum give NaN if either operand is one, and `a` on a tie.
#define SERRATE_ROW(name, types)                                                                         \
  template <class Exec, class A, class B, class Out>                                                     \
  void name(const Exec& exec, const A& a, const B& b, const Out& out) {                                  \
    detail::require_##types<Out>();                                                                      \
    detail::binary(detail::erase_exec(exec), detail::Binary::name, detail::operand<Exec, Out>(#name, a), \
                   detail::operand<Exec, Out>(#name, b), detail::output<Exec>(out));                     \
  }
SERRATE_BINARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW

/// out = minimum(maximum(x, low), high).
template <class Exec, class X, class Low, class High, class Out>
void clamp(const Exec& exec, const X& x, const Low& low, const High& high, const Out& out) {
  detail::require_Arithmetic<X>();
  detail::require_one_type<X, Out>();
  detail::clamp(detail::erase_exec(exec), detail::input<Exec>(x), detail::operand<Exec, X>("clamp", low),
                detail::operand<Exec, X>("clamp", high), detail::output<Exec>(out));
}

/// Converts between any two element types, in Views of one shape. A floating result is rounded once. From floating to
/// integer it truncates and saturates, and NaN gives 0. Between integers it wraps. A bool result is `x != 0`.
template <class Exec, class X, class Out>
void cast(const Exec& exec, const X& x, const Out& out) {
  detail::cast(detail::erase_exec(exec), detail::input<Exec>(x), detail::output<Exec>(out));
}

}  // namespace serrate
