// Cumulative sums and the softmax family.

#include "reference/scan.hpp"

#include <cmath>
#include <span>

#include "properties/common/family.hpp"
#include "testing/statistics.hpp"

namespace properties::scan {
namespace {

constexpr Range kTerms = {-8, 8};
constexpr Range kShares = {-1, 1};

// What a cumulative sum writes.
enum class Sums : std::uint8_t {
  own,       // the type of the terms, or int32 for bools
  wide,      // int64 for integers, and float for a 16-bit type
  resigned,  // for integers, the least type of 32 or 64 bits with the other signedness
};

Gen<Sums> sums() { return one_of<Sums>({Sums::own, Sums::own, Sums::wide, Sums::resigned}); }

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;
  Sums sums = Sums::own;
  std::int64_t shift = 0;        // added to a softmax's values
  std::int64_t lead = 0;         // and this to one row of each list
  std::int64_t masked_run = 0;   // every other run of this many of them is -infinity
  bool gradient_is_out = false;  // in place, and not the softmax
};

Gen<Case> cases(const std::vector<Type>& types) {
  const auto runs = one_of<std::int64_t>({1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048});
  return build<Case>(
      set(&Case::basics, basics(types, values_to_fold())), set(&Case::lists, lists()), set(&Case::columns, columns()),
      set(&Case::sums, sums()), set(&Case::lead, one_of<std::int64_t>({0, 0, 0, 20, 45})),
      set(&Case::shift, one_of<std::int64_t>({0, 0, 0, 0, 500, -500})),
      set(&Case::masked_run, weighted({{5, exactly(0)}, {1, runs}})), set(&Case::gradient_is_out, once_in(2)));
}

Jagged jagged_of(const Case& c) { return {c.lists, c.columns.within(c.basics.budget), c.basics.budget}; }

// Adds the lists and the output to a call that has its values.
Call finished(Call call, const Case& c, Type out, const std::string& in_place) {
  for (const Argument& input : call.inputs) call.may_be_out.push_back(input.name);
  jagged_of(c).add_offsets(call);
  call.add_output({out, call.inputs[0].array.shape});
  call.set_source();
  add_list_faults(call);
  add_rows_to_spare(call);
  call.most_scratch = usual_scratch(call) + widening_scratch(call);
  const bool keeps_type = out == call.type;
  return c.basics.laid_out(std::move(call), keeps_type ? in_place : "");
}

// One element of a list.
struct Place {
  std::size_t i;        // in the values
  std::size_t in_list;  // its column's place in a result with a row per list
  Real position, length;
};

// Element i of the output must be within slack(place) of the exact result.
Expected within_lists(const Call& call, const Array& out, const Tensor<Real>& exact,
                      const std::function<Real(const Place&)>& slack) {
  const Integers lists = integers_of(call["lists"]);
  const auto columns = static_cast<std::size_t>(count({out.shape.begin() + 1, out.shape.end()}));
  Expected expected = within(out.type, exact, [](std::size_t) { return kNoSlack; });
  reference::jagged_for_each(lists, [&](Integer list, Integer position, Integer row) {
    const auto length = static_cast<Real>(reference::length_of(lists, list));
    for (std::size_t column = 0; column < columns; ++column) {
      const Place place{.i = row * columns + column,
                        .in_list = list * columns + column,
                        .position = static_cast<Real>(position),
                        .length = length};
      expected.slack[place.i] = slack(place);
    }
  });
  return in_lists(out, lists, std::move(expected));
}

Expected expect_cumsum(const Call& call, const Array& out) {
  const Integers lists = integers_of(call["lists"]);
  if (!is_floating(out.type))
    return in_lists(out, lists,
                    computed(out.type, reference::jagged_cumsum(to_tensor<Integer>(call["values"]), lists)));
  const Tensor<Real> exact = reference::jagged_cumsum(reals(call["values"]), lists);
  const Tensor<Real> magnitudes = reference::jagged_cumsum(magnitudes_of(call["values"]), lists);
  const Precision precision(out.type);
  return within_lists(call, out, exact, [&](const Place& at) {
    // The exact sum is -0 only if every term is.
    if (exact.data()[at.i] == 0 && std::signbit(exact.data()[at.i])) return kNoSlack;
    return Terms{precision, at.position + 1, magnitudes.data()[at.i]}.slack_of_sum();
  });
}

constexpr Type sums_type(Type type, Sums sums) {
  if (is_floating(type)) return sums == Sums::wide && is_short_float(type) ? Type::f32 : type;
  if (sums == Sums::own) return type == Type::boolean ? Type::i32 : type;
  if (sums == Sums::wide || type == Type::u64) return Type::i64;
  return type == Type::i64 ? Type::u64 : is_unsigned(type) ? Type::i32 : Type::u32;
}

// Calls f with a View of one of the types that sums_type gives for T.
template <class T, class Exec, class F>
void with_sums(const Exec& exec, const Region& out, const F& f) {
  with_type(AnyType{}, out.type, [&]<class Sum>(Sum) {
    if constexpr (type_of<Sum> == sums_type(type_of<T>, Sums::own) ||
                  type_of<Sum> == sums_type(type_of<T>, Sums::wide) ||
                  type_of<Sum> == sums_type(type_of<T>, Sums::resigned))
      f(view<Sum>(exec, out));
  });
}

Array terms_for(const Basics& basics, const std::string& name, const Shape& shape) {
  return basics.type == Type::boolean ? basics.values.mask(name, basics.type, shape)
                                      : basics.values.array(name, basics.type, shape, kTerms);
}

Call cumsum_call(const Case& c) {
  Call call = c.basics.start("jagged_cumsum");
  call.add("values", terms_for(c.basics, "values", jagged_of(c).per_row()));
  call.run = for_types<AnyType>([]<class T>(const auto& exec, T, Arguments& in) {
    with_sums<T>(exec, in["out"], [&](const auto& out) {
      serrate::jagged_cumsum(exec, view<T>(exec, in["values"]), lists_of(exec, in), out);
    });
  });
  call.expect = expect_cumsum;
  call.repeats_on_overflow = is_floating(call.type);
  return finished(std::move(call), c, sums_type(c.basics.type, c.sums), "values");
}

struct DenseCase {
  Basics basics;
  Shape shape;
  Axis axis;
  std::int64_t extra_length = 0;  // of the axis
  Sums sums = Sums::own;
  bool has_wide_rows = false;
};

Gen<DenseCase> dense_cases() {
  using C = DenseCase;
  return build<C>(set(&C::basics, basics(AnyType::list(), values_to_fold())), set(&C::shape, shapes()),
                  set(&C::axis, axes()), set(&C::extra_length, extra_rows()), set(&C::sums, sums()),
                  set(&C::has_wide_rows, once_in(5)));
}

// Drawn shapes seldom have rows wider than a strip, which lie apart in every layout.
Shape with_wide_rows(const Shape& drawn, const Axis& axis) {
  Shape shape(2, 513 + count(drawn) % 100);
  shape[axis.in(shape)] = 2 + count(drawn) % 3;
  return shape;
}

void set_axis(Call& call, int axis) {
  call.run = for_types<AnyType>([axis]<class T>(const auto& exec, T, Arguments& in) {
    with_sums<T>(exec, in["out"], [&](const auto& out) { serrate::cumsum(exec, view<T>(exec, in["x"]), out, {axis}); });
  });
  call.set_source("{.axis = " + std::to_string(axis) + "}");
}

Call dense_cumsum_call(const DenseCase& c) {
  Shape shape = fitted(c.shape, c.basics.budget, 1);
  if (c.has_wide_rows) shape = with_wide_rows(shape, c.axis);
  const std::size_t along = c.axis.in(shape);
  const int axis = c.axis.number(shape);
  if (count(shape) > 0) shape[along] += std::min(c.extra_length, c.basics.budget * shape[along] / count(shape));
  Call call = c.basics.start("cumsum");
  call.add("x", terms_for(c.basics, "x", shape));
  call.add_output({sums_type(call.type, c.sums), shape});
  call.may_be_out = {"x"};
  call.repeats_on_overflow = is_floating(call.type);
  set_axis(call, axis);
  call.expect = [axis, along](const Call& made, const Array& out) {
    if (!is_floating(out.type)) return computed(out.type, reference::cumsum(to_tensor<Integer>(made["x"]), axis));
    const Tensor<Real> exact = reference::cumsum(reals(made["x"]), axis);
    const Tensor<Real> magnitudes = reference::cumsum(magnitudes_of(made["x"]), axis);
    const Precision precision(out.type);
    return within(out.type, exact, [&](std::size_t i) {
      if (exact.flat(i) == 0 && std::signbit(exact.flat(i))) return kNoSlack;
      return Terms{precision, static_cast<Real>(out.shape[along]), magnitudes.flat(i)}.slack_of_sum();
    });
  };
  call.faults = {wrong_shape("out"),
                 [shape](Call& spoiled, Random& random) { set_axis(spoiled, axis_outside(shape, random)); }};
  call.most_scratch = usual_scratch(call) + widening_scratch(call);
  const bool keeps_type = call.out->array.type == call.type;
  return c.basics.laid_out(std::move(call), keeps_type ? "x" : "");
}

// A third of the terms are zero, and none is negative or NaN.
Call non_negative_call(const Case& c) {
  Call call = cumsum_call(c);
  Array& values = call.argument("values").array;
  const Array chance = c.basics.values.array("zeros", Type::u8, values.shape, {0, 255});
  for (std::size_t i = 0; i < values.bits.size(); ++i) {
    values.bits[i] &= all_bits(values.type) / 2;
    if (chance.bits[i] % 3 == 0 || std::isnan(value_of(values.type, values.bits[i]))) values.bits[i] = 0;
  }
  return call;
}

Finding fall_in(const Call& call, const Array& out) {
  const std::vector<Real> terms = values_of(call["values"]);
  const std::vector<Real> sums = values_of(out);
  const auto columns = static_cast<std::size_t>(count({out.shape.begin() + 1, out.shape.end()}));
  Finding finding;
  reference::jagged_for_each(integers_of(call["lists"]), [&](Integer /*list*/, Integer position, Integer row) {
    for (std::size_t i = row * columns; position > 0 && i < (row + 1) * columns && finding.problem.empty(); ++i) {
      const std::size_t before = i - columns;
      const bool is_zero = terms[i] == 0;
      if (is_zero ? sums[i] == sums[before] : sums[i] >= sums[before]) continue;
      finding.problem = "the sum goes from " + text_of(out.type, out.bits[before]) + " to " +
                        text_of(out.type, out.bits[i]) + " at row " + std::to_string(row) +
                        (is_zero ? ", whose term is zero" : "");
      finding.test = [=](const Call& failed) {
        return on_each_path(setup_source(failed) + failed.source +
                            "\nconst auto sums = values_of(memory.read().output);\n" +
                            (is_zero ? "EXPECT_EQ" : "EXPECT_GE") + "(sums[" + std::to_string(i) + "], sums[" +
                            std::to_string(before) + "]);");
      };
    }
  });
  return finding;
}

Finding check_never_falls(const Call& call, Tally& /*tally*/) {
  Arguments arguments(call);
  return first_on_any_path(call.schedule, [&] {
    arguments.run();
    return fall_in(call, arguments.memory.read().output);
  });
}

Expected expect_softmax(const Call& call, const Array& out) {
  const Integers lists = integers_of(call["lists"]);
  const Tensor<Real> x = reals(call["values"]);
  const Tensor<Real> exact = reference::jagged_softmax(x, lists);
  const Tensor<Real> largest = reference::jagged_max(x, lists);
  const Precision precision(out.type);
  return within_lists(call, out, exact, [&](const Place& at) {
    if (std::isnan(exact.data()[at.i])) return kNoSlack;
    const Real distance = std::isinf(x.data()[at.i]) ? 0 : largest.data()[at.in_list] - x.data()[at.i];
    return exact.data()[at.i] * softmax_error(precision, at.length, distance) + 2 * precision.least;
  });
}

Expected expect_log_softmax(const Call& call, const Array& out) {
  const Integers lists = integers_of(call["lists"]);
  const Tensor<Real> x = reals(call["values"]);
  const Tensor<Real> slack = slack_of_log_softmax(out.type, x, lists);
  return within_lists(call, out, reference::jagged_log_softmax(x, lists),
                      [&](const Place& at) { return slack.flat(at.i); });
}

// One row of each list comes to dwarf the others, so that its logarithm is near 0.
void add_lead(Array& x, const Case& c) {
  const Jagged jagged = jagged_of(c);
  const std::int64_t columns = count(jagged.columns);
  for (std::int64_t list = 0; list < jagged.lists; ++list) {
    const std::int64_t length = reference::length_of(jagged.entries, list);
    if (length == 0) continue;
    const std::int64_t row = jagged.entries[list] + c.basics.values.at("lead", list).below(length);
    for (Bits& bits : std::span(x.bits).subspan(row * columns, columns))
      bits = bits_of(x.type, value_of(x.type, bits) + static_cast<Real>(c.lead));
  }
}

Call softmax_call(const Case& c, bool is_logarithm) {
  Call call = c.basics.start(is_logarithm ? "jagged_log_softmax" : "jagged_softmax");
  Array x = c.basics.values.array("values", call.type, jagged_of(c).per_row(), kTerms);
  for (std::int64_t i = 0; Bits & bits : x.bits) {
    if (c.shift != 0) bits = bits_of(x.type, value_of(x.type, bits) + static_cast<Real>(c.shift));
    if (c.masked_run > 0 && i++ / c.masked_run % 2 == 0) bits = bits_of(x.type, -HUGE_VALL);
  }
  if (c.lead != 0) add_lead(x, c);
  call.add("values", std::move(x));
  call.run = for_types<Floating>([is_logarithm]<class T>(const auto& exec, T, Arguments& in) {
    const auto values = view<T>(exec, in["values"]);
    if (is_logarithm) {
      serrate::jagged_log_softmax(exec, values, lists_of(exec, in), view<T>(exec, in["out"]));
    } else {
      serrate::jagged_softmax(exec, values, lists_of(exec, in), view<T>(exec, in["out"]));
    }
  });
  call.expect = is_logarithm ? expect_log_softmax : expect_softmax;
  return finished(std::move(call), c, c.basics.type, "values");
}

Expected expect_backward(const Call& call, const Array& out) {
  const Integers lists = integers_of(call["lists"]);
  const Tensor<Real> y = reals(call["softmax"]);
  const Tensor<Real> gradients = magnitudes_of(call["gradient"]);
  Tensor<Real> products = magnitudes_of(call["softmax"]);
  for (std::size_t i = 0; i < products.size(); ++i) products.data()[i] *= gradients.data()[i];
  const Tensor<Real> sums = reference::jagged_sum(products, lists);
  const Precision precision(out.type);
  return within_lists(
      call, out, reference::jagged_softmax_backward(y, reals(call["gradient"]), lists), [&](const Place& at) {
        const Terms difference{precision, at.length + 1, sums.data()[at.in_list] + gradients.data()[at.i]};
        const Real slack = difference.slack(growth(at.length) + 4);
        const Real factor = std::abs(y.data()[at.i]);
        return std::isfinite(slack) && std::isfinite(factor) ? slack * factor + precision.least : HUGE_VALL;
      });
}

Call backward_call(const Case& c) {
  Call call = c.basics.start("jagged_softmax_backward");
  for (const char* name : {"softmax", "gradient"})
    call.add(name, c.basics.values.array(name, call.type, jagged_of(c).per_row(), kShares));
  call.run = for_types<Floating>([]<class T>(const auto& exec, T, Arguments& in) {
    serrate::jagged_softmax_backward(exec, view<T>(exec, in["softmax"]), view<T>(exec, in["gradient"]),
                                     lists_of(exec, in), view<T>(exec, in["out"]));
  });
  call.expect = expect_backward;
  return finished(std::move(call), c, c.basics.type, c.gradient_is_out ? "gradient" : "softmax");
}

Op op_of(const std::string& name, const std::vector<Type>& types, const std::function<Call(const Case&)>& call_of) {
  Op op{.name = name, .types = types, .share = 4};
  const auto calls = calls_from(cases(types), call_of);
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

std::vector<Op> ops() {
  Op cumsum = op_of("jagged_cumsum", AnyType::list(), cumsum_call);
  cumsum.share = 2;
  cumsum.properties.push_back({.law = "never_falls",
                               .share = 2,
                               .calls = calls_from(cases(Floating::list()), non_negative_call),
                               .check = check_never_falls});
  Op dense{.name = "cumsum", .types = AnyType::list(), .share = 2};
  const auto dense_calls = calls_from(dense_cases(), dense_cumsum_call);
  dense.add_common_laws(dense_calls);
  dense.add_bounds_scratch(dense_calls);
  dense.add_ignores_threads(dense_calls);
  return {cumsum, dense,
          op_of("jagged_softmax", Floating::list(), [](const Case& c) { return softmax_call(c, false); }),
          op_of("jagged_log_softmax", Floating::list(), [](const Case& c) { return softmax_call(c, true); }),
          op_of("jagged_softmax_backward", Floating::list(), backward_call)};
}

}  // namespace
}  // namespace properties::scan

std::vector<properties::Op> properties::scan_ops() { return scan::ops(); }
