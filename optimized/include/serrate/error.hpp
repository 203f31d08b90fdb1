#pragma once

#include <stdexcept>

namespace serrate {

/// Thrown for bad arguments, in release builds too. The call has written nothing.
class Error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace serrate
