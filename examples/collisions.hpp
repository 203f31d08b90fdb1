#pragma once

// Collision events as columns, and the four-momenta of their particles. Energies are in GeV, and angles in radians.

#include <serrate/serrate.hpp>

namespace adl {

using serrate::at;
using serrate::where;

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

// These take lanes or plain numbers, so both a formula and any other kernel may call them.

// (x, y, z, energy).
template <class Real>
KOKKOS_FUNCTION auto momentum_of(const Real& pt, const Real& eta, const Real& phi, const Real& mass) {
  const auto z = pt * serrate::sinh(eta);
  return serrate::Vec{pt * serrate::cos(phi), pt * serrate::sin(phi), z, serrate::sqrt(pt * pt + z * z + mass * mass)};
}

template <class Real>
KOKKOS_FUNCTION auto pt_of(const serrate::Vec<Real, 4>& p) {
  return serrate::sqrt(p[0] * p[0] + p[1] * p[1]);
}

template <class Real>
KOKKOS_FUNCTION auto mass_of(const serrate::Vec<Real, 4>& p) {
  return serrate::sqrt(serrate::maximum(p[3] * p[3] - p[0] * p[0] - p[1] * p[1] - p[2] * p[2], 0));
}

// The columns of some particles, without their Offsets, which a kernel cannot capture.
class Momenta {
 public:
  explicit Momenta(const Particles& all) : pt_(all.pt), eta_(all.eta), phi_(all.phi), mass_(all.mass) {}

  template <class Row>
  KOKKOS_FUNCTION auto operator()(const Row& i) const {
    return momentum_of(at(pt_, i), at(eta_, i), at(phi_, i), at(mass_, i));
  }

 private:
  Column pt_, eta_, phi_, mass_;
};

}  // namespace adl
