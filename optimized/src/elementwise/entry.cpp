#include <serrate/detail/ops.hpp>

#include "core/check.hpp"
#include "core/tuning.hpp"
#include "elementwise/map.hpp"

namespace serrate::detail {
namespace {

void check_operands(const char* name, const Tensor& out, std::initializer_list<Argument> inputs) {
  for (const Argument& input : inputs) check_broadcasts(name, input, {"out", out});
  check_memory(name, {"out", out}, inputs);
}

}  // namespace

void map(Exec exec, const char* name, MapOp op, const Tensor& out, std::initializer_list<const Tensor*> inputs) {
  Map plan;
  plan.name = name;
  plan.op = op;
  plan.dtype = inputs.end()[-1]->dtype;
  plan.out_dtype = out.dtype;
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
  if (op == MapOp::cast) return portable_cast(exec, plan);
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

void binary(Exec exec, Binary op, const Tensor& a, const Tensor& b, const Tensor& out) {
#define SERRATE_ROW(name, ...) #name,
  static constexpr const char* kNames[] = {SERRATE_BINARY_OPS(SERRATE_ROW) SERRATE_COMPARISONS(SERRATE_ROW)
                                               SERRATE_LOGICAL_OPS(SERRATE_ROW)};
#undef SERRATE_ROW
  const char* name = kNames[static_cast<int>(op)];
  check_operands(name, out, {{"a", a, true}, {"b", b, true}});
  if (op == Binary::greater) return map(exec, name, MapOp::less, out, {&b, &a});
  if (op == Binary::greater_equal) return map(exec, name, MapOp::less_equal, out, {&b, &a});
  map(exec, name, static_cast<MapOp>(static_cast<int>(MapOp::add) + static_cast<int>(op)), out, {&a, &b});
}

void logical_not(Exec exec, const Tensor& x, const Tensor& out) {
  const char* name = "logical_not";
  check_shape(name, {"out", out}, shape_of(x));
  check_memory(name, {"out", out}, {{"x", x, true}});
  map(exec, name, MapOp::logical_not, out, {&x});
}

void where(Exec exec, const Tensor& mask, const Tensor& yes, const Tensor& no, const Tensor& out) {
  check_operands("where", out, {{"mask", mask, true}, {"yes", yes, true}, {"no", no, true}});
  map(exec, "where", MapOp::where, out, {&mask, &yes, &no});
}

void clamp(Exec exec, const Tensor& x, const Tensor& low, const Tensor& high, const Tensor& out) {
  check_operands("clamp", out, {{"x", x, true}, {"low", low, true}, {"high", high, true}});
  map(exec, "clamp", MapOp::clamp, out, {&x, &low, &high});
}

void cast(Exec exec, const Tensor& x, const Tensor& out) {
  check_shape("cast", {"out", out}, shape_of(x));
  check_memory("cast", {"out", out}, {{"x", x, true}});
  map(exec, "cast", x.dtype == out.dtype ? MapOp::copy : MapOp::cast, out, {&x});
}

}  // namespace serrate::detail
