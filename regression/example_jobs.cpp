// The examples that hold code of their own, against plain loops.

#include <cmath>

#include <gmock/gmock.h>

#include "examples/event_views.hpp"
#include "examples/particles.hpp"
#include "regression/views.hpp"
#include "testing/adl_loops.hpp"
#include "testing/events.hpp"
#include "testing/random.hpp"

namespace regression {
namespace {

void expect_same(const Histogram& actual, const Histogram& expected) {
  for (int bin = 0; bin < Binning::kBins; ++bin) EXPECT_EQ(actual.bins[bin], expected.bins[bin]) << "in bin " << bin;
  EXPECT_NEAR(actual.sum, expected.sum, 1e-5 * std::abs(expected.sum));
}

template <int kQuery>
void expect_as_the_loop(const adl::Events& events) {
  SCOPED_TRACE(kQuery);
  const testbed::TwoHistograms expected = testbed::adl_by_a_loop<double, kQuery>(events);
  const testbed::TwoHistograms actual = testbed::adl_by_serrate<kQuery>(events);
  EXPECT_GT(expected.first.count(), 50);
  expect_same(actual.first, expected.first);
  expect_same(actual.second, expected.second);
}

TEST(Job, AdlQueries) {
  const adl::Events events = adl::to_views(Exec(), testbed::drawn_events(3000));
  expect_as_the_loop<3>(events);
  expect_as_the_loop<4>(events);
  expect_as_the_loop<5>(events);
  expect_as_the_loop<6>(events);
  expect_as_the_loop<7>(events);
  expect_as_the_loop<8>(events);
}

TEST(Job, Particles) {
  using particles::Vector;
  constexpr double kWidth = 9;
  testbed::Random random(1);
  std::vector<Vector> positions(500);
  for (Vector& at : positions) at = {random.between(0, kWidth), random.between(0, kWidth), random.between(0, kWidth)};
  positions[0] = {kWidth, 0, kWidth};

  const auto view = to_view("positions", positions);
  const particles::Neighbours neighbours = particles::find_neighbours(Exec(), view, kWidth);
  const Kokkos::View<Vector*> forces("forces", positions.size());
  particles::sum_forces(Exec(), view, neighbours, forces);
  const auto actual = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), forces);

  std::int64_t pairs = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    Vector expected{};
    double magnitude = 0;
    for (std::size_t j = 0; j < positions.size(); ++j) {
      const Vector apart = positions[i] - positions[j];
      const double distance = std::hypot(apart[0], apart[1], apart[2]);
      if (j == i || distance >= particles::kCutoff) continue;
      const double scale = 48 * std::pow(distance, -14) - 24 * std::pow(distance, -8);
      expected += scale * apart;
      magnitude += std::abs(scale) * distance;
      ++pairs;
    }
    EXPECT_LE(norm(actual(i) - expected), 1e-12 * magnitude) << "on particle " << i;
  }
  EXPECT_EQ(neighbours.lists.total(), pairs);
}

}  // namespace
}  // namespace regression
