#pragma once

#include <serrate/check/draw.hpp>

namespace properties {
using namespace serrate::check;
}
