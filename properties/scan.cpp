// Cumulative sums and the softmax family.

#include "reference/scan.hpp"

#include <cmath>

#include "properties/common/family.hpp"

namespace properties::scan {
namespace {

constexpr Range kTerms = {-8, 8};
constexpr Range kShares = {-1, 1};

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;
  bool widens = false;           // a cumulative sum writes int64 for int32, and float for a 16-bit type
  std::int64_t shift = 0;        // added to a softmax's values
  std::int64_t masked_run = 0;   // every other run of this many of them is -infinity
  bool gradient_is_out = false;  // in place, and not the softmax
};

Gen<Case> cases(const std::vector<Type>& types) {
  const auto runs = one_of<std::int64_t>({1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048});
  return build<Case>(
      set(&Case::basics, basics(types, values_to_fold())), set(&Case::lists, lists()), set(&Case::columns, columns()),
      set(&Case::widens, once_in(2)), set(&Case::shift, one_of<std::int64_t>({0, 0, 0, 0, 500, -500})),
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
  call.most_scratch = usual_scratch(call);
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

Type sums_type(Type type, bool widens) { return widens && type == Type::i32 ? Type::i64 : same_or_float(type, widens); }

template <class T, class Exec, class F>
void with_sums(const Exec& exec, const Region& out, const F& f) {
  if constexpr (std::is_same_v<T, std::int32_t>) {
    with_view(Indices{}, exec, out, f);
  } else {
    with_same_or_float<T>(exec, out, f);
  }
}

Call cumsum_call(const Case& c) {
  Call call = c.basics.start("jagged_cumsum");
  call.add("values", c.basics.values.array("values", call.type, jagged_of(c).per_row(), kTerms));
  call.run = for_types<Arithmetic>([]<class T>(const auto& exec, T, Arguments& in) {
    with_sums<T>(exec, in["out"], [&](const auto& out) {
      serrate::jagged_cumsum(exec, view<T>(exec, in["values"]), offsets(exec, in["lists"]), out);
    });
  });
  call.expect = expect_cumsum;
  return finished(std::move(call), c, sums_type(c.basics.type, c.widens), "values");
}

struct DenseCase {
  Basics basics;
  Shape shape;
  Axis axis;
  std::int64_t extra_length = 0;  // of the axis
  bool widens = false;
};

Gen<DenseCase> dense_cases() {
  using C = DenseCase;
  return build<C>(set(&C::basics, basics(Arithmetic::list(), values_to_fold())), set(&C::shape, shapes()),
                  set(&C::axis, axes()), set(&C::extra_length, extra_rows()), set(&C::widens, once_in(2)));
}

void set_axis(Call& call, int axis) {
  call.run = for_types<Arithmetic>([axis]<class T>(const auto& exec, T, Arguments& in) {
    with_sums<T>(exec, in["out"], [&](const auto& out) { serrate::cumsum(exec, view<T>(exec, in["x"]), out, {axis}); });
  });
  call.set_source("{.axis = " + std::to_string(axis) + "}");
}

Call dense_cumsum_call(const DenseCase& c) {
  Shape shape = fitted(c.shape, c.basics.budget, 1);
  const std::size_t along = c.axis.in(shape);
  const int axis = c.axis.number(shape);
  if (count(shape) > 0) shape[along] += std::min(c.extra_length, c.basics.budget * shape[along] / count(shape));
  Call call = c.basics.start("cumsum");
  call.add("x", c.basics.values.array("x", call.type, shape, kTerms));
  call.add_output({sums_type(call.type, c.widens), shape});
  call.may_be_out = {"x"};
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
  call.most_scratch = usual_scratch(call);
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

// The error of a logarithm of a softmax, which is the relative error of the softmax.
Expected expect_softmax(const Call& call, const Array& out, bool is_logarithm) {
  const Integers lists = integers_of(call["lists"]);
  const Tensor<Real> x = reals(call["values"]);
  const Tensor<Real> exact =
      is_logarithm ? reference::jagged_log_softmax(x, lists) : reference::jagged_softmax(x, lists);
  const Tensor<Real> largest = reference::jagged_max(x, lists);
  const Precision precision(out.type);
  return within_lists(call, out, exact, [&](const Place& at) {
    if (std::isnan(exact.data()[at.i])) return kNoSlack;
    const Real distance = std::isinf(x.data()[at.i]) ? 0 : largest.data()[at.in_list] - x.data()[at.i];
    const Real error = softmax_error(precision, at.length, distance);
    return is_logarithm ? error : exact.data()[at.i] * error + 2 * precision.least;
  });
}

Call softmax_call(const Case& c, bool is_logarithm) {
  Call call = c.basics.start(is_logarithm ? "jagged_log_softmax" : "jagged_softmax");
  Array x = c.basics.values.array("values", call.type, jagged_of(c).per_row(), kTerms);
  for (std::int64_t i = 0; Bits & bits : x.bits) {
    if (c.shift != 0) bits = bits_of(x.type, value_of(x.type, bits) + static_cast<Real>(c.shift));
    if (c.masked_run > 0 && i++ / c.masked_run % 2 == 0) bits = bits_of(x.type, -HUGE_VALL);
  }
  call.add("values", std::move(x));
  call.run = for_types<Floating>([is_logarithm]<class T>(const auto& exec, T, Arguments& in) {
    const auto values = view<T>(exec, in["values"]);
    if (is_logarithm) {
      serrate::jagged_log_softmax(exec, values, offsets(exec, in["lists"]), view<T>(exec, in["out"]));
    } else {
      serrate::jagged_softmax(exec, values, offsets(exec, in["lists"]), view<T>(exec, in["out"]));
    }
  });
  call.expect = [is_logarithm](const Call& made, const Array& out) { return expect_softmax(made, out, is_logarithm); };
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
                                     offsets(exec, in["lists"]), view<T>(exec, in["out"]));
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
  Op cumsum = op_of("jagged_cumsum", Arithmetic::list(), cumsum_call);
  cumsum.properties.push_back({.law = "never_falls",
                               .share = 1,
                               .calls = calls_from(cases(Floating::list()), non_negative_call),
                               .check = check_never_falls});
  Op dense{.name = "cumsum", .types = Arithmetic::list(), .share = 4};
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
