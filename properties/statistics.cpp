// The statistics, every reduction that skips NaN, and those into a wider variable.

#include "testing/statistics.hpp"

#include <cmath>
#include <span>

#include "properties/common/family.hpp"

namespace properties::statistics {
namespace {

using reference::Column;
using reference::kNaN;
using reference::OfColumn;
using Countable = Types<float, double, serrate::half, serrate::bfloat16, std::int32_t, std::int64_t, bool>;

enum class Result : std::uint8_t { element, sum, integer };

// Sizes at which a partial product or a square would leave the type's range.
enum class Size : std::uint8_t { usual, large, largest, tiny, subnormal };

// Every other run of rows, along what is reduced, has the size. The other rows of a product have its inverse.
struct Extremes {
  Size size = Size::usual;
  std::int64_t run = 1;
  bool has_zeros = false;  // among a product's factors
};

Gen<Extremes> extremes() {
  using enum Size;
  return build<Extremes>(
      set(&Extremes::size, one_of<Size>({usual, usual, usual, usual, large, large, largest, tiny, subnormal})),
      set(&Extremes::run, one_of<std::int64_t>({1, 1, 2, 8, 100, Values::kWholeStream, Values::kWholeStream})),
      set(&Extremes::has_zeros, once_in(4)));
}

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
  std::int64_t shift = 0;    // added to the values of a variance
  std::int64_t nan_run = 0;  // with skip_nan, runs of so many elements are NaN or not, by chance
  std::int64_t row = 0;      // of the table, for an op that covers several
  bool skips_nan = false;    // into a variable
  Extremes extremes;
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
  return build<C>(set(&C::basics, basics(types, values_to_fold())), set(&C::shape, shapes()), set(&C::axis, axes()),
                  set(&C::extra_length, extra_rows()),
                  set(&C::table_columns, one_of<std::int64_t>({0, 0, 0, 0, 0, 0, 0, 2, 3, 4})),
                  set(&C::over_all_axes, once_in(4)), set(&C::keeps_dims, once_in(3)), set(&C::lists, lists()),
                  set(&C::columns, columns()), set(&C::gives_empty, once_in(2)), set(&C::writes_float, once_in(3)),
                  set(&C::half_corrections, one_of<std::int64_t>({0, 0, 2, 2, 3, 8})),
                  set(&C::shift, one_of<std::int64_t>({0, 0, 1000, -30'000, 10'000'000})),
                  set(&C::nan_run, one_of<std::int64_t>({0, 1, 1, 1, 3, 40, 1000})), set(&C::row, between(0, rows - 1)),
                  set(&C::skips_nan, once_in(4)), set(&C::extremes, extremes()));
}

// In a float, numbers near 100 become 1e20, 3e38, 1e-24 and 2e-41.
int octaves_of(Size size, Type type) {
  const int top = std::ilogb(for_reference(type).highest);
  switch (size) {
  case Size::usual: break;
  case Size::large: return top / 2 - 3;
  case Size::largest: return top - 6;
  case Size::tiny: return -2 * top / 3 - 2;
  case Size::subnormal: return -top - 15;
  }
  return 0;
}

// What element x of that row becomes.
Real extreme(const Statistic& op, const Case& c, Real x, std::int64_t row) {
  const auto [size, run, has_zeros] = c.extremes;
  const int octaves = octaves_of(size, c.basics.type);
  const bool is_in_run = row / run % 2 == 0;
  if (op.name == "prod") return has_zeros && row % 61 == 3 ? 0 * x : std::ldexp(x, is_in_run ? octaves : -octaves);
  // One element of a run is 0 and dwarfs the others, so that the result is near 0.
  if (op.name == "logsumexp") return row % (run + 1) == 0 ? 0 : -12 - std::abs(x) / 4;
  return is_in_run ? std::ldexp(x, octaves) : x;
}

// `step` is the number of elements from one row of what is reduced to the next.
Array values_for(const Statistic& op, const Case& c, const std::string& name, const Shape& shape, std::int64_t step,
                 bool skips_nan) {
  const Type type = c.basics.type;
  const bool is_extreme = c.extremes.size != Size::usual && is_floating(type) && op.slack;
  if (type == Type::boolean) return c.basics.values.mask(name, type, shape);
  // A long product says something only of floating factors near 1, and of odd integers.
  const bool multiplies = op.name == "prod";
  Array x = c.basics.values.array(name, type, shape, multiplies && is_floating(type) ? Range{0.98, 1.02} : Range{});
  for (std::int64_t i = 0; i < std::ssize(x.bits); ++i) {
    Bits& bits = x.bits[static_cast<std::size_t>(i)];
    Random chance = c.basics.values.at("changed", i / std::max<std::int64_t>(c.nan_run, 1));
    if (multiplies && !is_floating(type)) bits |= 1;
    if (op.name == "count_nonzero" && chance.below(3) == 0) bits = 0;
    if (op.is_spread() && c.extremes.size != Size::largest)
      bits = bits_of(type, value_of(type, bits) + static_cast<Real>(c.shift));
    if (is_extreme) bits = bits_of(type, extreme(op, c, value_of(type, bits), i / step));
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

// Only a variable takes a narrower type's result as a double.
bool is_into_variable(const Call& call) { return call["out"].type == Type::f64 && call.type != Type::f64; }

void set_options(Call& call, const Statistic& op, serrate::ReduceOptions options) {
  const bool is_jagged = call.has("lists");
  const std::string fields =
      ".skip_nan = " + source_of(options.skip_nan) + ", .correction = " + std::to_string(options.correction);
  const std::string axis = options.axis ? ".axis = " + std::to_string(*options.axis) + ", " : "";
  call.run = op.run(options, is_jagged);
  if (is_jagged) {
    const std::string empty = call.has("empty") ? ", .empty = empty" : "";
    call.source = "serrate::jagged_" + op.name + "(exec, values, lists, out, {" + fields + empty + "});";
  } else if (is_into_variable(call)) {
    call.source =
        "double result = 0;\nserrate::" + op.name + "(exec, x, result, {" + fields + "});\nstore(result, out);";
  } else {
    call.source = "serrate::" + op.name + "(exec, x, out, {" + axis + fields + "});";
  }
}

Call finished(Call call, const Statistic& op, const Case& c, serrate::ReduceOptions options) {
  set_options(call, op, options);
  call.faults.emplace_back([&op, options](Call& spoiled, Random& random) mutable {
    options.correction = op.is_spread() || random.below(2) == 0 ? -1 : 1;
    set_options(spoiled, op, options);
  });
  call.repeats_on_overflow = op.name == "sum" || op.name == "mean";
  call.most_scratch = usual_scratch(call);
  // One that leaves the range is taken again in double, where a piece of four wide rows holds four numbers per column.
  if (op.name == "prod" || op.is_spread())
    call.most_scratch += 8 * count(call["out"].shape) + 16 * count(call.inputs.front().array.shape);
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
  const std::int64_t step =
      over_all_axes ? 1 : count({shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()});
  call.add("x", values_for(op, c, "x", shape, step, skips_nan));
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

Call variable_call(const Statistic& op, Case c) {
  c.over_all_axes = true;
  c.keeps_dims = false;
  c.table_columns = 0;
  Call call = dense_call(op, c, c.skips_nan);
  call.op = "into_a_double";
  call.form = op.name;
  call.add_output({Type::f64, {}});
  set_options(call, op, {.skip_nan = c.skips_nan, .correction = op.correction_in(c)});
  call.most_scratch += 8 * count(call["x"].shape);
  return call;
}

Call jagged_call(const Statistic& op, const Case& c, bool skips_nan) {
  const serrate::ReduceOptions options{.skip_nan = skips_nan, .correction = op.correction_in(c)};
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  const Type out = output_type(op, c);
  Call call = c.basics.start("jagged_" + op.name);
  call.add("values", values_for(op, c, "values", jagged.per_row(), count(jagged.columns), skips_nan));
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
  add_rows_to_spare(call);
  call.faults.emplace_back(one_more_list);
  return finished(std::move(call), op, c, options);
}

template <class TypeSet, Result kResult, class Dense, class PerList>
Run run_with(serrate::ReduceOptions options, bool is_jagged) {
  return for_types<TypeSet>([=]<class T>(const auto& exec, T, Arguments& in) {
    if constexpr (kResult == Result::sum && (std::is_same_v<T, float> || kIsShortFloat<T>)) {
      if (is_into_variable(in.call)) {
        double result = 0;
        Dense()(exec, view<T>(exec, in["x"]), result, options);
        return store(result, view<double>(exec, in["out"]));
      }
    }
    const auto call = [&](const auto& out) {
      if (!is_jagged) return Dense()(exec, view<T>(exec, in["x"]), out, options);
      const serrate::ListReduceOptions of_lists{
          .skip_nan = options.skip_nan, .correction = options.correction, .empty = empty_of(in)};
      PerList()(exec, view<T>(exec, in["values"]), lists_of(exec, in), out, of_lists);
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
      statistic<Floating, sum>(BOTH_FORMS(var), kNaN, kNaN, reference::variance_with, slack_of_variance),
      statistic<Floating, sum>(BOTH_FORMS(stddev), kNaN, kNaN, reference::deviation_with, slack_of_deviation),
      statistic<Floating, sum>(BOTH_FORMS(logsumexp), -kInfinity, -kInfinity, ON_A_COLUMN(logsumexp),
                               uncorrected<slack_of_logsumexp>),
      statistic<Countable, integer>(BOTH_FORMS(count_nonzero), 0, 0, ON_A_COLUMN(count_nonzero)),
      statistic<Floating, sum>(BOTH_FORMS(sum), 0, 0, ON_A_COLUMN(sum), uncorrected<slack_of_sum>),
      statistic<Floating, sum>(BOTH_FORMS(mean), kNaN, kNaN, ON_A_COLUMN(mean), uncorrected<slack_of_mean>),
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

Op variable_op() {
  Op op{.name = "into_a_double", .types = {Type::f32, Type::f16, Type::bf16}, .share = 4};
  std::vector<const Statistic*> rows;
  for (const Statistic& row : table()) {
    if (row.result != Result::sum) continue;
    rows.push_back(&row);
    op.forms.push_back(row.name);
  }
  const auto calls =
      calls_from(cases(op.types, std::ssize(rows)), [rows](const Case& c) { return variable_call(*rows[c.row], c); });
  op.add_agrees(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

std::vector<Op> ops() {
  std::vector<Op> all = {variable_op()};
  for (const auto& [prefix, make] : {std::pair("", &dense_call), std::pair("jagged_", &jagged_call)}) {
    for (const Statistic& row : std::span(table()).first(kOwnRows)) {
      all.push_back(op_of({.name = prefix + row.name, .types = row.types, .share = row.slack ? 4 : 8},
                          [&row, make = make](const Case& c) { return make(row, c, false); }));
    }
    Op skipping{.name = prefix + std::string("skip_nan"), .types = Floating::list(), .share = 2};
    for (const Statistic& row : table()) skipping.forms.push_back(row.name);
    all.push_back(op_of(skipping, [name = skipping.name, make = make](const Case& c) {
      Call call = make(table()[c.row], c, true);
      call.op = name;
      call.form = table()[c.row].name;
      return call;
    }));
  }
  return all;
}

}  // namespace
}  // namespace properties::statistics

std::vector<properties::Op> properties::statistics_ops() { return statistics::ops(); }
