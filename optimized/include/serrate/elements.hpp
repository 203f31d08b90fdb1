#pragma once

// Another name, for the programs that include it.
#include <serrate/indexing.hpp>
#include <serrate/sort.hpp>
