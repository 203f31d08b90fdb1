// A team that the device cannot run is Serrate's own error, and later launches still work.

#include <serrate/detail/team_launch.hpp>

#include "regression/errors.hpp"
#include "regression/views.hpp"

namespace regression {

struct CountTeams {
  Kokkos::View<int*> count;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<Exec>::member_type& team) const {
    if (team.team_rank() == 0) Kokkos::atomic_add(&count[0], 1);
  }
};

TEST(Teams, TooMuchScratchIsRefusedMoreOftenThanKokkosHasSlots) {
  if (Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible) GTEST_SKIP() << "only a device refuses";
  constexpr int kThreads = 128;
  const CountTeams kernel{Kokkos::View<int*>("count", 1)};
  const auto launch = [&](std::size_t bytes) {
    Kokkos::TeamPolicy<Exec> teams(3, kThreads);
    teams.set_scratch_size(0, Kokkos::PerTeam(bytes));
    serrate::detail::launch_team_policy("", "sum", teams, kernel);
  };
  for (int i = 0; i < 12; ++i)
    EXPECT_THAT([&] { launch(64 << 10); }, fails_with("sum: this device cannot run a team of 128 threads with 65536"));
  launch(serrate::detail::most_team_scratch(kThreads));
  EXPECT_EQ(values_of(kernel.count), Values{3});
}

}  // namespace regression
