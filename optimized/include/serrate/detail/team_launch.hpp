#pragma once

// The one way in which the library and the patterns launch teams.

#include <cstddef>
#include <string>

#include <Kokkos_Core.hpp>

#include <serrate/error.hpp>

namespace serrate::detail {

// What a team of so many threads may ask of the smallest supported chip. Kokkos takes the rest of its 48 KiB: 8 bytes
// for each thread, and 32 more.
constexpr std::size_t most_team_scratch(int threads) { return (48 << 10) - 8 * std::size_t(threads) - 32; }

template <class Policy, class Functor>
void launch_team_policy(const std::string& label, const char* op, const Policy& teams, const Functor& functor) {
  // Without the hint a large functor goes through constant memory, which blocks.
  const auto hinted = Kokkos::Experimental::require(teams, Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  if constexpr (!Kokkos::SpaceAccessibility<typename Policy::execution_space, Kokkos::HostSpace>::accessible) {
    // Each of Kokkos 4.6's own refusals leaks one of its ten slots of team scratch, and later launches then hang.
    if (hinted.team_size_max(functor, Kokkos::ParallelForTag()) < teams.team_size()) {
      throw Error(std::string("serrate::") + op + ": this device cannot run a team of " +
                  std::to_string(teams.team_size()) + " threads with " + std::to_string(teams.scratch_size(0)) +
                  " bytes of shared memory; pass a host instance");
    }
  }
  Kokkos::parallel_for(label, hinted, functor);
}

}  // namespace serrate::detail
