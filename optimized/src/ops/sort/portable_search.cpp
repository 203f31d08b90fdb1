// Binary searches, a thread for each query. No step branches on the elements, so a CPU runs several searches at once.

#include <algorithm>
#include <functional>
#include <type_traits>

#include "engine/core/dtypes.hpp"
#include "engine/device/elements.hpp"
#include "engine/device/launch.hpp"
#include "engine/lists/split.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

// The elements of 16 bits become integers that order as they do, with NaN as the highest.
template <class T>
SERRATE_INLINE auto comparable(const std::byte* element) {
  if constexpr (kIsShortFloat<T>) {
    constexpr int kInfinity = std::is_same_v<T, half> ? 0x7c00 : 0x7f80;
    const int bits = read<std::int16_t>(element), magnitude = bits & 0x7fff;
    return magnitude > kInfinity ? kHighest<int> : bits < 0 ? -magnitude : magnitude;
  } else {
    return read<T>(element);
  }
}

template <class T>
struct SearchLists : Searching {
  std::int64_t threads() const { return query_lists.total(); }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t row = query_lists.first + thread;
    const std::int64_t list = query_lists.entries.data != nullptr ? query_lists.list_of(row) : row;
    place(lists[list], lists.length(list), row);
  }

  void place_all(const Stretch& stretch) const {
    const SearchLists own = *this;  // a copy stays in registers across the stores
    std::int64_t row = stretch.begin;
    if (lists.have_one_row_each() && query_lists.have_one_row_each()) {
      for (; row < stretch.end; ++row) own.place(own.lists.first + (row - own.query_lists.first), 1, row);
    }
    for (std::int64_t list = stretch.first_with_rows(); row < stretch.end; ++list) {
      const std::int64_t end = std::min(own.query_lists[list + 1], stretch.end);
      if (end <= row) continue;
      const std::int64_t first = own.lists.entries.nonnegative(list),
                         length = own.lists.entries.nonnegative(list + 1) - first;
      while (row + kTogether <= end && length > 1 && own.place_together(first, length, row)) row += kTogether;
      for (; row < end; ++row) own.place(first, length, row);
    }
  }

 private:
  static constexpr int kTogether = 8;

  // Each step waits for its load, so several queries of one list take their steps in turn. Gives up on a NaN.
  bool place_together(std::int64_t first, std::int64_t length, std::int64_t row) const {
    decltype(comparable<T>(nullptr)) sought[kTogether];
    for (int i = 0; i < kTogether; ++i) {
      sought[i] = comparable<T>(queries.at(0, 0, row + i));
      if (sought[i] != sought[i]) return false;
    }
    const auto search = [&](const auto& is_before) {
      std::int64_t low[kTogether] = {};
      const auto step = [&](std::int64_t ahead, std::int64_t by) {
        const std::byte* from = values.at(0, 0, first + ahead);
        for (int i = 0; i < kTogether; ++i)
          low[i] += by & -std::int64_t{is_before(comparable<T>(from + low[i] * values.per_row), sought[i])};
      };
      for (std::int64_t left = length; left > 1; left -= left >> 1) step(left >> 1, left >> 1);
      step(0, 1);
      for (int i = 0; i < kTogether; ++i) out.put_index(row + i, low[i]);
    };
    passes_equals ? search(std::less_equal()) : search(std::less());
    return true;
  }

  // A floating NaN compares as false, so it stays after every number.
  SERRATE_INLINE void place(std::int64_t first, std::int64_t length, std::int64_t row) const {
    const auto query = comparable<T>(queries.at(0, 0, row));
    std::int64_t count = length;
    if (query != query) {
      if (!passes_equals) count = count_leading(first, length, [](auto x) { return x == x; });
    } else if (passes_equals) {
      count = count_leading(first, length, [query](auto x) { return x <= query; });
    } else {
      count = count_leading(first, length, [query](auto x) { return x < query; });
    }
    out.put_index(row, count);
  }

  template <class IsBefore>
  SERRATE_INLINE std::int64_t count_leading(std::int64_t first, std::int64_t left, const IsBefore& is_before) const {
    if (left == 0) return 0;
    std::int64_t low = first;
    for (; left > 1; left -= left >> 1)
      low += (left >> 1) & -std::int64_t{is_before(comparable<T>(values.at(0, 0, low + (left >> 1))))};
    return low - first + (is_before(comparable<T>(values.at(0, 0, low))) ? 1 : 0);
  }
};

void portable_search(Exec exec, const Searching& job) {
  constexpr std::int64_t kCostPerQuery = 256;
  with_any(job.values.dtype, [&]<class T>(T) {
    if constexpr (!std::is_same_v<T, Flag>) {
      const SearchLists<T> search{job};
      if (use_teams(exec)) return launch(exec, job.name, search, kCostPerQuery);
      for_each_stretch(exec, job.name, job.query_lists, 1, kCostPerQuery,
                       [&](std::int64_t, const Stretch& stretch) { search.place_all(stretch); });
    }
  });
}

}  // namespace serrate::detail
