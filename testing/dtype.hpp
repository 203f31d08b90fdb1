#pragma once

#include <serrate/check/dtype.hpp>

namespace testbed {
using namespace serrate::check;
}
