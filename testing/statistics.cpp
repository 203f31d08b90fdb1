#include "testing/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "reference/products.hpp"
#include "testing/runtime.hpp"

namespace testbed {
namespace {

using reference::Column;
using reference::OfColumn;
using reference::Real;
using Reals = reference::Tensor<Real>;

bool is_finite(const Column& x) {
  return std::ranges::all_of(x, [](Real element) { return std::isfinite(element); });
}

Terms terms_of(Type type, const Column& x) {
  Terms terms{Precision(type), static_cast<Real>(x.size()), 0, on_device()};
  for (const Real element : x) terms.magnitude += std::isfinite(element) ? std::abs(element) : 0;
  return terms;
}

Reals magnitudes(Reals x) {
  for (Real& element : x.storage()) element = std::abs(element);
  return x;
}

// What rounding may add to the variance of finite elements.
Real error_of_variance(Type type, const Column& x, Real correction) {
  const auto n = static_cast<Real>(x.size());
  const auto [least, largest] = std::ranges::minmax(x);
  const Real spread = terms_of(type, reference::distances_from_mean(x)).magnitude;
  return (4 * growth(n) + 32) * Precision(type).unit * (largest - least) * spread / (n - correction);
}

Real underflow_of_spread(Type type, const Column& x) {
  return (4 * static_cast<Real>(x.size()) + 4) * Precision(type).least;
}

bool has_variance(const Column& x, Real correction) { return static_cast<Real>(x.size()) > correction && is_finite(x); }

// The error of log1p(r), where r is the sum of exp(x - max) over all elements but one largest, which is finite.
Real error_of_log1p(const Precision& precision, const Column& x) {
  const auto n = static_cast<Real>(x.size());
  const Real units_of_each = 4 * growth(n) + 16;
  Real rest = 0, units = 0;
  for (const Real distance : reference::distances_below_largest(x)) {
    if (std::isinf(distance)) continue;
    const Real power = std::exp(-distance);
    rest += power;
    units += (units_of_each + 3 * distance) * power;
  }
  return (units / (1 + rest) + 4 * std::log1p(rest)) * precision.unit + n * precision.least;
}

}  // namespace

OfColumn slack_of_sum(Type type) {
  return [=](const Column& x) {
    const bool is_negative_zero = std::ranges::all_of(x, [](Real term) { return term == 0 && std::signbit(term); });
    return is_negative_zero ? kNoSlack : terms_of(type, x).slack_of_sum();
  };
}

OfColumn slack_of_mean(Type type) {
  return [=](const Column& x) { return x.empty() ? kNoSlack : terms_of(type, x).slack_of_mean(); };
}

OfColumn slack_of_product(Type type) {
  return [precision = Precision(type)](const Column& x) -> Real {
    const Real product = reference::product_in(x);
    if (product == 0 || !std::isfinite(product)) return kNoSlack;
    const auto count = static_cast<Real>(x.size());
    return std::expm1(3 * count * precision.unit) * std::abs(product) + count * precision.least;
  };
}

OfColumn slack_of_variance(Type type, Real correction) {
  return [=](const Column& x) {
    return has_variance(x, correction) ? error_of_variance(type, x, correction) + underflow_of_spread(type, x)
                                       : kNoSlack;
  };
}

OfColumn slack_of_deviation(Type type, Real correction) {
  return [=](const Column& x) -> Real {
    if (!has_variance(x, correction)) return kNoSlack;
    const Real variance = reference::variance_with(correction)(x), error = error_of_variance(type, x, correction);
    const Real root = std::sqrt(variance);
    const Real above = std::sqrt(variance + error) - root,
               below = root - std::sqrt(std::max<Real>(variance - error, 0));
    return std::max(above, below) + underflow_of_spread(type, x);
  };
}

OfColumn slack_of_logsumexp(Type type) {
  return [precision = Precision(type)](const Column& x) {
    const Real exact = reference::log_of_powers(x);
    return std::isfinite(exact) ? error_of_log1p(precision, x) + 2 * precision.unit * std::abs(exact) : kNoSlack;
  };
}

Reals slack_of_log_softmax(Type type, const Reals& values, const reference::Offsets& lists) {
  const Precision precision(type);
  const Reals largest = reference::jagged_max(values, lists);
  const Reals of_log1p =
      reference::each_list_column(values, lists, 0, [&](const Column& x) { return error_of_log1p(precision, x); });
  Reals slack = reference::jagged_log_softmax(values, lists);
  const std::size_t columns = largest.size() / std::max<std::size_t>(largest.shape(0), 1);
  reference::jagged_for_each(lists, [&](std::size_t list, std::size_t /*position*/, std::size_t row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const std::size_t i = row * columns + column, in_list = list * columns + column;
      const Real exact = slack.flat(i), distance = largest.flat(in_list) - values.flat(i);
      slack.flat(i) = std::isfinite(exact)
                          ? of_log1p.flat(in_list) + (3 * distance + 2 * std::abs(exact)) * precision.unit
                          : kNoSlack;
    }
  });
  return slack;
}

// Where a score may overflow, or is not finite, anything goes.
Reals slack_of_attention(Type type, const Reals& values, const reference::Offsets& lists, const Reals& queries,
                         Real scale) {
  const Precision precision(type);
  const auto columns = static_cast<Real>(values.shape().back());
  const Reals sizes = magnitudes(values);
  const Reals largest_score = reference::jagged_max(reference::jagged_dot(sizes, lists, magnitudes(queries)), lists);
  const Reals sums = reference::jagged_sum(sizes, lists);
  Reals scores = reference::jagged_dot(values, lists, queries);
  for (Real& score : scores.storage()) score *= scale;
  Reals slack = reference::jagged_pool(sizes, lists, reference::jagged_softmax(scores, lists));
  for (std::size_t i = 0; i < slack.size(); ++i) {
    const auto length =
        static_cast<Real>(reference::length_of(lists, static_cast<std::int64_t>(i / (slack.size() / slack.shape(0)))));
    const Real size = largest_score.flat(i / values.shape().back()) * std::max<Real>(std::abs(scale), 1);
    const Real of_score = Terms{precision, columns, size}.slack(columns + 3);
    const Real of_weight = std::expm1(2 * of_score) + softmax_error(precision, length, 2 * size);
    const Real of_sum = Terms{precision, length, slack.flat(i)}.slack(growth(length) + 2);
    const Real total = slack.flat(i) * of_weight + of_sum + 2 * precision.least * sums.flat(i);
    const bool is_bounded = std::isfinite(total) && of_weight < 1;
    slack.flat(i) = length == 0 ? kNoSlack : is_bounded ? total : HUGE_VALL;
  }
  return slack;
}

}  // namespace testbed
