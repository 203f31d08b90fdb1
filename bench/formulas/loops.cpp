// The jobs as the plain Kokkos loops that a user would write.

#include <bit>
#include <numbers>

#include "bench/formulas/jobs.hpp"

namespace bench::formulas {
namespace {

#ifdef __aarch64__
using Half = __fp16;
#else
using Half = _Float16;
#endif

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

void density(const Fluid& job) {
  const auto offsets = job.offsets;
  const auto others = job.others;
  const auto x = job.x;
  const auto mass = job.mass, out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index i) {
        double sum = 0;
        for (std::size_t row = offsets(i), end = offsets(i + 1); row < end; ++row) {
          const Index j = others(row);
          const double dx = x(i, 0) - x(j, 0), dy = x(i, 1) - x(j, 1), dz = x(i, 2) - x(j, 2);
          const double q = Kokkos::sqrt(dx * dx + dy * dy + dz * dz), rest = 2 - q;
          sum += mass(j) * (q < 1 ? 1 - q * q * (1.5 - 0.75 * q) : q < 2 ? 0.25 * rest * rest * rest : 0);
        }
        out(i) = sum;
      });
}

void best_edge(const Graph& job) {
  const auto offsets = job.offsets, targets = job.targets;
  const auto weights = job.weights, scores = job.scores, out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index i) {
        float best = Kokkos::reduction_identity<float>::max();
        for (Index row = offsets(i), end = offsets(i + 1); row < end; ++row)
          best = Kokkos::max(best, weights(row) * Kokkos::tanh(scores(i) + scores(targets(row))));
        out(i) = best;
      });
}

void decay(const Histories& job) {
  const auto offsets = job.offsets;
  const auto ratings = job.ratings;
  const auto times = job.times;
  const auto now = job.now, out = job.out;
  Kokkos::parallel_for(
      now.extent(0), KOKKOS_LAMBDA(Index i) {
        const float own = now(i);
        for (Index row = offsets(i), end = offsets(i + 1); row < end; ++row)
          out(row) = static_cast<float>(std::bit_cast<Half>(ratings(row))) * Kokkos::exp((times(row) - own) / 30);
      });
}

void track_lengths(const Tracks& job) {
  const auto offsets = job.offsets;
  const auto places = job.places;
  const auto out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index i) {
        double sum = 0;
        for (Index row = Index{offsets(i)} + 1, end = offsets(i + 1); row < end; ++row) {
          const double north = Kokkos::sin((places(row, 0) - places(row - 1, 0)) / 2);
          const double east = Kokkos::sin((places(row, 1) - places(row - 1, 1)) / 2);
          const double shrink = Kokkos::cos(places(row, 0)) * Kokkos::cos(places(row - 1, 0));
          sum += 2 * Kokkos::asin(Kokkos::sqrt(north * north + shrink * east * east));
        }
        out(i) = sum;
      });
}

void least_distance(const Clusters& job) {
  const auto of_a = job.a.offsets, of_b = job.b.offsets;
  const auto a = job.in_a, b = job.in_b;
  const auto out = job.out;
  Kokkos::parallel_for(
      out.extent(0), KOKKOS_LAMBDA(Index list) {
        float least = Kokkos::reduction_identity<float>::min();
        for (Index i = of_a(list); i < of_a(list + 1); ++i) {
          for (Index j = of_b(list); j < of_b(list + 1); ++j) {
            const float dx = a(i, 0) - b(j, 0), dy = a(i, 1) - b(j, 1), dz = a(i, 2) - b(j, 2);
            least = Kokkos::min(least, dx * dx + dy * dy + dz * dz);
          }
        }
        out(list) = least;
      });
}

void log_loss(const Predictions& job) {
  const auto labels = job.labels;
  const auto logits = job.logits;
  double loss = 0;
  Kokkos::parallel_reduce(
      labels.size(),
      KOKKOS_LAMBDA(Index i, double& sum) { sum += Kokkos::log1p(Kokkos::exp(-labels(i) * double{logits(i)})); }, loss);
  Kokkos::deep_copy(job.out, loss);
}

}  // namespace

#include "bench/formulas/table.inc"

}  // namespace bench::formulas
