#pragma once

#include <serrate/detail/visibility.hpp>

namespace serrate::detail {

// A Kokkos profiling region named serrate::<op>, if a tool is loaded. A tool has one stack of regions, so there is none
// inside the caller's OpenMP region.
class Region {
 public:
  explicit Region(const char* op) : is_open_(open(op)) {}
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() {
    if (is_open_) close();
  }

 private:
  SERRATE_EXPORT static bool open(const char* op);
  SERRATE_EXPORT static void close();

  bool is_open_;
};

}  // namespace serrate::detail
