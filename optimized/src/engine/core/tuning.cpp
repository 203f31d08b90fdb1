#include "engine/core/simd.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

#include <hwy/targets.h>

#include "engine/core/fail.hpp"
#include "engine/core/tuning.hpp"

namespace serrate::detail {
namespace {

constexpr std::int64_t kTargets[] = {0, HWY_AVX2, HWY_AVX3, HWY_NEON_WITHOUT_AES};

// sysconf reports the whole socket on AMD, of which a core can use only its own slice.
std::int64_t read_last_cache_bytes() noexcept {
  std::int64_t largest = 0;
  for (int index = 0; index < 5; ++index) {
    std::int64_t kib = 0;
    std::ifstream("/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index) + "/size") >> kib;
    largest = std::max(largest, kib << 10);
  }
  return largest;
}

// Read at start-up, so that no op allocates.
const std::int64_t reported_cache_bytes = read_last_cache_bytes();

// On the servers with Skylake's cores, streaming stores are slower than ordinary ones.
bool has_slow_streaming_stores() {
#ifdef __x86_64__
  __builtin_cpu_init();
  return __builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake") || __builtin_cpu_is("cooperlake");
#else
  return false;
#endif
}

// On a Zen 4, a prefetch for each line costs a fifth of the last cache's bandwidth. Beyond that cache it pays, but
// on a Zen 5 not in place.
bool has_slow_prefetches() {
#ifdef __x86_64__
  __builtin_cpu_init();
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

}  // namespace

std::int64_t last_cache_bytes() { return reported_cache_bytes > 0 ? reported_cache_bytes : 32 << 20; }

const char* name_of(Path path) {
  constexpr const char* kNames[] = {"portable", "AVX2", "AVX3", "NEON", "scalar"};
  return kNames[static_cast<int>(path)];
}

bool is_supported(Path path) {
#ifndef SERRATE_HOST_PLAYS_TEAMS
  if (path == Path::portable) return false;
#endif
  if (path == Path::portable || path == Path::scalar) return true;
  return (kTargets[static_cast<int>(path)] & HWY_TARGETS & hwy::SupportedTargets()) != 0;
}

Path path_named(std::string_view name) {
  for (const Path path : kPaths) {
    if (is_supported(path) && name == name_of(path)) return path;
  }
  std::string choices;
  for (const Path path : kPaths) {
    if (is_supported(path)) choices += std::string(choices.empty() ? "" : ", ") + name_of(path);
  }
  fail("SERRATE_PATH", "'", std::string(name), "' is not a path of this CPU and build, which has ", choices);
}

Tuning default_tuning() {
  Path best = Path::scalar;
  for (const Path path : kPaths) {
    if (is_supported(path)) best = path;
  }
  const char* forced = std::getenv("SERRATE_PATH");
  return {.path = forced != nullptr && *forced != '\0' ? path_named(forced) : best,
          .cached_bytes = last_cache_bytes(),
          .may_stream = !has_slow_streaming_stores(),
          .fetches_runs = !has_slow_prefetches(),
          .forced_chunks = 0};
}

}  // namespace serrate::detail
