// The ops that make new lists. A plan shows what it holds through its offsets and by being applied. Only
// jagged_index_add rounds.

#include "reference/selection.hpp"

#include <algorithm>

#include "properties/common/family.hpp"

namespace properties::selection {
namespace {

// uint8 could be a mask as well.
using ListIndices =
    Types<std::int64_t, std::int32_t, std::int8_t, std::int16_t, std::uint16_t, std::uint32_t, std::uint64_t>;

enum class Maker : std::uint8_t { filter, select, window, head, tail, top_k, unique };

bool sorts(Maker maker) { return maker == Maker::top_k || maker == Maker::unique; }

// What a plan is made from, beside the lists.
struct Choice {
  Maker maker = Maker::filter;
  bool by_mask = false;         // jagged_select, and not by indices
  bool start_per_list = false;  // jagged_window
  bool least = false;           // jagged_top_k
  std::int64_t length = 0;      // or k
  std::int64_t percent = 0;     // indices for jagged_select, per hundred lists
  Bounds bounds = Bounds::check;
  Type mask_type = Type::boolean, index_type = Type::i64;
};

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;
  Choice choice;
  std::int64_t spare_rows = 0;  // beyond those of the new lists
};

Gen<Case> cases(const std::vector<Type>& types, const Gen<Values>& values, const std::vector<Maker>& makers) {
  // Mostly short, and now and then as long as can be.
  const auto lengths = weighted({{15, extents()}, {1, rc::gen::just(INT64_MAX)}});
  const auto choices = build<Choice>(
      set(&Choice::maker, one_of(makers)), set(&Choice::by_mask, once_in(3)), set(&Choice::start_per_list, once_in(2)),
      set(&Choice::least, once_in(2)), set(&Choice::length, lengths), set(&Choice::percent, between(0, 200)),
      set(&Choice::bounds, bounds()), set(&Choice::mask_type, mask_types()), set(&Choice::index_type, integer_types()));
  return build<Case>(set(&Case::basics, basics(types, values)), set(&Case::lists, lists()),
                     set(&Case::columns, columns()), set(&Case::choice, choices),
                     set(&Case::spare_rows, one_of<std::int64_t>({0, 0, 0, 0, 1, 2})));
}

// Adds what the plan is made from.
void add_choice(Call& call, const Case& c, const Jagged& jagged) {
  const Choice& choice = c.choice;
  const Values& values = c.basics.values;
  const std::size_t before = call.inputs.size();
  if (choice.maker == Maker::filter) {
    call.add("mask", values.mask("mask", choice.mask_type, {jagged.rows}), Role::choice);
  } else if (choice.maker == Maker::select && choice.by_mask) {
    call.add("mask", values.mask("mask", Type::boolean, {jagged.lists}), Role::choice);
    call.faults.insert(call.faults.end(), 2, wrong_shape("mask"));
  } else if (choice.maker == Maker::select) {
    // Few where one list is long, as each might choose that one.
    const std::int64_t per_hundred = c.lists.extra_rows > 0 ? std::min<std::int64_t>(jagged.lists, 2) : jagged.lists;
    const std::int64_t chosen = (per_hundred * choice.percent + 50) / 100;
    const Type type = choice.index_type == Type::u8 ? Type::u16 : choice.index_type;
    call.add("indices", values.indices(type, {chosen}, jagged.lists, choice.bounds), Role::choice);
    if (choice.bounds == Bounds::check && chosen > 0)
      call.faults.insert(call.faults.end(), 6, index_outside("indices", jagged.lists, 0, chosen));
  } else if (choice.maker == Maker::window && choice.start_per_list) {
    call.add("start", values.mixed("start", choice.index_type, {jagged.lists}, {-12, 12}), Role::choice);
    call.faults.push_back(wrong_shape("start"));
  } else if (choice.maker == Maker::window) {
    call.add_scalar("start", values.mixed("start", Type::i64, {}, {-12, 12}), Role::choice);
  }
  if (call.inputs.size() > before) call.inputs.back().is_unseen = true;
}

template <class Exec>
serrate::Plan plan_by_library(const Exec& exec, const Arguments& in, const Choice& choice) {
  const serrate::Offsets lists = lists_of(exec, in);
  std::optional<serrate::Plan> plan;
  switch (choice.maker) {
  case Maker::filter:
    with_view(Masks{}, exec, in["mask"], [&](const auto& mask) { plan = serrate::jagged_filter(exec, lists, mask); });
    break;
  case Maker::select:
    if (choice.by_mask) {
      plan = serrate::jagged_select(exec, lists, view<bool>(exec, in["mask"]));
    } else {
      with_view(ListIndices{}, exec, in["indices"],
                [&](const auto& indices) { plan = serrate::jagged_select(exec, lists, indices, choice.bounds); });
    }
    break;
  case Maker::window:
    with_type(IntegerTypes{}, in.call["start"].type, [&]<class Index>(Index) {
      with_operand<Index>(exec, in, "start",
                          [&](const auto& start) { plan = serrate::jagged_window(exec, lists, start, choice.length); });
    });
    break;
  case Maker::head: return serrate::jagged_head(exec, lists, choice.length);
  case Maker::tail: return serrate::jagged_tail(exec, lists, choice.length);
  case Maker::top_k:
    with_view(Sortable{}, exec, in["values"], [&](const auto& values) {
      plan = serrate::jagged_top_k(exec, values, lists, choice.length, {.largest = !choice.least});
    });
    break;
  case Maker::unique:
    with_view(Sortable{}, exec, in["values"],
              [&](const auto& values) { plan = serrate::jagged_unique(exec, values, lists); });
    break;
  }
  return *plan;
}

reference::Plan plan_by_reference(const Call& call, const Choice& choice) {
  const Integers lists = integers_of(call["lists"]);
  switch (choice.maker) {
  case Maker::filter: return reference::jagged_filter(lists, mask(call["mask"]));
  case Maker::select:
    if (choice.by_mask) return reference::jagged_select(lists, mask(call["mask"]));
    return reference::jagged_select(lists,
                                    indices(as_signed(call["indices"], reference::list_count(lists), choice.bounds)),
                                    for_reference(choice.bounds));
  case Maker::window:
    return reference::jagged_window(lists, indices(as_signed(call["start"], INT64_MAX, Bounds::clip)), choice.length);
  case Maker::head: return reference::jagged_head(lists, choice.length);
  case Maker::tail: return reference::jagged_tail(lists, choice.length);
  case Maker::unique: return reference::jagged_unique(reals(call["values"]), lists);
  case Maker::top_k: break;
  }
  return reference::jagged_top_k(reals(call["values"]), lists, choice.length, !choice.least);
}

std::string plan_source(const Choice& choice) {
  const std::string length = std::to_string(choice.length);
  switch (choice.maker) {
  case Maker::filter: return "jagged_filter(exec, lists, mask)";
  case Maker::select:
    return choice.by_mask ? "jagged_select(exec, lists, mask)"
                          : "jagged_select(exec, lists, indices, " + source_of(choice.bounds) + ")";
  case Maker::window: return "jagged_window(exec, lists, start, " + length + ")";
  case Maker::head: return "jagged_head(exec, lists, " + length + ")";
  case Maker::tail: return "jagged_tail(exec, lists, " + length + ")";
  case Maker::unique: return "jagged_unique(exec, values, lists)";
  case Maker::top_k: break;
  }
  return "jagged_top_k(exec, values, lists, " + length + ", {.largest = " + source_of(!choice.least) + "})";
}

void set_choice(Call& call, const Choice& choice, bool adds) {
  call.run = untyped([choice, adds](const auto& exec, Arguments& in) {
    const serrate::Plan plan = plan_by_library(exec, in, choice);
    const auto apply = [&]<class T>(T) {
      serrate::jagged_apply(exec, plan, view<T>(exec, in["values"]), view<T>(exec, in["out"]));
    };
    const auto add = [&]<class T>(T) {
      serrate::jagged_index_add(exec, plan, view<T>(exec, in["values"]), view<T>(exec, in["out"]));
    };
    if (adds) {
      with_type(Arithmetic{}, in.call.type, add);
    } else {
      with_type(Movable{}, in.call.type, apply);
    }
    in.returned = {entries_of(exec, plan.offsets())};
  });
  call.source = "const serrate::Plan plan = serrate::" + plan_source(choice) +
                ";\nserrate::" + (adds ? "jagged_index_add" : "jagged_apply") + "(exec, plan, values, out);";
}

// With the plan's own entries and sources.
std::int64_t most_memory(const Call& call, const Choice& choice, const Integers& new_lists, bool adds) {
  const Integers lists = integers_of(call["lists"]);
  const std::int64_t elements = lists.back() - lists.front();
  const std::int64_t kept = new_lists.back();
  const std::int64_t plan = 8 * (std::ssize(new_lists) + std::max(kept, std::ssize(new_lists)));
  if (choice.maker == Maker::top_k) {
    const bool keeps_few = choice.length <= 256 && 16 * kept < elements;
    return plan + (keeps_few ? elements + 8 * std::ssize(lists) + 512 * kept : 32 * elements);
  }
  if (choice.maker == Maker::unique) return plan + 49 * elements + 16 * std::ssize(lists);
  // Each row that is added has an index.
  return plan + usual_scratch(call) + (adds ? 25 * kept + device_batch_scratch() : 0);
}

// Makes a plan and applies it or, if it `adds`, its inverse.
Call plan_call(const std::string& op, const Case& c, bool adds) {
  const Choice choice = c.choice;
  Call call = sorts(choice.maker) ? c.basics.start(op) : c.basics.start_moving(op);
  if (op == "jagged_select") call.form = choice.by_mask ? "by a mask" : "by indices";
  const Jagged jagged(c.lists, sorts(choice.maker) ? Shape{} : c.columns.within(c.basics.budget), c.basics.budget);
  call.add("values", c.basics.values.array("values", call.type, jagged.per_row()));
  jagged.add_offsets(call);
  call.inputs.back().is_unseen = true;
  add_choice(call, c, jagged);

  const Integers new_lists = plan_by_reference(call, choice).offsets;
  const Shape planned = with_rows(new_lists.back() + (adds ? 0 : c.spare_rows), jagged.columns);
  call.add_output(adds ? call["values"] : Array{call.type, planned});
  if (adds) call.argument("values").array = c.basics.values.array("terms", call.type, planned);
  set_choice(call, choice, adds);
  call.expect = [choice, adds](const Call& made, const Array& out) {
    const reference::Plan plan = plan_by_reference(made, choice);
    if (!adds)
      return in_lists(out, plan.offsets, moved(out.type, reference::jagged_apply(plan, patterns(made["values"]))));
    return added_to(out, made["values"], [&](const auto& values, const auto& before) {
      return reference::jagged_index_add(plan, values, before);
    });
  };
  call.expected_returned = {{"entries_of(exec, plan.offsets())", new_lists}};
  call.most_scratch = most_memory(call, choice, new_lists, adds);

  add_list_faults(call);
  if (adds) call.faults.push_back(with_rows_of("values", new_lists.back() + 1));
  if (!adds) add_rows_to_spare(call);
  if (new_lists.back() > 0)
    call.faults.insert(call.faults.end(), 2, with_rows_of(adds ? "values" : "out", new_lists.back() - 1));
  if (choice.maker != Maker::filter && choice.maker != Maker::select && choice.maker != Maker::unique) {
    call.faults.emplace_back([negative = choice, adds](Call& spoiled, Random&) mutable {
      negative.length = -1;
      set_choice(spoiled, negative, adds);
    });
  }
  return c.basics.laid_out(std::move(call));
}

// One short list is chosen again and again.
Call hot_index_add_call(Case c) {
  c.basics = c.basics.repeating();
  c.lists.lengths = {1 + c.spare_rows};
  c.lists.extra_rows = 0;
  c.columns.extents = fitted(c.columns.extents, 2);
  c.choice.by_mask = false;
  c.choice.percent = 100 * c.basics.budget / 4;
  return plan_call("jagged_index_add", c, true);
}

Call rows_call(const Case& c) {
  Call call = c.basics.start("rows");
  const Jagged jagged(c.lists, {}, c.basics.budget);
  jagged.add_offsets(call);
  call.inputs.back().is_unseen = true;
  add_choice(call, c, jagged);
  const reference::Plan plan = plan_by_reference(call, c.choice);
  call.add_output({call.type, {plan.offsets.back() + c.spare_rows}});
  call.run = for_types<OffsetTypes>([choice = c.choice]<class T>(const auto& exec, T, Arguments& in) {
    plan_by_library(exec, in, choice).rows(exec, view<T>(exec, in["out"]));
  });
  call.source = "serrate::" + plan_source(c.choice) + ".rows(exec, out);";
  call.expect = [plan](const Call&, const Array& out) {
    return in_lists(out, plan.offsets, computed(out.type, reference::rows(plan)));
  };
  call.faults.emplace_back([](Call& spoiled, Random&) { reshape(*spoiled.out, {spoiled["out"].shape[0], 1}); });
  if (plan.offsets.back() > 0) call.faults.push_back(with_rows_of("out", plan.offsets.back() - 1));
  return c.basics.laid_out(std::move(call));
}

Op rows_op() {
  Op op{.name = "rows", .types = OffsetTypes::list(), .share = 8};
  op.add_common_laws(
      calls_from(cases(op.types, any_values(), {Maker::filter, Maker::select, Maker::window}), rows_call));
  return op;
}

// The second lists are one too many.
void one_list_more(Call& call, Random& /*random*/) {
  reshape(call.argument("b_lists"), {call["b_lists"].shape[0] + 1});
}

Call concat_call(const Case& c) {
  Call call = c.basics.start_moving("jagged_concat");
  const Jagged a(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  const Jagged b = a.second(c.lists);
  const reference::Concatenation plan = reference::jagged_concat(a.entries, b.entries);
  call.add("a", c.basics.values.array("a", call.type, a.per_row()));
  call.add("b", c.basics.values.array("b", call.type, b.per_row()));
  a.add_offsets(call, "a_lists");
  b.add_offsets(call, "b_lists");
  call.add_output({call.type, with_rows(plan.offsets.back() + c.spare_rows, a.columns)});
  call.run = for_types<Movable>([]<class T>(const auto& exec, T, Arguments& in) {
    const auto joined = serrate::jagged_concat(exec, lists_of(exec, in, "a_lists"), lists_of(exec, in, "b_lists"));
    serrate::jagged_apply(exec, joined, view<T>(exec, in["a"]), view<T>(exec, in["b"]), view<T>(exec, in["out"]));
    in.returned = {entries_of(exec, joined.offsets())};
  });
  call.source =
      "const auto plan = serrate::jagged_concat(exec, a_lists, b_lists);\nserrate::jagged_apply(exec, plan, a, b, "
      "out);";
  call.expect = [plan](const Call& made, const Array& out) {
    return in_lists(out, plan.offsets,
                    moved(out.type, reference::jagged_apply(plan, patterns(made["a"]), patterns(made["b"]))));
  };
  call.expected_returned = {{"entries_of(exec, plan.offsets())", plan.offsets}};
  add_list_faults(call);
  add_rows_to_spare(call, "a_lists");
  add_rows_to_spare(call, "b_lists");
  call.faults.emplace_back(one_list_more);
  if (plan.offsets.back() > 0) call.faults.push_back(with_rows_of("out", plan.offsets.back() - 1));
  return c.basics.laid_out(std::move(call));
}

Call pairs_call(Case c, bool crosses) {
  constexpr std::int64_t kPairsPerRow = 32;
  c.lists.extra_rows %= 100;
  Call call = c.basics.start(crosses ? "jagged_cross" : "jagged_pairs");
  const Jagged a(c.lists, {}, c.basics.budget, kPairsPerRow);
  const Jagged b = a.second(c.lists);
  a.add_offsets(call, "a_lists");
  if (crosses) b.add_offsets(call, "b_lists");
  call.run = untyped([crosses](const auto& exec, Arguments& in) {
    const serrate::Offsets lists = lists_of(exec, in, "a_lists");
    const auto pairs = crosses ? serrate::jagged_cross(exec, lists, lists_of(exec, in, "b_lists"))
                               : serrate::jagged_pairs(exec, lists);
    in.returned = {entries_of(exec, pairs.lists), integers_in(pairs.first), integers_in(pairs.second)};
  });
  call.set_source();
  call.source.insert(0, "const auto pairs = ");
  const reference::Pairs pairs =
      crosses ? reference::jagged_cross(a.entries, b.entries) : reference::jagged_pairs(a.entries);
  call.expected_returned = {{"entries_of(exec, pairs.lists)", pairs.lists},
                            {"integers_in(pairs.first)", pairs.first},
                            {"integers_in(pairs.second)", pairs.second}};
  const Fault too_many_to_count = [](Call& spoiled, Random&) {
    spoiled.argument("a_lists").array = vector_of(Type::i64, {0, std::int64_t{1} << 32});
  };
  call.faults = {crosses ? one_list_more : too_many_to_count};
  add_changed_offsets(call);
  return c.basics.laid_out(std::move(call));
}

Op plan_op(const std::string& name, const std::vector<Maker>& makers, int share, bool adds = false) {
  const bool computes = adds || sorts(makers.front());
  Op op{.name = name,
        .types = adds       ? Arithmetic::list()
                 : computes ? Sortable::list()
                            : AnyType::list(),
        .share = share};
  if (name == "jagged_select") op.forms = {"by indices", "by a mask"};
  const auto drawn = cases(op.types, computes ? values_to_fold() : any_values(), makers);
  const auto calls = calls_from(drawn, [=](const Case& c) { return plan_call(name, c, adds); });
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  if (adds) {
    op.add_ignores_threads(calls);
    op.add_agrees_on_hot_indices(
        calls_from(cases({Type::f32, Type::f64}, values_to_fold(), {Maker::select}), hot_index_add_call));
  }
  return op;
}

Op pairs_op(const std::string& name, bool crosses) {
  Op op{.name = name, .types = {Type::i64}, .share = 4};
  const auto calls =
      calls_from(cases(op.types, any_values(), {Maker::filter}), [=](const Case& c) { return pairs_call(c, crosses); });
  op.add_agrees(calls);
  op.add_refuses(calls);
  return op;
}

std::vector<Op> ops() {
  using enum Maker;
  Op concat{.name = "jagged_concat", .types = AnyType::list(), .share = 2};
  concat.add_common_laws(calls_from(cases(concat.types, any_values(), {filter}), concat_call));
  return {plan_op("jagged_filter", {filter}, 2),
          plan_op("jagged_select", {select}, 2),
          plan_op("jagged_window", {window}, 2),
          plan_op("jagged_head", {head}, 8),
          plan_op("jagged_tail", {tail}, 8),
          plan_op("jagged_top_k", {top_k}, 2),
          plan_op("jagged_unique", {unique}, 4),
          plan_op("jagged_apply", {filter, select, window}, 8),
          plan_op("jagged_index_add", {filter, filter, select, select, window}, 2, true),
          concat,
          rows_op(),
          pairs_op("jagged_pairs", false),
          pairs_op("jagged_cross", true)};
}

}  // namespace
}  // namespace properties::selection

std::vector<properties::Op> properties::selection_ops() { return selection::ops(); }
