#pragma once

#include "collisions.hpp"
#include "columns.hpp"
#include "npy/events.hpp"

namespace adl {

inline Particles to_views(const Exec& exec, const ParticleColumns& columns) {
  return {serrate::Offsets::from_lengths(exec, to_view("lengths", columns.lengths)), to_view("pt", columns.pt),
          to_view("eta", columns.eta), to_view("phi", columns.phi), to_view("mass", columns.mass)};
}

inline Events to_views(const Exec& exec, const EventColumns& columns) {
  return {.jets = {to_views(exec, columns.jets), to_view("btag", columns.jets.btag)},
          .muons = {to_views(exec, columns.muons), to_view("charge", columns.muons.charge)},
          .electrons = {to_views(exec, columns.electrons), to_view("charge", columns.electrons.charge)},
          .met = to_view("met", columns.met),
          .met_phi = to_view("met_phi", columns.met_phi)};
}

}  // namespace adl
