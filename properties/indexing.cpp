// Gathers and scatters along an axis, and jagged_take.

#include "reference/indexing.hpp"

#include <algorithm>

#include "properties/common/family.hpp"

namespace properties::indexing {
namespace {

constexpr std::int64_t kScratchPerPut = 72;
constexpr std::int64_t kScratchOfAnyIndexAdd = 192 << 10;

struct AxisCase {
  Basics basics;
  Shape shape;  // of what is indexed
  Axis axis;
  Bounds bounds = Bounds::check;
  Type index_type = Type::i64;
  Shape index_shape;  // take's; the other ops have as many indices along the axis as its first extent
  Broadcast of_values, of_indices;
  bool scalar_values = false;  // for put_along_axis

  Shape indexed() const { return fitted(shape, basics.budget, 1); }
};

Gen<AxisCase> axis_cases(const std::vector<Type>& types, const Gen<Values>& values,
                         const Gen<Shape>& indexed = shapes()) {
  using C = AxisCase;
  return build<C>(set(&C::basics, basics(types, values)), set(&C::shape, indexed), set(&C::axis, axes()),
                  set(&C::bounds, bounds()), set(&C::index_type, integer_types()), set(&C::index_shape, shapes()),
                  set(&C::of_values, broadcasts()), set(&C::of_indices, broadcasts()),
                  set(&C::scalar_values, once_in(12)));
}

// The most indices along the axis that the budget has room for.
std::int64_t room_for_indices(const AxisCase& c) {
  Shape others = c.indexed();
  others[c.axis.in(others)] = 1;

  return room_for_rows(c.basics.budget, others);
}

// `shape`, but with the number of indices along the axis.
Shape along_axis(const AxisCase& c, Shape shape) {
  const std::size_t axis = c.axis.in(shape);
  const std::int64_t wanted = c.index_shape.empty() ? 1 : c.index_shape[0];
  shape[axis] = c.indexed()[axis] == 0 ? 0 : std::min(wanted, room_for_indices(c));
  return shape;
}

// Narrow indices are copied as int32.
std::int64_t widened_bytes(const AxisCase& c, const Shape& index_shape) {
  return size_of(c.basics.index_type(c.index_type)) < 4 ? 4 * count(index_shape) : 0;
}

// Adds the indices, the output, the options, and the faults that all four ops have.
Call finished(Call call, const AxisCase& c, const Shape& index_shape, Array out) {
  const Shape indexed = c.indexed();
  const std::int64_t extent = indexed[c.axis.in(indexed)];
  call.add("indices", c.basics.values.indices(c.basics.index_type(c.index_type), index_shape, extent, c.bounds),
           Role::lookup);
  call.add_output(std::move(out));
  call.options = {.axis = c.axis.number(indexed), .bounds = c.bounds};
  call.faults.push_back(axis_outside(indexed));
  if (c.bounds == Bounds::check && count(index_shape) > 0)
    call.faults.insert(call.faults.end(), 16, index_outside("indices", extent, 0, count(index_shape)));
  return c.basics.laid_out(std::move(call));
}

void add_gather_faults(Call& call, std::size_t axis, const Shape& out) {
  call.faults.push_back(wrong_shape("out"));
  if (count(out) == 0) return;
  call.faults.emplace_back([axis](Call& spoiled, Random&) {
    Shape empty = spoiled["x"].shape;
    empty[axis] = 0;
    reshape(spoiled.argument("x"), empty);
  });
}

void add_scatter_faults(Call& call, const Shape& written, const Shape& index_shape) {
  call.faults.emplace_back([rank = index_shape.size()](Call& spoiled, Random&) {
    reshape(spoiled.argument("indices"), Shape(rank == 1 ? 2 : 1, 1));
  });
  call.faults.emplace_back([written](Call& spoiled, Random& random) {
    Shape longer = written;
    longer[static_cast<std::size_t>(random.below(std::ssize(longer)))] += 2;
    reshape(spoiled.argument("values"), longer);
  });
}

serrate::TakeOptions options_of(const Arguments& in) { return {in.call.options.axis.value(), in.call.options.bounds}; }

Call take_with(const AxisCase& c, const Shape& index_shape) {
  Call call = c.basics.start_moving(record_of("take"));
  Shape shape = c.indexed();
  const std::size_t axis = c.axis.in(shape);
  call.add("x", c.basics.values.array("x", call.type, shape));
  shape.insert(shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis)), index_shape.begin(), index_shape.end());
  add_gather_faults(call, axis, shape);
  return finished(std::move(call), c, index_shape, {c.basics.type, shape});
}

Call take_call(const AxisCase& c) {
  const Shape shape = c.indexed();
  if (shape[c.axis.in(shape)] == 0) return take_with(c, {0});
  Shape index_shape = c.index_shape;
  index_shape.resize(std::min(index_shape.size(), kMostAxes + 1 - shape.size()));
  return take_with(c, fitted(index_shape, room_for_indices(c)));
}

Call permuting_call(const AxisCase& c) {
  const std::int64_t extent = c.indexed()[c.axis.in(c.indexed())];
  Call call = take_with(c, {extent});
  Random random = c.basics.values.at("permutation", 0);
  call.argument("indices").array = permutation(size_of(c.index_type) == 8 ? Type::i64 : Type::i32, extent, random);
  call.inverse = [](const Call& forward) {
    Call back = forward;
    for (Bits i = 0; const Bits index : forward["indices"].bits) back.argument("indices").array.bits.at(index) = i++;
    return back;
  };
  return call;
}

Call take_at_rank_8(AxisCase c) {
  c.index_type = Type::i64;
  Call call = take_with(c, {along_axis(c, c.indexed())[c.axis.in(c.shape)]});
  call.run = untyped([](const auto& exec, Arguments& in) {
    serrate::take(exec, view<Floats8>(exec, in["x"]), view<std::int64_t>(exec, in["indices"]),
                  view<Floats8>(exec, in["out"]), options_of(in));
  });
  return call;
}

Call take_along_axis_call(const AxisCase& c) {
  Call call = c.basics.start_moving(record_of("take_along_axis"));
  const std::size_t axis = c.axis.in(c.indexed());
  Shape x_shape = c.of_values.with_unit_axes(c.indexed());
  x_shape[axis] = c.indexed()[axis];
  const Shape index_shape = along_axis(c, c.of_indices.with_unit_axes(c.indexed()));
  Shape out = index_shape;
  for (std::size_t other = 0; other < out.size(); ++other) {
    if (other != axis && x_shape[other] != 1) out[other] = x_shape[other];
  }
  call.add("x", c.basics.values.array("x", call.type, x_shape));
  add_gather_faults(call, axis, out);
  // Two extents above 1 that differ, or else another rank.
  call.faults.emplace_back([axis](Call& spoiled, Random&) {
    Shape shape = spoiled["x"].shape;
    const std::size_t next = (axis + 1) % shape.size();
    shape[next] += 2;
    reshape(spoiled.argument("x"), shape);
    ++shape[next];
    if (shape.size() == 1) shape.push_back(1);
    reshape(spoiled.argument("indices"), shape);
  });
  return finished(std::move(call), c, index_shape, {c.basics.type, out});
}

Call put_along_axis_call(const AxisCase& c) {
  Call call = c.basics.start_moving(record_of("put_along_axis"));
  const Shape written = along_axis(c, c.indexed());
  const Shape index_shape = along_axis(c, c.of_indices.with_unit_axes(written));
  const Shape values_shape = c.scalar_values ? Shape{} : c.of_values.with_unit_axes(written);
  call.add("values", c.basics.values.array("values", call.type, values_shape)).is_scalar = c.scalar_values;
  add_scatter_faults(call, written, index_shape);
  const std::int64_t words = call.moves_structs ? 2 : 1;
  call.most_scratch = kScratchPerPut * words * count(written) + widened_bytes(c, index_shape);
  return finished(std::move(call), c, index_shape, c.basics.values.array("out", c.basics.type, c.indexed()));
}

// The two ops whose arguments all have one rank.
Call along_axis_at_rank_8(AxisCase c, bool puts) {
  c.index_type = Type::i64;
  c.scalar_values = false;
  Call call = puts ? put_along_axis_call(c) : take_along_axis_call(c);
  call.run = untyped([puts](const auto& exec, Arguments& in) {
    const auto ids = view<Indices8>(exec, in["indices"]);
    const auto out = view<Floats8>(exec, in["out"]);
    if (puts) return serrate::put_along_axis(exec, view<Floats8>(exec, in["values"]), ids, out, options_of(in));
    serrate::take_along_axis(exec, view<Floats8>(exec, in["x"]), ids, out, options_of(in));
  });
  return call;
}

Call index_add_call(const AxisCase& c) {
  Call call = c.basics.start(record_of("index_add"));
  const Shape written = along_axis(c, c.indexed());
  const Shape index_shape = {written[c.axis.in(written)]};
  call.add("values", c.basics.values.array("values", call.type, written));
  add_scatter_faults(call, written, index_shape);
  call = finished(std::move(call), c, index_shape, c.basics.values.array("out", c.basics.type, c.indexed()));
  // A 16-bit output counts as float.
  const std::int64_t widening = is_short_float(call.type) ? 2 * count(c.indexed()) : 0;
  call.most_scratch =
      std::max(call.bytes() + widening, kScratchOfAnyIndexAdd) + widened_bytes(c, index_shape) + device_batch_scratch();
  return call;
}

Call hot_index_add_call(AxisCase c) {
  c.basics = c.basics.repeating();
  for (std::int64_t& extent : c.shape) extent = std::max<std::int64_t>(extent, 1);
  c.shape = fitted(c.shape, 4, 1);
  c.index_shape = {c.basics.budget / 2};
  return index_add_call(c);
}

struct ListCase {
  Basics basics;
  Lists lists;
  Columns columns;
  Type index_type = Type::i64;    // int64 serves where this cannot hold the positions
  bool lists_of_indices = false;  // and not one index per list
  bool some_missing = false;      // -1 is among the indices of lists that are not empty too
  bool most_missing = false;
};

Gen<ListCase> list_cases(const std::vector<Type>& types) {
  using C = ListCase;
  return build<C>(set(&C::basics, basics(types, any_values())), set(&C::lists, lists()), set(&C::columns, columns()),
                  set(&C::index_type, integer_types()), set(&C::lists_of_indices, once_in(2)),
                  set(&C::some_missing, one_of<bool>({false, true, true})), set(&C::most_missing, once_in(4)));
}

// A position outside its list, such as that of the next list's first element.
Fault position_outside(const Integers& lists, const Integers& groups) {
  return [=](Call& call, Random& random) {
    const std::int64_t i = groups.front() + random.below(groups.back() - groups.front());
    const std::int64_t list = std::ranges::upper_bound(groups, i) - groups.begin() - 1;
    Array& positions = call.argument("indices").array;
    const std::int64_t below = is_unsigned(positions.type) ? -1 : -2;
    const std::int64_t position = random.below(2) == 0 ? below : reference::length_of(lists, list);
    positions.bits[static_cast<std::size_t>(i)] = bits_of(positions.type, static_cast<long double>(position));
  };
}

Call jagged_take_call(const ListCase& c) {
  constexpr std::int64_t kNeverRead = 127;
  Call call = c.basics.start_moving(record_of("jagged_take"));
  call.form = c.lists_of_indices ? "with lists of indices" : "with an index per list";
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  const Jagged groups = c.lists_of_indices ? jagged.second(c.lists, "index_lists") : jagged.of_single_rows();
  Integers positions(static_cast<std::size_t>(groups.rows), kNeverRead);
  reference::jagged_for_each(groups.entries, [&](Integer list, Integer /*position*/, Integer i) {
    const std::int64_t length = reference::length_of(jagged.entries, list);
    Random random = c.basics.values.at("indices", i);
    positions[static_cast<std::size_t>(i)] =
        c.some_missing || length == 0 ? random.below(length + 1) - 1 : random.below(length);
    if (c.most_missing && random.below(12) > 0) positions[static_cast<std::size_t>(i)] = -1;
  });
  jagged.add_rows(call, "values", c.basics.values.array("values", call.type, jagged.per_row()));
  jagged.add_offsets(call);
  const Array typed = vector_of(c.basics.index_type(c.index_type), positions);
  const bool fits = std::ranges::equal(values_of(typed), positions);
  groups.add_rows(call, "indices", fits ? typed : vector_of(Type::i64, positions), Role::choice);
  if (c.lists_of_indices) groups.add_offsets(call);
  groups.add_rows_out(call, {call.type, groups.per_row()});
  call.add_scalar("fill", c.basics.values.mixed("fill", call.type, {}));
  add_list_faults(call);
  add_rows_to_spare(call);
  if (c.lists_of_indices) add_rows_to_spare(call, "index_lists");
  if (groups.entries.back() > groups.entries.front())
    call.faults.insert(call.faults.end(), 4, position_outside(jagged.entries, groups.entries));
  call.most_scratch = usual_scratch(call);
  return c.basics.laid_out(std::move(call));
}

std::vector<Op> ops() {
  const std::vector<Type> any = AnyType::list();
  const auto of_any_type = axis_cases(any, any_values());
  const auto of_rank_8 = axis_cases({Type::f32}, any_values(), shapes_of_rank(8));

  Op take = op_of(record_of("take"), 1);
  take.add_common_laws(calls_from(of_any_type, take_call));
  take.add_round_trips(calls_from(of_any_type, permuting_call), "x", "x");
  take.add_agrees_at_rank_8(calls_from(of_rank_8, take_at_rank_8));

  Op take_along = op_of(record_of("take_along_axis"), 1);
  take_along.add_common_laws(calls_from(of_any_type, take_along_axis_call));
  take_along.add_agrees_at_rank_8(
      calls_from(of_rank_8, [](const AxisCase& c) { return along_axis_at_rank_8(c, false); }));

  Op put_along = op_of(record_of("put_along_axis"), 2);
  const auto puts = calls_from(of_any_type, put_along_axis_call);
  put_along.add_common_laws(puts);
  put_along.add_bounds_scratch(puts);
  put_along.add_agrees_at_rank_8(
      calls_from(of_rank_8, [](const AxisCase& c) { return along_axis_at_rank_8(c, true); }));

  Op index_add = op_of(record_of("index_add"), 2);
  const auto adds = calls_from(axis_cases(index_add.types, values_to_fold()), index_add_call);
  index_add.add_common_laws(adds);
  index_add.add_bounds_scratch(adds);
  index_add.add_ignores_threads(adds);
  index_add.add_agrees_on_hot_indices(
      calls_from(axis_cases({Type::f32, Type::f64}, values_to_fold()), hot_index_add_call));

  Op take_per_list = op_of(record_of("jagged_take"), 2, {"with an index per list", "with lists of indices"});
  take_per_list.add_common_laws(calls_from(list_cases(any), jagged_take_call));
  take_per_list.add_bounds_scratch(calls_from(list_cases(any), jagged_take_call));

  return {take, take_along, put_along, index_add, take_per_list};
}

}  // namespace
}  // namespace properties::indexing

std::vector<properties::Op> properties::indexing_ops() { return indexing::ops(); }
