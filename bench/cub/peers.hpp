#pragma once

#include <string>
#include <vector>

#include "bench/cub/arguments.hpp"

namespace bench::beside_cub {

// For one column. There are none without CUDA.
std::vector<Peer> cub_peers(const std::string& op, const Arguments& arguments);

}  // namespace bench::beside_cub
