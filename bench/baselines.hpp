#pragma once

// What a workload is measured against.

#include <cstddef>

#include "bench/operands.hpp"

namespace bench {

// memcpy, split evenly between the threads or on this one. On a device, deep_copy.
void plain_copy(std::byte* to, const std::byte* from, std::size_t size, bool threaded);

// The loop that a Kokkos user would write for this call, or null where the benchmark has none.
using HandLoop = void (*)(const Operands&);
HandLoop hand_loop(const Call& call);

}  // namespace bench
