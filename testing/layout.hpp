#pragma once

#include <serrate/check/layout.hpp>

#include "testing/array.hpp"
