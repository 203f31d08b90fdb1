#include <algorithm>
#include <tuple>
#include <utility>

#include <serrate/detail/ops.hpp>

#include "engine/core/check.hpp"
#include "engine/core/loop.hpp"
#include "engine/core/tensors.hpp"
#include "engine/core/tuning.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/indexing/gather.hpp"

namespace serrate::detail {
namespace {

// stride_of(d) gives the strides of x and the indices along axis d of the output.
template <class StrideOf>
void gather(Exec exec, const char* name, const Tensor& x, const Tensor& indices, const Tensor& out, int axis,
            Bounds bounds, StrideOf stride_of) {
  check_memory(name, {"out", out}, {{"x", x}, {"indices", indices}});
  Gather job;
  job.name = name;
  job.operand[0] = operand_of(out);
  job.operand[1] = operand_of(x);
  job.indices = entries_by_byte(indices);
  for (int d = out.rank - 1; d >= 0; --d) {
    Steps stride{byte_stride(out, d)};
    std::tie(stride[1], stride[kIndices]) = stride_of(d);
    job.loop.add(out.extent[d], stride);
  }
  if (out.words > 1) job.loop.add(out.words, {word_stride(out), word_stride(x)});
  job.axis = checked_axis(exec, name, {"x", x}, axis, indices, bounds, job.loop.size > 0);
  if (job.loop.size == 0) return;
  job.loop.merge();
  if (!use_simd(exec)) return portable_gather(exec, job);
  job.loop.enlarge_blocks();
  host_gather(exec, job);
}

BadIndex find_outside(Exec exec, const char* op, const Tensor& indices, IndexRange range) {
  constexpr BadIndex kNone{.position = -1, .index = 0};
  Loop loop;
  for (int d = indices.rank - 1; d >= 0; --d) loop.add(indices.extent[d], {byte_stride(indices, d), loop.size});
  if (loop.size == 0) return kNone;
  loop.merge();
  const Entries entries = entries_by_byte(indices);
  if (use_simd(exec) && host_indices_fit(exec, op, entries, loop, range)) return kNone;
  return first_bad_index(exec, op, entries, loop, range);
}

using Strides = std::pair<std::int64_t, std::int64_t>;

}  // namespace

void WideIndices::widen(Exec exec, const char* op, const Argument& indices, const Tensor* out, UsedRows used) {
  check_size(op, indices);
  if (out != nullptr) check_memory(op, {"out", *out}, {indices});
  copy_ = converted(exec, op, scratch_.emplace(exec, op), indices.tensor, used, DType::i32);
  tensor_ = &copy_;
}

void check_keys(Exec exec, const char* op, const Argument& keys, std::int64_t count, std::int64_t first_position) {
  const BadIndex bad = find_outside(exec, op, keys.tensor, {.extent = count});
  if (bad.position < 0) return;
  fail(op, "entry ", first_position + bad.position, " of ", keys.name, " is ",
       text_of_entry(bad.index, is_unsigned(keys.tensor.dtype)), ", but must be at least 0 and below ", count);
}

bool are_inside(Exec exec, const char* op, const Tensor& indices, std::int64_t count) {
  return find_outside(exec, op, indices, {.extent = count}).position < 0;
}

Axis checked_axis(Exec exec, const char* op, const Argument& indexed, int axis, const Tensor& indices, Bounds bounds,
                  bool is_used, std::int64_t first_position, std::optional<std::int64_t> padding_index) {
  if (bounds > Bounds::trusted)
    fail(op, "bounds is ", static_cast<int>(bounds), ", which is not check, wrap, clip or trusted");
  const std::int64_t extent = indexed.tensor.extent[axis];
  if (is_used && extent == 0) fail(op, "cannot index axis ", axis, " of ", indexed.name, ", which is empty");
  Axis result{
      .extent = extent, .stride = byte_stride(indexed.tensor, axis), .bounds = bounds, .index_type = indices.dtype};
  if (bounds == Bounds::wrap && extent > 0) {
    result.period = Divisor(extent);
    const auto of_largest = static_cast<std::int64_t>(UINT64_MAX % static_cast<std::uint64_t>(extent));
    result.place_of_ones = indices.dtype == DType::u64 ? of_largest : extent - 1;
  }
  if (bounds != Bounds::check) return result;

  BadIndex bad =
      find_outside(exec, op, indices,
                   {.extent = extent, .has_padding = padding_index.has_value(), .padding = padding_index.value_or(0)});
  if (bad.position < 0) return result;

  std::int64_t position[kMaxRank]{};
  for (int d = indices.rank - 1; d >= 0; bad.position /= indices.extent[d--])
    position[d] = bad.position % indices.extent[d];
  position[0] += first_position;
  const bool is_negative = bad.index < 0 && !is_unsigned(indices.dtype);
  fail(op, "index ", text_of_entry(bad.index, is_unsigned(indices.dtype)), " at position ",
       Shape(position, shape_of(indices).size()), " of indices is out of range for axis ", axis, " of ", indexed.name,
       ", which has extent ", extent,
       is_negative ? "; to count from the end, pass Bounds::wrap. If it means none, filter it out, or give a bag its "
                     ".padding_index"
                   : "");
}

void take(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options) {
  take_as(exec, "take", x, *WideIndices(exec, "take", {"indices", indices}, &out), out, options);
}

void take_as(Exec exec, const char* name, const Tensor& x, const Tensor& indices, const Tensor& out,
             TakeOptions options) {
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

void take_along_axis(Exec exec, const Tensor& x, const Tensor& given, const Tensor& out, TakeOptions options) {
  const char* name = "take_along_axis";
  const WideIndices wide(exec, name, {"indices", given}, &out);
  const Tensor& indices = *wide;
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
