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

}  // namespace

Kernels KERNELS() {
  return {.lennard_jones_double = lennard_jones,
          .yukawa_double = yukawa,
          .lennard_jones_float = lennard_jones,
          .yukawa_float = yukawa,
          .sparse_product = sparse_product,
          .momentum = momentum,
          .squares = squares,
          .pair_masses = pair_masses,
          .gaussian = gaussian,
          .black_scholes = black_scholes};
}

}  // namespace bench::formulas
