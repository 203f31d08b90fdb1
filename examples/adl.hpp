#pragma once

// The eight queries of IRIS-HEP's benchmarks for analysis description languages (ADL). Each fills a histogram.

#include <utility>

#include "collisions.hpp"
#include "histogram.hpp"

namespace adl {

inline constexpr Binning kEnergyBins = {0, 200}, kTagBins = {-1, 1};

// The reducer that keeps the first Vec whose component 0 is least. Its other components are NaN if there is none.
template <class Real>
struct Nearest {
  using value_type = serrate::Vec<Real, 3>;

  static KOKKOS_FUNCTION void init(value_type& best) { best = {INFINITY, NAN, NAN}; }
  static KOKKOS_FUNCTION void join(value_type& earlier, const value_type& later) {
    // It chooses by an index, as a branch would be mispredicted.
    const value_type* both[] = {&earlier, &later};
    earlier = *both[later[0] < earlier[0] ? 1 : 0];
  }
};

inline Histogram energies(const Exec& exec, const Column& values) {
  return histogram_of(exec, values.size(), kEnergyBins, SERRATE_LAMBDA(i) { return at(values, i); });
}

inline Histogram query1(const Exec& exec, const Events& events) { return energies(exec, events.met); }

inline Histogram query2(const Exec& exec, const Events& events) { return energies(exec, events.jets.pt); }

// The pt of jets with |eta| < 1.
inline Histogram query3(const Exec& exec, const Events& events) {
  const Column pt = events.jets.pt, eta = events.jets.eta;
  return histogram_of(
      exec, pt.size(), kEnergyBins,
      SERRATE_LAMBDA(jet) { return where(serrate::abs(at(eta, jet)) < 1, at(pt, jet), NAN); });
}

// The missing energy of events with two or more jets of pt > 40.
inline Histogram query4(const Exec& exec, const Events& events) {
  const Column pt = events.jets.pt, met = events.met;
  const auto fast = fresh<int>(exec, met.size());
  serrate::jagged_transform_reduce(
      exec, events.jets.events, SERRATE_LAMBDA(event, position, jet) { return at(pt, jet) > 40; }, fast);
  return histogram_of(
      exec, met.size(), kEnergyBins,
      SERRATE_LAMBDA(event) { return where(at(fast, event) >= 2, at(met, event), NAN); });
}

// The missing energy of events with two muons of opposite charge and a mass between 60 and 120.
inline Histogram query5(const Exec& exec, const Events& events) {
  const Momenta momentum(events.muons);
  const auto charge = events.muons.charge;
  const Column met = events.met;
  const auto has_z = fresh<bool>(exec, met.size());
  serrate::jagged_transform_reduce<Kokkos::LOr<bool>>(
      exec, serrate::combinations<2>(events.muons.events),
      SERRATE_LAMBDA(event, i, j) {
        return at(charge, i) != at(charge, j) && serrate::abs(mass_of(momentum(i) + momentum(j)) - 90) < 30;
      },
      has_z);
  return histogram_of(
      exec, met.size(), kEnergyBins, SERRATE_LAMBDA(event) { return where(at(has_z, event), at(met, event), NAN); });
}

inline Kokkos::View<Index*> rows_of(const Exec& exec, const serrate::Plan& plan) {
  const auto rows = fresh<Index>(exec, plan.offsets().total());
  plan.rows(exec, rows);
  return rows;
}

inline auto starts_of(const Particles& particles) { return particles.events.view<Index, Exec::memory_space>(); }

// The events for which a formula is true.
template <class Test>
Kokkos::View<Index*> events_where(const Exec& exec, const Events& events, const Test& test) {
  const auto passes = fresh<bool>(exec, events.met.size());
  serrate::transform(exec, test, passes);
  const auto all = serrate::Offsets::uniform(exec, 1, events.jets.events.size());
  return rows_of(exec, serrate::jagged_filter(exec, all, passes));
}

// The pt and the largest b-tag of the three jets whose mass is nearest 172.5.
inline std::pair<Histogram, Histogram> query6(const Exec& exec, const Events& events) {
  const auto starts = starts_of(events.jets);
  const auto has_three = SERRATE_LAMBDA(event) { return at(starts, event + 1) - at(starts, event) >= 3; };
  const serrate::Plan chosen = serrate::jagged_select(exec, events.jets.events, events_where(exec, events, has_three));
  const auto rows = rows_of(exec, chosen);

  // A jet is in several triples, so its momentum and its b-tag are gathered once.
  const Momenta momentum(events.jets);
  const Column btag = events.jets.btag;
  const auto p = fresh<serrate::Vec<float, 4>>(exec, rows.size());
  const auto tags = fresh<float>(exec, rows.size());
  serrate::transform(exec, SERRATE_LAMBDA(i) { return momentum(at(rows, i)); }, p);
  serrate::transform(exec, SERRATE_LAMBDA(i) { return at(btag, at(rows, i)); }, tags);

  const auto best = fresh<Nearest<float>::value_type>(exec, chosen.offsets().size());
  serrate::jagged_transform_reduce<Nearest<float>>(
      exec, serrate::combinations<3>(chosen.offsets()),
      SERRATE_LAMBDA(event, i, j, k) {
        const auto all = at(p, i) + at(p, j) + at(p, k);
        const auto tag = serrate::maximum(serrate::maximum(at(tags, i), at(tags, j)), at(tags, k));
        return serrate::Vec{serrate::abs(mass_of(all) - 172.5F), pt_of(all), tag};
      },
      best);
  return {histogram_of(
              exec, best.size(), kEnergyBins, SERRATE_LAMBDA(event) { return at(best, event)[1]; }),
          histogram_of(exec, best.size(), kTagBins, SERRATE_LAMBDA(event) { return at(best, event)[2]; })};
}

// Marks each jet that has a lepton of pt > 10 within 0.4 of it. That is a side effect, so it takes a pattern.
inline void mark_jets_near(const Exec& exec, const Particles& leptons, const Particles& jets,
                           const Kokkos::View<std::int8_t*>& is_near) {
  const Column lepton_pt = leptons.pt, lepton_eta = leptons.eta, lepton_phi = leptons.phi, eta = jets.eta,
               phi = jets.phi;
  serrate::jagged_for_each(
      exec, serrate::cross(leptons.events, jets.events), KOKKOS_LAMBDA(Index, Index lepton, Index jet) {
        constexpr float kPi = Kokkos::numbers::pi_v<float>;
        const float along = eta(jet) - lepton_eta(lepton);
        const float around = kPi - Kokkos::abs(kPi - Kokkos::abs(phi(jet) - lepton_phi(lepton)));
        const float margin = Kokkos::min(0.4F * 0.4F - along * along - around * around, lepton_pt(lepton) - 10);
        if (margin > 0) Kokkos::atomic_store(&is_near(jet), 1);
      });
}

// Each event's summed pt of the jets with pt > 30 that are near no lepton.
inline Histogram query7(const Exec& exec, const Events& events) {
  const Column pt = events.jets.pt;
  const Kokkos::View<std::int8_t*> is_near(Kokkos::view_alloc(exec, "is_near"), pt.size());
  mark_jets_near(exec, events.muons, events.jets, is_near);
  mark_jets_near(exec, events.electrons, events.jets, is_near);
  const auto sums = fresh<float>(exec, events.met.size());
  serrate::jagged_transform_reduce(
      exec, events.jets.events,
      SERRATE_LAMBDA(event, position, jet) { return where(at(pt, jet) > 30 && !at(is_near, jet), at(pt, jet), 0); },
      sums);
  return energies(exec, sums);
}

// The leptons of one flavour in some events, and each event's pair of opposite charge whose mass is nearest 91.2.
struct Flavour {
  serrate::Offsets events;
  Kokkos::View<float* [5], Kokkos::LayoutLeft> leptons;  // {pt, eta, phi, mass, charge}
  Kokkos::View<Nearest<double>::value_type*> pairs;      // {the distance, one row, the other}
};

inline Flavour flavour_in(const Exec& exec, const Leptons& all, const Kokkos::View<const Index*>& events) {
  const serrate::Plan chosen = serrate::jagged_select(exec, all.events, events);
  const auto rows = rows_of(exec, chosen);
  const Column pt = all.pt, eta = all.eta, phi = all.phi, mass = all.mass;
  const auto charge = all.charge;
  const decltype(Flavour::leptons) leptons(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "adl"), rows.size());
  serrate::transform(
      exec,
      SERRATE_LAMBDA(i) {
        const auto row = at(rows, i);
        return serrate::Vec{at(pt, row), at(eta, row), at(phi, row), at(mass, row), at(charge, row)};
      },
      leptons);

  const auto pairs = fresh<Nearest<double>::value_type>(exec, events.size());
  serrate::jagged_transform_reduce<Nearest<double>>(
      exec, serrate::combinations<2>(chosen.offsets()),
      SERRATE_LAMBDA(event, i, j) {
        const auto a = at(leptons, i);
        const auto b = at(leptons, j);
        const auto both = momentum_of(a[0], a[1], a[2], a[3]) + momentum_of(b[0], b[1], b[2], b[3]);
        const auto distance = where(a[4] != b[4], serrate::abs(mass_of(both) - 91.2F), INFINITY);
        return serrate::Vec{serrate::as<double>(distance), i, j};
      },
      pairs);
  return {chosen.offsets(), leptons, pairs};
}

// Each event's fastest lepton of one flavour, apart from a pair that beats the other flavour's: {-pt, pt, phi}.
inline Kokkos::View<Nearest<float>::value_type*> fastest_others(const Exec& exec, const Flavour& own,
                                                                const Flavour& other, bool wins_ties) {
  const auto leptons = own.leptons;
  const auto pairs = own.pairs, rivals = other.pairs;
  const auto fastest = fresh<Nearest<float>::value_type>(exec, pairs.size());
  serrate::jagged_transform_reduce<Nearest<float>>(
      exec, own.events,
      SERRATE_LAMBDA(event, position, i) {
        const auto pair = at(pairs, event), rival = at(rivals, event);
        const auto wins = pair[0] < rival[0] || (wins_ties && pair[0] == rival[0]);
        const auto pt = at(leptons, i, 0), phi = at(leptons, i, 2);
        return serrate::Vec{where(wins && (i == pair[1] || i == pair[2]), INFINITY, -pt), pt, phi};
      },
      fastest);
  return fastest;
}

// Sets aside the two leptons of one flavour and opposite charge whose mass is nearest 91.2, and takes the transverse
// mass of the missing energy and the fastest other lepton.
inline Histogram query8(const Exec& exec, const Events& events) {
  const auto a = starts_of(events.muons), b = starts_of(events.electrons);
  const auto has_three = SERRATE_LAMBDA(i) { return at(a, i + 1) - at(a, i) + at(b, i + 1) - at(b, i) >= 3; };
  const auto chosen = events_where(exec, events, has_three);
  const Flavour muons = flavour_in(exec, events.muons, chosen), electrons = flavour_in(exec, events.electrons, chosen);
  const auto muon = fastest_others(exec, muons, electrons, true),
             electron = fastest_others(exec, electrons, muons, false);

  const auto muon_pairs = muons.pairs, electron_pairs = electrons.pairs;
  const Column met = events.met, met_phi = events.met_phi;
  const auto masses = fresh<float>(exec, chosen.size());
  serrate::transform(
      exec,
      SERRATE_LAMBDA(i) {
        const auto lepton = where(at(electron, i)[0] < at(muon, i)[0], at(electron, i), at(muon, i));
        const auto event = at(chosen, i);
        const auto opening = 1 - serrate::cos(lepton[2] - at(met_phi, event));
        const auto has_pair = at(muon_pairs, i)[0] < INFINITY || at(electron_pairs, i)[0] < INFINITY;
        return where(has_pair, serrate::sqrt(2 * lepton[1] * at(met, event) * opening), NAN);
      },
      masses);
  return energies(exec, masses);
}

}  // namespace adl
