#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "case.hpp"

namespace serrate::check::detail {

enum class Side : std::uint8_t { kernel, reference };

// What one call in guarded memory did.
struct Run {
  std::vector<Array> before, after;  // of each argument
  std::string fault;                 // an exception, or a byte that it had no right to change
};

Run run_guarded(const Subject& subject, Side side, const Case& given);

}  // namespace serrate::check::detail
