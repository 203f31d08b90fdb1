#include "bench/ops/bounds.hpp"

#include <functional>

#include "bench/ops/records.hpp"
#include "reference/indexing.hpp"
#include "reference/products.hpp"
#include "reference/scan.hpp"
#include "reference/selection.hpp"

namespace bench {
namespace {

using Slack = long double (Terms::*)() const;

// The sum of the terms' magnitudes is the same op on the magnitudes of its inputs, so a Definition is told how to read.
using Read = Tensor<Real> (*)(const Array&);
using Definition = std::function<Tensor<Real>(Read)>;
constexpr Read kReals = to_tensor<Real>;

// Every element is a sum of `count` terms.
Expected sums_of(const Call& c, std::int64_t count, const Tensor<Real>& exact, const Tensor<Real>& magnitudes,
                 Slack slack) {
  const Precision precision(type(c));
  return within(type(c), exact, [&](std::size_t i) {
    return (Terms{precision, static_cast<Real>(count), magnitudes.flat(i)}.*slack)();
  });
}

// Each row has a term per element of its list.
Expected sums_per_list(const Call& c, const Tensor<Real>& exact, const Tensor<Real>& magnitudes, Slack slack) {
  const Precision precision(type(c));
  return within_per_list(type(c), exact, lists(c), [&](std::size_t i, Real length) {
    return (Terms{precision, length, magnitudes.flat(i)}.*slack)();
  });
}

Expected per_list(const Call& c, Slack slack, const Definition& definition) {
  return sums_per_list(c, definition(kReals), definition(magnitudes_of), slack);
}

// Each element has a term per column of the first input.
Expected per_row(const Call& c, const Definition& definition) {
  return sums_of(c, array(c, 0).shape[1], definition(kReals), definition(magnitudes_of), &Terms::slack_of_dot);
}

Expected along_axis(const Call& c, const Tensor<Real>& exact, Slack slack) {
  const std::int64_t terms = count(array(c, 0).shape) / count(c.output.array.shape);
  return sums_of(c, terms, exact, ref::sum(magnitudes_of(array(c, 0)), axis(c)), slack);
}

// Where an element of a jagged result is.
struct Place {
  std::size_t element;
  std::size_t of_list;  // of its list and column, in a result with a row per list
  Real position, length;
};

Expected within_lists(const Call& c, const Tensor<Real>& exact, const std::function<Real(const Place&)>& slack) {
  const auto columns = static_cast<std::size_t>(count({exact.shape().begin() + 1, exact.shape().end()}));
  const ref::Indices list_of_row = ref::jagged_list_index(lists(c));
  return within(type(c), exact, [&](std::size_t i) {
    const auto row = static_cast<Integer>(i / columns);
    const Integer list = list_of_row.flat(row);
    return slack({.element = i,
                  .of_list = list * columns + i % columns,
                  .position = static_cast<Real>(row - lists(c)[list]),
                  .length = static_cast<Real>(ref::length_of(lists(c), list))});
  });
}

}  // namespace

Expected expect_sum(const Call& c) {
  if (!is_floating(type(c))) return exactly(c, ref::sum(in<Integer>(c, 0), axis(c)));
  return along_axis(c, ref::sum(in<Real>(c, 0), axis(c)), &Terms::slack_of_sum);
}

Expected expect_mean(const Call& c) { return along_axis(c, ref::mean(in<Real>(c, 0), axis(c)), &Terms::slack_of_mean); }

Expected expect_jagged_sum(const Call& c) {
  if (!is_floating(type(c))) return exactly(c, ref::jagged_sum(in<Integer>(c, 0), lists(c)));
  return per_list(c, &Terms::slack_of_sum, [&](Read read) { return ref::jagged_sum(read(array(c, 0)), lists(c)); });
}

Expected expect_jagged_mean(const Call& c) {
  return sums_per_list(c, ref::jagged_mean(in<Real>(c, 0), lists(c)),
                       ref::jagged_sum(magnitudes_of(array(c, 0)), lists(c)), &Terms::slack_of_mean);
}

Expected expect_jagged_cumsum(const Call& c) {
  if (!is_floating(type(c))) return exactly(c, ref::jagged_cumsum(in<Integer>(c, 0), lists(c)));
  const Tensor<Real> magnitudes = ref::jagged_cumsum(magnitudes_of(array(c, 0)), lists(c));
  return within_lists(c, ref::jagged_cumsum(in<Real>(c, 0), lists(c)), [&](const Place& at) {
    return Terms{Precision(type(c)), at.position + 1, magnitudes.flat(at.element)}.slack_of_sum();
  });
}

Expected expect_jagged_softmax(const Call& c) {
  const Tensor<Real> x = in<Real>(c, 0);
  const Tensor<Real> largest = ref::jagged_max(x, lists(c));
  const Tensor<Real> exact = ref::jagged_softmax(x, lists(c));
  const Precision precision(type(c));
  return within_lists(c, exact, [&](const Place& at) {
    const Real error = softmax_error(precision, at.length, largest.flat(at.of_list) - x.flat(at.element));
    return exact.flat(at.element) * error + 2 * precision.least;
  });
}

// The error is absolute, as in a hand loop. The properties hold Serrate to its tighter bound near 0.
Expected expect_jagged_log_softmax(const Call& c) {
  const Tensor<Real> x = in<Real>(c, 0);
  const Tensor<Real> largest = ref::jagged_max(x, lists(c));
  return within_lists(c, ref::jagged_log_softmax(x, lists(c)), [&](const Place& at) {
    return softmax_error(Precision(type(c)), at.length, largest.flat(at.of_list) - x.flat(at.element));
  });
}

Expected expect_jagged_softmax_backward(const Call& c) {
  const Tensor<Real> y = magnitudes_of(array(c, 0));
  const Tensor<Real> g = magnitudes_of(array(c, 1));
  const Tensor<Real> dots = ref::jagged_sum(ref::mul(y, g), lists(c));
  const Precision precision(type(c));
  const Tensor<Real> exact = ref::jagged_softmax_backward(in<Real>(c, 0), in<Real>(c, 1), lists(c));
  return within_lists(c, exact, [&](const Place& at) {
    const Terms difference{precision, at.length + 1, dots.flat(at.of_list) + g.flat(at.element)};
    return difference.slack(growth(at.length) + 4) * y.flat(at.element) + precision.least;
  });
}

Expected expect_index_add(const Call& c) {
  return added_to(c.output.array, array(c, 0), [&](const auto& values, const auto& out) {
    return ref::index_add(values, in<Integer>(c, 1), out, c.axis, for_reference(c.bounds));
  });
}

Expected expect_jagged_index_add(const Call& c) {
  const ref::Plan plan = ref::jagged_select(lists(c), in<Integer>(c, 1));
  return added_to(c.output.array, array(c, 0),
                  [&](const auto& values, const auto& out) { return ref::jagged_index_add(plan, values, out); });
}

Expected expect_jagged_pool(const Call& c) {
  return per_list(c, &Terms::slack_of_sum,
                  [&](Read read) { return ref::jagged_pool(read(array(c, 0)), lists(c), read(array(c, 1))); });
}

Expected expect_embedding_bag(const Call& c) {
  return per_list(c, &Terms::slack_of_sum,
                  [&](Read read) { return ref::embedding_bag(read(array(c, 0)), in<Integer>(c, 1), lists(c)); });
}

Expected expect_jagged_dot(const Call& c) {
  return per_row(c, [&](Read read) { return ref::jagged_dot(read(array(c, 0)), lists(c), read(array(c, 1))); });
}

Expected expect_embedding_dot(const Call& c) {
  return per_row(c, [&](Read read) {
    return ref::embedding_dot(read(array(c, 0)), in<Integer>(c, 1), lists(c), read(array(c, 2)));
  });
}

Expected expect_jagged_dense_bmm(const Call& c) {
  return per_row(c, [&](Read read) { return ref::jagged_dense_bmm(read(array(c, 0)), lists(c), read(array(c, 1))); });
}

Expected expect_jagged_jagged_bmm(const Call& c) {
  return per_list(c, &Terms::slack_of_dot,
                  [&](Read read) { return ref::jagged_jagged_bmm(read(array(c, 0)), read(array(c, 1)), lists(c)); });
}

}  // namespace bench
