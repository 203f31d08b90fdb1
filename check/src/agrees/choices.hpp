#pragma once

#include <vector>

#include <serrate/check/draw.hpp>

#include "case.hpp"

namespace serrate::check::detail {

Gen<Choices> choices_for(const std::vector<Parameter>& parameters);

}  // namespace serrate::check::detail
