// The statistics, and every reduction that skips NaN.

#include "testing/statistics.hpp"

#include <cmath>
#include <span>

#include "properties/common/family.hpp"

namespace properties::statistics {
namespace {

using reference::Column;
using reference::kNaN;
using reference::OfColumn;
using Summable = Types<float, double, serrate::half, serrate::bfloat16, std::int32_t, std::int64_t, bool>;

enum class Result : std::uint8_t { element, sum, integer };

struct Case {
  Basics basics;
  Shape shape;  // these six are of the dense form
  Axis axis;
  std::int64_t extra_length = 0;
  std::int64_t table_columns = 0;  // if not 0, x is a table of so many columns, and each row is reduced
  bool over_all_axes = false;
  bool keeps_dims = false;
  Lists lists;  // and these three of the other
  Columns columns;
  bool gives_empty = false;
  bool writes_float = false;
  std::int64_t half_corrections = 0;
  std::int64_t shift = 0;     // added to the values of a variance
  std::int64_t nan_run = 0;   // with skip_nan, runs of so many elements are NaN or not, by chance
  std::int64_t skipping = 0;  // the row that has skip_nan
};

// A reduction, as a function of its correction.
struct Statistic {
  std::string name;
  std::vector<Type> types;
  Result result;
  Real of_empty_axis, of_empty_list;
  std::function<OfColumn(Real correction)> definition;   // of a position, that of the extreme
  std::function<OfColumn(Type, Real correction)> slack;  // or null
  std::function<Run(serrate::ReduceOptions, bool is_jagged)> run;

  bool is_spread() const { return name == "var" || name == "stddev"; }
  double correction_in(const Case& c) const { return is_spread() ? static_cast<double>(c.half_corrections) / 2 : 0; }
  bool finds_position() const { return name.starts_with("arg"); }
  bool needs_elements() const { return result == Result::element || finds_position(); }
};

Gen<Case> cases(const std::vector<Type>& types, std::int64_t rows) {
  using C = Case;
  return build<C>(
      set(&C::basics, basics(types, values_to_fold())), set(&C::shape, shapes()), set(&C::axis, axes()),
      set(&C::extra_length, extra_rows()), set(&C::table_columns, one_of<std::int64_t>({0, 0, 0, 0, 0, 0, 0, 2, 3, 4})),
      set(&C::over_all_axes, once_in(4)), set(&C::keeps_dims, once_in(3)), set(&C::lists, lists()),
      set(&C::columns, columns()), set(&C::gives_empty, once_in(2)), set(&C::writes_float, once_in(3)),
      set(&C::half_corrections, one_of<std::int64_t>({0, 0, 2, 2, 3, 8})),
      set(&C::shift, one_of<std::int64_t>({0, 0, 1000, -30'000, 10'000'000})),
      set(&C::nan_run, one_of<std::int64_t>({0, 1, 1, 1, 3, 40, 1000})), set(&C::skipping, between(0, rows - 1)));
}

Array values_for(const Statistic& op, const Case& c, const std::string& name, const Shape& shape, bool skips_nan) {
  const Type type = c.basics.type;
  if (type == Type::boolean) return c.basics.values.mask(name, type, shape);
  // A long product says something only of floating factors near 1, and of odd integers.
  const bool multiplies = op.name == "prod";
  Array x = c.basics.values.array(name, type, shape, multiplies && is_floating(type) ? Range{0.98, 1.02} : Range{});
  for (std::int64_t i = 0; Bits & bits : x.bits) {
    Random chance = c.basics.values.at("changed", i++ / std::max<std::int64_t>(c.nan_run, 1));
    if (multiplies && !is_floating(type)) bits |= 1;
    if (op.name == "count_nonzero" && chance.below(3) == 0) bits = 0;
    if (op.is_spread()) bits = bits_of(type, value_of(type, bits) + static_cast<Real>(c.shift));
    if (skips_nan && c.nan_run > 0 && chance.below(2) == 0) bits = bits_of(type, kNaN);
  }
  return x;
}

Type output_type(const Statistic& op, const Case& c) {
  const Type type = c.basics.type;
  if (op.result == Result::integer || !is_floating(type)) return Type::i64;
  return same_or_float(type, c.writes_float && op.result == Result::sum);
}

// `apply(f, empty)` runs f on each column.
using Apply = std::function<Tensor<Real>(const OfColumn&, Real empty)>;

Expected expected_of(const Statistic& op, serrate::ReduceOptions options, Type out, Real empty, const Apply& apply) {
  OfColumn definition = op.definition(options.correction);
  if (op.finds_position()) {
    definition = reference::position_skipping_nan(definition, empty);
  } else if (options.skip_nan) {
    definition = reference::skipping_nan(definition, empty);
  }
  const Tensor<Real> exact = apply(definition, empty);
  if (!op.slack) return computed(out, exact);
  const OfColumn slack = op.slack(out, options.correction);
  const Tensor<Real> slacks = apply(options.skip_nan ? reference::skipping_nan(slack, kNoSlack) : slack, kNoSlack);
  return within(out, exact, [&](std::size_t i) { return slacks.flat(i); });
}

void set_options(Call& call, const Statistic& op, serrate::ReduceOptions options) {
  const bool is_jagged = call.has("lists");
  const std::string fields =
      ".skip_nan = " + source_of(options.skip_nan) + ", .correction = " + std::to_string(options.correction);
  const std::string axis = options.axis ? ".axis = " + std::to_string(*options.axis) + ", " : "";
  call.run = op.run(options, is_jagged);
  call.source =
      is_jagged ? "serrate::jagged_" + op.name + "(exec, values, lists, out, " + (call.has("empty") ? "empty, " : "")
                : "serrate::" + op.name + "(exec, x, out, ";
  call.source += "{" + axis + fields + "});";
}

Call finished(Call call, const Statistic& op, const Case& c, serrate::ReduceOptions options) {
  set_options(call, op, options);
  call.faults.emplace_back([&op, options](Call& spoiled, Random& random) mutable {
    options.correction = op.is_spread() || random.below(2) == 0 ? -1 : 1;
    set_options(spoiled, op, options);
  });
  call.most_scratch = usual_scratch(call);
  return c.basics.laid_out(std::move(call));
}

// Drawn shapes seldom have a short last axis and more rows than a vector has lanes.
Case with_its_table(Case c) {
  if (c.table_columns == 0) return c;
  c.shape = {count(fitted(c.shape, c.basics.budget)) + 16, c.table_columns};
  c.axis.place = 1;
  c.extra_length = 0;
  c.over_all_axes = false;
  return c;
}

Call dense_call(const Statistic& op, const Case& drawn, bool skips_nan) {
  const Case c = with_its_table(drawn);
  Shape shape = fitted(c.shape, c.basics.budget), out;
  const bool over_all_axes = c.over_all_axes || shape.empty();
  const std::size_t axis = shape.empty() ? 0 : c.axis.in(shape);
  for (std::size_t a = 0; a < shape.size(); ++a) {
    const bool is_reduced = over_all_axes || a == axis;
    if (is_reduced && op.needs_elements()) shape[a] = std::max<std::int64_t>(shape[a], 1);
    if (!is_reduced || c.keeps_dims) out.push_back(is_reduced ? 1 : shape[a]);
  }
  if (!shape.empty() && count(shape) > 0)
    shape[axis] += std::min(2 * c.extra_length, c.basics.budget * shape[axis] / count(shape));
  const serrate::ReduceOptions options{.axis = over_all_axes ? reference::Axis() : c.axis.number(shape),
                                       .skip_nan = skips_nan,
                                       .correction = op.correction_in(c)};

  Call call = c.basics.start(op.name);
  call.add("x", values_for(op, c, "x", shape, skips_nan));
  call.add_output({output_type(op, c), out});
  call.expect = [&op, options](const Call& made, const Array& before) {
    const auto apply = [&](const OfColumn& f, Real) {
      return reference::each_column(reals(made["x"]), options.axis, f);
    };
    Expected expected = is_floating(made.type) || op.result == Result::integer
                            ? expected_of(op, options, before.type, op.of_empty_axis, apply)
                            : computed(before.type, reference::prod(to_tensor<Integer>(made["x"]), options.axis));
    // Over all axes, which of two zeros comes first depends on the layout.
    if (op.result == Result::element && !options.axis)
      expected = within(before.type, reals(expected.array), [](std::size_t) { return 0; });
    expected.array.shape = before.shape;
    return expected;
  };
  call.faults.emplace_back([&op, options, shape](Call& spoiled, Random& random) {
    set_options(spoiled, op, {.axis = axis_outside(shape, random), .skip_nan = options.skip_nan});
  });
  return finished(std::move(call), op, c, options);
}

Call jagged_call(const Statistic& op, const Case& c, bool skips_nan) {
  const serrate::ReduceOptions options{.skip_nan = skips_nan, .correction = op.correction_in(c)};
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  const Type out = output_type(op, c);
  Call call = c.basics.start("jagged_" + op.name);
  call.add("values", values_for(op, c, "values", jagged.per_row(), skips_nan));
  jagged.add_offsets(call);
  call.add_output({out, jagged.per_list()});
  if (c.gives_empty) call.add_scalar("empty", c.basics.values.mixed("empty", out, {}));
  call.expect = [&op, options, out](const Call& made, const Array&) {
    const Integers lists = integers_of(made["lists"]);
    const Real empty = made.has("empty") ? value_of(out, made["empty"].bits[0]) : op.of_empty_list;
    if (!is_floating(made.type) && op.result == Result::sum)
      return computed(out,
                      reference::jagged_prod(to_tensor<Integer>(made["values"]), lists, static_cast<Integer>(empty)));
    return expected_of(op, options, out, empty, [&](const OfColumn& f, Real of_empty) {
      return reference::each_list_column(reals(made["values"]), lists, of_empty, f);
    });
  };
  add_list_faults(call);
  call.faults.emplace_back(one_more_list);
  return finished(std::move(call), op, c, options);
}

template <class TypeSet, Result kResult, class Dense, class PerList>
Run run_with(serrate::ReduceOptions options, bool is_jagged) {
  return for_types<TypeSet>([=]<class T>(const auto& exec, T, Arguments& in) {
    const auto call = [&]<class Out>(const Out& out) {
      if (!is_jagged) return Dense()(exec, view<T>(exec, in["x"]), out, options);
      const serrate::ListReduceOptions of_lists{.skip_nan = options.skip_nan, .correction = options.correction};
      const auto values = view<T>(exec, in["values"]);
      if (!in.call.has("empty")) return PerList()(exec, values, offsets(exec, in["lists"]), out, of_lists);
      PerList()(exec, values, offsets(exec, in["lists"]), out, scalar_of<typename Out::value_type>(in, "empty"),
                of_lists);
    };
    if constexpr (kResult == Result::integer || std::is_integral_v<T>) {
      call(view<std::int64_t>(exec, in["out"]));
    } else if constexpr (kResult == Result::element) {
      call(view<T>(exec, in["out"]));
    } else {
      with_same_or_float<T>(exec, in["out"], call);
    }
  });
}

// The dense definition of that name, on one column.
#define ON_A_COLUMN(name) \
  [](Real) -> OfColumn { return [](const Column& x) { return reference::name(reference::tensor_of(x), 0).flat(0); }; }

template <OfColumn (*kSlack)(Type)>
OfColumn uncorrected(Type type, Real /*correction*/) {
  return kSlack(type);
}

template <class TypeSet, Result kResult, class Dense, class PerList>
Statistic statistic(const std::string& name, Dense, PerList, Real of_empty_axis, Real of_empty_list,
                    const decltype(Statistic::definition)& definition,
                    const decltype(Statistic::slack)& slack = nullptr) {
  return {name,          TypeSet::list(), kResult, of_empty_axis,
          of_empty_list, definition,      slack,   run_with<TypeSet, kResult, Dense, PerList>};
}

#define BOTH_FORMS(name) SERRATE_PUBLIC(name), SERRATE_FUNCTION(jagged_##name)

// The first five have no other property.
constexpr std::size_t kOwnRows = 5;

const std::vector<Statistic>& table() {
  using enum Result;
  constexpr Real kInfinity = HUGE_VALL;
  static const std::vector<Statistic> rows = {
      statistic<Arithmetic, sum>(BOTH_FORMS(prod), 1, 1, ON_A_COLUMN(prod), uncorrected<slack_of_product>),
      statistic<Floating, sum>(BOTH_FORMS(var), kNaN, 0, reference::variance_with, slack_of_variance),
      statistic<Floating, sum>(BOTH_FORMS(stddev), kNaN, 0, reference::deviation_with, slack_of_deviation),
      statistic<Floating, sum>(BOTH_FORMS(logsumexp), -kInfinity, -kInfinity, ON_A_COLUMN(logsumexp),
                               uncorrected<slack_of_logsumexp>),
      statistic<Summable, integer>(BOTH_FORMS(count_nonzero), 0, 0, ON_A_COLUMN(count_nonzero)),
      statistic<Floating, sum>(BOTH_FORMS(sum), 0, 0, ON_A_COLUMN(sum), uncorrected<slack_of_sum>),
      statistic<Floating, sum>(BOTH_FORMS(mean), kNaN, 0, ON_A_COLUMN(mean), uncorrected<slack_of_mean>),
      statistic<Floating, element>(BOTH_FORMS(min), kNaN, kInfinity, ON_A_COLUMN(min)),
      statistic<Floating, element>(BOTH_FORMS(max), kNaN, -kInfinity, ON_A_COLUMN(max)),
      statistic<Floating, integer>(BOTH_FORMS(argmin), -1, -1, ON_A_COLUMN(min)),
      statistic<Floating, integer>(BOTH_FORMS(argmax), -1, -1, ON_A_COLUMN(max)),
  };
  return rows;
}

Op op_of(Op op, const std::function<Call(const Case&)>& call_of) {
  const auto calls = calls_from(cases(op.types, std::ssize(table())), call_of);
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

std::vector<Op> ops() {
  std::vector<Op> all;
  for (const auto& [prefix, make] : {std::pair("", &dense_call), std::pair("jagged_", &jagged_call)}) {
    for (const Statistic& row : std::span(table()).first(kOwnRows)) {
      all.push_back(op_of({.name = prefix + row.name, .types = row.types, .share = 8},
                          [&row, make = make](const Case& c) { return make(row, c, false); }));
    }
    Op skipping{.name = prefix + std::string("skip_nan"), .types = Floating::list(), .share = 2};
    for (const Statistic& row : table()) skipping.forms.push_back(row.name);
    all.push_back(op_of(skipping, [name = skipping.name, make = make](const Case& c) {
      Call call = make(table()[c.skipping], c, true);
      call.op = name;
      call.form = table()[c.skipping].name;
      return call;
    }));
  }
  return all;
}

}  // namespace
}  // namespace properties::statistics

std::vector<properties::Op> properties::statistics_ops() { return statistics::ops(); }
