#pragma once

// From the types that a sum takes to those that its kernels have.

#include "engine/core/tensors.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {

// Calls run(x, out), with stand-ins for those that the op's kernels cannot take.
template <class Run>
void in_types_of_the_kernels(Exec exec, Reduce op, const Linear& call, const Run& run) {
  if (op != Reduce::sum && op != Reduce::mean) return run(call.x, call.out);
  if (is_floating(call.x.dtype)) return run_without_overflow(exec, call, run);
  Scratch scratch(exec, call.name);
  Tensor x = size_of(call.x.dtype) == size_of(call.out.dtype) ? as_signed(call.x) : call.x;
  if (!use_simd(exec) && widened_term(x.dtype) != x.dtype)
    x = converted(exec, call.name, scratch, x, call.x_rows, widened_term(x.dtype));
  if (size_of(call.out.dtype) == 8) return run(x, as_signed(call.out));
  const Tensor wide = call.out_rows.blank_like(scratch, call.out, DType::i64);
  run(x, wide);
  convert_all(exec, call.name, call.out, wide);
}

}  // namespace serrate::detail
