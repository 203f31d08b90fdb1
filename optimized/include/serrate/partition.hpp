#pragma once

#include <cstdint>
#include <vector>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/plan.hpp>
#include <serrate/offsets.hpp>

namespace serrate {

/// Lists [first_list, last_list), which hold rows [first_row, last_row). Offsets::slice makes their Offsets.
using Part = detail::Part;

/// Splits the lists into `count` consecutive parts. Each cut is the start of a list that is nearest to an even share of
/// the elements, so a part may be empty. Blocks.
template <class Exec>
std::vector<Part> jagged_partition(const Exec& exec, const Offsets& lists, std::int64_t count) {
  std::vector<Part> parts(
      static_cast<std::size_t>(count < 0 || count > INT32_MAX ? 0 : count));  // the call refuses those
  detail::partition(detail::erase_exec(exec), detail::level_of(lists), parts.data(), count);
  return parts;
}

}  // namespace serrate
