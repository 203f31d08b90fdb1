#include <serrate/detail/ops.hpp>

#include "core/check.hpp"
#include "core/tuning.hpp"
#include "elementwise/map.hpp"

namespace serrate::detail {

void map(Exec exec, const char* name, MapOp op, const Tensor& out, std::initializer_list<const Tensor*> inputs) {
  Map plan;
  plan.name = name;
  plan.op = op;
  plan.dtype = inputs.end()[-1]->dtype;
  plan.inputs = 0;
  plan.operand[0] = operand_of(out);
  for (const Tensor* input : inputs) plan.operand[++plan.inputs] = operand_of(*input);
  for (int axis = out.rank - 1; axis >= 0; --axis) {
    Steps stride{byte_stride(out, axis)};
    for (int i = 0; const Tensor* input : inputs) stride[++i] = broadcast_stride(*input, axis, out.rank);
    plan.loop.add(out.extent[axis], stride);
  }
  if (plan.loop.size == 0) return;
  plan.loop.merge();

  if (use_simd(exec)) return host_map(exec, plan);
  is_unary(op) ? portable_unary(exec, plan) : portable_arithmetic(exec, plan);
}

void unary(Exec exec, Unary op, const Tensor& x, const Tensor& out) {
#define SERRATE_ROW(name, ...) #name,
  static constexpr const char* kNames[] = {SERRATE_UNARY_OPS(SERRATE_ROW)};
#undef SERRATE_ROW
  const char* name = kNames[static_cast<int>(op)];
  check_shape(name, {"out", out}, shape_of(x));
  check_memory(name, {"out", out}, {{"x", x, true}});
  map(exec, name, static_cast<MapOp>(op), out, {&x});
}

void masked_fill(Exec exec, const Tensor& x, const Tensor& mask, std::uint64_t value, const Tensor& out) {
  const char* name = "masked_fill";
  check_broadcasts(name, {"mask", mask}, {"x", x});
  check_shape(name, {"out", out}, shape_of(x));
  check_memory(name, {"out", out}, {{"x", x, true}, {"mask", mask, true}});
  const Tensor fill = scalar_tensor(x.dtype, value);
  map(exec, name, MapOp::where, out, {&mask, &fill, &x});
}

}  // namespace serrate::detail
