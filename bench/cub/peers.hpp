#pragma once

#include <vector>

#include "bench/cub/arguments.hpp"

namespace bench::beside_cub {

// The peers refer to the arguments, which must outlive them.
using CubCalls = std::vector<Peer> (*)(const Arguments&);

// For one column. All are null without CUDA.
struct Cub {
  CubCalls sum, cumsum, filter, sort, argsort, bincount, bincount_one_key;
};

Cub cub_calls();

}  // namespace bench::beside_cub
