#include <serrate/version.hpp>

static_assert(SERRATE_VERSION >= 100);
static_assert(SERRATE_VERSION == SERRATE_VERSION_MAJOR * 10000 + SERRATE_VERSION_MINOR * 100 + SERRATE_VERSION_PATCH);
static_assert(SERRATE_VERSION_STRING[0] != '\0');
