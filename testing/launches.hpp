#pragma once

// Stands in for the library's launches on the host.

#include <cstdint>
#include <functional>

namespace testbed {

// The work, in bytes copied, that the library splits between threads while `work` runs. Checking an Offsets' entries
// does not count.
std::int64_t work_split_by(const std::function<void()>& work);

// From now on, chunks run on threads of the standard library. ThreadSanitizer cannot see how OpenMP joins its own.
void launch_on_plain_threads();

}  // namespace testbed
