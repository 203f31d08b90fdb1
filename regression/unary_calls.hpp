#pragma once

// The public unary functions by name, so that their many instances are compiled once.

#include <string>

#include "testing/guarded.hpp"

namespace regression {

// On floating regions of rank 1, and on the current path.
void call_unary(const std::string& op, const testbed::Region& x, const testbed::Region& out);

// What is wrong with the op's result on some path, or with `pinned` as the reference judges it, or nothing.
std::string fault_in_unary(const std::string& op, const testbed::Array& x, const testbed::Array& pinned,
                           const testbed::Layout& layout_of_x = {});
std::string fault_in_unary(const std::string& op, const testbed::Array& x);

}  // namespace regression
