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

// The column's rows in the plan's lists.
template <class T>
Kokkos::View<T*> applied(const Exec& exec, const serrate::Plan& plan, const Kokkos::View<const T*>& column) {
  const auto out = fresh<T>(exec, plan.offsets().total());
  serrate::jagged_apply(exec, plan, column, out);
  return out;
}

inline Histogram query1(const Exec& exec, const Events& events) { return histogram_of(exec, events.met, kEnergyBins); }

inline Histogram query2(const Exec& exec, const Events& events) { return histogram_of(exec, events.jets.pt, kEnergyBins); }

// The pt of jets with |eta| < 1.
inline Histogram query3(const Exec& exec, const Events& events) {
  const auto pt = fresh<float>(exec, events.jets.pt.size());
  const auto is_central = fresh<bool>(exec, pt.size());
  serrate::abs(exec, events.jets.eta, pt);
  serrate::less(exec, pt, 1, is_central);
  serrate::where(exec, is_central, events.jets.pt, NAN, pt);
  return histogram_of(exec, pt, kEnergyBins);
}

inline Histogram met_of_events_with(const Exec& exec, const Events& events, const Kokkos::View<const int*>& counts, int least) {
  const auto passes = fresh<bool>(exec, counts.size());
  const auto met = fresh<float>(exec, counts.size());
  serrate::greater_equal(exec, counts, least, passes);
  serrate::where(exec, passes, events.met, NAN, met);
  return histogram_of(exec, met, kEnergyBins);
}

// The missing energy of events with two or more jets of pt > 40.
inline Histogram query4(const Exec& exec, const Events& events) {
  const Column pt = events.jets.pt;
  const auto fast_jets = fresh<int>(exec, events.met.size());
  serrate::jagged_reduce(
      exec, events.jets.events, KOKKOS_LAMBDA(Index, Index, Index jet, int& count) { count += pt(jet) > 40 ? 1 : 0; }, fast_jets);
  return met_of_events_with(exec, events, fast_jets, 2);
}

// The missing energy of events with two muons of opposite charge and a mass between 60 and 120.
inline Histogram query5(const Exec& exec, const Events& events) {
  const Momenta momentum(exec, events.muons);
  const auto charge = events.muons.charge;
  const auto pairs = fresh<int>(exec, events.met.size());
  serrate::jagged_reduce(
      exec, serrate::combinations<2>(events.muons.events),
      KOKKOS_LAMBDA(Index, Index i, Index j, int& count) {
        const float mass = (momentum(i) + momentum(j)).mass();
        count += charge(i) != charge(j) && mass > 60 && mass < 120 ? 1 : 0;
      },
      pairs);
  return met_of_events_with(exec, events, pairs, 1);
}

// The events for which has(event) is true.
template <class Has>
Kokkos::View<Index*> events_where(const Exec& exec, const Events& events, const Has& has) {
  const auto all = serrate::Offsets::uniform(exec, 1, events.met.size());
  const serrate::Plan kept = serrate::jagged_filter(exec, all, KOKKOS_LAMBDA(Index, Index, Index event) { return has(event); });
  const auto chosen = fresh<Index>(exec, kept.offsets().total());
  kept.rows(exec, chosen);
  return chosen;
}

inline Particles applied(const Exec& exec, const serrate::Plan& plan, const Particles& all) {
  return {plan.offsets(), applied(exec, plan, all.pt), applied(exec, plan, all.eta), applied(exec, plan, all.phi), applied(exec, plan, all.mass)};
}

// The pt and the largest b-tag of the three jets whose mass is nearest 172.5.
inline std::pair<Histogram, Histogram> query6(const Exec& exec, const Events& events) {
  const serrate::Ranges at = events.jets.events.ranges();
  const auto chosen = events_where(exec, events, KOKKOS_LAMBDA(Index event) { return at.length(event) >= 3; });
  const serrate::Plan jets = serrate::jagged_select(exec, events.jets.events, chosen);
  const Momenta momentum(exec, applied(exec, jets, events.jets));
  const auto btag = applied(exec, jets, events.jets.btag);

  const auto pts = fresh<float>(exec, chosen.size()), tags = fresh<float>(exec, chosen.size());
  serrate::jagged_reduce<Nearest>(
      exec, serrate::combinations<3>(jets.offsets()),
      KOKKOS_LAMBDA(Index, Index i, Index j, Index k, Best & best) {
        Nearest::join(best, {Kokkos::abs((momentum(i) + momentum(j) + momentum(k)).mass() - 172.5F), {i, j, k}});
      },
      KOKKOS_LAMBDA(Index event, const Best& best) {
        const auto [i, j, k] = best.rows;
        pts(event) = i < 0 ? NAN : (momentum(i) + momentum(j) + momentum(k)).pt();
        tags(event) = i < 0 ? NAN : Kokkos::max({btag(i), btag(j), btag(k)});
      });
  return {histogram_of(exec, pts, kEnergyBins), histogram_of(exec, tags, kTagBins)};
}

// Sets the pt of each jet to 0 if a lepton of pt > 10 is within 0.4 of it.
inline void drop_jets_near(const Exec& exec, const Particles& leptons, const Particles& jets, const Kokkos::View<float*>& pt) {
  const Column lepton_pt = leptons.pt, lepton_eta = leptons.eta, lepton_phi = leptons.phi, eta = jets.eta, phi = jets.phi;
  serrate::jagged_for_each(exec, serrate::cross(leptons.events, jets.events), KOKKOS_LAMBDA(Index, Index lepton, Index jet) {
    const bool is_near = separation(eta(jet) - lepton_eta(lepton), phi(jet) - lepton_phi(lepton)) < 0.4F * 0.4F;
    if (is_near && lepton_pt(lepton) > 10) Kokkos::atomic_store(&pt(jet), 0);
  });
}

// Each event's summed pt of the jets with pt > 30 that are near no lepton.
inline Histogram query7(const Exec& exec, const Events& events) {
  const auto pt = fresh<float>(exec, events.jets.pt.size());
  const auto is_fast = fresh<bool>(exec, pt.size());
  serrate::greater(exec, events.jets.pt, 30, is_fast);
  serrate::where(exec, is_fast, events.jets.pt, 0, pt);
  drop_jets_near(exec, events.muons, events.jets, pt);
  drop_jets_near(exec, events.electrons, events.jets, pt);
  const auto sums = fresh<float>(exec, events.met.size());
  serrate::jagged_sum(exec, pt, events.jets.events, sums);
  return histogram_of(exec, sums, kEnergyBins);
}

// The muons and then the electrons of the chosen events. An electron's charge is doubled, so two charges cancel only
// within one flavour.
inline Leptons leptons_of(const Exec& exec, const Events& events, const Kokkos::View<const Index*>& chosen) {
  const serrate::Plan muons = serrate::jagged_select(exec, events.muons.events, chosen);
  const serrate::Plan electrons = serrate::jagged_select(exec, events.electrons.events, chosen);
  const serrate::Concatenation both = serrate::jagged_concat(exec, muons.offsets(), electrons.offsets());
  const auto joined = [&]<class T>(const Kokkos::View<const T*>& of_muons, const Kokkos::View<const T*>& of_electrons) {
    const auto out = fresh<T>(exec, both.offsets().total());
    serrate::jagged_apply(exec, both, applied(exec, muons, of_muons), applied(exec, electrons, of_electrons), out);
    return out;
  };
  const Leptons &m = events.muons, &e = events.electrons;
  const auto doubled = fresh<int>(exec, e.charge.size());
  serrate::mul(exec, e.charge, 2, doubled);
  return {{both.offsets(), joined(m.pt, e.pt), joined(m.eta, e.eta), joined(m.phi, e.phi), joined(m.mass, e.mass)},
          joined(m.charge, Kokkos::View<const int*>(doubled))};
}

// Sets aside the two leptons of one flavour and opposite charge whose mass is nearest 91.2, and takes the transverse
// mass of the missing energy and the fastest other lepton.
inline Histogram query8(const Exec& exec, const Events& events) {
  const serrate::Ranges muons = events.muons.events.ranges(), electrons = events.electrons.events.ranges();
  const auto chosen = events_where(exec, events, KOKKOS_LAMBDA(Index event) { return muons.length(event) + electrons.length(event) >= 3; });
  const Leptons leptons = leptons_of(exec, events, chosen);
  const Momenta momentum(exec, leptons);
  const auto charge = leptons.charge;
  const Column pt = leptons.pt, phi = leptons.phi, met = events.met, met_phi = events.met_phi;

  const auto pairs = fresh<Best>(exec, chosen.size());
  serrate::jagged_reduce<Nearest>(
      exec, serrate::combinations<2>(leptons.events),
      KOKKOS_LAMBDA(Index, Index i, Index j, Best & best) {
        if (charge(i) + charge(j) == 0) Nearest::join(best, {Kokkos::abs((momentum(i) + momentum(j)).mass() - 91.2F), {i, j}});
      },
      pairs);

  const auto masses = fresh<float>(exec, chosen.size());
  serrate::jagged_reduce<Nearest>(
      exec, leptons.events,
      KOKKOS_LAMBDA(Index list, Index, Index i, Best & fastest) {
        const Index* pair = pairs(list).rows;
        if (pair[0] >= 0 && i != pair[0] && i != pair[1]) Nearest::join(fastest, {-pt(i), {i}});
      },
      KOKKOS_LAMBDA(Index list, const Best& fastest) {
        const Index i = fastest.rows[0], event = chosen(list);
        masses(list) = i < 0 ? NAN : transverse_mass(pt(i), phi(i), met(event), met_phi(event));
      });
  return histogram_of(exec, masses, kEnergyBins);
}

}  // namespace adl
