#pragma once

// Checks of the library's own reasoning. They run in every build without NDEBUG, which includes the sanitizers'.

#include <cstdio>
#include <cstdlib>

namespace serrate::detail {

inline void invariant([[maybe_unused]] bool holds, [[maybe_unused]] const char* claim) {
#ifndef NDEBUG
  if (holds) return;
  std::fprintf(stderr, "serrate: internal error: it should hold that %s\n", claim);
  std::abort();
#endif
}

// Follows a switch whose every possible case has returned.
[[noreturn]] inline void unreachable() {
  invariant(false, "a switch is given only the cases that it handles");
  __builtin_unreachable();
}

}  // namespace serrate::detail
