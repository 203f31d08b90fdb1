#pragma once

#include <cstdint>
#include <optional>

#include <serrate/detail/ops.hpp>

#include "engine/lists/lists.hpp"

namespace serrate::detail {

// Fills `entries` with the offsets of the same lengths from row 0 on. It does not block.
Level level_from_zero(Exec exec, const char* op, const Lists& lists, std::int64_t* entries);

// scanned_level, as a step of another op. A bool length is 1 if its byte is not 0.
Level scanned_level_as(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries);

// The same for int32 and int64 on the host. It leaves lengths that may be bad to the general form.
std::optional<Level> host_scanned_level(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries);

// The same in teams. It always fills the entries, and leaves the checks of such lengths to the general form.
std::optional<Level> team_scanned_level(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries);

// Of entries from 0 that a kernel has been told to write. It blocks until that is done.
Level summed_level(Exec exec, const char* op, const std::int64_t* entries, std::int64_t size);

// Offsets::from_runs on the host, for at least one key.
Level host_level_of_runs(Exec exec, const char* op, const Tensor& keys, const Allocate& allocate);

}  // namespace serrate::detail
