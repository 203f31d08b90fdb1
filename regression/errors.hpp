#pragma once

#include <string>

#include <gmock/gmock.h>
#include <serrate/error.hpp>

namespace regression {

inline auto fails_with(const std::string& words) {
  return testing::ThrowsMessage<serrate::Error>(testing::HasSubstr(words));
}

}  // namespace regression
