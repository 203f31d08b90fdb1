// Reductions and statistics. A row of all() gives the record along an axis and the one over each list.

#include "reference/reduce.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "testing/ops/family.hpp"
#include "testing/statistics.hpp"

namespace testbed::ops::reduce {
namespace {

using reference::Column;
using reference::kNaN;
using reference::OfColumn;
using Countable = Types<float, double, serrate::half, serrate::bfloat16, std::int32_t, std::int64_t, bool>;

// What an op's output holds.
enum class Result : std::uint8_t { element, sum, product, spread, position, count, mask };

struct Reduction {
  std::string name;
  Result result;
  std::function<OfColumn(Type out, Real correction)> slack;  // or null, if it is exact
  // The reference's results. Real holds every type's.
  std::function<Tensor<Real>(const Array& x, reference::Axis, Real correction)> dense;
  std::function<Tensor<Real>(const Array& values, const Integers&, std::optional<Real> empty, Real correction)> jagged;
};

// Only a variable takes a narrower type's result as a double.
bool is_into_variable(const Call& call) { return call["out"].type == Type::f64 && call.type != Type::f64; }

template <Result kResult, class T, class Exec, class F>
void with_output(const Exec& exec, const Region& out, const F& f) {
  if constexpr (kResult == Result::mask) {
    with_view(Masks{}, exec, out, f);
  } else if constexpr (kResult == Result::element) {
    f(view<T>(exec, out));
  } else if constexpr (kResult == Result::sum && std::is_integral_v<T>) {
    using Unsigned = std::conditional_t<std::is_unsigned_v<T> && !std::is_same_v<T, bool>, T, std::uint64_t>;
    with_view(Types<std::int64_t, Unsigned>{}, exec, out, f);
  } else if constexpr (kResult == Result::position || kResult == Result::count || std::is_integral_v<T>) {
    f(view<std::int64_t>(exec, out));
  } else {
    with_same_or_float<T>(exec, out, f);
  }
}

template <class TypeSet, Result kResult, class Function>
Run dense_run(Function function) {
  return for_types<TypeSet>([function]<class T>(const auto& exec, T, Arguments& in) {
    const CallOptions& given = in.call.options;
    const serrate::ReduceOptions options{given.axis, given.skip_nan, given.correction};
    const auto x = view<T>(exec, in["x"]);
    constexpr bool kRounds = kResult == Result::sum || kResult == Result::product || kResult == Result::spread;
    if constexpr (kRounds && (std::is_same_v<T, float> || kIsShortFloat<T>)) {
      if (is_into_variable(in.call)) {
        double result = 0;
        in.drive([&] { function(exec, x, result, options); });
        return store(result, view<double>(exec, in["out"]));
      }
    }
    with_output<kResult, T>(exec, in["out"], [&](const auto& out) { in.invoke(function, exec, x, out, options); });
  });
}

template <class TypeSet, Result kResult, class Function>
Run jagged_run(Function function) {
  return for_types<TypeSet>([function]<class T>(const auto& exec, T, Arguments& in) {
    const serrate::ListReduceOptions options = list_options_of(in);
    with_output<kResult, T>(exec, in["out"], [&](const auto& out) {
      in.invoke(function, exec, view<T>(exec, in["values"]), lists_of(exec, in), out, options);
    });
  });
}

std::string options_source(const Call& call) {
  const CallOptions& options = call.options;
  std::string fields;
  if (options.axis) fields += ", .axis = " + std::to_string(*options.axis);
  if (options.skip_nan) fields += ", .skip_nan = true";
  if (options.correction != 0) fields += ", .correction = " + std::to_string(options.correction);
  if (call.has("empty")) fields += ", .empty = empty";
  return "{" + fields.erase(0, 2) + "}";
}

Source source(const std::string& name) {
  return [name](const Call& call) {
    if (!is_into_variable(call)) return call_source(name, call, options_source(call)) + ";";
    return "double result = 0;\nserrate::" + name + "(exec, x, result, " + options_source(call) +
           ");\nstore(result, out);";
  };
}

// The dense definition, on what is not NaN in one column.
OfColumn skipping_nan(const Reduction& op, Real correction, Real empty) {
  const OfColumn whole = [&op, correction](const Column& x) {
    return op.dense(array_of(Type::f64, {std::ssize(x)}, x), 0, correction).flat(0);
  };
  return op.result == Result::position ? reference::position_skipping_nan(whole, empty)
                                       : reference::skipping_nan(whole, empty);
}

OfColumn slack_in(const Reduction& op, const Call& call) {
  const OfColumn slack = op.slack(call["out"].type, call.options.correction);
  return call.options.skip_nan ? reference::skipping_nan(slack, kNoSlack) : slack;
}

Expected with_slack(Type type, const Tensor<Real>& exact, const Tensor<Real>& slack) {
  return within(type, exact, [&](std::size_t i) { return slack.flat(i); });
}

// The op's own result for a list of no rows.
Real of_empty_list(const Reduction& op) { return op.jagged({Type::f64, {0}}, {0, 0}, {}, 0).flat(0); }

Expected expect_dense(const Reduction& op, const Call& call, const Array& out) {
  const reference::Axis along = call.options.axis;
  const Real correction = call.options.correction, empty = op.result == Result::element ? kNaN : of_empty_list(op);
  const Tensor<Real> exact = call.options.skip_nan
                                 ? reference::each_column(reals(call["x"]), along, skipping_nan(op, correction, empty))
                                 : op.dense(call["x"], along, correction);
  Expected expected = computed(out.type, exact);
  if (is_floating(out.type) && op.slack) {
    expected = with_slack(out.type, exact, reference::each_column(reals(call["x"]), along, slack_in(op, call)));
  } else if (is_floating(out.type) && !along) {
    // Over all axes, which of two zeros comes first depends on the layout.
    expected = within(out.type, exact, [](std::size_t) { return 0; });
  }
  expected.array.shape = out.shape;
  return expected;
}

Expected expect_jagged(const Reduction& op, const Call& call, const Array& out) {
  const Integers entries = lists_in(call);
  const Array& values = call["values"];
  const Real correction = call.options.correction;
  std::optional<Real> given;
  // The reference adds all integers as int64.
  if (call.has("empty")) given = value_of(out.type == Type::u64 ? Type::i64 : out.type, call["empty"].bits[0]);
  const Real empty = given.value_or(of_empty_list(op));
  Tensor<Real> exact = call.options.skip_nan ? reference::each_list_column(reals(values), entries, empty,
                                                                           skipping_nan(op, correction, empty))
                                             : op.jagged(values, entries, given, correction);
  if (!is_floating(out.type) && op.result == Result::element) {
    // The identity of an integer type is its own largest or least number.
    const reference::NumberType range = for_reference(out.type);
    for (Real& result : exact.storage()) result = std::clamp(result, range.lowest, range.highest);
  }
  if (!is_floating(out.type) || !op.slack) return computed(out.type, exact);
  return with_slack(out.type, exact, reference::each_list_column(reals(values), entries, kNoSlack, slack_in(op, call)));
}

// Calls f with x as the tensor that the reference takes it as. Integer sums wrap, so they cannot be done in Real.
template <class TypeSet, Result kResult, class F>
Tensor<Real> by_reference(const Array& x, const F& f) {
  if constexpr (kResult == Result::mask) {
    return reals(to_array(Type::boolean, f(mask(x))));
  } else if constexpr (kResult == Result::position) {
    return reals(to_array(Type::i64, f(reals(x))));
  } else {
    if constexpr ((kResult == Result::sum || kResult == Result::product) && !std::is_same_v<TypeSet, Floating>) {
      if (!is_floating(x.type)) return reals(to_array(Type::i64, f(to_tensor<Integer>(x))));
    }
    return f(reals(x));
  }
}

template <class TypeSet, Result kResult, class Dense, class Jagged>
void set_definitions(Reduction& op, Dense dense, Jagged jagged) {
  op.dense = [dense](const Array& x, reference::Axis along, [[maybe_unused]] Real correction) {
    if constexpr (kResult == Result::spread) {
      return dense(reals(x), along, correction);
    } else {
      return by_reference<TypeSet, kResult>(x, [&](const auto& tensor) { return dense(tensor, along); });
    }
  };
  op.jagged = [jagged](const Array& values, const Integers& entries, std::optional<Real> empty,
                       [[maybe_unused]] Real correction) {
    if constexpr (kResult == Result::spread) {
      return jagged(reals(values), entries, empty.value_or(kNaN), correction);
    } else {
      return by_reference<TypeSet, kResult>(values, [&](const auto& tensor) {
        using Element = typename decltype(jagged(tensor, entries))::value_type;
        return empty ? jagged(tensor, entries, static_cast<Element>(*empty)) : jagged(tensor, entries);
      });
    }
  };
}

Parameter output_of(Result result, const std::vector<Extent>& shape) {
  if (result == Result::position || result == Result::count) return integers_out(shape);
  return {"out", shape, result == Result::mask ? Holds::mask : result == Result::element ? Holds::values : Holds::sums};
}

struct Typical {
  double low = -100, high = 100;
};

void add_both(Records& records, const Reduction& op, const std::vector<Type>& types, Typical range, const Run& dense,
              const Run& jagged) {
  const Holds holds = op.result == Result::mask ? Holds::mask : Holds::values;
  records.push_back({.name = op.name,
                     .types = types,
                     .inputs = {{"x", {rows, columns}, holds, range.low, range.high}},
                     .out = output_of(op.result, {unreduced}),
                     .run = dense,
                     .expect = [op](const Call& call, const Array& out) { return expect_dense(op, call, out); },
                     .source = source(op.name)});
  records.push_back({.name = "jagged_" + op.name,
                     .types = types,
                     .inputs = {{"values", {rows, columns}, holds, range.low, range.high}, kLists},
                     .out = output_of(op.result, {lists, columns}),
                     .run = jagged,
                     .expect = [op](const Call& call, const Array& out) { return expect_jagged(op, call, out); },
                     .source = source("jagged_" + op.name)});
}

template <class TypeSet, Result kResult>
void add(Records& records, const std::string& name, auto dense, auto dense_definition, auto jagged,
         auto jagged_definition, const decltype(Reduction::slack)& slack = nullptr, Typical range = {}) {
  Reduction op{.name = name, .result = kResult, .slack = slack, .dense = {}, .jagged = {}};
  set_definitions<TypeSet, kResult>(op, dense_definition, jagged_definition);
  add_both(records, op, TypeSet::list(), range, dense_run<TypeSet, kResult>(dense),
           jagged_run<TypeSet, kResult>(jagged));
}

template <OfColumn (*kSlack)(Type)>
OfColumn uncorrected(Type type, Real /*correction*/) {
  return kSlack(type);
}

#define BOTH_FORMS(name) SERRATE_OP(name), SERRATE_FUNCTION(jagged_##name), SERRATE_REFERENCE(jagged_##name)

Records all() {
  using enum Result;
  Records records;
  add<AnyType, sum>(records, BOTH_FORMS(sum), uncorrected<slack_of_sum>);
  add<Floating, sum>(records, BOTH_FORMS(mean), uncorrected<slack_of_mean>);
  add<Arithmetic, element>(records, BOTH_FORMS(min));
  add<Arithmetic, element>(records, BOTH_FORMS(max));
  add<Arithmetic, position>(records, BOTH_FORMS(argmin));
  add<Arithmetic, position>(records, BOTH_FORMS(argmax));
  // One element in fifty decides these.
  add<Masks, mask>(records, BOTH_FORMS(any), nullptr, {0, 1.02});
  add<Masks, mask>(records, BOTH_FORMS(all), nullptr, {0.98, 2});
  // A long product says something only of factors near 1.
  add<Arithmetic, product>(records, BOTH_FORMS(prod), uncorrected<slack_of_product>, {0.98, 1.02});
  add<Floating, spread>(records, BOTH_FORMS(var), slack_of_variance, {-8, 8});
  add<Floating, spread>(records, BOTH_FORMS(stddev), slack_of_deviation, {-8, 8});
  add<Floating, sum>(records, BOTH_FORMS(logsumexp), uncorrected<slack_of_logsumexp>, {-8, 8});
  add<Countable, count>(records, BOTH_FORMS(count_nonzero), nullptr, {-8, 8});
  return records;
}

}  // namespace
}  // namespace testbed::ops::reduce

testbed::ops::Records testbed::ops::reduce_records() { return reduce::all(); }
