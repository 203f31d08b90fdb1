// Binary searches, a thread for each query. No step branches on the elements, so a CPU runs several searches at once.

#include <type_traits>

#include "engine/core/dtypes.hpp"
#include "engine/portable/elements.hpp"
#include "engine/portable/launch.hpp"
#include "engine/tiles/row_lists.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

template <class T>
struct SearchLists : Searching {
  std::int64_t threads() const { return query_lists.total(); }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t row = query_lists.first + thread;
    place(query_lists.entries.data != nullptr ? query_lists.list_of(row) : row, row);
  }

  SERRATE_INLINE void place(std::int64_t list, std::int64_t row) const {
    const std::int64_t first = lists[list];
    std::int64_t left = lists[list + 1] - first;
    const Key query = key_at(queries.at(0, 0, row));
    if (left == 0 || (passes_equals && query == kHighest<Key>)) return out.put_index(row, left);
    const Key limit = passes_equals ? query + 1 : query;
    std::int64_t low = first;
    for (; left > 1; left -= left >> 1) {
      const std::int64_t middle = low + (left >> 1);
      low = key_at(values.at(0, 0, middle)) < limit ? middle : low;
    }
    out.put_index(row, low - first + (key_at(values.at(0, 0, low)) < limit ? 1 : 0));
  }

 private:
  // Integers that order as the elements do.
  using Key =
      std::conditional_t<std::is_integral_v<T>, T, std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>>;

  static SERRATE_INLINE Key key_at(const std::byte* element) {
    if constexpr (std::is_integral_v<T>) {
      return read<T>(element);
    } else if constexpr (kIsShortFloat<T>) {
      constexpr Key kInfinity = std::is_same_v<T, half> ? 0x7c00 : 0x7f80;
      const Key bits = read<std::int16_t>(element), magnitude = bits & 0x7fff;
      return magnitude > kInfinity ? kHighest<Key> : bits < 0 ? -magnitude : magnitude;
    } else {
      return sort_key(read<T>(element), false);
    }
  }
};

void portable_search(Exec exec, const Searching& job) {
  constexpr std::int64_t kCostPerQuery = 256;
  with_any(job.values.dtype, [&]<class T>(T) {
    if constexpr (!std::is_same_v<T, Flag>) {
      const SearchLists<T> search{job};
      if (use_teams(exec)) return launch(exec, job.name, search, kCostPerQuery);
      for_each_row(exec, job.name, job.query_lists, kCostPerQuery,
                   [search](std::int64_t list, std::int64_t row) { search.place(list, row); });
    }
  });
}

}  // namespace serrate::detail
