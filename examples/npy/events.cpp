#include "events.hpp"

#include <stdexcept>
#include <string>

#include "npy.hpp"

namespace adl {
namespace {

using std::to_string;
using std::filesystem::path;

// `source` is what says how many values there must be.
void check_size(const path& file, std::size_t size, std::int64_t wanted, const std::string& source) {
  if (static_cast<std::int64_t>(size) == wanted) return;
  throw std::runtime_error(file.string() + " has " + to_string(size) + " values, but " + source + " " +
                           to_string(wanted));
}

ParticleColumns read_particles(const path& folder, const std::string& kind, std::int64_t events, npy::Holds holds) {
  const auto file = [&](const std::string& column) { return folder / (kind + "_" + column + ".npy"); };
  ParticleColumns particles;
  particles.lengths = npy::read_lengths(file("lengths"), holds, {.lists = events});
  if (std::ssize(particles.lengths) != events) {
    throw std::runtime_error(file("lengths").string() + " describes " + to_string(particles.lengths.size()) +
                             " events, but met.npy has " + to_string(events));
  }
  std::int64_t total = 0;
  for (const std::int64_t length : particles.lengths) {
    if (__builtin_add_overflow(total, length, &total))
      throw std::runtime_error(file("lengths").string() + " holds the impossible length " + to_string(length));
  }

  const std::string source = kind + "_lengths.npy describes";
  const auto floats = [&](const std::string& column) {
    std::vector<float> values = npy::read_floats(file(column));
    check_size(file(column), values.size(), total, source);
    return values;
  };
  particles.pt = floats("pt");
  particles.eta = floats("eta");
  particles.phi = floats("phi");
  particles.mass = floats("mass");
  if (kind == "jet") {
    particles.btag = floats("btag");
    return particles;
  }
  for (const std::int64_t charge : npy::read_integers(file("charge"))) {
    if (charge != 1 && charge != -1)
      throw std::runtime_error(file("charge").string() + " holds " + to_string(charge) +
                               ", but a charge must be 1 or -1");
    particles.charge.push_back(static_cast<int>(charge));
  }
  check_size(file("charge"), particles.charge.size(), total, source);
  return particles;
}

}  // namespace

EventColumns read_events(const path& folder, npy::Holds holds) {
  EventColumns events;
  events.met = npy::read_floats(folder / "met.npy");
  events.met_phi = npy::read_floats(folder / "met_phi.npy");
  const std::int64_t count = std::ssize(events.met);
  check_size(folder / "met_phi.npy", events.met_phi.size(), count, "met.npy has");
  events.jets = read_particles(folder, "jet", count, holds);
  events.muons = read_particles(folder, "muon", count, holds);
  events.electrons = read_particles(folder, "electron", count, holds);
  return events;
}

}  // namespace adl
