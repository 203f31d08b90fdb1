// The jobs as formulas.

#include <serrate/formulas.hpp>

#include <numbers>

#include "bench/formulas/jobs.hpp"

namespace bench::formulas {
namespace {

using serrate::at;
using serrate::where;

template <class T>
void lennard_jones(const Particles<T>& job) {
  const auto others = job.others;
  const auto x = job.x;
  const T cutoff_squared = job.cutoff_squared;
  serrate::jagged_transform_reduce(
      Exec(), job.lists,
      SERRATE_LAMBDA(i, position, row) {
        const auto apart = at(x, i) - at(x, at(others, row));
        const auto squared = dot(apart, apart), inverse = 1 / squared, sixth = inverse * inverse * inverse;
        return where(squared < cutoff_squared, sixth * (48 * sixth - 24) * inverse, 0) * apart;
      },
      job.out);
}

template <class T>
void yukawa(const Particles<T>& job) {
  const auto others = job.others;
  const auto x = job.x;
  const T cutoff_squared = job.cutoff_squared, screening = job.screening;
  serrate::jagged_transform_reduce(
      Exec(), job.lists,
      SERRATE_LAMBDA(i, position, row) {
        const auto apart = at(x, i) - at(x, at(others, row));
        const auto squared = dot(apart, apart), distance = serrate::sqrt(squared);
        const auto factor = serrate::exp(-screening * distance) * (1 + screening * distance) / (squared * distance);
        return where(squared < cutoff_squared, factor, 0) * apart;
      },
      job.out);
}

void sparse_product(const Matrix& job) {
  const auto columns = job.columns;
  const auto values = job.values, x = job.x;
  serrate::jagged_transform_reduce(
      Exec(), job.lists, SERRATE_LAMBDA(i, position, row) { return at(values, row) * at(x, at(columns, row)); },
      job.out);
}

void momentum(const Events& job) {
  const auto pt = job.pt, eta = job.eta;
  serrate::jagged_transform_reduce(
      Exec(), job.lists,
      SERRATE_LAMBDA(i, position, row) {
        const auto passes = at(pt, row) > 20 && serrate::abs(at(eta, row)) < 2.4F;
        return where(passes, at(pt, row) * serrate::cosh(at(eta, row)), 0);
      },
      job.out);
}

void squares(const Events& job) {
  const auto pt = job.pt;
  serrate::jagged_transform_reduce(
      Exec(), job.lists, SERRATE_LAMBDA(i, position, row) { return at(pt, row) * at(pt, row); }, job.out);
}

void pair_masses(const Events& job) {
  const auto pt = job.pt, eta = job.eta, phi = job.phi;
  serrate::jagged_transform_reduce(
      Exec(), serrate::combinations<2>(job.lists),
      SERRATE_LAMBDA(list, i, j) {
        const auto opening = serrate::cosh(at(eta, i) - at(eta, j)) - serrate::cos(at(phi, i) - at(phi, j));
        return serrate::sqrt(2 * at(pt, i) * at(pt, j) * opening);
      },
      job.out);
}

void gaussian(const Columns<float>& job) {
  const auto a = job.a, b = job.b, c = job.c;
  serrate::transform(
      Exec(), SERRATE_LAMBDA(i) { return at(a, i) * serrate::exp(-at(b, i) * at(b, i)) + at(c, i); }, job.out);
}

void black_scholes(const Columns<double>& job) {
  const auto spots = job.a, strikes = job.b, terms = job.c;
  serrate::transform(
      Exec(),
      SERRATE_LAMBDA(i) {
        const auto normal = [](const auto& x) { return 0.5 + 0.5 * serrate::erf(x * (std::numbers::sqrt2 / 2)); };
        const auto spot = at(spots, i), strike = at(strikes, i), years = at(terms, i);
        const auto spread = kVolatility * serrate::sqrt(years);
        const auto high = (serrate::log(spot / strike) + (kRate + kVolatility * kVolatility / 2) * years) / spread;
        return spot * normal(high) - strike * serrate::exp(-kRate * years) * normal(high - spread);
      },
      job.out);
}

void density(const Fluid& job) {
  const auto others = job.others;
  const auto x = job.x;
  const auto mass = job.mass;
  serrate::jagged_transform_reduce(
      Exec(), job.lists,
      SERRATE_LAMBDA(i, position, row) {
        const auto j = at(others, row);
        const auto q = norm(at(x, i) - at(x, j)), rest = 2 - q;
        return at(mass, j) * where(q < 1, 1 - q * q * (1.5 - 0.75 * q), where(q < 2, 0.25 * rest * rest * rest, 0));
      },
      job.out);
}

void best_edge(const Graph& job) {
  const auto targets = job.targets;
  const auto weights = job.weights, scores = job.scores;
  serrate::jagged_transform_reduce<Kokkos::Max<float>>(
      Exec(), job.lists,
      SERRATE_LAMBDA(i, position, row) {
        return at(weights, row) * serrate::tanh(at(scores, i) + at(scores, at(targets, row)));
      },
      job.out);
}

void decay(const Histories& job) {
  const auto ratings = job.ratings;
  const auto times = job.times;
  const auto now = job.now;
  serrate::jagged_transform(
      Exec(), job.lists,
      SERRATE_LAMBDA(i, position, row) { return at(ratings, row) * serrate::exp((at(times, row) - at(now, i)) / 30); },
      job.out);
}

void track_lengths(const Tracks& job) {
  const auto places = job.places;
  serrate::jagged_transform_reduce(
      Exec(), job.lists,
      SERRATE_LAMBDA(i, position, row) {
        const auto to = at(places, row), from = at(places, where(position > 0, row - 1, row));
        const auto north = serrate::sin((to[0] - from[0]) / 2), east = serrate::sin((to[1] - from[1]) / 2);
        return 2 *
               serrate::asin(serrate::sqrt(north * north + serrate::cos(to[0]) * serrate::cos(from[0]) * east * east));
      },
      job.out);
}

void least_distance(const Clusters& job) {
  const auto a = job.in_a, b = job.in_b;
  serrate::jagged_transform_reduce<Kokkos::Min<float>>(
      Exec(), serrate::cross(job.a.lists, job.b.lists),
      SERRATE_LAMBDA(list, i, j) {
        const auto apart = at(a, i) - at(b, j);
        return dot(apart, apart);
      },
      job.out);
}

void log_loss(const Predictions& job) {
  const auto labels = job.labels;
  const auto logits = job.logits;
  double loss = 0;
  serrate::transform_reduce(
      Exec(), labels.size(),
      SERRATE_LAMBDA(i) { return serrate::log1p(serrate::exp(-at(labels, i) * serrate::as<double>(at(logits, i)))); },
      loss);
  Kokkos::deep_copy(job.out, loss);
}

}  // namespace

#include "bench/formulas/table.inc"

}  // namespace bench::formulas
