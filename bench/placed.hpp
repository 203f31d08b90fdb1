#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bench/operands.hpp"

namespace bench {

// From the first element to just past the last.
std::vector<std::byte> bytes_in(const Region& region);

// A call in plain memory of the execution space, repeated along its slowest axis but for the input named `once`. Only
// its Offsets are filled at first.
class Placed : public Arguments {
 public:
  explicit Placed(const Call& of, std::int64_t repeats = 1, const std::string& once = "");

  // With the call's own bits, which may be abridged, or else zeros.
  void fill() const;
  // With those of one repeat.
  void fill(const Arguments& repeat) const;

 private:
  std::vector<Memory> memory_;
};

}  // namespace bench
