#pragma once

#include <serrate/arithmetic.hpp>
#include <serrate/elements.hpp>
#include <serrate/error.hpp>
#include <serrate/for_each.hpp>
#include <serrate/half.hpp>
#include <serrate/indexing.hpp>
#include <serrate/jagged.hpp>
#include <serrate/masking.hpp>
#include <serrate/offsets.hpp>
#include <serrate/partition.hpp>
#include <serrate/plans.hpp>
#include <serrate/products.hpp>
#include <serrate/reductions.hpp>
#include <serrate/softmax.hpp>
#include <serrate/unary.hpp>
#include <serrate/version.hpp>
