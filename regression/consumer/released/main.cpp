// Uses all that release 0.1 offers a C++ program. Each other file includes one of its headers, and makes that header's
// calls. Add to these files for a new release, and never change what they ask.

#include <serrate/serrate.hpp>

#include <cstdio>
#include <vector>

#include "support.hpp"

namespace {

int failures = 0;

std::vector<void (*)(const Exec&)>& all_checks() {
  static std::vector<void (*)(const Exec&)> all;
  return all;
}

}  // namespace

bool add_checks(void (*checks)(const Exec&)) {
  all_checks().push_back(checks);
  return true;
}

void expect(const char* what, bool holds) {
  if (holds) return;
  std::printf("FAILED: %s\n", what);
  ++failures;
}

// A name from each header that serrate.hpp includes.
using serrate::add, serrate::jagged_take, serrate::Error, serrate::jagged_for_each, serrate::half, serrate::take,
    serrate::jagged_to_dense, serrate::where, serrate::Offsets, serrate::jagged_partition, serrate::Plan,
    serrate::embedding_bag, serrate::sum, serrate::jagged_softmax, serrate::floor, serrate::PadOptions;
static_assert(SERRATE_VERSION >= 100);

int main() {
  const Kokkos::ScopeGuard kokkos;
  for (const auto checks : all_checks()) checks(Exec());
  std::printf("%d failure(s) in the calls of %zu headers\n", failures, all_checks().size());
  return failures == 0 && !all_checks().empty() ? 0 : 1;
}
