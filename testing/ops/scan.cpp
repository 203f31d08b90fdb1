// Cumulative sums and the softmax family.

#include "reference/scan.hpp"

#include <cmath>

#include "testing/ops/family.hpp"
#include "testing/statistics.hpp"
#include "testing/sum_types.hpp"

namespace testbed::ops::scan {
namespace {

// One element of a list.
struct Place {
  std::size_t i;        // in the values
  std::size_t in_list;  // its column's place in a result with a row per list
  Real position, length;
};

// Element i of the output must be within slack(place) of the exact result.
Expected within_lists(const Call& call, const Array& out, const Tensor<Real>& exact,
                      const std::function<Real(const Place&)>& slack) {
  const Integers entries = lists_in(call);
  const auto row_size = static_cast<std::size_t>(count({out.shape.begin() + 1, out.shape.end()}));
  Expected expected = within(out.type, exact, [](std::size_t) { return kNoSlack; });
  reference::jagged_for_each(entries, [&](Integer list, Integer position, Integer row) {
    const auto length = static_cast<Real>(reference::length_of(entries, list));
    for (std::size_t column = 0; column < row_size; ++column) {
      const Place place{.i = row * row_size + column,
                        .in_list = list * row_size + column,
                        .position = static_cast<Real>(position),
                        .length = length};
      expected.slack[place.i] = slack(place);
    }
  });
  return in_lists(out, entries, std::move(expected));
}

// The exact sum is -0 only if every term is.
Real slack_of_running_sum(Real exact, const Terms& terms) {
  return exact == 0 && std::signbit(exact) ? kNoSlack : terms.slack_of_sum();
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

Record cumsum() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    const serrate::ScanOptions options{in.call.options.axis.value_or(0)};
    with_sums<T>(exec, in["out"], [&](const auto& out) {
      in.invoke(SERRATE_FUNCTION(cumsum), exec, view<T>(exec, in["x"]), out, options);
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    const int along = call.options.axis.value_or(0);
    if (!is_floating(out.type)) return computed(out.type, reference::cumsum(to_tensor<Integer>(call["x"]), along));
    const Tensor<Real> exact = reference::cumsum(reals(call["x"]), along);
    const Tensor<Real> magnitudes = reference::cumsum(magnitudes_of(call["x"]), along);
    const auto length = static_cast<Real>(out.shape[reference::from_front(along, out.shape.size())]);
    const Precision precision(out.type);
    return within(out.type, exact, [&](std::size_t i) {
      return slack_of_running_sum(exact.flat(i), {precision, length, magnitudes.flat(i)});
    });
  };
  const auto options = [](const Call& call) {
    return "{.axis = " + std::to_string(call.options.axis.value_or(0)) + "}";
  };
  return {.name = "cumsum",
          .types = AnyType::list(),
          .inputs = {per_row("x", -8, 8)},
          .out = per_row("out"),
          .run = for_types<AnyType>(run),
          .expect = expect,
          .source = statement("cumsum", options)};
}

Expected expect_cumsum(const Call& call, const Array& out) {
  const Integers entries = lists_in(call);
  const Array& values = call["values"];
  if (!is_floating(out.type))
    return in_lists(out, entries, computed(out.type, reference::jagged_cumsum(to_tensor<Integer>(values), entries)));
  const Tensor<Real> exact = reference::jagged_cumsum(reals(values), entries);
  const Tensor<Real> magnitudes = reference::jagged_cumsum(magnitudes_of(values), entries);
  const Precision precision(out.type);
  return within_lists(call, out, exact, [&](const Place& at) {
    return slack_of_running_sum(exact.flat(at.i), {precision, at.position + 1, magnitudes.flat(at.i)});
  });
}

Expected expect_softmax(const Call& call, const Array& out) {
  const Tensor<Real> x = reals(call["values"]);
  const Tensor<Real> exact = reference::jagged_softmax(x, lists_in(call));
  const Tensor<Real> largest = reference::jagged_max(x, lists_in(call));
  const Precision precision(out.type);
  return within_lists(call, out, exact, [&](const Place& at) {
    if (std::isnan(exact.flat(at.i))) return kNoSlack;
    const Real distance = std::isinf(x.flat(at.i)) ? 0 : largest.flat(at.in_list) - x.flat(at.i);
    return exact.flat(at.i) * softmax_error(precision, at.length, distance) + 2 * precision.least;
  });
}

Expected expect_log_softmax(const Call& call, const Array& out) {
  const Tensor<Real> x = reals(call["values"]);
  const Tensor<Real> slack = slack_of_log_softmax(out.type, x, lists_in(call));
  return within_lists(call, out, reference::jagged_log_softmax(x, lists_in(call)),
                      [&](const Place& at) { return slack.flat(at.i); });
}

Record of_each_list(const std::string& name, const std::vector<Type>& types, const Run& run, const Expect& expect) {
  return {.name = name,
          .types = types,
          .inputs = {per_row("values", -8, 8), kLists},
          .out = per_row("out"),
          .run = run,
          .expect = expect,
          .source = statement(name)};
}

Record jagged_cumsum() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_sums<T>(exec, in["out"], [&](const auto& out) {
      in.invoke(SERRATE_FUNCTION(jagged_cumsum), exec, view<T>(exec, in["values"]), lists_of(exec, in), out);
    });
  };
  return of_each_list("jagged_cumsum", AnyType::list(), for_types<AnyType>(run), expect_cumsum);
}

Expected expect_backward(const Call& call, const Array& out) {
  const Tensor<Real> y = reals(call["softmax"]);
  const Tensor<Real> gradients = magnitudes_of(call["gradient"]);
  Tensor<Real> products = magnitudes_of(call["softmax"]);
  for (std::size_t i = 0; i < products.size(); ++i) products.flat(i) *= gradients.flat(i);
  const Tensor<Real> sums = reference::jagged_sum(products, lists_in(call));
  const Precision precision(out.type);
  const auto slack = [&](const Place& at) {
    const Terms difference{precision, at.length + 1, sums.flat(at.in_list) + gradients.flat(at.i)};
    const Real of_difference = difference.slack(growth(at.length) + 4);
    const Real factor = std::abs(y.flat(at.i));
    return std::isfinite(of_difference) && std::isfinite(factor) ? of_difference * factor + precision.least : HUGE_VALL;
  };
  return within_lists(call, out, reference::jagged_softmax_backward(y, reals(call["gradient"]), lists_in(call)), slack);
}

Record jagged_softmax_backward() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    in.invoke(SERRATE_FUNCTION(jagged_softmax_backward), exec, view<T>(exec, in["softmax"]),
              view<T>(exec, in["gradient"]), lists_of(exec, in), view<T>(exec, in["out"]));
  };
  Record record = of_each_list("jagged_softmax_backward", Floating::list(), for_types<Floating>(run), expect_backward);
  record.inputs = {per_row("softmax", -1, 1), per_row("gradient", -1, 1), kLists};
  return record;
}

Records all() {
  return {cumsum(), jagged_cumsum(),
          of_each_list("jagged_softmax", Floating::list(), on_lists<Floating>(SERRATE_FUNCTION(jagged_softmax)),
                       expect_softmax),
          of_each_list("jagged_log_softmax", Floating::list(), on_lists<Floating>(SERRATE_FUNCTION(jagged_log_softmax)),
                       expect_log_softmax),
          jagged_softmax_backward()};
}

}  // namespace
}  // namespace testbed::ops::scan

testbed::ops::Records testbed::ops::scan_records() { return scan::all(); }
