// put_along_axis.

#include <algorithm>

#include <serrate/detail/ops.hpp>

#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {

void put_along_axis(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options) {
  put_as(exec, "put_along_axis", values, *WideIndices(exec, "put_along_axis", {"indices", indices}, &out), out,
         options);
}

void put_as(Exec exec, const char* name, const Tensor& values, const Tensor& indices, const Tensor& out,
            TakeOptions options) {
  const int axis = check_axis(name, options.axis, {"out", out});
  check_rank(name, {"indices", indices}, out.rank);
  Tensor written = out;
  written.extent[axis] = indices.extent[axis];
  check_broadcasts(name, {"indices", indices}, {"the indexed part of out", written});
  check_broadcasts(name, {"values", values}, {"the indexed part of out", written});
  check_memory(name, {"out", out}, {{"values", values}, {"indices", indices}});
  const bool is_used = std::ranges::count(shape_of(written), 0) == 0;
  Put job{.name = name,
          .out = operand_of(out),
          .values = operand_of(values),
          .indices = entries_by_byte(indices),
          .axis = checked_axis(exec, name, {"out", out}, axis, indices, options.bounds, is_used)};
  if (!is_used) return;
  if (std::int64_t count = 0;
      __builtin_mul_overflow(element_count(out) / out.extent[axis], written.extent[axis], &count)) {
    fail(name, "the number of writes, of shape ", shape_of(written), ", overflows 64 bits");
  }

  job.places = job.axis;
  for (int d = out.rank - 1; d >= 0; job.out_size *= out.extent[d--]) {
    const Steps stride{d == axis ? 0 : byte_stride(out, d), broadcast_stride(values, d, out.rank),
                       d == axis ? 0 : job.out_size, broadcast_stride(indices, d, out.rank)};
    if (d == axis) {
      job.along = {written.extent[d], stride};
      job.places.stride = job.out_size;
    } else {
      job.others.add(out.extent[d], stride);
    }
  }
  job.others.add(out.words, {word_stride(out), word_stride(values)});
  job.others.merge();
  if (use_simd(exec)) return host_put(exec, job);
  portable_put(exec, job);
}

}  // namespace serrate::detail
