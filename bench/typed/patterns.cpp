#include "bench/typed/views.hpp"
#include "examples/particles.hpp"

namespace bench::typed {

using particles::force_at;
using particles::Vector;

void force_sum_by_serrate(const Operands& p) {
  const auto positions = view_of<const Vector>(p.in[0]);
  const auto others = view_of<const int>(p.in[1]);
  serrate::jagged_reduce(
      Exec(), lists_of(p),
      KOKKOS_LAMBDA(Index i, Index, Index row, Vector & force) {
        force += force_at(positions(i) - positions(others(row)));
      },
      view_of<Vector>(p.out));
}

void force_sum_by_hand(const Operands& p) {
  const auto positions = view_of<const Vector>(p.in[0]);
  const auto others = view_of<const int>(p.in[1]);
  const auto forces = view_of<Vector>(p.out);
  const auto offsets = entries_of(p);
  Kokkos::parallel_for(
      each_list(p), KOKKOS_LAMBDA(Index i) {
        Vector force{};
        for (Index row = offsets(i); row < offsets(i + 1); ++row)
          force += force_at(positions(i) - positions(others(row)));
        forces(i) = force;
      });
}

void sparse_product_by_serrate(const Operands& p) {
  const auto values = view_of<const double>(p.in[0]), x = view_of<const double>(p.in[2]);
  const auto columns = view_of<const int>(p.in[1]);
  serrate::jagged_reduce(
      Exec(), lists_of(p),
      KOKKOS_LAMBDA(Index, Index, Index row, double& sum) { sum += values(row) * x(columns(row)); },
      view_of<double>(p.out));
}

void sparse_product_by_hand(const Operands& p) {
  const auto values = view_of<const double>(p.in[0]), x = view_of<const double>(p.in[2]);
  const auto columns = view_of<const int>(p.in[1]);
  const auto y = view_of<double>(p.out);
  const auto offsets = entries_of(p);
  Kokkos::parallel_for(
      each_list(p), KOKKOS_LAMBDA(Index i) {
        double sum = 0;
        for (Index row = offsets(i); row < offsets(i + 1); ++row) sum += values(row) * x(columns(row));
        y(i) = sum;
      });
}

void running_max_by_serrate(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]);
  const auto out = view_of<float>(p.out);
  serrate::jagged_scan<Kokkos::Max<float>>(
      Exec(), lists_of(p), KOKKOS_LAMBDA(Index, Index, Index row, float& most, bool is_final) {
        most = Kokkos::max(most, x(row));
        if (is_final) out(row) = most;
      });
}

void running_max_by_hand(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]);
  const auto out = view_of<float>(p.out);
  const auto offsets = entries_of(p);
  Kokkos::parallel_for(
      each_list(p), KOKKOS_LAMBDA(Index i) {
        float most = -INFINITY;
        for (Index row = offsets(i); row < offsets(i + 1); ++row) out(row) = most = Kokkos::max(most, x(row));
      });
}

void scale_rows_by_serrate(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]), factors = view_of<const float>(p.in[1]);
  const auto out = view_of<float>(p.out);
  serrate::jagged_for_each(
      Exec(), lists_of(p), KOKKOS_LAMBDA(Index i, Index, Index row) { out(row) = x(row) * factors(i); });
}

void scale_rows_by_hand(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]), factors = view_of<const float>(p.in[1]);
  const auto out = view_of<float>(p.out);
  const auto offsets = entries_of(p);
  Kokkos::parallel_for(
      each_list(p), KOKKOS_LAMBDA(Index i) {
        const float factor = factors(i);
        for (Index row = offsets(i); row < offsets(i + 1); ++row) out(row) = x(row) * factor;
      });
}

void keep_positive_by_serrate(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]);
  const serrate::Plan kept =
      serrate::jagged_filter(Exec(), lists_of(p), KOKKOS_LAMBDA(Index, Index, Index row) { return x(row) > 0; });
  serrate::jagged_apply(Exec(), kept, x, view_of<float>(p.out));
}

void keep_positive_by_hand(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]);
  const auto out = view_of<float>(p.out);
  const auto offsets = entries_of(p);
  const auto ends = fresh<Index>(each_list(p).end());
  Kokkos::parallel_scan(
      each_list(p), KOKKOS_LAMBDA(Index i, Index & kept, bool is_final) {
        Index place = kept;
        for (Index row = offsets(i); row < offsets(i + 1); ++row) kept += static_cast<Index>(x(row) > 0);
        if (!is_final) return;
        // Every element is stored, and the next one overwrites it unless it is kept.
        for (Index row = offsets(i); place < kept; ++row) {
          const float value = x(row);
          out(place) = value;
          place += static_cast<Index>(value > 0);
        }
        ends(i) = kept;
      });
}

using serrate::at;

void force_sum_as_a_formula(const Operands& p) {
  const auto positions = view_of<const Vector>(p.in[0]);
  const auto others = view_of<const int>(p.in[1]);
  serrate::jagged_transform_reduce(
      Exec(), lists_of(p),
      SERRATE_LAMBDA(i, position, row) { return force_at(at(positions, i) - at(positions, at(others, row))); },
      view_of<Vector>(p.out));
}

void scale_rows_as_a_formula(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]), factors = view_of<const float>(p.in[1]);
  serrate::jagged_transform(
      Exec(), lists_of(p), SERRATE_LAMBDA(i, position, row) { return at(x, row) * at(factors, i); },
      view_of<float>(p.out));
}

void roots_as_a_formula(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]);
  serrate::transform(
      Exec(), SERRATE_LAMBDA(i) { return serrate::sqrt(serrate::abs(at(x, i))); }, view_of<float>(p.out));
}

void roots_by_hand(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]);
  const auto out = view_of<float>(p.out);
  Kokkos::parallel_for(Range(0, x.size()), KOKKOS_LAMBDA(Index i) { out(i) = Kokkos::sqrt(Kokkos::abs(x(i))); });
}

void sum_squares_as_a_formula(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]);
  double sum = 0;
  serrate::transform_reduce(
      Exec(), x.size(), SERRATE_LAMBDA(i) { return serrate::as<double>(at(x, i)) * at(x, i); }, sum);
  Kokkos::deep_copy(view_of<double>(p.out), sum);
}

void sum_squares_by_hand(const Operands& p) {
  const auto x = view_of<const float>(p.in[0]);
  double sum = 0;
  Kokkos::parallel_reduce(Range(0, x.size()), KOKKOS_LAMBDA(Index i, double& own) { own += double{x(i)} * x(i); }, sum);
  Kokkos::deep_copy(view_of<double>(p.out), sum);
}

std::map<std::string, Contenders> patterns() {
  return {{"force_sum", {force_sum_by_serrate, force_sum_by_hand}},
          {"sparse_product", {sparse_product_by_serrate, sparse_product_by_hand}},
          {"jagged_scan", {running_max_by_serrate, running_max_by_hand}},
          {"jagged_for_each", {scale_rows_by_serrate, scale_rows_by_hand}},
          {"filter_by_test", {keep_positive_by_serrate, keep_positive_by_hand}},
          {"jagged_transform_reduce", {force_sum_as_a_formula, force_sum_by_hand}},
          {"jagged_transform", {scale_rows_as_a_formula, scale_rows_by_hand}},
          {"transform", {roots_as_a_formula, roots_by_hand}},
          {"transform_reduce", {sum_squares_as_a_formula, sum_squares_by_hand}}};
}

}  // namespace bench::typed
