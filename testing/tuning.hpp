#pragma once

// Control over how the library runs an op, and sight of which branches it takes. These are the library's internals, and
// only tuning.cpp and launches.cpp include them.

#include <any>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "testing/launches.hpp"

namespace testbed {

// The name of a set of kernels, as SERRATE_PATH takes it: "portable", "scalar" or an instruction set.
using Path = std::string;

// The paths that this space can take on this CPU, or the one that SERRATE_PATH names.
const std::vector<Path>& paths();
// Those with elementwise, gather and padding kernels of their own. The scalar path shares the portable one's.
std::vector<Path> elementwise_paths();
// The path that the next call takes on the host.
Path current_path();
std::int64_t last_cache_bytes();

// Lets a small call take the branches of a large one.
struct Schedule {
  int chunks = 0;       // if not 0, host work of any size is split into this many
  bool stream = false;  // as if the data were beyond the caches, and every list were long
  // The calling thread runs the chunks, from the last to the first. That is quicker than waking others, and shows a
  // chunk that spills into the next every time.
  bool in_turn = false;
};

// Sets the library's tuning for as long as it lives.
class Tuned {
 public:
  explicit Tuned(const Path& path, Schedule schedule = {});
  Tuned(const Tuned&) = delete;
  Tuned& operator=(const Tuned&) = delete;
  ~Tuned();

 private:
  std::any before_;
  std::optional<ChunksInTurn> in_turn_;
};

// Which of the kernels' named branches have run on the host.
class Branches {
 public:
  Branches();

  // Records into this object until stop_watching().
  void watch();
  static void stop_watching();
  // The names of the path's branches that have not run.
  std::vector<std::string> missed(const Path& path) const;

 private:
  std::vector<std::atomic<bool>> reached_;
};

}  // namespace testbed
