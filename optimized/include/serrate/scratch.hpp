#pragma once

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>

namespace serrate {

/// Frees the working memory that earlier calls have kept: that of a device's instance, or on the host that of the
/// calling thread. On a device it blocks.
template <detail::Instance Exec>
void release_scratch(const Exec& exec) {
  detail::free_scratch(detail::erase_exec(exec));
}

}  // namespace serrate
