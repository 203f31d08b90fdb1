#include <algorithm>

#include <serrate/detail/ops.hpp>

#include "core/dtypes.hpp"
#include "core/tensors.hpp"
#include "indexing/scatter.hpp"
#include "lists/arguments.hpp"

namespace serrate::detail {

void put_along_axis(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options) {
  const char* name = "put_along_axis";
  const int axis = check_axis(name, options.axis, {"out", out});
  check_rank(name, {"indices", indices}, out.rank);
  Tensor written = out;
  written.extent[axis] = indices.extent[axis];
  check_broadcasts(name, {"indices", indices}, {"the indexed part of out", written});
  check_broadcasts(name, {"values", values}, {"the indexed part of out", written});
  check_memory(name, {"out", out}, {{"values", values}, {"indices", indices}});
  const bool is_used = std::ranges::count(shape_of(written), 0) == 0;
  Put job{name,
          operand_of(out),
          operand_of(values),
          {indices.data, 1, indices.dtype == DType::i64},
          checked_axis(exec, name, {"out", out}, axis, indices, options.bounds, is_used),
          {},
          1,
          {},
          {}};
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
  job.others.merge();
  use_simd(exec) ? host_put(exec, job) : portable_put(exec, job);
}

void index_add(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options) {
  index_add_as(exec, "index_add", values, indices, out, options);
}

void index_add_as(Exec exec, const char* name, const Tensor& values, const Tensor& indices, const Tensor& out,
                  TakeOptions options) {
  const int axis = check_axis(name, options.axis, {"out", out});
  check_rank(name, {"indices", indices}, 1);
  Tensor added = out;
  added.extent[axis] = indices.extent[0];
  check_shape(name, {"values", values}, shape_of(added));
  check_memory(name, {"out", out}, {{"values", values}, {"indices", indices}});
  const bool is_used = element_count(values) > 0;
  IndexAdd job{
      {name,
       Lists::even(1, indices.extent[0]),
       {{out.data, out.dtype, byte_stride(out, axis), 0}, {values.data, values.dtype, byte_stride(values, axis), 0}},
       {}},
      entries_of(indices),
      checked_axis(exec, name, {"out", out}, axis, indices, options.bounds, is_used)};
  if (!is_used) return;
  for (int d = out.rank - 1; d >= 0; --d) {
    if (d != axis) job.columns.add(out.extent[d], {byte_stride(out, d), byte_stride(values, d)});
  }
  job.columns.merge();
  use_simd(exec) ? host_index_add(exec, job) : portable_index_add(exec, job);
}

}  // namespace serrate::detail
