// The statistics, every reduction that skips NaN, and those into a wider variable.

#include <cmath>
#include <span>

#include "properties/reduction_cases.hpp"

namespace properties::statistics {
namespace {

using namespace reductions;

// What an op's values and its output need to be like.
enum class Kind : std::uint8_t { product, spread, logsumexp, count, sum, element, position };

struct Statistic {
  std::string name;
  Kind kind;

  bool rounds() const { return kind != Kind::count && kind != Kind::element && kind != Kind::position; }
};

// The first five have no other property.
constexpr std::size_t kOwnRows = 5;
const std::vector<Statistic> kTable = {{"prod", Kind::product},
                                       {"var", Kind::spread},
                                       {"stddev", Kind::spread},
                                       {"logsumexp", Kind::logsumexp},
                                       {"count_nonzero", Kind::count},
                                       {"sum", Kind::sum},
                                       {"mean", Kind::sum},
                                       {"min", Kind::element},
                                       {"max", Kind::element},
                                       {"argmin", Kind::position},
                                       {"argmax", Kind::position}};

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
  Dense dense;
  PerList per_list;
  bool writes_float = false;
  std::int64_t half_corrections = 0;
  // The correction is taken from the longest length. Otherwise the bound of a long column would hide n for n - 1.
  bool corrects_nearly_all = false;
  std::int64_t shift = 0;    // added to the values of a variance
  std::int64_t nan_run = 0;  // with skip_nan, runs of so many elements are NaN or not, by chance
  std::int64_t row = 0;      // of the table, for an op that covers several
  bool skips_nan = false;    // into a variable
  Extremes extremes;
};

Gen<Case> cases(const std::vector<Type>& types, std::int64_t rows) {
  using C = Case;
  return build<C>(set(&C::basics, basics(types, values_to_fold())), set(&C::dense, dense_cases()),
                  set(&C::per_list, per_list_cases()), set(&C::writes_float, once_in(3)),
                  set(&C::half_corrections, one_of<std::int64_t>({0, 0, 2, 2, 3, 8})),
                  set(&C::corrects_nearly_all, once_in(4)),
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
Real extreme(Kind kind, const Case& c, Real x, std::int64_t row) {
  const auto [size, run, has_zeros] = c.extremes;
  const int octaves = octaves_of(size, c.basics.type);
  const bool is_in_run = row / run % 2 == 0;
  if (kind == Kind::product) return has_zeros && row % 61 == 3 ? 0 * x : std::ldexp(x, is_in_run ? octaves : -octaves);
  // One element of a run is 0 and dwarfs the others, so that the result is near 0.
  if (kind == Kind::logsumexp) return row % (run + 1) == 0 ? 0 : -12 - std::abs(x) / 4;
  return is_in_run ? std::ldexp(x, octaves) : x;
}

// `step` is the number of elements from one row of what is reduced to the next.
Array values_for(const Statistic& op, const Case& c, const Shape& shape, std::int64_t step, bool skips_nan) {
  const Type type = c.basics.type;
  const bool is_extreme = c.extremes.size != Size::usual && is_floating(type) && op.rounds();
  if (type == Type::boolean) return c.basics.values.mask("x", type, shape);
  // A long product says something only of floating factors near 1, and of odd integers.
  const bool multiplies = op.kind == Kind::product;
  Array x = multiplies && is_floating(type) ? c.basics.array_for(record_of(op.name)["x"], shape)
                                            : c.basics.values.array("x", type, shape);
  for (std::int64_t i = 0; i < std::ssize(x.bits); ++i) {
    Bits& bits = x.bits[static_cast<std::size_t>(i)];
    Random chance = c.basics.values.at("changed", i / std::max<std::int64_t>(c.nan_run, 1));
    if (multiplies && !is_floating(type)) bits |= 1;
    if (op.kind == Kind::count && chance.below(3) == 0) bits = 0;
    if (op.kind == Kind::spread && c.shift != 0 && c.extremes.size != Size::largest)
      bits = bits_of(type, value_of(type, bits) + static_cast<Real>(c.shift));
    if (is_extreme) bits = bits_of(type, extreme(op.kind, c, value_of(type, bits), i / step));
    if (skips_nan && c.nan_run > 0 && chance.below(2) == 0) bits = bits_of(type, NAN);
  }
  return x;
}

Type output_type(const Statistic& op, const Case& c) {
  const Type type = c.basics.type;
  if (op.kind == Kind::count || op.kind == Kind::position || !is_floating(type)) return Type::i64;
  return same_or_float(type, c.writes_float && op.rounds());
}

// `longest` is the most elements that one result is of.
Call finished(Call call, const Statistic& op, const Case& c, bool skips_nan, std::int64_t longest) {
  const bool is_spread = op.kind == Kind::spread;
  const double small = static_cast<double>(c.half_corrections) / 2;
  call.options.skip_nan = skips_nan;
  if (is_spread)
    call.options.correction = c.corrects_nearly_all ? std::max(static_cast<double>(longest - 1) - small, 0.0) : small;
  call.faults.emplace_back([is_spread](Call& spoiled, Random& random) {
    spoiled.options.correction = is_spread || random.below(2) == 0 ? -1 : 1;
  });
  call.repeats_on_overflow = op.kind == Kind::sum;
  call.most_scratch = usual_scratch(call);
  // One that leaves the range is taken again in double, where a piece of four wide rows holds four numbers per column.
  if (op.kind == Kind::product || is_spread)
    call.most_scratch += 8 * count(call["out"].shape) + 16 * count(call.inputs.front().array.shape);
  return c.basics.laid_out(std::move(call));
}

Call dense_call(const Statistic& op, const Case& c, bool skips_nan) {
  const DenseShapes shapes = shapes_of(c.dense, c.basics.budget, op.kind == Kind::element || op.kind == Kind::position);
  Call call = c.basics.start(record_of(op.name));
  add_dense(call, shapes, values_for(op, c, shapes.x, shapes.step(), skips_nan), output_type(op, c));
  return finished(std::move(call), op, c, skips_nan, shapes.axis ? shapes.x[shapes.place] : count(shapes.x));
}

Call variable_call(const Statistic& op, Case c) {
  c.dense = {.shape = c.dense.shape, .axis = c.dense.axis, .extra_length = c.dense.extra_length, .over_all_axes = true};
  Call call = dense_call(op, c, c.skips_nan);
  call.op = "into_a_double";
  call.form = op.name;
  call.add_output({Type::f64, {}});
  call.most_scratch += 8 * count(call["x"].shape);
  return call;
}

Call jagged_call(const Statistic& op, const Case& c, bool skips_nan) {
  const Jagged jagged = c.per_list.within(c.basics.budget);
  const Type out = output_type(op, c);
  Call call = c.basics.start(record_of("jagged_" + op.name));
  add_per_list(call, jagged, values_for(op, c, jagged.per_row(), count(jagged.columns), skips_nan), out);
  if (c.per_list.gives_empty) call.add_scalar("empty", c.basics.values.mixed("empty", out, {}));
  return finished(std::move(call), op, c, skips_nan, reference::trusted(jagged.entries).max_length);
}

Op with_laws(Op op, const std::function<Call(const Case&)>& call_of) {
  const auto calls = calls_from(cases(op.types, std::ssize(kTable)), call_of);
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

Op variable_op() {
  Op op{.name = "into_a_double", .types = {Type::f32, Type::f16, Type::bf16}, .share = 4};
  std::vector<Statistic> rows;
  std::ranges::copy_if(kTable, std::back_inserter(rows), &Statistic::rounds);
  for (const Statistic& row : rows) op.forms.push_back(row.name);
  const auto calls =
      calls_from(cases(op.types, std::ssize(rows)), [rows](const Case& c) { return variable_call(rows[c.row], c); });
  op.add_agrees(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

std::vector<Op> ops() {
  std::vector<Op> all = {variable_op()};
  for (const auto& [prefix, make] : {std::pair("", &dense_call), std::pair("jagged_", &jagged_call)}) {
    for (const Statistic& row : std::span(kTable).first(kOwnRows)) {
      all.push_back(with_laws(op_of(record_of(prefix + row.name), row.rounds() ? 4 : 8),
                              [&row, make = make](const Case& c) { return make(row, c, false); }));
    }
    Op skipping{.name = prefix + std::string("skip_nan"), .types = Floating::list(), .share = 2};
    skipping.takes_lists = make == &jagged_call;
    for (const Statistic& row : kTable) skipping.forms.push_back(row.name);
    all.push_back(with_laws(skipping, [name = skipping.name, make = make](const Case& c) {
      Call call = make(kTable[c.row], c, true);
      call.op = name;
      call.form = kTable[c.row].name;
      return call;
    }));
  }
  return all;
}

}  // namespace
}  // namespace properties::statistics

std::vector<properties::Op> properties::statistics_ops() { return statistics::ops(); }
