#include "testing/bounds.hpp"

#include <cmath>

#include "reference/scan.hpp"
#include "testing/tensors.hpp"

// The sum of the terms' magnitudes is the same op on the magnitudes of its inputs.

namespace testbed {
namespace {

namespace ref = reference;

using Slack = long double (Terms::*)() const;

Tensor<Real> reals(const Array& array) { return to_tensor<Real>(array); }

std::size_t columns_of(const Tensor<Real>& x) {
  return static_cast<std::size_t>(count({x.shape().begin() + 1, x.shape().end()}));
}

// Every element is a sum of `count` terms.
Expected sums_of(std::int64_t count, Type out, const Tensor<Real>& exact, const Tensor<Real>& magnitudes, Slack slack) {
  return within(out, exact, [&](std::size_t i) {
    const Terms terms{.precision = Precision(out), .count = static_cast<Real>(count), .magnitude = magnitudes.flat(i)};
    return count == 0 ? kNoSlack : (terms.*slack)();
  });
}

// Each row has a term per element of its list.
Expected sums_per_list(const Integers& lists, Type out, const Tensor<Real>& exact, const Tensor<Real>& magnitudes,
                       Slack slack) {
  const std::size_t columns = columns_of(exact);
  return within(out, exact, [&](std::size_t i) {
    const auto length = static_cast<Real>(ref::length_of(lists, static_cast<Integer>(i / columns)));
    const Terms terms{.precision = Precision(out), .count = length, .magnitude = magnitudes.flat(i)};
    return length == 0 ? kNoSlack : (terms.*slack)();
  });
}

// Where an element of a jagged result is.
struct Place {
  std::size_t element;  // among the values'
  std::size_t of_list;  // of its list and column, in a result with a row per list
  Real position, length;
};

Expected within_lists(const Integers& lists, Type out, const Tensor<Real>& exact,
                      const std::function<Real(const Place&)>& slack) {
  const std::size_t columns = columns_of(exact);
  std::vector<Real> slacks(exact.size(), kNoSlack);
  ref::jagged_for_each(lists, [&](Integer list, Integer position, Integer row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const Place at{.element = static_cast<std::size_t>(row) * columns + column,
                     .of_list = static_cast<std::size_t>(list) * columns + column,
                     .position = static_cast<Real>(position),
                     .length = static_cast<Real>(ref::length_of(lists, list))};
      slacks[at.element] = slack(at);
    }
  });
  return within(out, exact, [&](std::size_t i) { return slacks[i]; });
}

std::int64_t terms_along(const Array& x, ref::Axis axis) {
  return axis ? x.shape[ref::from_front(*axis, x.shape.size())] : count(x.shape);
}

// Of the logarithm, or relative to the softmax.
Real softmax_error(Type type, Real x, Real largest, Real length) {
  const Real distance = std::isinf(x) ? 0 : largest - x;
  return (2 * growth(length) + 16 + 3 * distance) * Precision(type).unit;
}

}  // namespace

Expected expect_sum(const Array& x, ref::Axis axis, Type out) {
  return sums_of(terms_along(x, axis), out, ref::sum(reals(x), axis), ref::sum(magnitudes_of(x), axis),
                 &Terms::slack_of_sum);
}

Expected expect_mean(const Array& x, ref::Axis axis, Type out) {
  return sums_of(terms_along(x, axis), out, ref::mean(reals(x), axis), ref::sum(magnitudes_of(x), axis),
                 &Terms::slack_of_mean);
}

Expected expect_jagged_sum(const Array& values, const Integers& lists, Type out, long double empty) {
  return sums_per_list(lists, out, ref::jagged_sum(reals(values), lists, empty),
                       ref::jagged_sum(magnitudes_of(values), lists), &Terms::slack_of_sum);
}

Expected expect_jagged_mean(const Array& values, const Integers& lists, Type out, long double empty) {
  return sums_per_list(lists, out, ref::jagged_mean(reals(values), lists, empty),
                       ref::jagged_sum(magnitudes_of(values), lists), &Terms::slack_of_mean);
}

Expected expect_jagged_cumsum(const Array& values, const Integers& lists, Type out) {
  const Tensor<Real> magnitudes = ref::jagged_cumsum(magnitudes_of(values), lists);
  return within_lists(lists, out, ref::jagged_cumsum(reals(values), lists), [&](const Place& at) {
    return Terms{.precision = Precision(out), .count = at.position + 1, .magnitude = magnitudes.flat(at.element)}
        .slack_of_sum();
  });
}

Expected expect_jagged_softmax(const Array& values, const Integers& lists) {
  const Tensor<Real> x = reals(values);
  const Tensor<Real> largest = ref::jagged_max(x, lists);
  const Tensor<Real> exact = ref::jagged_softmax(x, lists);
  return within_lists(lists, values.type, exact, [&](const Place& at) {
    const Real error = softmax_error(values.type, x.flat(at.element), largest.flat(at.of_list), at.length);
    return exact.flat(at.element) * error + 2 * Precision(values.type).least;
  });
}

Expected expect_jagged_log_softmax(const Array& values, const Integers& lists) {
  const Tensor<Real> x = reals(values);
  const Tensor<Real> largest = ref::jagged_max(x, lists);
  const Tensor<Real> exact = ref::jagged_log_softmax(x, lists);
  return within_lists(lists, values.type, exact, [&](const Place& at) {
    if (std::isnan(exact.flat(at.element))) return kNoSlack;
    return softmax_error(values.type, x.flat(at.element), largest.flat(at.of_list), at.length);
  });
}

Expected expect_jagged_softmax_backward(const Array& softmax, const Array& gradient, const Integers& lists) {
  const Precision precision(softmax.type);
  const Tensor<Real> y = reals(softmax);
  const Tensor<Real> g = magnitudes_of(gradient);
  Tensor<Real> products = magnitudes_of(softmax);
  for (std::size_t i = 0; i < std::min(products.size(), g.size()); ++i) products.flat(i) *= g.flat(i);
  const Tensor<Real> dots = ref::jagged_sum(products, lists);
  return within_lists(lists, softmax.type, ref::jagged_softmax_backward(y, reals(gradient), lists), [&](const Place& at) {
    const Terms difference{
        .precision = precision, .count = at.length + 1, .magnitude = dots.flat(at.of_list) + g.flat(at.element)};
    const Real slack = difference.slack(growth(at.length) + 4);
    const Real factor = std::abs(y.flat(at.element));
    return std::isfinite(slack) && std::isfinite(factor) ? slack * factor + precision.least : HUGE_VALL;
  });
}

Expected expect_jagged_pool(const Array& values, const Integers& lists, const Array& weights, Type out) {
  return sums_per_list(lists, out, ref::jagged_pool(reals(values), lists, reals(weights)),
                       ref::jagged_pool(magnitudes_of(values), lists, magnitudes_of(weights)), &Terms::slack_of_sum);
}

Expected expect_embedding_bag(const Array& table, const Array& indices, const Integers& lists,
                              const std::optional<Array>& weights, ref::Bag bag, Type out) {
  const ref::Indices rows = to_tensor<Integer>(indices);
  const auto pooled = [&](Tensor<Real> (*read)(const Array&), ref::Bag options) {
    if (weights) return ref::embedding_bag(read(table), rows, lists, read(*weights), options);
    return ref::embedding_bag(read(table), rows, lists, options);
  };
  return sums_per_list(lists, out, pooled(reals, bag), pooled(magnitudes_of, {.mean = false, .bounds = bag.bounds}),
                       bag.mean ? &Terms::slack_of_mean : &Terms::slack_of_sum);
}

Expected expect_jagged_dot(const Array& values, const Integers& lists, const Array& vectors, Type out) {
  return sums_of(values.shape[1], out, ref::jagged_dot(reals(values), lists, reals(vectors)),
                 ref::jagged_dot(magnitudes_of(values), lists, magnitudes_of(vectors)), &Terms::slack_of_dot);
}

Expected expect_embedding_dot(const Array& table, const Array& indices, const Integers& lists, const Array& vectors,
                              ref::Bounds bounds, Type out) {
  const ref::Indices rows = to_tensor<Integer>(indices);
  return sums_of(table.shape[1], out, ref::embedding_dot(reals(table), rows, lists, reals(vectors), bounds),
                 ref::embedding_dot(magnitudes_of(table), rows, lists, magnitudes_of(vectors), bounds),
                 &Terms::slack_of_dot);
}

Expected expect_jagged_dense_bmm(const Array& values, const Integers& lists, const Array& matrices, Type out) {
  return sums_of(values.shape[1], out, ref::jagged_dense_bmm(reals(values), lists, reals(matrices)),
                 ref::jagged_dense_bmm(magnitudes_of(values), lists, magnitudes_of(matrices)), &Terms::slack_of_dot);
}

Expected expect_jagged_jagged_bmm(const Array& a, const Array& b, const Integers& lists, Type out) {
  return sums_per_list(lists, out, ref::jagged_jagged_bmm(reals(a), reals(b), lists),
                       ref::jagged_jagged_bmm(magnitudes_of(a), magnitudes_of(b), lists), &Terms::slack_of_dot);
}

}  // namespace testbed
