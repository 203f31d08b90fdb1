#include <serrate/detail/ops.hpp>

#include "engine/core/check.hpp"
#include "engine/core/float_environment.hpp"
#include "engine/core/tuning.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace serrate::detail {
namespace {

void check_operands(const char* name, const Tensor& out, std::initializer_list<Argument> inputs) {
  for (const Argument& input : inputs) check_broadcasts(name, input, {"out", out});
  check_memory(name, {"out", out}, inputs);
}

// Arithmetic of two scalars.
float combined(Binary op, const Tensor& a, const Tensor& b) {
  const QuietFloats quiet;
  // Volatile, so that the arithmetic stays within the guard.
  const volatile auto x = bit_cast<float>(static_cast<std::uint32_t>(a.scalar));
  const auto y = bit_cast<float>(static_cast<std::uint32_t>(b.scalar));
  volatile float result = 0;
  if (op == Binary::add) result = x + y;
  if (op == Binary::sub) result = x - y;
  if (op == Binary::mul) result = x * y;
  if (op == Binary::div) result = x / y;
  return result;
}

// `out` is 16-bit, and one or both operands are scalars in float.
void map_with_float(Exec exec, Binary op, const Tensor& a, const Tensor& b, const Tensor& out) {
  invariant(takes_float_scalar(op), "only add, sub, mul and div keep a scalar in float");
  const char* name = name_of(op);
  const bool scalar_first = a.dtype == DType::f32;
  if (scalar_first && b.dtype == DType::f32) {
    const Tensor result = scalar_tensor(out.dtype, floating_bits(out.dtype, combined(op, a, b)));
    return map(exec, name, MapOp::copy, out, {&result});
  }
  if (op == Binary::sub) return map(exec, name, scalar_first ? MapOp::float_sub : MapOp::sub_float, out, {&a, &b});
  if (op == Binary::div) return map(exec, name, scalar_first ? MapOp::float_div : MapOp::div_float, out, {&a, &b});
  const MapOp commuting = op == Binary::add ? MapOp::add_float : MapOp::mul_float;
  map(exec, name, commuting, out, {scalar_first ? &b : &a, scalar_first ? &a : &b});
}

}  // namespace

MapJob map_job(const char* name, MapOp op, const Tensor& out, std::initializer_list<const Tensor*> inputs) {
  MapJob job;
  job.name = name;
  job.op = op;
  job.dtype = has_float_scalar(op) ? out.dtype : inputs.end()[-1]->dtype;
  job.out_dtype = out.dtype;
  job.inputs = 0;
  job.operand[0] = operand_of(out);
  for (const Tensor* input : inputs) job.operand[++job.inputs] = operand_of(*input);
  for (int axis = out.rank - 1; axis >= 0; --axis) {
    Steps stride{byte_stride(out, axis)};
    for (int i = 0; const Tensor* input : inputs) stride[++i] = broadcast_stride(*input, axis, out.rank);
    job.loop.add(out.extent[axis], stride);
  }
  if (out.words > 1) {
    Steps stride{word_stride(out)};
    for (int i = 0; const Tensor* input : inputs) stride[++i] = word_stride(*input);
    job.loop.add(out.words, stride);
  }
  if (job.loop.size > 0) job.loop.merge();
  return job;
}

void map(Exec exec, const char* name, MapOp op, const Tensor& out, std::initializer_list<const Tensor*> inputs) {
  MapJob job = map_job(name, op, out, inputs);
  if (job.loop.size == 0) return;
  if (use_simd(exec))
    return host_map(exec, job,
                    op == MapOp::cast ? cast_kernel(job.out_dtype, job.dtype) : arithmetic_kernel(op, job.dtype));
  if (op == MapOp::cast) return portable_cast(exec, job);
  portable_arithmetic(exec, job);
}

void masked_fill(Exec exec, const Tensor& x, const Tensor& mask, std::uint64_t value, const Tensor& out) {
  const char* name = "masked_fill";
  check_broadcasts(name, {"mask", mask}, {"x", x});
  check_shape(name, {"out", out}, shape_of(x));
  check_memory(name, {"out", out}, {updatable("x", x), updatable("mask", mask)});
  const Tensor fill = scalar_tensor(x.dtype, value);
  map(exec, name, MapOp::where, out, {&mask, &fill, &x});
}

void binary(Exec exec, Binary op, const Tensor& a, const Tensor& b, const Tensor& out) {
  const char* name = name_of(op);
  check_operands(name, out, {updatable("a", a), updatable("b", b)});
  if (is_short_float(out.dtype) && (a.dtype == DType::f32 || b.dtype == DType::f32))
    return map_with_float(exec, op, a, b, out);
  if (op == Binary::greater) return map(exec, name, MapOp::less, out, {&b, &a});
  if (op == Binary::greater_equal) return map(exec, name, MapOp::less_equal, out, {&b, &a});
  map(exec, name, as_map(op), out, {&a, &b});
}

void logical_not(Exec exec, const Tensor& x, const Tensor& out) {
  const char* name = "logical_not";
  check_shape(name, {"out", out}, shape_of(x));
  check_memory(name, {"out", out}, {updatable("x", x)});
  map(exec, name, MapOp::logical_not, out, {&x});
}

void where(Exec exec, const Tensor& mask, const Tensor& yes, const Tensor& no, const Tensor& out) {
  check_operands("where", out, {updatable("mask", mask), updatable("yes", yes), updatable("no", no)});
  map(exec, "where", MapOp::where, out, {&mask, &yes, &no});
}

void clamp(Exec exec, const Tensor& x, const Tensor& low, const Tensor& high, const Tensor& out) {
  check_operands("clamp", out, {updatable("x", x), updatable("low", low), updatable("high", high)});
  map(exec, "clamp", MapOp::clamp, out, {&x, &low, &high});
}

void cast(Exec exec, const Tensor& x, const Tensor& out) {
  check_shape("cast", {"out", out}, shape_of(x));
  check_memory("cast", {"out", out}, {updatable("x", x)});
  convert_all(exec, "cast", out, x);
}

}  // namespace serrate::detail
