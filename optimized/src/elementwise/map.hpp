#pragma once

// An elementwise op over operands that broadcast to the output.

#include <cstdint>
#include <initializer_list>

#include <serrate/detail/binary_table.hpp>
#include <serrate/detail/tensor.hpp>
#include <serrate/detail/unary_table.hpp>

#include "core/dtypes.hpp"
#include "core/loop.hpp"

namespace serrate::detail {

inline constexpr int kMaxInputs = 3;

// Starts with the values of enum Unary.
enum class MapOp : std::uint8_t {
#define SERRATE_ROW(name, ...) name,
  SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
      copy,
  add3,
  logical_not,
  where,
  clamp,
  cast,
// Ends with those of enum Binary.
#define SERRATE_ROW(name, ...) name,
  SERRATE_BINARY_OPS(SERRATE_ROW) SERRATE_COMPARISONS(SERRATE_ROW) SERRATE_LOGICAL_OPS(SERRATE_ROW)
#undef SERRATE_ROW
};

constexpr bool is_unary(MapOp op) { return op < MapOp::copy; }

struct Map {
  const char* name;
  MapOp op;
  DType dtype;  // of the last input
  DType out_dtype;
  int inputs;
  Operand operand[1 + kMaxInputs];
  Loop loop;
};

// Everything that one compiled kernel is made of.
template <class Formula, class Out, class... In>
struct Signature {};

// The arguments are already checked.
void map(Exec exec, const char* name, MapOp op, const Tensor& out, std::initializer_list<const Tensor*> inputs);

void host_map(Exec exec, Map& map);
void portable_unary(Exec exec, const Map& map);
void portable_arithmetic(Exec exec, const Map& map);
void portable_cast(Exec exec, Map map);

}  // namespace serrate::detail
