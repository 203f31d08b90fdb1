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
  using serrate::at;
  const auto fresh = Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "dimuon");
  const auto all_pt = all.pt, all_eta = all.eta;
  const Kokkos::View<bool*> passes(fresh, all.pt.size());
  serrate::jagged_transform(
      exec, all.events,
      SERRATE_LAMBDA(event, position, i) { return at(all_pt, i) > 20 && serrate::abs(at(all_eta, i)) < 2.4F; }, passes);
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
  const Kokkos::View<float*> masses(fresh, first.size());
  serrate::transform(
      exec,
      SERRATE_LAMBDA(pair) {
        const auto i = at(first, pair), j = at(second, pair);
        const auto opening = serrate::cosh(at(eta, i) - at(eta, j)) - serrate::cos(at(phi, i) - at(phi, j));
        return serrate::where(at(charge, i) != at(charge, j), serrate::sqrt(2 * at(pt, i) * at(pt, j) * opening), NAN);
      },
      masses);
  serrate::jagged_transform_reduce<Kokkos::LOr<bool>>(
      exec, pairs.lists,
      SERRATE_LAMBDA(event, position, pair) { return at(masses, pair) > 60 && at(masses, pair) < 120; }, has_z);

  Dimuons found{good.offsets().total(), 0, 0, 0, masses};
  const auto starts = pairs.lists.view<std::int64_t, Kokkos::DefaultExecutionSpace::memory_space>();
  serrate::transform_reduce(
      exec, pairs.lists.size(), SERRATE_LAMBDA(event) { return at(starts, event + 1) > at(starts, event); },
      found.events_with_two);
  serrate::transform_reduce(
      exec, first.size(), SERRATE_LAMBDA(pair) { return at(charge, at(first, pair)) != at(charge, at(second, pair)); },
      found.opposite_pairs);
  serrate::sum(exec, has_z, found.events_with_z);
  return found;
}
