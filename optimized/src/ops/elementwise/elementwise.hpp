#pragma once

// An elementwise op over operands that broadcast to the output.

#include <cstdint>
#include <functional>
#include <initializer_list>

#include <serrate/detail/ops.hpp>

#include "engine/core/dtypes.hpp"
#include "engine/core/float_environment.hpp"
#include "engine/core/loop.hpp"
#include "engine/core/tensors.hpp"
#include "engine/host/host_map.hpp"

namespace serrate::detail {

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
  // Of a 16-bit View and a scalar that is a float.
  add_float,
  sub_float,
  mul_float,
  div_float,
  float_sub,
  float_div,
// Ends with those of enum Binary.
#define SERRATE_ROW(name, ...) name,
  SERRATE_BINARY_OPS(SERRATE_ROW) SERRATE_COMPARISONS(SERRATE_ROW) SERRATE_LOGICAL_OPS(SERRATE_ROW)
#undef SERRATE_ROW
};

constexpr MapOp as_map(Binary op) { return static_cast<MapOp>(static_cast<int>(MapOp::add) + static_cast<int>(op)); }
constexpr bool is_unary(MapOp op) { return op < MapOp::copy; }
constexpr bool has_float_scalar(MapOp op) { return op >= MapOp::add_float && op <= MapOp::float_div; }

struct MapJob {
  const char* name;
  MapOp op;
  DType dtype;  // that chooses the kernel: the last input's, or for a float scalar the output's
  DType out_dtype;
  int inputs;
  Operand operand[1 + kMaxInputs];
  Loop loop;
};

// The arguments are already checked. map runs the job of any op that is not unary.
MapJob map_job(const char* name, MapOp op, const Tensor& out, std::initializer_list<const Tensor*> inputs);
void map(Exec exec, const char* name, MapOp op, const Tensor& out, std::initializer_list<const Tensor*> inputs);

// A copy, or a cast if the dtypes differ.
inline void convert_all(Exec exec, const char* name, const Tensor& out, const Tensor& x) {
  map(exec, name, x.dtype == out.dtype ? MapOp::copy : MapOp::cast, out, {&x});
}

// The same into scratch, which has memory for those rows alone.
inline Tensor converted(Exec exec, const char* name, Scratch& scratch, const Tensor& x, UsedRows rows, DType dtype) {
  const Tensor copy = rows.blank_like(scratch, x, dtype);
  convert_all(exec, name, rows.in(copy), rows.in(x));
  return copy;
}

// An op whose output is proportional to one floating input.
struct Linear {
  const char* name;
  const Tensor& x;
  UsedRows x_rows;
  const Tensor& out;
  UsedRows out_rows;
  // No sum has that many terms. What x / scale loses to underflow is far below the error of a sum that overflows.
  float scale = 0x1p64F;
};
using RunLinear = std::function<void(const Tensor& x, const Tensor& out)>;

// Runs it again on a smaller input, and replaces the results that were not finite. The others keep their bits.
void mend_overflow(Exec exec, const Linear& op, const RunLinear& run);

// Calls run(x, out), so that no partial sum's overflow reaches a total that fits. Only the host can tell of one.
template <class Run>
void run_without_overflow(Exec exec, const Linear& op, const Run& run) {
  const RangeWatch watch;
  run(op.x, op.out);
  if (watch.overflowed()) [[unlikely]] {
    mend_overflow(exec, op, run);
  }
}

RunKernel unary_kernel(MapOp op, DType dtype);
RunKernel arithmetic_kernel(MapOp op, DType dtype);

void host_map(Exec exec, MapJob& job, const RunKernel& kernel);
void portable_unary(Exec exec, const MapJob& job);
void portable_arithmetic(Exec exec, const MapJob& job);
void portable_cast(Exec exec, MapJob job);

}  // namespace serrate::detail
