// Between jagged values and padded dense operands, on 1 to 5 levels of lists.

#include "reference/padding.hpp"

#include <algorithm>
#include <functional>

#include "properties/common/family.hpp"

namespace properties::padding {
namespace {

struct Case {
  Basics basics;
  std::int64_t depth = 1;
  Lists lists;
  Columns columns;
  Shape padded_lengths;  // of the outer levels; on the others the longest list just fits
  bool pads_on_the_left = false;
  serrate::Keep keep = serrate::Keep::all;  // which is head, if a list does not fit
};

Gen<Case> cases(const std::vector<Type>& types) {
  const auto depths = at_size(kMostListsSize, exactly(1), one_of<std::int64_t>({1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 5}));
  const auto lengths = rc::gen::weightedOneOf<Shape>({{1, shapes_of_rank(0)}, {2, shapes()}});
  const auto keeps = one_of<serrate::Keep>({serrate::Keep::all, serrate::Keep::head, serrate::Keep::tail});
  return build<Case>(set(&Case::basics, basics(types, any_values())), set(&Case::depth, depths),
                     set(&Case::lists, lists()), set(&Case::columns, columns()), set(&Case::padded_lengths, lengths),
                     set(&Case::pads_on_the_left, once_in(3)), set(&Case::keep, keeps));
}

std::string level_name(std::size_t level) { return "level" + std::to_string(level); }

// The levels of a case, and the shapes that go with them.
struct Nested {
  std::vector<Jagged> levels;
  Shape longest;  // list of each level, of those that the outer lists reach
  Shape values, dense;
  serrate::PadOptions options;

  bool fits() const { return std::equal(longest.begin(), longest.end(), dense.begin() + 1, std::less_equal<>()); }
};

Nested nested_of(const Case& c, const Shape& columns) {
  const std::int64_t room = std::max(room_for_rows(c.basics.budget, columns), 2 * c.lists.many);
  const std::int64_t batch = c.lists.count_within(room);
  Nested nested;
  reference::Nesting entries;
  std::int64_t lists = batch;
  for (std::int64_t level = 0; level < c.depth; ++level) {
    Jagged& made = nested.levels.emplace_back(c.lists, level, lists, room >> (c.depth - 1 - level), columns);
    made.name = level_name(level);
    entries.push_back(made.entries);
    lists = made.rows;
  }
  nested.longest = reference::longest_lists(entries);
  Shape lengths = nested.longest;
  std::copy_n(c.padded_lengths.begin(), std::min(c.padded_lengths.size(), lengths.size()), lengths.begin());
  // The reference pads every list of a level, even those that an outer level cuts off.
  for (std::int64_t level = c.depth - 1; level >= 0; --level) {
    const std::int64_t most = (level == 0 ? 2 : 8) * room / std::max<std::int64_t>(nested.levels[level].lists, 1);
    std::ranges::copy(fitted({lengths.begin() + level, lengths.end()}, most), lengths.begin() + level);
  }
  nested.dense = with_rows(batch, lengths);
  nested.dense.insert(nested.dense.end(), columns.begin(), columns.end());
  nested.values = with_rows(lists, columns);
  nested.options = {.side = c.pads_on_the_left ? serrate::Side::left : serrate::Side::right,
                    .keep = c.keep == serrate::Keep::all && !nested.fits() ? serrate::Keep::head : c.keep};
  return nested;
}

Nested nested_of(const Case& c) {
  return nested_of(c, c.columns.within(c.basics.budget, kMostAxes - 1 - static_cast<std::size_t>(c.depth)));
}

std::size_t depth_of(const Call& call) {
  return static_cast<std::size_t>(std::ranges::count(call.inputs, Role::offsets, &Argument::role));
}

// Entries that are no Offsets at all are the business of offsets.cpp.
void add_faults(Call& call, const std::string& jagged, const std::vector<std::string>& dense) {
  // A level ends just past the rows, or past the lists of the next level.
  call.faults.insert(call.faults.end(), 2, [jagged](Call& spoiled, Random& random) {
    const auto level = static_cast<std::size_t>(random.below(static_cast<std::int64_t>(depth_of(spoiled))));
    const std::string next = level_name(level + 1);
    const std::int64_t end = spoiled.has(next) ? spoiled[next].shape[0] : spoiled[jagged].shape[0] + 1;
    end_at(spoiled.argument(level_name(level)), end);
  });
  add_changed_offsets(call);
  for (std::size_t level = 0; level < depth_of(call); ++level) {
    if (level + 1 < depth_of(call) || jagged != "out") add_rows_to_spare(call, level_name(level));
  }
  // No level, or six.
  call.faults.emplace_back([](Call& spoiled, Random& random) {
    const Array entries = spoiled[level_name(0)];
    std::erase_if(spoiled.inputs, [](const Argument& input) { return input.role == Role::offsets; });
    const std::size_t depth = random.below(2) == 0 ? 0 : 6;
    for (std::size_t level = 0; level < depth; ++level) spoiled.add(level_name(level), entries, Role::offsets);
  });
  // The dense operands lack an axis, or have a longer one that is not padded.
  call.faults.insert(call.faults.end(), 3, [dense](Call& spoiled, Random& random) {
    Shape shape = spoiled[dense[0]].shape;
    const auto axis = static_cast<std::size_t>(random.below(std::ssize(shape)));
    if (random.below(2) == 0) {
      shape.pop_back();
    } else {
      ++shape[axis > depth_of(spoiled) ? axis : 0];
    }
    for (const std::string& name : dense) reshape(spoiled.argument(name), shape);
  });
}

// The Views get the first layouts, and the levels share the last.
Call padding_call(const Record& record, const Case& c, const Nested& nested) {
  Call call = c.basics.start_moving(record);  // no arithmetic takes uint64
  const Jagged& innermost = nested.levels.back();
  std::vector<std::string> dense;
  for (const Parameter& input : record.inputs) {
    if (input.has(Counts::rows)) innermost.add_rows(call, input.name, c.basics.array_for(input, nested.values));
    if (input.has(Counts::padded)) call.add(dense.emplace_back(input.name), c.basics.array_for(input, nested.dense));
    if (input.is_scalar) call.add_scalar(input.name, c.basics.values.mixed(input.name, call.type, {}));
  }
  for (std::string outer; const Jagged& level : nested.levels)
    level.add_offsets(call).rows_of = std::exchange(outer, level.name);
  const bool makes_dense = record["out"].has(Counts::padded), computes = call.has("values") && !dense.empty();
  if (makes_dense) call.add_output({call.type, nested.dense});
  if (!makes_dense) innermost.add_rows_out(call, {call.type, nested.values});
  call.options.padding = nested.options;

  if (computes) call.faults.push_back(wrong_shape("out"));
  if (dense.size() == 2) call.faults.push_back(wrong_shape(dense[1]));
  if (makes_dense) dense.emplace_back("out");
  add_faults(call, call.has("values") ? "values" : "out", dense);
  if (!nested.fits())
    call.faults.insert(call.faults.end(), 6,
                       [](Call& spoiled, Random&) { spoiled.options.padding.keep = serrate::Keep::all; });
  const std::string in_place = !computes ? "" : makes_dense ? "dense" : "values";
  if (computes) call.may_be_out = {in_place};
  return c.basics.laid_out(std::move(call), in_place);
}

// No list is cut and no row is outside the lists, so the padding can be undone. That needs short lists, if nested.
Call uncut_call(Case c) {
  c.basics.budget = std::min<std::int64_t>(c.basics.budget, c.depth == 1 ? 1200 : 64);
  c.lists.extra_rows %= 4;
  for (Level& level : c.lists.levels) level = {.type = level.type};
  if (c.depth > 1) {
    for (std::int64_t& length : c.lists.lengths) length %= 4;
  }
  Nested nested = nested_of(c);
  std::ranges::copy(nested.longest, nested.dense.begin() + 1);
  Call call = padding_call(record_of("jagged_to_dense"), c, nested);
  call.inverse = [c, nested](const Call&) { return padding_call(record_of("dense_to_jagged"), c, nested); };
  return call;
}

// The dense operand has rank 8, and the values at most 7.
Call at_rank_8(const Case& c, bool pads) {
  const Nested nested =
      nested_of(c, fitted(c.columns.within(c.basics.budget, 7 - c.depth), c.basics.budget / 8, 7 - c.depth));
  Call call = padding_call(record_of(pads ? "jagged_to_dense" : "dense_to_jagged"), c, nested);
  call.run = untyped([pads, options = nested.options](const auto& exec, Arguments& in) {
    if (pads) {
      serrate::jagged_to_dense(exec, view<float>(exec, in["values"]), levels_of(exec, in),
                               view<Floats8>(exec, in["out"]), scalar_of<float>(in, "fill"), options);
    } else {
      serrate::dense_to_jagged(exec, view<Floats8>(exec, in["dense"]), levels_of(exec, in),
                               view<float>(exec, in["out"]), options);
    }
  });
  return call;
}

Op with_laws(const std::string& name, int share) {
  const Record& record = record_of(name);
  Op op = op_of(record, share);
  op.add_common_laws(
      calls_from(cases(op.types), [&record](const Case& c) { return padding_call(record, c, nested_of(c)); }));
  return op;
}

std::vector<Op> ops() {
  const auto of_floats = cases({Type::f32});
  Op pad = with_laws("jagged_to_dense", 1), unpad = with_laws("dense_to_jagged", 1);
  pad.add_round_trips(calls_from(cases(pad.types), uncut_call), "dense", "values");
  pad.add_agrees_at_rank_8(calls_from(of_floats, [](const Case& c) { return at_rank_8(c, true); }));
  unpad.add_agrees_at_rank_8(calls_from(of_floats, [](const Case& c) { return at_rank_8(c, false); }));
  return {pad,
          unpad,
          with_laws("jagged_add", 2),
          with_laws("jagged_add_two", 2),
          with_laws("jagged_mul", 2),
          with_laws("jagged_add_to_dense", 2)};
}

}  // namespace
}  // namespace properties::padding

std::vector<properties::Op> properties::padding_ops() { return padding::ops(); }
