// Between jagged values and padded dense operands, on 1 to 5 levels of lists. All results are exact.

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
  const auto depths = one_of<std::int64_t>({1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 5});
  const auto lengths = rc::gen::weightedOneOf<Shape>({{1, shapes_of_rank(0)}, {2, shapes()}});
  const auto keeps = one_of<serrate::Keep>({serrate::Keep::all, serrate::Keep::head, serrate::Keep::tail});
  return build<Case>(set(&Case::basics, basics(types, any_values())), set(&Case::depth, depths),
                     set(&Case::lists, lists()), set(&Case::columns, columns()), set(&Case::padded_lengths, lengths),
                     set(&Case::pads_on_the_left, once_in(3)), set(&Case::keep, keeps));
}

// The levels of a case, and the shapes that go with them.
struct Nested {
  std::vector<Jagged> levels;
  Shape longest;  // list of each level, of those that the outer lists reach
  Shape values, dense;
  serrate::PadOptions options;

  bool fits() const { return std::equal(longest.begin(), longest.end(), dense.begin() + 1, std::less_equal<>()); }
};

Nested nested_of(const Case& c, const Shape& columns) {
  const std::int64_t room = room_for_rows(c.basics.budget, columns);
  const std::int64_t batch = std::min(std::ssize(c.lists.lengths), room);
  Nested nested;
  reference::Nesting entries;
  std::int64_t lists = batch;
  for (std::int64_t level = 0; level < c.depth; ++level) {
    const Jagged& made = nested.levels.emplace_back(c.lists, level, lists, room >> (c.depth - 1 - level), columns);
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

std::string level_name(std::size_t level) { return "level" + std::to_string(level); }

std::size_t depth_of(const Call& call) {
  return static_cast<std::size_t>(std::ranges::count(call.inputs, Role::offsets, &Argument::role));
}

template <class Exec>
std::vector<serrate::Offsets> levels_of(const Exec& exec, const Arguments& in) {
  std::vector<serrate::Offsets> levels;
  for (std::size_t level = 0; level < depth_of(in.call); ++level)
    levels.push_back(lists_of(exec, in, level_name(level)));
  return levels;
}

reference::Nesting nesting_of(const Call& call) {
  reference::Nesting levels;
  for (std::size_t level = 0; level < depth_of(call); ++level) levels.push_back(integers_of(call[level_name(level)]));
  return levels;
}

std::string source_of(serrate::PadOptions options) {
  const char* keep = options.keep == serrate::Keep::all ? "all" : options.keep == serrate::Keep::head ? "head" : "tail";
  return std::string("{.side = serrate::Side::") + (options.side == serrate::Side::left ? "left" : "right") +
         ", .keep = serrate::Keep::" + keep + "}";
}

// `statement` calls the op on `lists`.
void set_source(Call& call, const std::string& statement) {
  call.source = "const std::vector<serrate::Offsets> lists = {";
  for (std::size_t level = 0; level < depth_of(call); ++level)
    call.source += (level > 0 ? ", " : "") + level_name(level);
  call.source += "};\n" + statement;
}

Expected in_nested_lists(const Call& call, const Array& out, Expected result) {
  const reference::RowRange rows = reference::rows_in(nesting_of(call));
  return in_rows(out, rows.first, rows.last, std::move(result));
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
    set_source(spoiled, spoiled.source.substr(spoiled.source.find('\n') + 1));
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

// The same call with Keep::all, if a list does not fit.
void add_cut(Call& call, Nested nested, const std::function<Call(const Nested&)>& call_of) {
  if (nested.fits() || nested.options.keep == serrate::Keep::all) return;
  nested.options.keep = serrate::Keep::all;
  call.faults.insert(call.faults.end(), 6, [=](Call& spoiled, Random&) { spoiled = call_of(nested); });
}

Call with_levels(const Case& c, const Nested& nested, const std::string& op) {
  Call call = c.basics.start_moving(op);  // no arithmetic takes uint64
  for (std::size_t level = 0; level < nested.levels.size(); ++level)
    nested.levels[level].add_offsets(call, level_name(level));
  return call;
}

// The Views get the first layouts, and the levels share the last.
Call laid_out(const Case& c, Call call, const std::string& in_place = "") {
  std::ranges::stable_partition(call.inputs, [](const Argument& input) { return input.role != Role::offsets; });
  return c.basics.laid_out(std::move(call), in_place);
}

Call dense_to_jagged_call(const Case& c, const Nested& nested) {
  const serrate::PadOptions options = nested.options;
  Call call = with_levels(c, nested, "dense_to_jagged");
  call.add("dense", c.basics.values.array("dense", call.type, nested.dense));
  call.add_output({call.type, nested.values});
  call.run = for_types<Movable>([options]<class T>(const auto& exec, T, Arguments& in) {
    serrate::dense_to_jagged(exec, view<T>(exec, in["dense"]), levels_of(exec, in), view<T>(exec, in["out"]), options);
  });
  set_source(call, "serrate::dense_to_jagged(exec, dense, lists, out, " + source_of(options) + ");");
  call.expect = [options](const Call& made, const Array& out) {
    const auto values = reference::dense_to_jagged(patterns(made["dense"]), nesting_of(made), for_reference(options));
    return in_nested_lists(made, out, moved(out.type, values));
  };
  add_faults(call, "out", {"dense"});
  add_cut(call, nested, [c](const Nested& cut) { return dense_to_jagged_call(c, cut); });
  return laid_out(c, std::move(call));
}

Call jagged_to_dense_call(const Case& c, const Nested& nested) {
  const serrate::PadOptions options = nested.options;
  Call call = with_levels(c, nested, "jagged_to_dense");
  call.add("values", c.basics.values.array("values", call.type, nested.values));
  call.add_scalar("pad", c.basics.values.mixed("pad", call.type, {}));
  call.add_output({call.type, nested.dense});
  call.run = for_types<Movable>([options]<class T>(const auto& exec, T, Arguments& in) {
    serrate::jagged_to_dense(exec, view<T>(exec, in["values"]), levels_of(exec, in), view<T>(exec, in["out"]),
                             scalar_of<T>(in, "pad"), options);
  });
  set_source(call, "serrate::jagged_to_dense(exec, values, lists, out, pad, " + source_of(options) + ");");
  call.expect = [options](const Call& made, const Array& out) {
    const reference::Nesting levels = nesting_of(made);
    const Integers lengths(out.shape.begin() + 1, out.shape.begin() + 1 + std::ssize(levels));
    return moved(out.type, reference::jagged_to_dense(patterns(made["values"]), levels, lengths, made["pad"].bits[0],
                                                      for_reference(options)));
  };
  add_faults(call, "values", {"out"});
  add_cut(call, nested, [c](const Nested& cut) { return jagged_to_dense_call(c, cut); });
  return laid_out(c, std::move(call));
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
  Call call = jagged_to_dense_call(c, nested);
  call.inverse = [c, nested](const Call&) { return dense_to_jagged_call(c, nested); };
  return call;
}

// The dense operand has rank 8, and the values at most 7.
Call at_rank_8(const Case& c, bool pads) {
  const Nested nested =
      nested_of(c, fitted(c.columns.within(c.basics.budget, 7 - c.depth), c.basics.budget / 8, 7 - c.depth));
  Call call = pads ? jagged_to_dense_call(c, nested) : dense_to_jagged_call(c, nested);
  call.run = untyped([pads, options = nested.options](const auto& exec, Arguments& in) {
    if (pads) {
      serrate::jagged_to_dense(exec, view<float>(exec, in["values"]), levels_of(exec, in),
                               view<Floats8>(exec, in["out"]), scalar_of<float>(in, "pad"), options);
    } else {
      serrate::dense_to_jagged(exec, view<Floats8>(exec, in["dense"]), levels_of(exec, in),
                               view<float>(exec, in["out"]), options);
    }
  });
  return call;
}

struct Arithmetical {
  std::string name;
  std::string function;
  std::vector<std::string> dense;  // the operands
  bool makes_dense = false;
  std::function<Run(serrate::PadOptions)> run;
  std::function<Expected(const Call&, const Array& out, reference::Padding)> expect;
};

Call arithmetic_call(const Arithmetical& op, const Case& c, const Nested& nested) {
  Call call = with_levels(c, nested, op.name);
  call.add("values", c.basics.values.array("values", call.type, nested.values));
  std::string statement = "serrate::" + op.function + "(exec, values, lists";
  for (const std::string& name : op.dense) {
    call.add(name, c.basics.values.array(name, call.type, nested.dense));
    statement += ", " + name;
  }
  call.add_output({call.type, op.makes_dense ? nested.dense : nested.values});
  call.may_be_out = {op.makes_dense ? "dense" : "values"};
  call.run = op.run(nested.options);
  set_source(call, statement + ", out, " + source_of(nested.options) + ");");
  call.expect = [expect = op.expect, padding = for_reference(nested.options)](const Call& made, const Array& out) {
    return expect(made, out, padding);
  };
  add_cut(call, nested, [op, c](const Nested& cut) { return arithmetic_call(op, c, cut); });
  add_faults(call, "values", op.makes_dense ? std::vector<std::string>{"dense", "out"} : op.dense);
  call.faults.push_back(wrong_shape("out"));
  if (op.dense.size() == 2) call.faults.push_back(wrong_shape(op.dense[1]));
  const std::string in_place = call.may_be_out[0];
  return laid_out(c, std::move(call), in_place);
}

Op arithmetic(const Arithmetical& row) {
  Op op{.name = row.name, .types = Arithmetic::list(), .share = 2};
  op.add_common_laws(
      calls_from(cases(op.types), [row](const Case& c) { return arithmetic_call(row, c, nested_of(c)); }));
  return op;
}

// `function` calls the public function, and `definition` the reference's.
template <class Function, class Definition>
Op with_one_dense(const std::string& name, Function function, Definition definition, bool makes_dense = false) {
  const auto run = [function](serrate::PadOptions options) {
    return for_types<Arithmetic>([=]<class T>(const auto& exec, T, Arguments& in) {
      function(exec, view<T>(exec, in["values"]), levels_of(exec, in), view<T>(exec, in["dense"]),
               view<T>(exec, in["out"]), options);
    });
  };
  const auto expect = [=](const Call& call, const Array& out, reference::Padding padding) {
    const Expected result = in_arithmetic_of(out.type, [&]<class T>(T) {
      return computed(out.type,
                      definition(to_tensor<T>(call["values"]), nesting_of(call), to_tensor<T>(call["dense"]), padding));
    });
    return makes_dense ? result : in_nested_lists(call, out, result);
  };
  return arithmetic(
      {.name = name, .function = name, .dense = {"dense"}, .makes_dense = makes_dense, .run = run, .expect = expect});
}

Op with_two_dense() {
  const auto run = [](serrate::PadOptions options) {
    return for_types<Arithmetic>([=]<class T>(const auto& exec, T, Arguments& in) {
      serrate::jagged_add(exec, view<T>(exec, in["values"]), levels_of(exec, in), view<T>(exec, in["dense0"]),
                          view<T>(exec, in["dense1"]), view<T>(exec, in["out"]), options);
    });
  };
  const auto expect = [](const Call& call, const Array& out, reference::Padding padding) {
    return in_nested_lists(
        call, out, in_arithmetic_of(out.type, [&]<class T>(T) {
          return computed(out.type,
                          reference::jagged_add(to_tensor<T>(call["values"]), nesting_of(call),
                                                to_tensor<T>(call["dense0"]), to_tensor<T>(call["dense1"]), padding));
        }));
  };
  return arithmetic({.name = "jagged_add_two",
                     .function = "jagged_add",
                     .dense = {"dense0", "dense1"},
                     .run = run,
                     .expect = expect});
}

std::vector<Op> ops() {
  const auto of_any_type = cases(AnyType::list());
  const auto of_floats = cases({Type::f32});

  Op pad{.name = "jagged_to_dense", .types = AnyType::list()};
  pad.add_common_laws(calls_from(of_any_type, [](const Case& c) { return jagged_to_dense_call(c, nested_of(c)); }));
  pad.add_round_trips(calls_from(of_any_type, uncut_call), "dense", "values");
  pad.add_agrees_at_rank_8(calls_from(of_floats, [](const Case& c) { return at_rank_8(c, true); }));

  Op unpad{.name = "dense_to_jagged", .types = AnyType::list()};
  unpad.add_common_laws(calls_from(of_any_type, [](const Case& c) { return dense_to_jagged_call(c, nested_of(c)); }));
  unpad.add_agrees_at_rank_8(calls_from(of_floats, [](const Case& c) { return at_rank_8(c, false); }));

  return {pad,
          unpad,
          with_one_dense(SERRATE_PUBLIC(jagged_add), SERRATE_REFERENCE(jagged_add)),
          with_two_dense(),
          with_one_dense(SERRATE_PUBLIC(jagged_mul), SERRATE_REFERENCE(jagged_mul)),
          with_one_dense(SERRATE_PUBLIC(jagged_add_to_dense), SERRATE_REFERENCE(jagged_add_to_dense), true)};
}

}  // namespace
}  // namespace properties::padding

std::vector<properties::Op> properties::padding_ops() { return padding::ops(); }
