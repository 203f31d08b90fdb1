#pragma once

// The choices that change how an op runs and never what it computes. Tests and benchmarks set them between calls.

#include <cstdint>
#include <string_view>

#include <serrate/detail/tensor.hpp>

namespace serrate::detail {

// `scalar` is the portable path for a CPU: it has plain loops where a GPU has teams.
enum class Path : std::uint8_t { portable, avx2, avx512, neon, scalar };
// The slowest first.
inline constexpr Path kPaths[] = {Path::portable, Path::scalar, Path::avx2, Path::avx512, Path::neon};

const char* name_of(Path path);
bool is_supported(Path path);
// Throws if the name is unknown or this CPU lacks the path.
Path path_named(std::string_view name);

std::int64_t last_cache_bytes();

struct Tuning {
  Path path;
  std::int64_t cached_bytes;            // a call that moves more than this is bound by memory
  bool may_stream = true;               // whether such a call writes past the caches
  bool fetches_runs = true;             // whether elementwise AVX-512 kernels prefetch in the caches or in place too
  int forced_chunks;                    // if not 0, host work of any size is split into this many chunks
  std::int64_t near_bytes = 384 << 10;  // what the second cache holds beside the streams that pass through it
  std::int64_t piece_rows = 1 << 20;    // tests lower this, which cuts short lists too and so changes their rounding
};

Tuning default_tuning();

inline Tuning& tuning() {
  static Tuning current = default_tuning();
  return current;
}

// A size of the team kernels. Tests lower them all with piece_rows, so that small cases pass them.
inline std::int64_t tuned_limit(std::int64_t usual, std::int64_t in_tests) {
  return tuning().piece_rows < Tuning{}.piece_rows ? in_tests : usual;
}

inline bool use_teams(Exec exec) { return exec.space == Space::device || tuning().path == Path::portable; }
inline bool use_simd(Exec exec) { return !use_teams(exec) && tuning().path != Path::scalar; }

}  // namespace serrate::detail
