#pragma once

// Another name, for the programs that include it.
#include <serrate/selection.hpp>
