#pragma once

#include <cstdint>
#include <vector>

#include <Kokkos_Core.hpp>

#include "bench/cub/jobs.hpp"

namespace bench::beside_cub {

// One column, and where Serrate leaves its results.
struct Column {
  Kokkos::View<const float*> values;
  Kokkos::View<const std::int64_t*> offsets;
  Kokkos::View<const bool*> mask;
  Kokkos::View<const float*> per_list, per_row;
  Kokkos::View<const std::int32_t*> positions;
};

std::vector<Peer> cub_peers(const std::string& op, const Column& column);

}  // namespace bench::beside_cub
