#include <serrate/check/lengths.hpp>

namespace serrate::check {

Integers short_lists(const Integers& pattern, std::int64_t count) {
  Integers lengths = pattern;
  lengths.resize(static_cast<std::size_t>(count));
  if (pattern.empty()) return lengths;
  for (std::size_t list = pattern.size(); list < lengths.size(); ++list)
    lengths[list] = pattern[list % pattern.size()] % 4;
  return lengths;
}

}  // namespace serrate::check
