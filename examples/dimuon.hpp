#pragma once

#include <serrate/serrate.hpp>

struct Muons {
  serrate::Offsets events;
  Kokkos::View<const float*> pt, eta, phi;
  Kokkos::View<const int*> charge;
};

struct Dimuons {
  std::int64_t muons, events_with_two, opposite_pairs, events_with_z;
  Kokkos::View<float*> masses;  // of all pairs, in GeV; NaN for equal charges
};

// Marks the events in which two fast, central muons of opposite charge have about the mass of a Z boson.
inline Dimuons select_dimuons(const Kokkos::DefaultExecutionSpace& exec, const Muons& all,
                              const Kokkos::View<bool*>& has_z) {
  using Range = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;
  const auto fresh = Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "dimuon");
  const auto count = [&](const Kokkos::View<bool*>& mask) {
    const Kokkos::View<std::int64_t> sum(fresh);
    serrate::sum(exec, mask, sum);
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sum)();
  };

  const Kokkos::View<bool*> passes(fresh, all.pt.size());
  const auto all_pt = all.pt, all_eta = all.eta;
  Kokkos::parallel_for(
      Range(exec, all.events.first(), all.events.last()), KOKKOS_LAMBDA(std::int64_t i) {
        const bool fast = all_pt(i) > 20, central = Kokkos::abs(all_eta(i)) < 2.4F;
        passes(i) = fast && central;
      });
  const serrate::Plan good = serrate::jagged_filter(exec, all.events, passes);
  const auto kept = [&]<class T>(const Kokkos::View<const T*>& column) {
    Kokkos::View<T*> out(fresh, good.offsets().total());
    serrate::jagged_apply(exec, good, column, out);
    return out;
  };
  const auto pt = kept(all.pt), eta = kept(all.eta), phi = kept(all.phi);
  const auto charge = kept(all.charge);

  const auto pairs = serrate::jagged_pairs(exec, good.offsets());
  const auto first = pairs.first, second = pairs.second;
  const Kokkos::View<float*> masses(fresh, first.size());
  const Kokkos::View<bool*> opposite(fresh, first.size()), is_z(fresh, first.size());
  Kokkos::parallel_for(
      Range(exec, 0, pairs.lists.total()), KOKKOS_LAMBDA(std::int64_t pair) {
        const std::int64_t i = first(pair), j = second(pair);
        const float spread = Kokkos::cosh(eta(i) - eta(j)) - Kokkos::cos(phi(i) - phi(j));
        opposite(pair) = charge(i) != charge(j);
        masses(pair) = opposite(pair) ? Kokkos::sqrt(2 * pt(i) * pt(j) * spread) : NAN;
        is_z(pair) = masses(pair) > 60 && masses(pair) < 120;
      });
  serrate::jagged_any(exec, is_z, pairs.lists, has_z);

  const Kokkos::View<bool*> has_two(fresh, has_z.size());
  const auto ends = good.offsets().view<std::int64_t, Kokkos::DefaultExecutionSpace::memory_space>();
  Kokkos::parallel_for(
      Range(exec, 0, all.events.size()), KOKKOS_LAMBDA(std::int64_t i) { has_two(i) = ends(i + 1) - ends(i) >= 2; });
  return {good.offsets().total(), count(has_two), count(opposite), count(has_z), masses};
}
