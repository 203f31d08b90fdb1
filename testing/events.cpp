#include "testing/events.hpp"

#include <cmath>
#include <numeric>

#include "testing/random.hpp"

namespace testbed {
namespace {

using adl::ParticleColumns;

float drawn_energy(Random& random) { return static_cast<float>(5 - 45 * std::log(random.between(1e-6, 1))); }
float drawn_angle(Random& random) { return static_cast<float>(random.between(-3.14, 3.14)); }

ParticleColumns drawn_particles(const Shape& lengths, Random& random) {
  ParticleColumns particles;
  particles.lengths = lengths;
  for (std::int64_t left = std::reduce(lengths.begin(), lengths.end()); left > 0; --left) {
    particles.pt.push_back(drawn_energy(random));
    particles.eta.push_back(static_cast<float>(random.between(-2.2, 2.2)));
    particles.phi.push_back(drawn_angle(random));
    particles.mass.push_back(static_cast<float>(random.between(0, 10)));
    particles.btag.push_back(static_cast<float>(random.between(-1, 1)));
    particles.charge.push_back(random.below(2) == 0 ? -1 : 1);
  }
  return particles;
}

ParticleColumns particles_in(const ParticleColumns& all, const Integers& events) {
  Integers starts(all.lengths.size());
  std::exclusive_scan(all.lengths.begin(), all.lengths.end(), starts.begin(), std::int64_t{0});
  const auto chosen = [&]<class T>(const std::vector<T>& column) {
    std::vector<T> values;
    if (column.empty()) return values;
    for (const std::int64_t event : events)
      values.insert(values.end(), column.begin() + starts[event], column.begin() + starts[event] + all.lengths[event]);
    return values;
  };
  Integers lengths;
  for (const std::int64_t event : events) lengths.push_back(all.lengths[event]);
  return {lengths,          chosen(all.pt),   chosen(all.eta),   chosen(all.phi),
          chosen(all.mass), chosen(all.btag), chosen(all.charge)};
}

}  // namespace

adl::EventColumns drawn_events(std::int64_t count) {
  Random random(1);
  Shape muons;
  Shape electrons;
  adl::EventColumns events;
  for (std::int64_t event = 0; event < count; ++event) {
    const std::int64_t percentile = random.below(100);
    muons.push_back(percentile < 2 ? 0 : percentile < 42 ? 1 : percentile < 98 ? 2 : percentile - 95);
    electrons.push_back(random.below(100) < 5 ? 1 + random.below(2) : 0);
    events.met.push_back(drawn_energy(random));
    events.met_phi.push_back(drawn_angle(random));
  }
  events.jets = drawn_particles(poisson_lengths(count, 1.15), random);
  events.muons = drawn_particles(muons, random);
  events.electrons = drawn_particles(electrons, random);
  return events;
}

adl::EventColumns resampled_events(const adl::EventColumns& events, std::int64_t count) {
  Random random(1);
  Integers chosen(count);
  adl::EventColumns result;
  for (std::int64_t& event : chosen) {
    event = random.below(std::ssize(events.met));
    result.met.push_back(events.met[event]);
    result.met_phi.push_back(events.met_phi[event]);
  }
  result.jets = particles_in(events.jets, chosen);
  result.muons = particles_in(events.muons, chosen);
  result.electrons = particles_in(events.electrons, chosen);
  return result;
}

}  // namespace testbed
