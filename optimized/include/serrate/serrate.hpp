#pragma once

#include <serrate/error.hpp>
#include <serrate/half.hpp>
#include <serrate/indexing.hpp>
#include <serrate/jagged.hpp>
#include <serrate/masking.hpp>
#include <serrate/offsets.hpp>
#include <serrate/unary.hpp>
#include <serrate/version.hpp>
