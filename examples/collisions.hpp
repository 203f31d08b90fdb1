#pragma once

// Collision events as columns, and the four-momenta of their particles. Energies are in GeV, and angles in radians.

#include <serrate/serrate.hpp>

namespace adl {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Column = Kokkos::View<const float*>;

struct Particles {
  serrate::Offsets events;
  Column pt, eta, phi, mass;
};

struct Jets : Particles {
  Column btag;
};

struct Leptons : Particles {
  Kokkos::View<const int*> charge;
};

struct Events {
  Jets jets;
  Leptons muons, electrons;
  Column met, met_phi;  // the missing transverse energy and its azimuth
};

template <class T>
Kokkos::View<T*> fresh(const Exec& exec, std::size_t size) {
  return Kokkos::View<T*>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "adl"), size);
}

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

// The costly functions are computed beforehand, by whole columns and in SIMD.
class Momenta {
 public:
  Momenta(const Exec& exec, const Particles& particles)
      : pt_(particles.pt),
        mass_(particles.mass),
        cos_(fresh<float>(exec, pt_.size())),
        sin_(fresh<float>(exec, pt_.size())),
        sinh_(fresh<float>(exec, pt_.size())) {
    serrate::cos(exec, particles.phi, cos_);
    serrate::sin(exec, particles.phi, sin_);
    serrate::sinh(exec, particles.eta, sinh_);
  }

  KOKKOS_FUNCTION Momentum<float> operator()(Index i) const {
    return Momentum<float>::of(pt_(i), cos_(i), sin_(i), sinh_(i), mass_(i));
  }

 private:
  Column pt_, mass_;
  Kokkos::View<float*> cos_, sin_, sinh_;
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

}  // namespace adl
