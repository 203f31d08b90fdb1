#pragma once

#include <cstdint>
#include <optional>

#include <serrate/detail/tensor.hpp>

namespace serrate::detail {

// scanned_level, as a step of another op. A bool length is 1 if its byte is not 0.
Level scanned_level_as(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries);

// The same for int32 and int64 on the host. It leaves lengths that may be bad to the general form.
std::optional<Level> host_scanned_level(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries);

}  // namespace serrate::detail
