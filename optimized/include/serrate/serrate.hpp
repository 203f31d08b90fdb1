#pragma once

#include <serrate/elementwise.hpp>
#include <serrate/error.hpp>
#include <serrate/half.hpp>
#include <serrate/indexing.hpp>
#include <serrate/offsets.hpp>
#include <serrate/padding.hpp>
#include <serrate/patterns.hpp>
#include <serrate/products.hpp>
#include <serrate/reduce.hpp>
#include <serrate/scan.hpp>
#include <serrate/scratch.hpp>
#include <serrate/selection.hpp>
#include <serrate/sort.hpp>
#include <serrate/version.hpp>
