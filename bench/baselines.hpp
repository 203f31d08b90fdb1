#pragma once

// What a workload is measured against, apart from its hand loop.

#include <cstddef>

#include "bench/operands.hpp"

namespace bench {

// memcpy, split evenly between the threads or on this one. On a device, deep_copy.
void plain_copy(std::byte* to, const std::byte* from, std::size_t size, bool threaded);

// A loop over glibc's vector function for this call, in the instruction set that Serrate uses. It is empty unless the
// call is a math function of contiguous floats or doubles, and this machine's libmvec has that.
Run libmvec_loop(const Call& call);

// A loop over Highway's VQSort. It is empty unless the call is a sort of contiguous 32- or 64-bit elements on the host,
// or an argsort or top-k of 32-bit ones.
Run vqsort_loop(const Call& call);

}  // namespace bench
