#pragma once

#include <cstdint>

#include <serrate/detail/tensor.hpp>

namespace serrate::detail {

enum class Overlap : std::uint8_t { no, yes, undecided };

// Both take tensors that are not empty, and search for a bounded time.
Overlap overlap(const Tensor& a, const Tensor& b);
Overlap self_overlap(const Tensor& tensor);

}  // namespace serrate::detail
