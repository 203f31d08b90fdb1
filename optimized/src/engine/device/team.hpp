#pragma once

// Kernels whose threads cooperate. Such a kernel is a sequence of phases with a barrier after each, and all else in it
// is the same for the whole team. A device has a thread for each lane. On the host one thread plays the lanes in turn.
//
// A kernel has kLanes, teams(), operator()(team), and the types Shared, of the team's scratch, and Lane, of what one
// lane keeps between phases.

#include <algorithm>
#include <cstdint>

#include "engine/device/launch.hpp"
#include "engine/host/workspace.hpp"

#ifdef SERRATE_HAS_DEVICE
#include <serrate/detail/team_launch.hpp>
#endif

namespace serrate::detail {

struct NoLaneState {};

// How many of a kernel's threads a multiprocessor must hold, which limits their registers.
template <class Kernel>
inline constexpr int kLeastThreads = 512;

template <class Kernel>
struct HostTeam {
  std::int64_t rank;
  typename Kernel::Shared& shared;
  typename Kernel::Lane* lanes;

  // Calls f(lane) for the first `count` lanes.
  template <class F>
  SERRATE_INLINE void phase(int count, const F& f) const {
    for (int lane = 0; lane < count && lane < Kernel::kLanes; ++lane) f(lane);
  }

  SERRATE_INLINE typename Kernel::Lane& own(int lane) const { return lanes[lane]; }

  // For words of the scratch that several lanes change in one phase.
  static SERRATE_INLINE void add(unsigned& word, unsigned more) { word += more; }
  static SERRATE_INLINE unsigned fetch_add(unsigned& word, unsigned more) { return (word += more) - more; }
  static SERRATE_INLINE void put(std::int64_t& word, std::int64_t value) { word = value; }
  static SERRATE_INLINE void set_bits(unsigned& word, unsigned bits) { word |= bits; }
  template <class Word>
  static SERRATE_INLINE void raise(Word& word, Word least) {
    word = word < least ? least : word;
  }
};

#ifdef SERRATE_HAS_DEVICE
template <class Kernel>
struct DeviceTeam {
  using Member = Kokkos::TeamPolicy<DeviceExec>::member_type;

  std::int64_t rank;
  typename Kernel::Shared& shared;
  typename Kernel::Lane& lane_state;
  const Member& member;

  template <class F>
  SERRATE_INLINE void phase(int count, const F& f) const {
    if (member.team_rank() < count) f(member.team_rank());
#ifdef __CUDA_ARCH__
    __syncthreads();  // Kokkos's barrier first asks how the block is shaped
#else
    member.team_barrier();
#endif
  }

  SERRATE_INLINE typename Kernel::Lane& own(int /*lane*/) const { return lane_state; }

  static SERRATE_INLINE void add(unsigned& word, unsigned more) { Kokkos::atomic_add(&word, more); }
  static SERRATE_INLINE unsigned fetch_add(unsigned& word, unsigned more) {
    return Kokkos::atomic_fetch_add(&word, more);
  }
  static SERRATE_INLINE void put(std::int64_t& word, std::int64_t value) { Kokkos::atomic_exchange(&word, value); }
  static SERRATE_INLINE void set_bits(unsigned& word, unsigned bits) { Kokkos::atomic_or(&word, bits); }
  template <class Word>
  static SERRATE_INLINE void raise(Word& word, Word least) {
    Kokkos::atomic_max(&word, least);
  }
};

template <class Kernel>
struct InTeams {
  using Shared = typename Kernel::Shared;
  static constexpr std::size_t kScratchBytes = sizeof(Shared) + alignof(Shared);
  static_assert(kScratchBytes <= most_team_scratch(Kernel::kLanes), "a team's scratch must fit the smallest chip");

  Kernel kernel;
  std::int64_t first_rank;

  KOKKOS_INLINE_FUNCTION void operator()(const typename DeviceTeam<Kernel>::Member& member) const {
    void* memory = member.team_scratch(0).get_shmem_aligned(sizeof(Shared), alignof(Shared));
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(memory));
#endif
    typename Kernel::Lane lane_state;
    kernel(DeviceTeam<Kernel>{first_rank + member.league_rank(), *static_cast<Shared*>(memory), lane_state, member});
    member.team_barrier();  // the threads may go on to play another team
  }
};

template <class Kernel>
void launch_device_teams(Exec exec, const char* op, const Kernel& kernel) {
  // Room for one team of that many threads limits the registers as room for several of ours would. But Kokkos refuses a
  // launch unless all those teams' scratch fits a multiprocessor, which on most chips it does not.
  using Policy = Kokkos::TeamPolicy<DeviceExec, Kokkos::LaunchBounds<kLeastThreads<Kernel>, 1>>;
  // Kokkos adds the number of teams to a rank, in an int.
  const std::int64_t most = tuned_limit(1 << 30, 100);
  for (std::int64_t first = 0; first < kernel.teams(); first += most) {
    const auto teams = static_cast<int>(std::min(kernel.teams() - first, most));
    Policy policy(*static_cast<const DeviceExec*>(exec.instance), teams, Kernel::kLanes);
    policy.set_scratch_size(0, Kokkos::PerTeam(InTeams<Kernel>::kScratchBytes));
    launch_team_policy(label(op), op, policy, InTeams<Kernel>{kernel, first});
  }
}
#endif

template <class Kernel>
void launch_teams([[maybe_unused]] Exec exec, [[maybe_unused]] const char* op, [[maybe_unused]] const Kernel& kernel) {
#ifdef SERRATE_HAS_DEVICE
  if (exec.space == Space::device) return launch_device_teams(exec, op, kernel);
#endif
#ifdef SERRATE_HOST_PLAYS_TEAMS
  struct Memory {
    typename Kernel::Shared shared;
    typename Kernel::Lane lanes[Kernel::kLanes];
  };
  constexpr std::int64_t kCostPerTeam = 128 << 10;
  for_each_chunk(exec, op, kernel.teams(), kCostPerTeam, [&](std::int64_t begin, std::int64_t end) {
    const Workspace<Memory> memory;
    for (std::int64_t rank = begin; rank < end; ++rank) {
      kernel(HostTeam<Kernel>{rank, memory->shared, memory->lanes});
    }
  });
#else
  unreachable();
#endif
}

}  // namespace serrate::detail
