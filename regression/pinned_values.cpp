#include "regression/pinned_values.hpp"

namespace regression {

using testbed::Type;

const std::vector<Pinned>& pinned_values() {
  static const std::vector<Pinned> all = {
#include "regression/pinned_values.inc"
  };
  return all;
}

std::string place_of(const Pinned& pinned) {
  constexpr int kFirstLine = 3;
  return pinned.op + " at line " + std::to_string(&pinned - pinned_values().data() + kFirstLine) +
         " of pinned_values.inc";
}

}  // namespace regression
