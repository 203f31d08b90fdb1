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

Call Basics::start(const Record& record) const {
  Call call = record.start(type);
  call.schedule = schedule;
  return call;
}

Call Basics::start_moving(const Record& record) const {
  Call call = start(record);
  call.moves_structs = type == Type::u64;
  return call;
}

Array Basics::array_for(const Parameter& parameter, const Shape& shape) const {
  return values.array(parameter.name, parameter.type_in(type, type), shape, {parameter.low, parameter.high});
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
    call.out->inside = in_place;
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
    : Jagged(drawn, 0, drawn.count_within(room_for_rows(budget / work, row)), room_for_rows(budget / work, row), row) {}

Jagged::Jagged(const Lists& drawn, std::size_t level, std::int64_t list_count, std::int64_t most_rows, Shape row)
    : columns(std::move(row)),
      room(most_rows),
      lists(list_count),
      entry_type(drawn.levels.at(level).type),
      is_made(drawn.levels[level].is_made),
      far(drawn.levels[level].far) {
  const std::int64_t limit =
      std::max<std::int64_t>(2 + 2 * room / std::max<std::int64_t>(lists, 1), drawn.many > 0 ? 12 : 0);
  Integers lengths = drawn.many > 0 ? short_lists(drawn.lengths, drawn.many) : drawn.lengths;
  if (lengths.empty()) lengths = {1};
  entries = {is_made ? 0 : drawn.levels[level].rows_before};
  for (std::int64_t list = 0; list < lists; ++list) {
    const bool is_long = drawn.extra_rows > 0 && list == drawn.long_list % lists;
    const std::int64_t usual = lengths[(static_cast<std::size_t>(list) + level) % lengths.size()] % limit;
    entries.push_back(entries.back() + (is_long ? std::min(drawn.extra_rows, room) : usual));
  }
  rows = entries.back() + (is_made ? 0 : drawn.levels[level].rows_after);
}

Jagged Jagged::named(const std::string& other) const {
  Jagged renamed = *this;
  renamed.name = other;
  return renamed;
}

Jagged Jagged::second(const Lists& drawn, const std::string& other) const {
  return Jagged(drawn, 1, lists, room, columns).named(other);
}

Jagged Jagged::of_single_rows() const {
  Jagged single = named("");
  std::iota(single.entries.begin(), single.entries.end(), 0);
  single.rows = lists;
  return single;
}

Jagged Jagged::far_away() const {
  Jagged moved = *this;
  if (is_made) return moved;
  const std::int64_t shift = shift_within(entry_type, entries.back(), far);
  for (std::int64_t& entry : moved.entries) entry += shift;
  moved.rows += shift;
  return moved;
}

Argument& Jagged::add_offsets(Call& call) const {
  Argument& offsets = call.add(name, vector_of(entry_type, entries), Role::offsets);
  offsets.origin = is_made ? Origin::made : Origin::wrapped;
  return offsets;
}

Argument& Jagged::add_rows(Call& call, const std::string& input, Array array, Role role) const {
  Argument& added = call.add(input, std::move(array), role);
  added.rows_of = name;
  return added;
}

void Jagged::add_rows_out(Call& call, Array array) const {
  call.out = {.name = "out", .array = std::move(array), .rows_of = name};
}

std::int64_t device_batch_scratch() { return on_device() ? 48 << 20 : 0; }

std::int64_t scratch_of_threads(const Call& call) {
  constexpr std::int64_t kValuesPerThread = 2048;
  return kValuesPerThread * size_of(call["out"].type) * call.schedule.chunks;
}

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

std::int64_t far_row(std::uint64_t seed) {
  Random random(seed);
  const std::int64_t edge = std::int64_t{1} << (31 + random.below(2));
  return random.below(4) == 0 ? edge + edge / 2 : edge - random.below(std::int64_t{1} << random.below(12));
}

std::int64_t shift_within(Type type, std::int64_t last, std::int64_t wanted) {
  if (size_of(type) == 8) return wanted;
  return std::min(wanted, (is_unsigned(type) ? std::int64_t{UINT32_MAX} : INT32_MAX) - last);
}

Integers planned_lists(const Call& call) { return call.expect_returned(call).front().integers; }

std::function<void(Call&)> fitting_the_plan(std::int64_t spare_rows) {
  return [spare_rows](Call& call) {
    const std::int64_t rows = planned_lists(call).back() + spare_rows;
    if (std::exchange(call.out->array.shape.at(0), rows) != rows) call.out->layout = {};
  };
}

void add_planned_output(Call& call, Array planned, std::int64_t spare_rows) {
  planned.shape.at(0) += spare_rows;
  call.add_output(std::move(planned));
  call.refit = fitting_the_plan(spare_rows);
}

}  // namespace properties
