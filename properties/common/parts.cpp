#include "properties/common/parts.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace properties {

Shape fitted(Shape shape, std::int64_t most) {
  const auto elements = [&] {
    double product = 1;
    for (const std::int64_t extent : shape) product *= static_cast<double>(std::max<std::int64_t>(extent, 1));
    return product;
  };
  while (elements() > static_cast<double>(std::max<std::int64_t>(most, 1))) *std::ranges::max_element(shape) /= 2;
  return shape;
}

Shape fitted(Shape shape, std::int64_t most, std::size_t least_rank) {
  shape.resize(std::max(shape.size(), least_rank), 3);
  return fitted(std::move(shape), most);
}

Shape with_rows(std::int64_t rows, Shape columns) {
  columns.insert(columns.begin(), rows);
  return columns;
}

int Axis::number(const Shape& shape) const {
  return static_cast<int>(in(shape)) - (from_the_end ? static_cast<int>(shape.size()) : 0);
}

Shape Broadcast::with_unit_axes(Shape shape) const {
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if ((unit_axes >> axis & 1) != 0) shape[axis] = 1;
  }
  return shape;
}

Shape Broadcast::of(const Shape& shape) const {
  const Shape whole = with_unit_axes(shape);
  return {whole.begin() + std::min<std::int64_t>(missing_axes, std::ssize(whole)), whole.end()};
}

Basics Basics::repeating() const {
  Basics basics = *this;
  if (values.style != Values::Style::zeros) basics.values.style = Values::Style::typical;
  basics.values.period = std::min(values.period, 1 + static_cast<std::int64_t>(values.seed % 3));
  return basics;
}

Call Basics::laid_out(Call call, const std::string& in_place) const {
  const auto place = [&](Argument& argument, std::size_t slot) {
    const Placement& own = layouts.placements[std::min(slot, layouts.placements.size() - 1)];
    argument.layout = layout_of(argument.array.shape, own, layouts.column_major);
  };
  for (std::size_t slot = 1; Argument & input : call.inputs) {
    if (!input.is_scalar) place(input, slot++);
  }
  if (!call.out) return call;
  place(*call.out, 0);
  if (layouts.in_place && !in_place.empty()) {
    call.out->layout = call.argument(in_place).layout;
    call.out_inside = in_place;
  }
  return call;
}

Shape Columns::within(std::int64_t budget, std::size_t most_axes) const {
  Shape shape = extents;
  shape.resize(std::min(shape.size(), most_axes));
  return fitted(shape, few ? 6 : budget / 8);
}

std::int64_t room_for_rows(std::int64_t budget, const Shape& columns) {
  for (const std::int64_t extent : columns) budget /= std::max<std::int64_t>(extent, 1);
  return std::max<std::int64_t>(budget, 2);
}

Jagged::Jagged(const Lists& drawn, const Shape& row, std::int64_t budget, std::int64_t work)
    : Jagged(drawn, 0, std::min(std::ssize(drawn.lengths), room_for_rows(budget / work, row)),
             room_for_rows(budget / work, row), row) {}

Jagged::Jagged(const Lists& drawn, std::size_t level, std::int64_t list_count, std::int64_t most_rows, Shape row)
    : columns(std::move(row)),
      room(most_rows),
      lists(list_count),
      entry_type(drawn.levels.at(level).type),
      is_made(drawn.levels[level].is_made) {
  const std::int64_t limit = 2 + 2 * room / std::max<std::int64_t>(lists, 1);
  const Integers lengths = drawn.lengths.empty() ? Integers{1} : drawn.lengths;
  entries = {is_made ? 0 : drawn.levels[level].rows_before};
  for (std::int64_t list = 0; list < lists; ++list) {
    std::int64_t length = lengths[(static_cast<std::size_t>(list) + level) % lengths.size()] % limit;
    if (list == drawn.long_list % lists) length += std::min(drawn.extra_rows, room);
    entries.push_back(entries.back() + length);
  }
  rows = entries.back() + (is_made ? 0 : drawn.levels[level].rows_after);
}

Jagged Jagged::of_single_rows() const {
  Jagged single = *this;
  std::iota(single.entries.begin(), single.entries.end(), 0);
  single.rows = lists;
  return single;
}

void Jagged::add_offsets(Call& call, const std::string& name) const {
  call.add(name, vector_of(entry_type, entries), Role::offsets).origin = is_made ? Origin::made : Origin::wrapped;
}

std::int64_t device_batch_scratch() { return on_device() ? 48 << 20 : 0; }

std::int64_t usual_scratch(const Call& call) {
  constexpr std::int64_t kBytesEach = 25;
  std::int64_t counted = call.has("indices") ? count(call["indices"].shape) : 0;
  for (const Argument& input : call.inputs) {
    const std::vector<Bits>& entries = input.array.bits;
    if (input.role == Role::offsets)
      counted += std::ssize(entries) + static_cast<std::int64_t>(entries.back() - entries.front());
  }
  return call.bytes() + kBytesEach * counted;
}

Array as_signed(Array indices, std::int64_t extent, Bounds bounds) {
  if (indices.type != Type::u64 || extent == 0) return indices;
  for (Bits& index : indices.bits) {
    if (index > INT64_MAX) index = bounds == Bounds::wrap ? index % extent + (extent << 32) : INT64_MAX;
  }
  return indices;
}

std::string source_of(Bounds bounds) {
  switch (bounds) {
  case Bounds::check: break;
  case Bounds::wrap: return "serrate::Bounds::wrap";
  case Bounds::clip: return "serrate::Bounds::clip";
  case Bounds::trusted: return "serrate::Bounds::trusted";
  }
  return "serrate::Bounds::check";
}

std::string source_of(bool flag) { return flag ? "true" : "false"; }

}  // namespace properties
