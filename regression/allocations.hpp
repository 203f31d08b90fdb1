#pragma once

#include <cstdint>

namespace regression {

// How often this program has called operator new.
std::int64_t heap_allocations();

}  // namespace regression
