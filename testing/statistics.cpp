#include "testing/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "reference/products.hpp"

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
  Terms terms{Precision(type), static_cast<Real>(x.size()), 0};
  for (const Real element : x) terms.magnitude += std::isfinite(element) ? std::abs(element) : 0;
  return terms;
}

Reals magnitudes(Reals x) {
  for (Real& element : x.storage()) element = std::abs(element);
  return x;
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

// The sum of the factors' octaves from 1 bounds the exponent of every partial product.
OfColumn slack_of_product(Type type) {
  return [precision = Precision(type)](const Column& x) -> Real {
    Real octaves = 0, product = 1;
    for (const Real factor : x) {
      octaves += factor == 0 || !std::isfinite(factor) ? 0 : std::abs(std::log2(std::abs(factor)));
      product *= factor;
    }
    if (octaves >= std::log2(precision.overflows_from) - 2) return HUGE_VALL;
    if (product == 0 || !std::isfinite(product)) return kNoSlack;
    return std::expm1(static_cast<Real>(x.size()) * precision.unit) * std::abs(product);
  };
}

OfColumn slack_of_variance(Type type, Real correction) {
  return [=](const Column& x) -> Real {
    const Terms terms = terms_of(type, x);
    const Real n = terms.count, u = terms.precision.unit;
    if (n <= correction || !is_finite(x)) return kNoSlack;
    const auto [least, largest] = std::ranges::minmax(x);
    const Real range = largest - least;
    if (n * range * range >= terms.precision.overflows_from) return HUGE_VALL;
    const Real spread = terms_of(type, reference::distances_from_mean(x)).magnitude;
    const Real of_squares = (4 * growth(n) + 32) * u * range * spread + n * n * terms.precision.least;
    return of_squares / (n - correction) + terms.precision.least;
  };
}

OfColumn slack_of_deviation(Type type, Real correction) {
  return [=](const Column& x) -> Real {
    const Real slack = slack_of_variance(type, correction)(x), variance = reference::variance_with(correction)(x);
    if (slack < 0 || std::isinf(slack)) return slack;
    if (variance + slack >= Precision(type).overflows_from) return HUGE_VALL;
    const Real root = std::sqrt(variance);
    return std::max(std::sqrt(variance + slack) - root, root - std::sqrt(std::max<Real>(variance - slack, 0)));
  };
}

OfColumn slack_of_logsumexp(Type type) {
  return [=](const Column& x) {
    const Real exact = reference::log_of_powers(x), n = static_cast<Real>(x.size());
    return std::isfinite(exact) ? (4 * growth(n) + 16 + 4 * std::log(n) + 2 * std::abs(exact)) * Precision(type).unit
                                : kNoSlack;
  };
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
