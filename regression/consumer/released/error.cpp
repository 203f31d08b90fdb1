#include <serrate/error.hpp>

#include <type_traits>

static_assert(std::is_base_of_v<std::invalid_argument, serrate::Error>);
static_assert(std::is_constructible_v<serrate::Error, const char*>);
