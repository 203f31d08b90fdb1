#include "engine/core/simd.hpp"

#include <algorithm>

#include "ops/reduce/host_rows.hpp"
#include "ops/reduce/sum_types.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_rows.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/stack-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// The rows lie end to end. It may write a vector past them.
template <class A>
void weigh_as(A* to, const A* x, const A* weights, std::int64_t width, std::int64_t rows) {
  constexpr std::int64_t kLanes = kLanesOf<A>;
  if (width > kLanes) {
    for (std::int64_t row = 0; row < rows; ++row, to += width, x += width) {
      for (std::int64_t c = 0; c < width; c += kLanes)
        store_lanes(hn::Mul(load_first<A>(x + c, width - c), splat<A>(weights[row])), to + c);
    }
    return;
  }
  const Stack<A> stack(width);
  const auto weigh = [&](VectorOf<A> terms, VectorOf<A> factors) HWY_ATTR {
    fetch_later_lines<kVector>(x);
    fetch_later_lines<kVector>(weights);
    store_lanes(hn::Mul(terms, shuffled<A>(factors, stack.row_of_lanes())), to);
    to += stack.step;
    x += stack.step;
    weights += stack.rows;
    rows -= stack.rows;
  };
  while (rows >= kLanes) weigh(load_lanes<A>(x), load_lanes<A>(weights));
  while (rows > 0) weigh(load_first<A>(x, rows * width), load_first<A>(weights, rows));
}

}  // namespace

void weigh_rows(DType dtype, void* to, const void* x, const void* weights, std::int64_t width, std::int64_t rows) {
  const auto weigh = [&]<class A>(A) HWY_ATTR {
    weigh_as(static_cast<A*>(to), static_cast<const A*>(x), static_cast<const A*>(weights), width, rows);
  };
  if (dtype == DType::f64) return weigh(double{});
  weigh(float{});
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

// Declared for its type alone.
void weigh_rows(DType, void*, const void*, const void*, std::int64_t, std::int64_t);

RowReader::RowReader(const Reduction& job, std::int64_t width, bool is_wide) : job_(job), dtype_(job.operand[1].dtype) {
  const int size = size_of(dtype_);
  const bool is_weighted = job.weights.data != nullptr, is_plain = !is_weighted && job.indices.data == nullptr;
  const bool has_contiguous_rows = width == 1 || job.columns.dim[0].stride[1] == size;
  if (is_wide && has_contiguous_rows) {
    way_ = is_plain ? Way::in_place : Way::listed;
  } else {
    way_ = is_plain && has_contiguous_rows && job.operand[1].per_row == width * size ? Way::in_place : Way::copied;
  }
  if (widened_term(dtype_) != dtype_) {
    way_ = Way::copied;
    dtype_ = widened_term(dtype_);
  }
  if (copies() && is_weighted) dtype_ = computed(dtype_);
  ahead_ = distance_to_fetch(job);
  most_rows_ = way_ == Way::in_place ? INT32_MAX : way_ == Way::listed ? kBlock / 4 : kBlock / 2 / width;
}

Rows RowReader::read(const Strip& strip, std::int64_t first, std::int64_t lists, std::int64_t begin, std::int64_t end,
                     Room& room) const {
  const ListOperand& x = job_.operand[1];
  const std::int64_t size = size_of(dtype_), count = end - begin;
  if (way_ == Way::listed) return listed(strip, begin, count, room);
  if (way_ == Way::in_place) {
    return {.data = x.at(strip.at[1], first, begin),
            .width = strip.width,
            .per_row = x.per_row,
            .gap = x.per_list,
            .limit = x.at(strip.at[1], job_.lists.size - 1, job_.lists.last),
            .ahead = ahead_};
  }

  reach(Branch::reduce_gathered);
  const Plane tile{room.tile, size, strip.width * size, true};
  invariant(count * tile.down <= kTileOfRowsBytes, "a list that is not cut fits the tile");
  if (job_.weights.data != nullptr) {
    for (std::int64_t row = 0; row < count; row += most_rows_)
      copy_weighted(from_corner(tile, 0, row), strip, begin + row, std::min(most_rows_, count - row), room);
  } else if (x.per_list == 0) {
    copy(tile, strip, first, begin, count);
  } else if (const std::int64_t length = count / lists; strip.width == 1) {
    Converter(dtype_, x.dtype)({room.tile, size, length * size, true},
                               {x.at(strip.at[1], first, begin), x.per_row, x.per_list + length * x.per_row}, length,
                               lists);
  } else {
    for (std::int64_t i = 0; i < lists; ++i)
      copy(from_corner(tile, 0, i * length), strip, first + i, begin + i * length, length);
  }
  const auto next = reinterpret_cast<std::intptr_t>(x.at(strip.at[1], first, job_.indices.data == nullptr ? end : 0));
  const bool is_alike = job_.indices.data == nullptr && x.per_row == tile.down;
  return {.data = room.tile,
          .width = strip.width,
          .per_row = tile.down,
          .gap = 0,
          .limit = std::end(room.tile),
          .ahead = is_alike ? next - reinterpret_cast<std::intptr_t>(room.tile) : 0};
}

void RowReader::copy(Plane to, const Strip& strip, std::int64_t list, std::int64_t begin, std::int64_t count) const {
  const DType stored = job_.operand[1].dtype;
  const int size = size_of(stored);
  if (widened_term(stored) != stored)
    return Converter(dtype_, stored)(to, rows_in(job_, 1, strip, list, begin), strip.width, count);
  if (job_.indices.data == nullptr)
    return copy_block(to, rows_in(job_, 1, strip, list, begin), strip.width, count, size);
  gather_rows(to, rows_in(job_, 1, strip, 0, 0), strip.width, size, job_.indices, begin, count, job_.table);
}

void RowReader::copy_weighted(Plane to, const Strip& strip, std::int64_t begin, std::int64_t count, Room& room) const {
  const DType stored = job_.operand[1].dtype;
  const std::int64_t size = size_of(stored);
  Plane rows = rows_in(job_, 1, strip, 0, job_.indices.data != nullptr ? 0 : begin);
  if (job_.indices.data != nullptr || rows.down != strip.width * size || (strip.width > 1 && rows.across != size)) {
    rows = {reinterpret_cast<std::byte*>(room.offsets), size, strip.width * size, true};
    copy(rows, strip, 0, begin, count);
  }
  if (stored != dtype_) Converter(dtype_, stored)(tile_of(room.widened, strip.width), rows, strip.width, count);
  const void* terms = stored != dtype_ ? static_cast<const void*>(room.widened) : rows.data;
  SERRATE_DISPATCH(weigh_rows)(dtype_, to.data, terms, weights(begin, count, room), strip.width, count);
}

// In the type that the sum is kept in.
const void* RowReader::weights(std::int64_t begin, std::int64_t count, Room& room) const {
  static constexpr double kOne = 1;
  const bool is_weighted = job_.weights.data != nullptr;
  const DType dtype = computed(dtype_);
  const Plane given =
      is_weighted ? Plane{job_.weights.at(0, 0, begin), job_.weights.per_row, 0} : Plane{tile_of(&kOne, 0).data, 0, 0};
  if (is_weighted && job_.weights.dtype == dtype && given.across == size_of(dtype)) return given.data;
  Converter(dtype, is_weighted ? job_.weights.dtype : DType::f64)(
      {tile_of(room.weights, 0).data, size_of(dtype), 0, true}, given, count, 1);
  return room.weights;
}

Rows RowReader::listed(const Strip& strip, std::int64_t begin, std::int64_t count, Room& room) const {
  const std::int64_t present = std::min(count + kRowsAhead, job_.lists.last - begin);
  std::int64_t* offsets = room.offsets;
  find_row_offsets(job_.indices, job_.table, job_.operand[1].per_row, begin, present, offsets);
  std::fill(offsets + present, offsets + count + kRowsAhead, 0);
  return {.data = job_.operand[1].data + strip.at[1],
          .width = strip.width,
          .per_row = 0,
          .gap = 0,
          .limit = nullptr,
          .offsets = offsets,
          .weights = weights(begin, count, room)};
}

}  // namespace serrate::detail
#endif
