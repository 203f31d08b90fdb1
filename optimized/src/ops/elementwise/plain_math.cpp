// The math on one number at a time, for the user's own host code.

#include <serrate/detail/plain_math.hpp>

#include "engine/core/float_environment.hpp"
#include "engine/core/invariant.hpp"

namespace serrate::detail {
namespace {

template <class T>
SERRATE_INLINE T evaluate(Unary function, T x) {
  switch (function) {
#define SERRATE_ROW(name, ...) \
  case Unary::name: return name(scalar::Lanes<T>(x)).value;
    SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
  }
  unreachable();
}

template <class T>
SERRATE_INLINE T evaluate(BinaryMath function, T x, T y) {
  switch (function) {
#define SERRATE_ROW(name) \
  case BinaryMath::name: return name(scalar::Lanes<T>(x), scalar::Lanes<T>(y)).value;
    SERRATE_BINARY_MATH(SERRATE_ROW)
#undef SERRATE_ROW
  }
  unreachable();
}

// The compiler must not move the arithmetic out of the quiet environment.
template <class T>
SERRATE_INLINE T pinned(T x) {
#ifdef __x86_64__
  asm volatile("" : "+x"(x));
#else
  asm volatile("" : "+g"(x));
#endif
  return x;
}

template <class Function, class... T>
SERRATE_INLINE auto quietly(Function function, T... operands) {
  const QuietFloats quiet(nullptr);
  return pinned(evaluate(function, pinned(operands)...));
}

#ifdef __x86_64__
template <class Function, class... T>
[[gnu::target("fma"), gnu::noinline]] auto with_fma_instructions(Function function, T... operands) {
  return quietly(function, operands...);
}
#endif

template <class Function, class... T>
[[gnu::noinline]] auto with_any_cpu(Function function, T... operands) {
  return quietly(function, operands...);
}

template <class Function, class... T>
auto compute(Function function, T... operands) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma")) return with_fma_instructions(function, operands...);
#endif
  return with_any_cpu(function, operands...);
}

}  // namespace

float math_of(Unary function, float x) noexcept { return compute(function, x); }
double math_of(Unary function, double x) noexcept { return compute(function, x); }
float math_of(BinaryMath function, float x, float y) noexcept { return compute(function, x, y); }
double math_of(BinaryMath function, double x, double y) noexcept { return compute(function, x, y); }

}  // namespace serrate::detail
