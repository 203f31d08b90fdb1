#pragma once

// The columns of collision events, on the host.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "lengths.hpp"

namespace adl {

struct ParticleColumns {
  std::vector<std::int64_t> lengths;  // per event
  std::vector<float> pt, eta, phi, mass;
  std::vector<float> btag;  // of jets
  std::vector<int> charge;  // of leptons
};

struct EventColumns {
  ParticleColumns jets, muons, electrons;
  std::vector<float> met, met_phi;
};

// Errors name the file and the cause.
EventColumns read_events(const std::filesystem::path& folder, npy::Holds holds);

}  // namespace adl
