#pragma once

// The eight queries of IRIS-HEP's benchmarks for analysis description languages (ADL). Each fills a histogram.

#include <utility>

#include "collisions.hpp"
#include "histogram.hpp"

namespace adl {

inline constexpr Binning kEnergyBins = {0, 200}, kTagBins = {-1, 1};

// The reducer that keeps the first tuple of least distance.
struct Nearest {
  struct value_type {
    float distance;
    Index rows[3];
  };

  static KOKKOS_FUNCTION void init(value_type& best) { best = {INFINITY, {-1, -1, -1}}; }
  static KOKKOS_FUNCTION void join(value_type& earlier, const value_type& later) {
    if (later.distance < earlier.distance) earlier = later;
  }
};
using Best = Nearest::value_type;

inline Histogram query1(const Exec& exec, const Events& events) { return histogram_of(exec, events.met, kEnergyBins); }

inline Histogram query2(const Exec& exec, const Events& events) {
  return histogram_of(exec, events.jets.pt, kEnergyBins);
}

// The pt of jets with |eta| < 1.
inline Histogram query3(const Exec& exec, const Events& events) {
  const auto distance = fresh<float>(exec, events.jets.eta.size());
  const auto is_central = fresh<bool>(exec, distance.size());
  serrate::abs(exec, events.jets.eta, distance);
  serrate::less(exec, distance, 1, is_central);
  return histogram_of(exec, events.jets.pt, kEnergyBins, is_central);
}

// The missing energy of events with two or more jets of pt > 40.
inline Histogram query4(const Exec& exec, const Events& events) {
  const Column pt = events.jets.pt;
  const auto passes = fresh<bool>(exec, events.met.size());
  serrate::jagged_reduce<Kokkos::Sum<int>>(
      exec, events.jets.events, KOKKOS_LAMBDA(Index, Index, Index jet, int& count) { count += pt(jet) > 40 ? 1 : 0; },
      KOKKOS_LAMBDA(Index event, int count) { passes(event) = count >= 2; });
  return histogram_of(exec, events.met, kEnergyBins, passes);
}

// The missing energy of events with two muons of opposite charge and a mass between 60 and 120.
inline Histogram query5(const Exec& exec, const Events& events) {
  const Momenta momentum(exec, events.muons);
  const auto charge = events.muons.charge;
  const auto passes = fresh<bool>(exec, events.met.size());
  serrate::jagged_reduce<Kokkos::LOr<bool>>(
      exec, serrate::combinations<2>(events.muons.events),
      KOKKOS_LAMBDA(Index, Index i, Index j, bool& found) {
        const float mass = (momentum(i) + momentum(j)).mass();
        found |= charge(i) != charge(j) && Kokkos::abs(mass - 90) < 30;
      },
      passes);
  return histogram_of(exec, events.met, kEnergyBins, passes);
}

inline Kokkos::View<Index*> rows_of(const Exec& exec, const serrate::Plan& plan) {
  const auto rows = fresh<Index>(exec, plan.offsets().total());
  plan.rows(exec, rows);
  return rows;
}

// The events that have at least three particles in `a` and `b` together.
inline Kokkos::View<Index*> events_with_three(const Exec& exec, const serrate::Offsets& a,
                                              const serrate::Offsets& b = {}) {
  const auto all = serrate::Offsets::uniform(exec, 1, a.size());
  const serrate::Ranges in_a = a.ranges(), in_b = b.ranges();
  const auto passes = fresh<bool>(exec, a.size());
  serrate::jagged_for_each(
      exec, all, KOKKOS_LAMBDA(Index, Index, Index event) {
        passes(event) = in_a.length(event) + (in_b.size() > 0 ? in_b.length(event) : 0) >= 3;
      });
  return rows_of(exec, serrate::jagged_filter(exec, all, passes));
}

// The pt and the largest b-tag of the three jets whose mass is nearest 172.5.
inline std::pair<Histogram, Histogram> query6(const Exec& exec, const Events& events) {
  const Jets& all = events.jets;
  const serrate::Plan jets = serrate::jagged_select(exec, all.events, events_with_three(exec, all.events));
  const auto rows = rows_of(exec, jets);
  const auto taken = [&](const Column& column) {
    const auto out = fresh<float>(exec, rows.size());
    serrate::take(exec, column, rows, out, {.bounds = serrate::Bounds::trusted});
    return out;
  };
  const Momenta momentum(exec, {jets.offsets(), taken(all.pt), taken(all.eta), taken(all.phi), taken(all.mass)});
  const auto btag = taken(all.btag);

  const auto pts = fresh<float>(exec, jets.offsets().size()), tags = fresh<float>(exec, pts.size());
  const auto found = fresh<bool>(exec, pts.size());
  serrate::jagged_reduce<Nearest>(
      exec, serrate::combinations<3>(jets.offsets()),
      KOKKOS_LAMBDA(Index, Index i, Index j, Index k, Best & best) {
        Nearest::join(best, {Kokkos::abs((momentum(i) + momentum(j) + momentum(k)).mass() - 172.5F), {i, j, k}});
      },
      KOKKOS_LAMBDA(Index event, const Best& best) {
        const auto [i, j, k] = best.rows;
        found(event) = i >= 0;
        pts(event) = i < 0 ? 0 : (momentum(i) + momentum(j) + momentum(k)).pt();
        tags(event) = i < 0 ? 0 : Kokkos::max({btag(i), btag(j), btag(k)});
      });
  return {histogram_of(exec, pts, kEnergyBins, found), histogram_of(exec, tags, kTagBins, found)};
}

// Marks each jet that has a lepton of pt > 10 within 0.4 of it.
inline void mark_jets_near(const Exec& exec, const Particles& leptons, const Particles& jets,
                           const Kokkos::View<std::int8_t*>& is_near) {
  const Column lepton_pt = leptons.pt, lepton_eta = leptons.eta, lepton_phi = leptons.phi, eta = jets.eta,
               phi = jets.phi;
  serrate::jagged_for_each(
      exec, serrate::cross(leptons.events, jets.events), KOKKOS_LAMBDA(Index, Index lepton, Index jet) {
        const float apart = separation(eta(jet) - lepton_eta(lepton), phi(jet) - lepton_phi(lepton));
        if (apart < 0.4F * 0.4F && lepton_pt(lepton) > 10) Kokkos::atomic_store(&is_near(jet), 1);
      });
}

// Each event's summed pt of the jets with pt > 30 that are near no lepton.
inline Histogram query7(const Exec& exec, const Events& events) {
  const Column pt = events.jets.pt;
  const Kokkos::View<std::int8_t*> is_near(Kokkos::view_alloc(exec, "is_near"), pt.size());
  mark_jets_near(exec, events.muons, events.jets, is_near);
  mark_jets_near(exec, events.electrons, events.jets, is_near);
  const auto sums = fresh<float>(exec, events.met.size());
  serrate::jagged_reduce(
      exec, events.jets.events,
      KOKKOS_LAMBDA(Index, Index, Index jet, float& sum) { sum += pt(jet) > 30 && is_near(jet) == 0 ? pt(jet) : 0; },
      sums);
  return histogram_of(exec, sums, kEnergyBins);
}

// The muons and then the electrons of the chosen events. An electron's charge is doubled, so two charges cancel only
// within one flavour.
inline Leptons leptons_of(const Exec& exec, const Events& events, const Kokkos::View<const Index*>& chosen) {
  const auto selected = [&](const Leptons& kind) { return serrate::jagged_select(exec, kind.events, chosen); };
  const serrate::Plan muons = selected(events.muons), electrons = selected(events.electrons);
  const serrate::Offsets both = serrate::jagged_concat(exec, muons.offsets(), electrons.offsets()).offsets();
  const auto column = [&] { return fresh<float>(exec, both.total()); };
  const auto pt = column(), eta = column(), phi = column(), mass = column();
  const auto charge = fresh<int>(exec, both.total());
  const serrate::Ranges joined = both.ranges();
  for (const int flavour : {1, 2}) {
    const Leptons& kind = flavour == 1 ? events.muons : events.electrons;
    const Column all_pt = kind.pt, all_eta = kind.eta, all_phi = kind.phi, all_mass = kind.mass;
    const auto all_charge = kind.charge;
    const serrate::Plan& plan = flavour == 1 ? muons : electrons;
    const serrate::Ranges own = plan.offsets().ranges();
    const auto rows = rows_of(exec, plan);
    serrate::jagged_for_each(
        exec, plan.offsets(), KOKKOS_LAMBDA(Index list, Index position, Index row) {
          const Index from = rows(row);
          const Index to = position + (flavour == 1 ? joined.begin(list) : joined.end(list) - own.length(list));
          pt(to) = all_pt(from);
          eta(to) = all_eta(from);
          phi(to) = all_phi(from);
          mass(to) = all_mass(from);
          charge(to) = flavour * all_charge(from);
        });
  }
  return {{both, pt, eta, phi, mass}, charge};
}

// Sets aside the two leptons of one flavour and opposite charge whose mass is nearest 91.2, and takes the transverse
// mass of the missing energy and the fastest other lepton.
inline Histogram query8(const Exec& exec, const Events& events) {
  const auto chosen = events_with_three(exec, events.muons.events, events.electrons.events);
  const Leptons leptons = leptons_of(exec, events, chosen);
  const Momenta momentum(exec, leptons);
  const auto charge = leptons.charge;
  const Column pt = leptons.pt, phi = leptons.phi, met = events.met, met_phi = events.met_phi;

  const auto pairs = fresh<Best>(exec, chosen.size());
  serrate::jagged_reduce<Nearest>(
      exec, serrate::combinations<2>(leptons.events),
      KOKKOS_LAMBDA(Index, Index i, Index j, Best & best) {
        if (charge(i) + charge(j) == 0)
          Nearest::join(best, {Kokkos::abs((momentum(i) + momentum(j)).mass() - 91.2F), {i, j}});
      },
      pairs);

  const auto masses = fresh<float>(exec, chosen.size());
  const auto found = fresh<bool>(exec, chosen.size());
  serrate::jagged_reduce<Nearest>(
      exec, leptons.events,
      KOKKOS_LAMBDA(Index list, Index, Index i, Best & fastest) {
        const Index* pair = pairs(list).rows;
        if (pair[0] >= 0 && i != pair[0] && i != pair[1]) Nearest::join(fastest, {-pt(i), {i}});
      },
      KOKKOS_LAMBDA(Index list, const Best& fastest) {
        const Index i = fastest.rows[0], event = chosen(list);
        found(list) = i >= 0;
        masses(list) = i < 0 ? 0 : transverse_mass(pt(i), phi(i), met(event), met_phi(event));
      });
  return histogram_of(exec, masses, kEnergyBins, found);
}

}  // namespace adl
