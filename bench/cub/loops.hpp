#pragma once

// The loops that a Kokkos programmer writes for a GPU. They write where Serrate's calls do.

#include <memory>

#include "bench/cub/arguments.hpp"

namespace bench::beside_cub {

// None for the sorts, and none with a thread or warp per list if one would take over 2^20 rows.
std::vector<Peer> hand_loops(const Job& job, const std::shared_ptr<Arguments>& arguments);

}  // namespace bench::beside_cub
