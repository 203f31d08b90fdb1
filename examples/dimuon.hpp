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
  using Index = std::int64_t;
  const auto fresh = Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "dimuon");
  const auto all_pt = all.pt, all_eta = all.eta;
  const Kokkos::View<bool*> passes(fresh, all.pt.size());
  serrate::jagged_for_each(
      exec, all.events, KOKKOS_LAMBDA(Index, Index, Index i) {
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

  // The histogram wants every pair's mass, so the pairs are stored.
  const auto pairs = serrate::jagged_pairs(exec, good.offsets());
  const auto first = pairs.first, second = pairs.second;
  const serrate::Ranges of_event = pairs.lists.ranges();
  const Kokkos::View<float*> masses(fresh, first.size()), cosh(fresh, first.size()), cos(fresh, first.size());
  const Kokkos::View<bool*> opposite(fresh, first.size()), has_two(fresh, has_z.size());
  serrate::jagged_for_each(
      exec, pairs.lists, KOKKOS_LAMBDA(Index, Index, Index pair) {
        cosh(pair) = eta(first(pair)) - eta(second(pair));
        cos(pair) = phi(first(pair)) - phi(second(pair));
      });
  // Whole columns take the costly functions in SIMD.
  serrate::cosh(exec, cosh, cosh);
  serrate::cos(exec, cos, cos);
  serrate::jagged_reduce<Kokkos::LOr<bool>>(
      exec, pairs.lists,
      KOKKOS_LAMBDA(Index, Index, Index pair, bool& found) {
        const Index i = first(pair), j = second(pair);
        opposite(pair) = charge(i) != charge(j);
        masses(pair) = opposite(pair) ? Kokkos::sqrt(2 * pt(i) * pt(j) * (cosh(pair) - cos(pair))) : NAN;
        found = found || (masses(pair) > 60 && masses(pair) < 120);
      },
      KOKKOS_LAMBDA(Index event, bool found) {
        has_z(event) = found;
        has_two(event) = of_event.length(event) > 0;
      });

  Dimuons found{good.offsets().total(), 0, 0, 0, masses};
  serrate::sum(exec, has_two, found.events_with_two);
  serrate::sum(exec, opposite, found.opposite_pairs);
  serrate::sum(exec, has_z, found.events_with_z);
  return found;
}
