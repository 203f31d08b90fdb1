#pragma once

// Stands in for the library's launches on the host.

#include <cstdint>
#include <functional>

namespace testbed {

// The work, in bytes copied, that the library splits between threads while `work` runs. Checking an Offsets' entries
// does not count.
std::int64_t work_split_by(const std::function<void()>& work);

// While it lives, the calling thread runs each launch's chunks from the last to the first, unless they go to plain
// threads.
class ChunksInTurn {
 public:
  ChunksInTurn();
  ChunksInTurn(const ChunksInTurn&) = delete;
  ChunksInTurn& operator=(const ChunksInTurn&) = delete;
  ~ChunksInTurn();

 private:
  bool is_in_force_;
};

// From now on, chunks run on threads of the standard library. ThreadSanitizer cannot see how OpenMP joins its own.
void launch_on_plain_threads();

}  // namespace testbed
