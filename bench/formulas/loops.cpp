// The jobs as the plain Kokkos loops that a user would write.

#include <numbers>

#include "bench/formulas/jobs.hpp"

namespace bench::formulas {
namespace {

// force(squared distance) is the factor of the distance.
template <class T, class Force>
void sum_forces(const Particles<T>& job, const Force& force) {
  const auto offsets = job.offsets, others = job.others;
  const auto x = job.x, out = job.out;
  const T cutoff_squared = job.cutoff_squared;
  Kokkos::parallel_for(
      x.extent(0), KOKKOS_LAMBDA(Index i) {
        const T own[] = {x(i, 0), x(i, 1), x(i, 2)};
        T sum[3] = {};
        for (Index row = offsets(i), end = offsets(i + 1); row < end; ++row) {
          const Index j = others(row);
          const T dx = own[0] - x(j, 0), dy = own[1] - x(j, 1), dz = own[2] - x(j, 2);
          const T squared = dx * dx + dy * dy + dz * dz;
          if (squared >= cutoff_squared) continue;
          const T factor = force(squared);
          sum[0] += factor * dx;
          sum[1] += factor * dy;
          sum[2] += factor * dz;
        }
        for (int axis = 0; axis < 3; ++axis) out(i, axis) = sum[axis];
      });
}

template <class T>
void lennard_jones(const Particles<T>& job) {
  sum_forces(
      job, KOKKOS_LAMBDA(T squared) {
        const T inverse = 1 / squared, sixth = inverse * inverse * inverse;
        return sixth * (48 * sixth - 24) * inverse;
      });
}

template <class T>
void yukawa(const Particles<T>& job) {
  const T screening = job.screening;
  sum_forces(
      job, KOKKOS_LAMBDA(T squared) {
        const T distance = Kokkos::sqrt(squared);
        return Kokkos::exp(-screening * distance) * (1 + screening * distance) / (squared * distance);
      });
}

void sparse_product(const Matrix& job) {
  const auto offsets = job.offsets, columns = job.columns;
  const auto values = job.values, x = job.x, out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index i) {
        double sum = 0;
        for (Index row = offsets(i), end = offsets(i + 1); row < end; ++row) sum += values(row) * x(columns(row));
        out(i) = sum;
      });
}

void momentum(const Events& job) {
  const auto offsets = job.offsets;
  const auto pt = job.pt, eta = job.eta, out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index i) {
        float sum = 0;
        for (Index row = offsets(i), end = offsets(i + 1); row < end; ++row) {
          if (pt(row) > 20 && Kokkos::abs(eta(row)) < 2.4F) sum += pt(row) * Kokkos::cosh(eta(row));
        }
        out(i) = sum;
      });
}

void squares(const Events& job) {
  const auto offsets = job.offsets;
  const auto pt = job.pt, out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index i) {
        float sum = 0;
        for (Index row = offsets(i), end = offsets(i + 1); row < end; ++row) sum += pt(row) * pt(row);
        out(i) = sum;
      });
}

void pair_masses(const Events& job) {
  const auto offsets = job.offsets;
  const auto pt = job.pt, eta = job.eta, phi = job.phi, out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index list) {
        float sum = 0;
        for (Index i = offsets(list), end = offsets(list + 1); i < end; ++i) {
          for (Index j = i + 1; j < end; ++j)
            sum += Kokkos::sqrt(2 * pt(i) * pt(j) * (Kokkos::cosh(eta(i) - eta(j)) - Kokkos::cos(phi(i) - phi(j))));
        }
        out(list) = sum;
      });
}

void gaussian(const Columns<float>& job) {
  const auto a = job.a, b = job.b, c = job.c, out = job.out;
  Kokkos::parallel_for(out.extent(0), KOKKOS_LAMBDA(Index i) { out(i) = a(i) * Kokkos::exp(-b(i) * b(i)) + c(i); });
}

void black_scholes(const Columns<double>& job) {
  const auto spot = job.a, strike = job.b, years = job.c, out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index i) {
        const auto normal = [](double x) { return 0.5 + 0.5 * Kokkos::erf(x * (std::numbers::sqrt2 / 2)); };
        const double spread = kVolatility * Kokkos::sqrt(years(i));
        const double high =
            (Kokkos::log(spot(i) / strike(i)) + (kRate + kVolatility * kVolatility / 2) * years(i)) / spread;
        out(i) = spot(i) * normal(high) - strike(i) * Kokkos::exp(-kRate * years(i)) * normal(high - spread);
      });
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
