// index_add where vectors cannot help: the loop that a user would write, for each number of columns.

#include <algorithm>
#include <utility>

#include "engine/core/chunks.hpp"
#include "engine/host/converter.hpp"
#include "engine/host/stream.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {
namespace {

using AddColumns = void (*)(Plane out, Plane values, Entries indices, std::int64_t count, const Axis& axis);

// Integers are unsigned here, so that they wrap.
template <class T, class Index, int kColumns>
void add_columns(Plane out, Plane values, Entries indices, std::int64_t count, const Axis& axis) {
  const auto extent = static_cast<std::uint64_t>(axis.extent);
#pragma GCC unroll 2
  for (; count > 0; --count, indices.data += indices.step, values.data += values.down) {
    std::int64_t index = *reinterpret_cast<const Index*>(indices.data);
    if (static_cast<std::uint64_t>(index) >= extent) [[unlikely]] {
      index = axis.bounded(index);
    }
    std::byte* row = out.data + index * out.down;
    for (int c = 0; c < kColumns; ++c)
      *reinterpret_cast<T*>(row + c * out.across) += *reinterpret_cast<const T*>(values.data + c * values.across);
  }
}

template <class T, class Index>
constexpr AddColumns kByColumns[kColumnsAtOnce] = {&add_columns<T, Index, 1>, &add_columns<T, Index, 2>,
                                                   &add_columns<T, Index, 3>, &add_columns<T, Index, 4>};

template <class Index>
const AddColumns* loops_for(DType dtype) {
  if (dtype == DType::f32) return kByColumns<float, Index>;
  if (dtype == DType::f64) return kByColumns<double, Index>;
  return dtype == DType::i32 ? kByColumns<std::uint32_t, Index> : kByColumns<std::uint64_t, Index>;
}

}  // namespace

void add_few_columns(const IndexAdd& job, const Steps& at, std::int64_t width) {
  constexpr std::int64_t kRows = 512;  // whose lines stay in the cache from one group of columns to the next
  const DType dtype = job.operand[0].dtype, term_type = job.operand[1].dtype;
  const AddColumns* loops = job.indices.wide ? loops_for<std::int64_t>(dtype) : loops_for<std::int32_t>(dtype);
  const Steps& across = job.columns.dim[0].stride;
  const Plane out{job.operand[0].data + at[0], across[0], job.axis.stride};
  const Plane values{job.operand[1].data + at[1], across[1], job.operand[1].per_row};
  const bool shares_lines = width > kColumnsAtOnce && std::min(out.across, values.across) < kLine;
  const std::int64_t rows = shares_lines || term_type != dtype ? kRows : job.lists.last;
  float widened[kRows * kColumnsAtOnce];
  add_between_cuts(job, at, width, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; row += rows) {
      const std::int64_t count = std::min(rows, end - row);
      Entries indices = job.indices;
      indices.data += row * indices.step;
      for (std::int64_t column = 0; column < width; column += kColumnsAtOnce) {
        const std::int64_t columns = std::min(kColumnsAtOnce, width - column);
        Plane terms = from_corner(values, column, row);
        if (term_type != dtype) {
          const Plane tile =
              terms.across < terms.down ? tile_of(widened, columns) : transposed(tile_of(widened, kRows));
          Converter(dtype, term_type)(tile, std::exchange(terms, tile), columns, count);
        }
        loops[columns - 1](from_corner(out, column, 0), terms, indices, count, job.axis);
      }
    }
  });
}

void plain_index_add(Exec exec, const IndexAdd& job) {
  for_each_chunk(exec, job.name, job.columns.size, 16 * job.lists.last, [&](std::int64_t begin, std::int64_t end) {
    for_each_block(job.columns, begin, end, [&](Steps at, std::int64_t width, std::int64_t height) {
      for (; height > 0; --height, at.advance(job.columns.dim[1].stride, 1)) add_few_columns(job, at, width);
    });
  });
}

}  // namespace serrate::detail
