#pragma once

// The ADL queries 3 to 8 as the plain loop over events that a user would write. In double they check the example, and
// in float the benchmark races it against them.

#include <tuple>

#include "examples/adl.hpp"

namespace testbed {

template <class Real>
struct Momentum {
  Real x, y, z, energy;

  KOKKOS_FUNCTION Momentum operator+(const Momentum& b) const { return {x + b.x, y + b.y, z + b.z, energy + b.energy}; }
  KOKKOS_FUNCTION Real pt() const { return Kokkos::sqrt(x * x + y * y); }
  KOKKOS_FUNCTION Real mass() const {
    return Kokkos::sqrt(Kokkos::max(energy * energy - x * x - y * y - z * z, Real{0}));
  }

  static KOKKOS_FUNCTION Momentum of(Real pt, Real cos_phi, Real sin_phi, Real sinh_eta, Real mass) {
    const Real z = pt * sinh_eta;
    return {pt * cos_phi, pt * sin_phi, z, Kokkos::sqrt(pt * pt + z * z + mass * mass)};
  }
};

// The square of the distance in eta and phi.
template <class Real>
KOKKOS_FUNCTION Real separation(Real eta_apart, Real phi_apart) {
  const Real one_way = Kokkos::abs(phi_apart);
  const Real shorter_way = Kokkos::min(one_way, 2 * Kokkos::numbers::pi_v<Real> - one_way);
  return eta_apart * eta_apart + shorter_way * shorter_way;
}

template <class Real>
KOKKOS_FUNCTION Real transverse_mass(Real pt, Real phi, Real met, Real met_phi) {
  return Kokkos::sqrt(2 * pt * met * (1 - Kokkos::cos(phi - met_phi)));
}

// It chooses by an index, as a branch on `passes` would be mispredicted.
KOKKOS_INLINE_FUNCTION void add_value(Histogram& histogram, float value, Binning binning, bool passes = true) {
  const float from_low = value > binning.low ? value : binning.low;
  const float inside = from_low < binning.high ? from_low : binning.high;
  const auto bin = static_cast<int>((inside - binning.low) * (Binning::kBins / (binning.high - binning.low)));
  histogram.bins[bin < Binning::kBins ? bin : Binning::kBins - 1] += static_cast<int>(passes);
  const float terms[] = {0, value};
  histogram.sum += terms[static_cast<int>(passes)];
}

// Only query 6 has a second histogram.
struct TwoHistograms {
  Histogram first, second;

  KOKKOS_FUNCTION void operator+=(const TwoHistograms& other) {
    for (int bin = 0; bin < Binning::kBins; ++bin) {
      first.bins[bin] += other.first.bins[bin];
      second.bins[bin] += other.second.bins[bin];
    }
    first.sum += other.first.sum;
    second.sum += other.second.sum;
  }
};

template <class Real, int kQuery>
class AdlLoop {
 public:
  using Index = adl::Index;
  using value_type = TwoHistograms;

  explicit AdlLoop(const adl::Events& events)
      : jets_(events.jets),
        leptons_{Columns(events.muons), Columns(events.electrons)},
        btag_(events.jets.btag),
        charge_{events.muons.charge, events.electrons.charge},
        met_(events.met),
        met_phi_(events.met_phi) {}

  // Query 3 needs no lists, so it loops over the jets.
  Index size() const { return static_cast<Index>(kQuery == 3 ? jets_.pt.size() : met_.size()); }

  static KOKKOS_FUNCTION void init(TwoHistograms& both) { both = {}; }
  static KOKKOS_FUNCTION void join(TwoHistograms& both, const TwoHistograms& other) { both += other; }

  KOKKOS_FUNCTION void operator()(Index i, TwoHistograms& both) const {
    if constexpr (kQuery == 3) fill(both, jets_.pt(i), Kokkos::abs(jets_.eta(i)) < 1);
    if constexpr (kQuery == 4) two_fast_jets(i, both);
    if constexpr (kQuery == 5) z_boson(i, both);
    if constexpr (kQuery == 6) top_quark(i, both);
    if constexpr (kQuery == 7) isolated_jets(i, both);
    if constexpr (kQuery == 8) third_lepton(i, both);
  }

 private:
  struct Columns {
    explicit Columns(const adl::Particles& all)
        : offsets(all.events.view<Index, adl::Exec::memory_space>()),
          pt(all.pt),
          eta(all.eta),
          phi(all.phi),
          mass(all.mass) {}

    KOKKOS_FUNCTION Momentum<Real> momentum(Index i) const {
      return Momentum<Real>::of(pt(i), Kokkos::cos(Real{phi(i)}), Kokkos::sin(Real{phi(i)}), Kokkos::sinh(Real{eta(i)}),
                                mass(i));
    }

    Kokkos::View<const Index*> offsets;
    adl::Column pt, eta, phi, mass;
  };

  // The momenta of one event's particles. It computes those of the first few once, for all their combinations.
  class Momenta {
   public:
    KOKKOS_FUNCTION Momenta(const Columns& all, Index begin, Index end) : all_(all), begin_(begin) {
      for (Index i = begin; i < end && i - begin < kHeld; ++i) held_[i - begin] = all.momentum(i);
    }

    KOKKOS_FUNCTION Momentum<Real> operator()(Index i) const {
      return i - begin_ < kHeld ? held_[i - begin_] : all_.momentum(i);
    }

   private:
    static constexpr Index kHeld = 16;
    const Columns& all_;
    Index begin_;
    Momentum<Real> held_[kHeld];
  };

  static KOKKOS_FUNCTION void fill(TwoHistograms& both, Real value, bool passes = true) {
    add_value(both.first, static_cast<float>(value), {0, 200}, passes);
  }

  KOKKOS_FUNCTION void two_fast_jets(Index event, TwoHistograms& both) const {
    int fast = 0;
    for (Index i = jets_.offsets(event); i < jets_.offsets(event + 1); ++i) fast += jets_.pt(i) > 40 ? 1 : 0;
    fill(both, met_(event), fast >= 2);
  }

  KOKKOS_FUNCTION void z_boson(Index event, TwoHistograms& both) const {
    const Columns& muons = leptons_[0];
    for (Index i = muons.offsets(event), end = muons.offsets(event + 1); i < end; ++i) {
      for (Index j = i + 1; j < end; ++j) {
        if (charge_[0](i) == charge_[0](j)) continue;
        const Real mass = (muons.momentum(i) + muons.momentum(j)).mass();
        if (mass > 60 && mass < 120) return fill(both, met_(event));
      }
    }
  }

  KOKKOS_FUNCTION void top_quark(Index event, TwoHistograms& both) const {
    Real least = INFINITY;
    Real pt = 0;
    float tag = 0;
    const Index begin = jets_.offsets(event), end = jets_.offsets(event + 1);
    if (end - begin < 3) return;
    const Momenta momentum(jets_, begin, end);
    for (Index i = begin; i < end - 2; ++i) {
      const auto one = momentum(i);
      for (Index j = i + 1; j < end - 1; ++j) {
        const auto two = one + momentum(j);
        for (Index k = j + 1; k < end; ++k) {
          const auto three = two + momentum(k);
          const Real distance = Kokkos::abs(three.mass() - static_cast<Real>(172.5));
          if (distance >= least) continue;
          least = distance;
          pt = three.pt();
          tag = Kokkos::max({btag_(i), btag_(j), btag_(k)});
        }
      }
    }
    if (least == INFINITY) return;
    fill(both, pt);
    add_value(both.second, tag, {-1, 1});
  }

  KOKKOS_FUNCTION bool is_isolated(Index event, Index jet) const {
    for (const Columns& leptons : leptons_) {
      for (Index i = leptons.offsets(event); i < leptons.offsets(event + 1); ++i) {
        const Real apart = separation(Real{jets_.eta(jet)} - leptons.eta(i), Real{jets_.phi(jet)} - leptons.phi(i));
        if (apart < static_cast<Real>(0.16) && leptons.pt(i) > 10) return false;
      }
    }
    return true;
  }

  KOKKOS_FUNCTION void isolated_jets(Index event, TwoHistograms& both) const {
    Real sum = 0;
    for (Index jet = jets_.offsets(event); jet < jets_.offsets(event + 1); ++jet) {
      if (jets_.pt(jet) > 30 && is_isolated(event, jet)) sum += jets_.pt(jet);
    }
    fill(both, sum);
  }

  struct Pair {
    int flavour = -1;
    Index i = 0, j = 0;
  };

  KOKKOS_FUNCTION Pair pair_nearest_z(Index event) const {
    Pair pair;
    Real least = INFINITY;
    for (int flavour = 0; flavour < 2; ++flavour) {
      const Columns& leptons = leptons_[flavour];
      const Index begin = leptons.offsets(event), end = leptons.offsets(event + 1);
      if (end - begin < 2) continue;
      const Momenta momentum(leptons, begin, end);
      for (Index i = begin; i < end; ++i) {
        for (Index j = i + 1; j < end; ++j) {
          if (charge_[flavour](i) == charge_[flavour](j)) continue;
          const Real distance = Kokkos::abs((momentum(i) + momentum(j)).mass() - static_cast<Real>(91.2));
          if (distance >= least) continue;
          least = distance;
          pair = {flavour, i, j};
        }
      }
    }
    return pair;
  }

  KOKKOS_FUNCTION void third_lepton(Index event, TwoHistograms& both) const {
    Index count = 0;
    for (const Columns& leptons : leptons_) count += leptons.offsets(event + 1) - leptons.offsets(event);
    if (count < 3) return;
    const Pair pair = pair_nearest_z(event);
    if (pair.flavour < 0) return;
    Real pt = -1;
    Real phi = 0;
    for (int flavour = 0; flavour < 2; ++flavour) {
      const Columns& leptons = leptons_[flavour];
      for (Index i = leptons.offsets(event); i < leptons.offsets(event + 1); ++i) {
        if ((flavour == pair.flavour && (i == pair.i || i == pair.j)) || leptons.pt(i) <= pt) continue;
        pt = leptons.pt(i);
        phi = leptons.phi(i);
      }
    }
    fill(both, transverse_mass<Real>(pt, phi, met_(event), met_phi_(event)));
  }

  Columns jets_, leptons_[2];
  adl::Column btag_;
  Kokkos::View<const int*> charge_[2];
  adl::Column met_, met_phi_;
};

template <class Real, int kQuery>
TwoHistograms adl_by_a_loop(const adl::Events& events) {
  const AdlLoop<Real, kQuery> loop(events);
  TwoHistograms both;
  Kokkos::parallel_reduce("adl", Kokkos::RangePolicy<Kokkos::IndexType<adl::Index>>(0, loop.size()), loop, both);
  return both;
}

template <int kQuery>
TwoHistograms adl_by_serrate(const adl::Events& events) {
  const adl::Exec exec;
  TwoHistograms both;
  if constexpr (kQuery == 3) both.first = adl::query3(exec, events);
  if constexpr (kQuery == 4) both.first = adl::query4(exec, events);
  if constexpr (kQuery == 5) both.first = adl::query5(exec, events);
  if constexpr (kQuery == 6) std::tie(both.first, both.second) = adl::query6(exec, events);
  if constexpr (kQuery == 7) both.first = adl::query7(exec, events);
  if constexpr (kQuery == 8) both.first = adl::query8(exec, events);
  return both;
}

}  // namespace testbed
