#pragma once

#include <serrate/check/array.hpp>

#include "testing/dtype.hpp"
