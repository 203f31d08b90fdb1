#include <algorithm>
#include <tuple>
#include <utility>

#include <serrate/detail/ops.hpp>

#include "core/check.hpp"
#include "core/tuning.hpp"
#include "indexing/gather.hpp"

namespace serrate::detail {
namespace {

void check_indices(Exec exec, const Gather& gather, const Tensor& indices, int axis) {
  Loop loop;
  for (int d = indices.rank - 1; d >= 0; --d) loop.add(indices.extent[d], {byte_stride(indices, d), loop.size});
  if (loop.size == 0) return;
  loop.merge();
  const std::int64_t extent = gather.axis.extent;
  if (use_simd(exec) && host_indices_fit(exec, gather.name, gather.indices, loop, extent)) return;
  BadIndex bad = first_bad_index(exec, gather.name, gather.indices, loop, extent);
  if (bad.position < 0) return;

  std::int64_t position[kMaxRank];
  for (int d = indices.rank - 1; d >= 0; bad.position /= indices.extent[d--])
    position[d] = bad.position % indices.extent[d];
  fail(gather.name, "index ", bad.index, " at position ", Shape(position, shape_of(indices).size()),
       " of indices is out of range for axis ", axis, " of x, which has extent ", extent);
}

// stride_of(d) gives the strides of x and the indices along axis d of the output.
template <class StrideOf>
void gather(Exec exec, const char* name, const Tensor& x, const Tensor& indices, const Tensor& out, int axis,
            Bounds bounds, StrideOf stride_of) {
  if (bounds > Bounds::clip) fail(name, "bounds is ", static_cast<int>(bounds), ", which is not check, wrap or clip");
  check_memory(name, {"out", out}, {{"x", x}, {"indices", indices}});
  Gather plan;
  plan.name = name;
  plan.operand[0] = operand_of(out);
  plan.operand[1] = operand_of(x);
  plan.indices = {indices.data, 1, indices.dtype == DType::i64};
  plan.axis = {x.extent[axis], byte_stride(x, axis), bounds, {}};
  if (bounds == Bounds::wrap && x.extent[axis] > 0) plan.axis.period = Divisor(x.extent[axis]);
  for (int d = out.rank - 1; d >= 0; --d) {
    Steps stride{byte_stride(out, d)};
    std::tie(stride[1], stride[kIndices]) = stride_of(d);
    plan.loop.add(out.extent[d], stride);
  }
  if (plan.loop.size > 0 && plan.axis.extent == 0) fail(name, "cannot take from axis ", axis, " of x, which is empty");
  if (bounds == Bounds::check) check_indices(exec, plan, indices, axis);
  if (plan.loop.size == 0) return;
  plan.loop.merge();
  if (!use_simd(exec)) return portable_gather(exec, plan);
  plan.loop.enlarge_blocks();
  host_gather(exec, plan);
}

using Strides = std::pair<std::int64_t, std::int64_t>;

}  // namespace

void take(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options) {
  const char* name = "take";
  const int axis = check_axis(name, options.axis, {"x", x});
  std::int64_t shape[2 * kMaxRank];
  std::int64_t* end = std::copy_n(x.extent, axis, shape);
  end = std::copy_n(indices.extent, indices.rank, end);
  end = std::copy(x.extent + axis + 1, x.extent + x.rank, end);
  check_shape(name, {"out", out}, {shape, end});

  gather(exec, name, x, indices, out, axis, options.bounds, [&](int d) -> Strides {
    if (d < axis) return {byte_stride(x, d), 0};
    if (d < axis + indices.rank) return {0, byte_stride(indices, d - axis)};
    return {byte_stride(x, d - indices.rank + 1), 0};
  });
}

void take_along_axis(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options) {
  const char* name = "take_along_axis";
  const int axis = check_axis(name, options.axis, {"x", x});
  if (indices.rank != x.rank) fail(name, "indices has rank ", indices.rank, ", but x has rank ", x.rank);
  std::int64_t shape[kMaxRank];
  for (int d = 0; d < x.rank; ++d) {
    shape[d] = d == axis || x.extent[d] == 1 ? indices.extent[d] : x.extent[d];
    if (indices.extent[d] != shape[d] && indices.extent[d] != 1) {
      fail(name, "indices of shape ", shape_of(indices), " and x of shape ", shape_of(x), " do not broadcast on axis ",
           d);
    }
  }
  check_shape(name, {"out", out}, {shape, shape + x.rank});

  gather(exec, name, x, indices, out, axis, options.bounds, [&](int d) -> Strides {
    return {d == axis ? 0 : broadcast_stride(x, d, x.rank), broadcast_stride(indices, d, x.rank)};
  });
}

}  // namespace serrate::detail
