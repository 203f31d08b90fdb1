#pragma once

// Cases in words.

#include <cstddef>
#include <string>
#include <vector>

#include "case.hpp"

namespace serrate::check::detail {

// With the fewest digits that read back as the same number.
std::string number_text(Type type, Bits bits);
// Such as y(2, 0), of a position in row-major order.
std::string element_text(const std::string& name, const Shape& shape, std::size_t position);

// The extents, and a line for each argument. It goes on a sentence that names the case.
std::string case_text(const std::vector<Parameter>& parameters, const Case& given);
std::string replay_text(const Settings& settings);

}  // namespace serrate::check::detail
