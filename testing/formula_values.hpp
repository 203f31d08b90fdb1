#pragma once

// Formulas that do one thing to each value: an operation, a function or a read. A plain number chooses which, so that
// each is compiled once for its types.

#include <cstdint>
#include <optional>
#include <type_traits>

#include "testing/formulas.hpp"
#include "testing/unary.hpp"

// X(name, the expression of a formula, the same in plain C++). In the second, a and b have their common type T.
// clang-format off
#define TESTBED_OPERATIONS(X)                                                             \
  X(sum,           a + b,                             a + b)                              \
  X(difference,    a - b,                             a - b)                              \
  X(product,       a * b,                             a * b)                              \
  X(quotient,      a / serrate::where(b, b, 1),       a / (b != 0 ? b : 1))               \
  X(negative,      -(+a - b),                         -(a - b))                           \
  X(equal,         a == b,                            a == b)                             \
  X(unequal,       a != b,                            a != b)                             \
  X(less,          a < b,                             a < b)                              \
  X(less_equal,    a <= b,                            a <= b)                             \
  X(greater,       a > b,                             a > b)                              \
  X(greater_equal, a >= b,                            a >= b)                             \
  X(both,          a && b,                            a != 0 && b != 0)                   \
  X(either,        a < b || !b,                       a < b || b == 0)                    \
  X(tests_added,   (a < b) + (a == b) * 2,            a < b ? 1 : a == b ? 2 : 0)         \
  X(chosen,        serrate::where(a < b, a, b),       a < b ? a : b)                      \
  X(chosen_test,   serrate::where(a, a < b, b < a),   a != 0 ? a < b : b < a)             \
  X(minimum,       serrate::minimum(a, b),            reference::smaller(a, b))           \
  X(maximum,       serrate::maximum(a, b),            reference::larger(a, b))            \
  X(clamped,       serrate::clamp(a, b, 50),          reference::smaller<T>(reference::larger(a, b), 50)) \
  X(as_test,       serrate::as<bool>(a),              a != 0)                             \
  X(as_float,      serrate::as<float>(a - b) > 3,     static_cast<float>(a - b) > 3)      \
  X(updated,       updated(a + b, b),                 (a + b - b) * b)
#define TESTBED_INTEGER_OPERATIONS(X)                                                     \
  X(remainder,     a % serrate::where(b, b, 1),       a % (b != 0 ? b : 1))               \
  X(bits_of_both,  a & b,                             a & b)                              \
  X(bits_of_any,   a | b,                             a | b)                              \
  X(bits_of_one,   a ^ ~(b + 0 * a),                  a ^ ~b)                             \
  X(shifted_left,  (a + b) << (b & 15),               (a + b) << (b & 15))                \
  X(shifted_right, (a + b) >> (b & 15),               (a + b) >> (b & 15))                \
  X(magnitude,     serrate::abs(serrate::as<int>(a) / 2), std::abs(static_cast<int>(a) / 2))
// clang-format on

namespace testbed {

#define TESTBED_ROW(name, ...) name,
enum class Operation : std::uint8_t { TESTBED_OPERATIONS(TESTBED_ROW) TESTBED_INTEGER_OPERATIONS(TESTBED_ROW) };
enum class Function : std::uint8_t { TESTBED_UNARY_OPS(TESTBED_ROW) pow, atan2, hypot };
#undef TESTBED_ROW

template <class A, class B>
KOKKOS_INLINE_FUNCTION A updated(A a, const B& b) {
  a -= b;
  a *= b;
  return a;
}

// Signed numbers meet unsigned ones on purpose.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
template <class Result, class A, class B>
KOKKOS_INLINE_FUNCTION auto result_of(Operation operation, const A& a, const B& b) {
#define TESTBED_ROW(name, expression, plain) \
  if (operation == Operation::name) return serrate::as<Result>(expression);
  TESTBED_OPERATIONS(TESTBED_ROW)
  if constexpr (std::is_integral_v<Result>) {
    TESTBED_INTEGER_OPERATIONS(TESTBED_ROW)
  }
#undef TESTBED_ROW
  return serrate::as<Result>(a);
}
#pragma GCC diagnostic pop

template <class Exec, class A, class B, class Out>
void operate(const Exec& exec, Operation operation, const A& a, const B& b, const Out& out) {
  using Result = typename Out::value_type;
  serrate::transform(
      exec, SERRATE_LAMBDA(i) { return result_of<Result>(operation, serrate::at(a, i), serrate::at(b, i)); }, out);
}

template <class T>
KOKKOS_INLINE_FUNCTION T result_of(Function function, const T& x, const T& y) {
#define TESTBED_ROW(name, ...) \
  if (function == Function::name) return serrate::name(x);
  TESTBED_UNARY_OPS(TESTBED_ROW)
#undef TESTBED_ROW
  if (function == Function::pow) return serrate::pow(x, y);
  return function == Function::atan2 ? serrate::atan2(x, y) : serrate::hypot(x, y);
}

// Only the functions of two operands use `y`.
template <class Exec, class Values>
void evaluate(const Exec& exec, Function function, const Values& x, const Values& y, const Values& out) {
  serrate::transform(
      exec, SERRATE_LAMBDA(i) { return result_of(function, serrate::at(x, i), serrate::at(y, i)); }, out);
}

enum class Read : std::uint8_t { in_turn, gathered, guarded };

// out(i) is row i of the table, or row indices(i), or that if there is one and else 0.
template <class Data, class Layout, class Exec, class Table, class Indices, class Out>
void read_rows(const Exec& exec, Read read, const Table& given, const Indices& indices, const Out& out) {
  auto table = laid_out_as<Data, Layout>(given);
  std::optional<BeforeGuardPage> copy;
  if (!on_device()) {
    copy.emplace(given.data(), given.size() * sizeof(*given.data()));
    table = decltype(table)(static_cast<decltype(table.data())>(copy->data()), table.extent(0));
  }
  const std::uint64_t rows = table.extent(0);
  serrate::transform(
      exec,
      SERRATE_LAMBDA(i) {
        const auto index = serrate::at(indices, i);
        if (read == Read::in_turn) return serrate::at(table, i);
        if (read == Read::gathered) return serrate::at(table, index);
        return serrate::at_if(serrate::as<std::uint64_t>(index) < rows, table, index);
      },
      out);
  exec.fence();
}

}  // namespace testbed
