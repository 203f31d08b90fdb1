// The ops that run the user's own code. On the portable path they run in teams, whose size is the schedule's chunks.

#include "reference/patterns.hpp"

#include <algorithm>

#include "properties/common/tuples.hpp"
#include "reference/scan.hpp"
#include "reference/selection.hpp"

namespace properties::user_code {
namespace {

struct Case {
  Basics basics;
  Lists lists;
  Over over = Over::elements;
  int spare_words = 0;  // of the value over elements; its size sets that of a team's tile
};

Gen<Case> cases(Type type) {
  return build<Case>(set(&Case::basics, basics({type}, values_to_fold())), set(&Case::lists, lists()),
                     set(&Case::over, kinds_of_tuples()), set(&Case::spare_words, one_of<int>({0, 0, 1, 15})));
}

// Calls f with the reducer.
template <class F>
void with_composing(int spare_words, const F& f) {
  if (spare_words == 0) return f(Composing<0>());
  if (spare_words == 1) return f(Composing<1>());
  f(Composing<15>());
}

using Map = Composing<0>::value_type;
constexpr Map kIdentity = {{1, 0}};

// The output starts as zeros, and the functors add to it.
Call with_result(Call call, const Case& c, const Array& result) {
  call.add_output(filled(Type::i64, result.shape));
  call.out->has_fixed_rank = true;
  call.expect = [result](const Call&, const Array&) { return Expected{.array = result}; };
  call.faults = {spoil_tuples};
  add_changed_offsets(call);
  return c.basics.laid_out(std::move(call));
}

Call for_each_call(const Case& c) {
  Call call = c.basics.start("jagged_for_each");
  const reference::Tuples tuples = add_tuples(call, c.basics, c.lists, c.over);
  call.run = untyped([over = c.over](const auto& exec, Arguments& in) {
    with_tuples(exec, in, over, [&](const auto& visited) {
      serrate::jagged_for_each(exec, visited, CountVisits{view<std::int64_t**>(exec, in["out"])});
    });
  });
  call.source = text("serrate::jagged_for_each(exec, " + source_of(c.over) + ", CountVisits{out});");
  Array result = filled(Type::i64, {std::ssize(tuples), 2});
  for (Integer list = 0; list < std::ssize(tuples); ++list) {
    result.bits[2 * list] = tuples[list].size();
    for (const reference::Tuple& at : tuples[list]) result.bits[2 * list + 1] += bits_of_tuple(list, at);
  }
  return with_result(std::move(call), c, result);
}

Call reduce_call(Case c) {
  if (c.over != Over::elements) c.spare_words = 0;
  Call call = c.basics.start("jagged_reduce");
  const reference::Tuples tuples = add_tuples(call, c.basics, c.lists, c.over);
  call.run = untyped([over = c.over, spare_words = c.spare_words](const auto& exec, Arguments& in) {
    const auto out = view<std::int64_t**>(exec, in["out"]);
    const auto reduce = [&]<class Reducer>(Reducer, const auto& visited) {
      serrate::jagged_reduce<Reducer>(exec, visited, ComposeTuples{out}, RecordMap{out});
    };
    if (over == Over::elements)
      return with_composing(spare_words, [&](auto reducer) { reduce(reducer, lists_of(exec, in)); });
    with_tuples(exec, in, over, [&](const auto& visited) { reduce(Composing<0>(), visited); });
  });
  call.source = text("serrate::jagged_reduce<Composing<" + std::to_string(c.spare_words) + ">>(exec, " +
                     source_of(c.over) + ", ComposeTuples{out}, RecordMap{out});");
  const auto compose = [](Integer list, const reference::Tuple& at, Map& map) {
    Composing<0>::add(map, bits_of_tuple(list, at));
  };
  Array result{Type::i64, {std::ssize(tuples), 4}};
  for (std::size_t list = 0; const Map& map : reference::jagged_reduce(tuples, kIdentity, compose))
    result.bits.insert(result.bits.end(), {tuples[list++].size(), 1, map.words[0], map.words[1]});
  return with_result(std::move(call), c, result);
}

Call scan_call(Case c) {
  c.over = Over::elements;
  Call call = c.basics.start("jagged_scan");
  add_tuples(call, c.basics, c.lists, c.over, false);
  call.run = untyped([spare_words = c.spare_words](const auto& exec, Arguments& in) {
    with_composing(spare_words, [&]<class Reducer>(Reducer) {
      serrate::jagged_scan<Reducer>(exec, lists_of(exec, in), ScanMaps{view<std::int64_t**>(exec, in["out"])});
    });
  });
  call.source =
      text("serrate::jagged_scan<Composing<" + std::to_string(c.spare_words) + ">>(exec, lists, ScanMaps{out});");
  const Integers lists = integers_of(call["lists"]);
  Array result = filled(Type::i64, {lists.back(), 4});
  reference::jagged_scan(lists, kIdentity, [&](Integer list, Integer position, Integer row, Map& map) {
    std::ranges::copy(std::array<Bits, 4>{0, 1, map.words[0], map.words[1]}, result.bits.begin() + 4 * row);
    Composing<0>::add(map, mixed_bits(list, position, row));
  });
  return with_result(std::move(call), c, result);
}

// A sum of floats, which shows the order of the joins in its last bits.
Call sum_call(const Case& c, bool scans) {
  Call call = c.basics.start(scans ? "jagged_scan" : "jagged_reduce");
  const Jagged jagged(c.lists, {}, c.basics.budget);
  Argument& values = jagged.add_rows(call, "values", c.basics.values.array("values", Type::f32, jagged.per_row()));
  values.is_unseen = true;  // the library cannot know what the functor reads
  jagged.add_offsets(call);
  call.add_output({Type::f32, scans ? jagged.per_row() : jagged.per_list()});
  if (scans) call.out->rows_of = jagged.name;
  call.run = untyped([scans](const auto& exec, Arguments& in) {
    const auto terms = view<float>(exec, in["values"]);
    const auto out = view<float>(exec, in["out"]);
    if (scans) return serrate::jagged_scan<Kokkos::Sum<float>>(exec, lists_of(exec, in), AddUpValues{terms, out});
    serrate::jagged_reduce(exec, lists_of(exec, in), AddValues{terms}, out);
  });
  call.source = text(scans ? "serrate::jagged_scan<Kokkos::Sum<float>>(exec, lists, AddUpValues{values, out});"
                           : "serrate::jagged_reduce(exec, lists, AddValues{values}, out);");
  call.expect = [scans, lists = jagged.entries](const Call& made, const Array& out) {
    const auto sums = [&](const Tensor<Real>& terms) {
      return scans ? reference::jagged_cumsum(terms, lists) : reference::jagged_sum(terms, lists);
    };
    const Tensor<Real> magnitudes = sums(magnitudes_of(made["values"]));
    const auto longest = static_cast<Real>(reference::trusted(lists).max_length);
    const Expected all = within(out.type, sums(reals(made["values"])), [&](std::size_t i) {
      return Terms{Precision(out.type), longest, magnitudes.data()[i]}.slack_of_dot();
    });
    return scans ? in_lists(out, lists, all) : all;
  };
  call.faults = {wrong_shape("out")};
  call.most_scratch = scratch_of_threads(call);
  return c.basics.laid_out(std::move(call));
}

Call filter_call(const Case& c) {
  Call call = c.basics.start("filter_by_a_test");
  const Jagged jagged(c.lists, {}, c.basics.budget);
  jagged.add_offsets(call);
  call.add("mask", c.basics.values.mask("mask", Type::boolean, {jagged.rows}), Role::choice);
  const reference::Plan plan = reference::jagged_filter(jagged.entries, mask(call["mask"]));
  call.add_output({Type::i64, {plan.offsets.back()}});
  call.run = untyped([](const auto& exec, Arguments& in) {
    const serrate::Offsets lists = lists_of(exec, in);
    const auto marks = view<bool>(exec, in["mask"]);
    const auto asked = zeroed_integers(exec, marks.extent(0));
    const serrate::Plan plan = serrate::jagged_filter(exec, lists, IsMarked{marks, lists.ranges(), asked});
    plan.rows(exec, view<std::int64_t>(exec, in["out"]));
    in.returned = {entries_of(exec, plan.offsets()), integers_in(asked)};
  });
  call.source = text(
      "const auto asked = zeroed_integers(exec, mask.extent(0));\n"
      "const auto plan = serrate::jagged_filter(exec, lists, IsMarked{mask, lists.ranges(), asked});\n"
      "plan.rows(exec, out);");
  call.expect = [plan](const Call&, const Array& out) { return computed(out.type, reference::rows(plan)); };
  Integers asked(static_cast<std::size_t>(jagged.rows));
  std::fill(asked.begin() + jagged.entries.front(), asked.begin() + jagged.entries.back(), 1);
  call.expect_returned = returning({{"entries_of(exec, plan.offsets())", plan.offsets}, {"integers_in(asked)", asked}});
  call.results_are_rows = true;
  // The plan, the test's own counts, and 3 bits for each row.
  call.most_scratch = 8 * plan.offsets.back() + 16 * jagged.lists + 8 * jagged.rows + 3 * jagged.rows / 8;
  return c.basics.laid_out(std::move(call));
}

Op with_agrees(const std::string& name, const Gen<Call>& calls, const std::vector<std::string>& forms) {
  Op op{.name = name, .types = {Type::i64}, .share = 4, .forms = forms, .takes_lists = true};
  op.add_agrees(calls);
  op.add_is_split(calls);
  op.add_refuses(calls);
  return op;
}

// Returns the calls. They state scratch only per thread, so a pattern may keep nothing per element.
Gen<Call> add_sums(Op& op, bool scans) {
  Gen<Call> sums = calls_from(cases(Type::f32), [=](const Case& c) { return sum_call(c, scans); });
  op.add("agrees_on_floats", sums);
  op.add_ignores_threads(sums);
  op.add_bounds_scratch(sums);
  op.add_stays_in_its_lists(sums);
  return sums;
}

std::vector<Op> ops() {
  const auto drawn = cases(Type::i64);
  Op reduce = with_agrees("jagged_reduce", calls_from(drawn, reduce_call), kTupleForms);
  reduce.add_checks_output(add_sums(reduce, false));
  Op scan = with_agrees("jagged_scan", calls_from(drawn, scan_call), {});
  add_sums(scan, true);
  Op filter{.name = "filter_by_a_test", .types = {Type::i64}, .share = 4, .takes_lists = true};
  filter.add_agrees(calls_from(drawn, filter_call));
  filter.add_is_split(calls_from(drawn, filter_call));
  filter.add_bounds_scratch(calls_from(drawn, filter_call));
  return {with_agrees("jagged_for_each", calls_from(drawn, for_each_call), kTupleForms), reduce, scan, filter};
}

}  // namespace
}  // namespace properties::user_code

std::vector<properties::Op> properties::patterns_ops() { return user_code::ops(); }
