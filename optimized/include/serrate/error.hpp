#pragma once

#include <stdexcept>

#include <serrate/detail/visibility.hpp>

namespace serrate {

/// Thrown for bad arguments, in release builds too. The call has written nothing.
class SERRATE_EXPORT Error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace serrate
