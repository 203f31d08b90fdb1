// The calls that run the user's formula. The scalar path calls it with one lane, and the portable one in teams.

#include "reference/formulas.hpp"

#include <functional>

#include "properties/common/tuples.hpp"
#include "testing/formulas.hpp"

namespace properties::formulas {
namespace {

using reference::Tuple;
using Map = Composing<0>::value_type;
constexpr Map kIdentity = {{1, 0}};

struct Case {
  Basics basics;
  Lists lists;
  Over over = Over::elements;
  std::int64_t more_rows = 0;  // in each list, as lanes go along the lists only if hardly any is short
  std::int64_t count = 0;      // of a dense call
  bool takes_second_form = false;

  Lists longer_lists() const {
    Lists longer = lists;
    for (std::int64_t& length : longer.lengths) length += more_rows;
    return longer;
  }
  Jagged jagged(const Shape& row = {}) const { return {longer_lists(), row, basics.budget}; }
  std::int64_t size() const { return lists.many > 0 ? count : fitted({count}, basics.budget)[0]; }
};

Gen<Case> cases(const std::vector<Type>& types) {
  return build<Case>(set(&Case::basics, basics(types, values_to_fold())), set(&Case::lists, lists()),
                     set(&Case::over, kinds_of_tuples()), set(&Case::more_rows, rarely(2, 20)),
                     set(&Case::count, list_counts()), set(&Case::takes_second_form, once_in(2)));
}

// The library cannot know what a formula reads.
void add_read(Call& call, const std::string& name, Array array, Role role = Role::values) {
  Argument& input = call.add(name, std::move(array), role);
  input.is_unseen = input.has_fixed_rank = input.keeps_layout = true;
}

Call with_output(Call call, const Case& c, const Expected& expected, const std::string& in_place = "") {
  call.add_output({expected.array.type, expected.array.shape});
  call.out->has_fixed_rank = true;
  call.most_scratch = scratch_of_threads(call);
  call.expect = [expected](const Call&, const Array&) { return expected; };
  return c.basics.laid_out(std::move(call), in_place);
}

Expected words(const std::vector<Bits>& bits) { return {.array = {Type::u64, {std::ssize(bits)}, bits}}; }

Expected words(const std::vector<Map>& maps) {
  Array array{Type::u64, {std::ssize(maps), 2}};
  for (const Map& map : maps) array.bits.insert(array.bits.end(), {map.words[0], map.words[1]});
  return {.array = array};
}

Map map_of(Bits bits) { return {{bits | 1, bits >> 7}}; }

Map composed(Map earlier, const Map& later) {
  Composing<0>::join(earlier, later);
  return earlier;
}

std::vector<Bits> mixed_sums(const reference::Tuples& tuples) {
  return reference::jagged_transform_reduce(tuples, Bits{0}, std::plus(), bits_of_tuple);
}

Call visits_call(const Case& c) {
  Call call = c.basics.start("jagged_transform_reduce");
  const reference::Tuples tuples = add_tuples(call, c.basics, c.longer_lists(), c.over);
  call.run = untyped([over = c.over](const auto& exec, Arguments& in) {
    with_tuples(exec, in, over, [&](const auto& visited) {
      serrate::jagged_transform_reduce(exec, visited, MixIndices(), view<std::uint64_t*>(exec, in["out"]));
    });
  });
  call.source = text("serrate::jagged_transform_reduce(exec, " + source_of(c.over) + ", MixIndices(), out);");
  call.faults = {spoil_tuples, with_rows_of("out", std::ssize(tuples) + 1)};
  add_changed_offsets(call);
  return with_output(std::move(call), c, words(mixed_sums(tuples)));
}

Call order_call(const Case& c) {
  const Over over = c.takes_second_form ? Over::pairs : Over::elements;
  Call call = c.basics.start("jagged_transform_reduce");
  const reference::Tuples tuples = add_tuples(call, c.basics, c.longer_lists(), over);
  call.run = untyped([over](const auto& exec, Arguments& in) {
    const serrate::Offsets lists = lists_of(exec, in);
    const auto out = view<std::uint64_t**>(exec, in["out"]);
    if (over == Over::elements)
      return serrate::jagged_transform_reduce<ComposingVecs>(exec, lists, MapOfIndices(), out);
    serrate::jagged_transform_reduce<ComposingVecs>(exec, serrate::combinations<2>(lists), MapOfIndices(), out);
  });
  call.source =
      text("serrate::jagged_transform_reduce<ComposingVecs>(exec, " + source_of(over) + ", MapOfIndices(), out);");
  const auto formula = [](Integer list, const Tuple& at) { return map_of(bits_of_tuple(list, at)); };
  return with_output(std::move(call), c,
                     words(reference::jagged_transform_reduce(tuples, kIdentity, composed, formula)));
}

Call total_call(const Case& c) {
  Call call = c.basics.start("jagged_transform_reduce");
  const std::vector<Bits> sums = mixed_sums(add_tuples(call, c.basics, c.longer_lists(), Over::elements));
  const bool finishes = c.takes_second_form;
  call.run = untyped([finishes](const auto& exec, Arguments& in) {
    const auto out = view<std::uint64_t*>(exec, in["out"]);
    finishes ? total_of_finishes(exec, lists_of(exec, in), out) : total_of_lists(exec, lists_of(exec, in), out);
  });
  call.source = text(finishes ? "total_of_finishes(exec, lists, out);" : "total_of_lists(exec, lists, out);");
  const auto term = [&](Integer list) { return finishes ? mixed_bits(list, sums[list]) : sums[list]; };
  const Bits total = reference::transform_reduce(std::ssize(sums), Bits{0}, std::plus(), term);
  return with_output(std::move(call), c, words(std::vector{total}));
}

// Each of the joins on lanes has types of both widths. For bool, the least is Kokkos::LAnd.
template <class T, bool kIsLeast>
using Extreme =
    std::conditional_t<std::is_same_v<T, bool>, std::conditional_t<kIsLeast, Kokkos::LAnd<T>, Kokkos::LOr<T>>,
                       std::conditional_t<kIsLeast, Kokkos::Min<T>, Kokkos::Max<T>>>;
using LeastTypes = Types<double, std::int32_t, std::uint64_t, bool>;
using GreatestTypes = Types<float, std::uint32_t, std::int64_t, bool>;

template <class TypeSet, bool kIsLeast>
Call extreme_call(const Case& c) {
  Call call = c.basics.start("jagged_transform_reduce");
  const Jagged jagged = c.jagged();
  add_read(call, "values", c.basics.values.array("values", call.type, jagged.per_row()));
  jagged.add_offsets(call);
  call.run = for_types<TypeSet>([]<class T>(const auto& exec, T, Arguments& in) {
    join_values<Extreme<T, kIsLeast>>(exec, lists_of(exec, in), view<T*>(exec, in["values"]),
                                      view<T*>(exec, in["out"]));
  });
  const std::string reducer = call.type == Type::boolean ? (kIsLeast ? "LAnd" : "LOr") : (kIsLeast ? "Min" : "Max");
  call.source =
      text("join_values<Kokkos::" + reducer + "<typename decltype(out)::value_type>>(exec, lists, values, out);");
  Real init = 0;
  with_type(TypeSet{}, call.type, [&]<class T>(T value) {
    const Extreme<T, kIsLeast> joining(value);
    joining.init(value);
    init = value;
  });
  const std::vector<Real> values = values_of(call["values"]);
  // As in Kokkos, a NaN is passed over.
  const auto join = [](Real a, Real b) { return (kIsLeast ? b < a : b > a) ? b : a; };
  const std::vector<Real> extremes = reference::jagged_transform_reduce(
      reference::elements(jagged.entries), init, join, [&](Integer, const Tuple& at) { return values[at[1]]; });
  Expected expected{.array = array_of(call.type, jagged.per_list(), extremes), .exact = extremes};
  if (is_floating(call.type)) expected.slack.assign(extremes.size(), 0);  // either zero
  return with_output(std::move(call), c, expected);
}

// Of sums of products, each of which may or may not be fused. term(list, tuple) is a product.
template <class Term>
Expected sums_within_bound(Type type, const Integers& lists, const Term& term) {
  SumsOfTerms sums({type, {reference::list_count(lists)}}, 1);
  reference::jagged_for_each(
      lists, [&](Integer list, Integer position, Integer row) { sums.add(list, term(list, {position, row})); });
  return sums.expected();
}

using ProductTypes = Types<float, double, serrate::half>;

Call products_call(const Case& c) {
  Call call = c.basics.start("jagged_transform_reduce");
  const Jagged jagged = c.jagged();
  const Values& drawn = c.basics.values;
  add_read(call, "values", drawn.array("values", call.type, jagged.per_row()));
  add_read(call, "table", drawn.array("table", call.type, {c.size() + 1}));
  add_read(call, "indices", drawn.indices(Type::u32, jagged.per_row(), c.size() + 1, Bounds::trusted), Role::choice);
  jagged.add_offsets(call);
  call.argument("values").rows_of = call.argument("indices").rows_of = jagged.name;
  call.run = for_types<ProductTypes>([]<class T>(const auto& exec, T, Arguments& in) {
    sum_products(exec, lists_of(exec, in), view<T*>(exec, in["values"]), view<T*>(exec, in["table"]),
                 view<std::uint32_t*>(exec, in["indices"]), view<T*>(exec, in["out"]));
  });
  call.source = text("sum_products(exec, lists, values, table, indices, out);");
  const std::vector<Real> values = values_of(call["values"]), table = values_of(call["table"]);
  const Integers rows = integers_of(call["indices"]);
  const auto term = [&](Integer, const Tuple& at) { return values[at[1]] * table[rows[at[1]]]; };
  const Expected expected = sums_within_bound(call.type, jagged.entries, term);
  return with_output(std::move(call), c, expected);
}

// Every order of sums and products gives the same for these.
Array small_integers(const Case& c, const std::string& name, const Shape& shape) {
  std::vector<Real> numbers(count(shape));
  for (Integer i = 0; Real & number : numbers) number = c.basics.values.at(name, i++).below(9) - 4;
  return array_of(c.basics.type, shape, numbers);
}

Call torques_call(const Case& c) {
  Call call = c.basics.start("jagged_transform_reduce");
  const Jagged jagged = c.jagged({3});
  add_read(call, "arms", small_integers(c, "arms", jagged.per_list()), Role::choice);
  add_read(call, "forces", small_integers(c, "forces", jagged.per_row()), Role::choice);
  jagged.add_offsets(call);
  call.run = untyped([](const auto& exec, Arguments& in) {
    sum_torques(exec, lists_of(exec, in), view<double**>(exec, in["arms"]), view<double**>(exec, in["forces"]),
                view<double**>(exec, in["out"]));
  });
  call.source = text("sum_torques(exec, lists, arms, forces, out);");
  const Tensor<Real> arms = reals(call["arms"]), forces = reals(call["forces"]);
  Tensor<Real> sums = reals(filled(call.type, jagged.per_list()));
  for (int k = 0; k < 3; ++k) {
    const auto torque = [&](Integer list, const Tuple& at) {
      const auto arm = [&](int axis) { return arms(list, axis % 3); };
      const auto force = [&](int axis) { return forces(at[1], axis % 3); };
      const bool counts = arm(0) * force(0) + arm(1) * force(1) + arm(2) * force(2) > 0;
      return counts ? arm(k + 1) * force(k + 2) - arm(k + 2) * force(k + 1) + force(k) / 2 : 0;
    };
    const auto column =
        reference::jagged_transform_reduce(reference::elements(jagged.entries), Real{0}, std::plus(), torque);
    for (Integer list = 0; list < jagged.lists; ++list) sums(list, k) = column[list];
  }
  Call made = with_output(std::move(call), c, computed(Type::f64, sums));
  made.argument("arms").layout = made.argument("forces").layout = {};
  return made;
}

Call rows_call(const Case& c) {
  Call call = c.basics.start("jagged_transform");
  const Jagged jagged = c.jagged();
  jagged.add_offsets(call);
  call.run = untyped([](const auto& exec, Arguments& in) {
    serrate::jagged_transform(exec, lists_of(exec, in), MapOfIndices(), view<std::uint64_t**>(exec, in["out"]));
  });
  call.source = text("serrate::jagged_transform(exec, lists, MapOfIndices(), out);");
  call.faults = {[](Call& made, Random&) { reshape(*made.out, {made["out"].shape[0], 3}); }};
  if (jagged.entries.back() > 0) call.faults.push_back(with_rows_of("out", jagged.entries.back() - 1));
  add_changed_offsets(call);
  const auto formula = [](Integer list, Integer position, Integer row) {
    return map_of(mixed_bits(list, position, row));
  };
  const Expected all = words(reference::jagged_transform(jagged.entries, formula, std::vector<Map>(jagged.rows)));
  call = with_output(std::move(call), c, all);
  call.results_are_rows = true;
  call.expect = [all, lists = jagged.entries](const Call&, const Array& out) { return in_lists(out, lists, all); };
  return call;
}

Call scaling_call(const Case& c) {
  Call call = c.basics.start("jagged_transform");
  const Jagged jagged = c.jagged();
  add_read(call, "values", c.basics.values.array("values", call.type, jagged.per_row()));
  add_read(call, "scales", c.basics.values.array("scales", call.type, jagged.per_list()));
  jagged.add_offsets(call);
  call.run = untyped([](const auto& exec, Arguments& in) {
    scale_and_shift(exec, lists_of(exec, in), view<float*>(exec, in["values"]), view<float*>(exec, in["scales"]),
                    view<float*>(exec, in["out"]));
  });
  call.source = text("scale_and_shift(exec, lists, values, scales, out);");
  call = with_output(std::move(call), c, {.array = {Type::f32, jagged.per_row()}}, "values");
  call.argument("values").rows_of = call.out->rows_of = jagged.name;
  call.expect = [lists = jagged.entries](const Call& made, const Array& out) {
    const std::vector<Real> values = values_of(made["values"]), scales = values_of(made["scales"]);
    const auto formula = [&](Integer list, Integer position, Integer row) {
      return values[row] * scales[list] + position;
    };
    const auto slack = [&](Integer list, Integer position, Integer row) {
      const Real product = std::abs(values[row] * scales[list]);
      return Terms{Precision(out.type), 2, std::isfinite(product) ? product + position : 0}.slack_of_dot();
    };
    const std::vector<Real> exact = reference::jagged_transform(lists, formula, values);
    return in_lists(out, lists,
                    {.array = array_of(out.type, out.shape, exact),
                     .any_nan = true,
                     .exact = exact,
                     .slack = reference::jagged_transform(lists, slack, values)});
  };
  return call;
}

Call stencil_call(const Case& c) {
  Call call = c.basics.start("transform");
  add_read(call, "values", c.basics.values.array("values", call.type, {c.size() + 2}), Role::choice);
  call.run = untyped([](const auto& exec, Arguments& in) {
    second_differences(exec, view<std::uint32_t*>(exec, in["values"]), view<std::uint32_t*>(exec, in["out"]));
  });
  call.source = text("second_differences(exec, values, out);");
  const std::vector<Bits> x = call["values"].bits;
  const auto formula = [&](Integer i) { return Bits{static_cast<std::uint32_t>(x[i] - 2 * x[i + 1] + x[i + 2])}; };
  call = with_output(std::move(call), c, {.array = {Type::u32, {c.size()}, reference::transform(c.size(), formula)}});
  call.argument("values").layout.strides = {};
  return call;
}

Call range_call(const Case& c) {
  Call call = c.basics.start("transform_reduce");
  call.add_scalar("count", vector_of(Type::i64, {c.size()}), Role::choice);
  call.run = untyped([](const auto& exec, Arguments& in) {
    compose_range(exec, scalar_of<std::int64_t>(in, "count"), view<std::uint64_t**>(exec, in["out"]));
  });
  call.source = text("compose_range(exec, count, out);");
  call.faults = {[](Call& made, Random&) { made.argument("count").array = vector_of(Type::i64, {-1}); }};
  const auto formula = [](Integer i) { return map_of(mixed_bits(i)); };
  call = with_output(std::move(call), c, words({reference::transform_reduce(c.size(), kIdentity, composed, formula)}));
  call.out->layout = {};
  return call;
}

Call squares_call(const Case& c) {
  Call call = c.basics.start("transform_reduce");
  add_read(call, "values", c.basics.values.array("values", call.type, {c.size()}));
  call.run = untyped([](const auto& exec, Arguments& in) {
    sum_squares(exec, view<float*>(exec, in["values"]), view<float*>(exec, in["out"]));
  });
  call.source = text("sum_squares(exec, values, out);");
  const std::vector<Real> x = values_of(call["values"]);
  const auto term = [&](Integer, const Tuple& at) { return x[at[1]] * x[at[1]]; };
  return with_output(std::move(call), c, sums_within_bound(Type::f32, {0, c.size()}, term));
}

Op with_agrees(const std::string& name, Type type, Call (*call_of)(const Case&)) {
  Op op{.name = name, .types = {type}, .share = 2, .takes_lists = true};
  op.add_agrees(calls_from(cases({type}), call_of));
  op.add_is_split(calls_from(cases({type}), call_of));
  return op;
}

void add_floats(Op& op, const Gen<Call>& calls) {
  op.add("agrees_on_floats", calls);
  op.add_ignores_threads(calls);
  op.add_bounds_scratch(calls);
}

std::vector<Op> ops() {
  const auto of_words = cases({Type::u64}), of_floats = cases({Type::f32});
  Op reduce = with_agrees("jagged_transform_reduce", Type::u64, visits_call);
  reduce.forms = kTupleForms;
  reduce.add_refuses(calls_from(of_words, visits_call));
  reduce.add("joins_in_order", calls_from(of_words, order_call));
  reduce.add("totals", calls_from(of_words, total_call));
  reduce.add("finds_the_least", calls_from(cases(LeastTypes::list()), extreme_call<LeastTypes, true>));
  reduce.add("finds_the_greatest", calls_from(cases(GreatestTypes::list()), extreme_call<GreatestTypes, false>));
  reduce.add("sums_vecs", calls_from(cases({Type::f64}), torques_call));
  add_floats(reduce, calls_from(cases(ProductTypes::list()), products_call));
  reduce.add_stays_in_its_lists(calls_from(cases(ProductTypes::list()), products_call));

  Op rows = with_agrees("jagged_transform", Type::u64, rows_call);
  rows.add_checks_output(calls_from(of_words, rows_call));
  add_floats(rows, calls_from(of_floats, scaling_call));
  rows.add_stays_in_its_lists(calls_from(of_floats, scaling_call));

  Op range = with_agrees("transform_reduce", Type::u64, range_call);
  range.add_refuses(calls_from(of_words, range_call));
  add_floats(range, calls_from(of_floats, squares_call));
  return {reduce, rows, with_agrees("transform", Type::u32, stencil_call), range};
}

}  // namespace
}  // namespace properties::formulas

std::vector<properties::Op> properties::formulas_ops() { return formulas::ops(); }
