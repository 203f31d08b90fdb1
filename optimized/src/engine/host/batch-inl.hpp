// Some consecutive lists, which a kernel takes at once. Included once per target.
#if defined(SERRATE_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_BATCH_INL
#undef SERRATE_BATCH_INL
#else
#define SERRATE_BATCH_INL
#endif

#include <algorithm>

#include "engine/host/rows.hpp"
#include "engine/host/stack-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// Where each of `count` lists starts within rows [begin, end), and where the last ends. A vector more of them repeat
// that end. Returns a length that none of them passes there.
template <class Start>
HWY_NOINLINE std::int64_t find_starts(const Lists& HWY_RESTRICT lists, std::int64_t first, std::int64_t count,
                                      std::int64_t begin, std::int64_t end, Start* HWY_RESTRICT starts) {
  using Wrapping = std::make_unsigned_t<Start>;
  std::int64_t longest = lists.max_length;
  const auto from = [&](auto entry) HWY_ATTR {
    decltype(entry(0)) most = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      starts[i] = static_cast<Start>(static_cast<Wrapping>(entry(first + i)) - static_cast<Wrapping>(begin));
      most = std::max(most, entry(first + i + 1) - entry(first + i));
    }
    longest = most;
  };
  if (lists.entries.data == nullptr || end - begin == count * longest) {
    // Lists that are all as long as the longest need no look at their offsets.
    auto start = static_cast<Wrapping>(lists[first] - begin);
    for (std::int64_t i = 0; i < count; ++i, start += static_cast<Wrapping>(longest))
      starts[i] = static_cast<Start>(start);
  } else if (const std::int64_t* plain = lists.entries.plain()) {
    from([=](std::int64_t list) HWY_ATTR { return plain[list]; });
  } else if (const std::uint32_t* narrow = lists.entries.plain_narrow()) {
    from([=](std::int64_t list) HWY_ATTR { return narrow[list]; });
  } else {
    from([&](std::int64_t list) HWY_ATTR { return lists.entries.nonnegative(list); });
  }
  starts[0] = 0;
  starts[count] = static_cast<Start>(end - begin);
  store_lanes(splat<Start>(end - begin), starts + count + 1);
  return std::min(longest, end - begin);
}

template <class A>
struct Batch {
  static constexpr std::int64_t kMostLists = 1024;
  using Starts = std::int32_t[kMostLists + 2 * kLanesOf<std::int32_t>];

  // Rows [begin, end) of `count` lists.
  Batch(const Lists& lists, std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end,
        std::int64_t width, const Stack<A>& stack, Starts& starts)
      : starts(starts),
        count(count),
        width(width),
        rows(end - begin),
        longest(find_starts(lists, first, count, begin, end, starts)),
        stack(&stack),
        is_axis(lists.entries.data == nullptr) {}

  HWY_INLINE std::int64_t length(std::int64_t list) const { return starts[list + 1] - starts[list]; }
  HWY_INLINE std::int64_t pitch() const { return width * std::int64_t{sizeof(A)}; }  // of its rows in a tile
  HWY_INLINE bool is_wide() const { return width > kLanesOf<A>; }

  // The lengths of a stack of lists, each in the lanes of its row.
  HWY_INLINE VectorOf<A> counts_from(std::int64_t list) const {
    return shuffled<A>(load_differences<A>(starts + list + 1, starts + list), stack->row_of_lanes());
  }

  // A loop over a list's stacks would mispredict its end. So each list takes at least as many rows as nearly all of
  // them have, if those are at most that many stacks.
  HWY_INLINE std::int64_t least_rows(std::int64_t most_stacks) const {
    const std::int64_t usual = std::min(longest, (2 * rows + count - 1) / count + 1);
    return usual <= most_stacks * stack->rows ? usual : 0;
  }

  // Narrow lists of one row each are as good as one list of one wide row.
  HWY_INLINE bool is_one_row() const { return !is_wide() && longest == 1 && rows == count && count > kLanesOf<A>; }
  HWY_INLINE Batch as_one_row() const {
    reach(Branch::lists_of_one_row);
    Batch one = *this;
    one.width *= count;
    one.count = one.rows = 1;
    return one;
  }

  const std::int32_t* starts;  // in rows
  std::int64_t count, width, rows, longest;
  const Stack<A>* stack;    // if the rows are narrow
  bool is_axis;             // a dense one, whose lists all have one length
  std::int64_t origin = 0;  // the position of a piece's first row in its list
};

// A vector of elements T, with zeros from the limit on.
template <class A, class T = A>
HWY_INLINE VectorOf<A> load_until(const std::byte* at, const std::byte* limit) {
  constexpr std::int64_t kSize = sizeof(T);
  if (HWY_LIKELY(limit - at >= kLanesOf<A> * kSize)) return load_lanes<A>(reinterpret_cast<const T*>(at));
  return load_first<A>(reinterpret_cast<const T*>(at), HWY_MAX(limit - at, 0) / kSize);
}

// For a loop that takes kBytes at a time.
template <std::int64_t kBytes>
HWY_INLINE void fetch_ahead(const std::byte* at, std::int64_t distance) {
  // Asking for the very lines that are being read slows a loop over several of them by a fifth.
  if (kBytes > kLine && distance == 0) return;
  for (std::int64_t byte = 0; byte < kBytes; byte += kLine) prefetch<kSecondCache>(at, distance + byte);
}

// Gives the rows of list i the numbers base(i), base(i) + step and so on. It stores whole vectors,
// and later lists overwrite what spills.
template <class Number, class Start, class Base>
HWY_INLINE void number_lists(Number* to, const Start* starts, std::int64_t count, Number step, const Base& base) {
  const auto steps = hn::Mul(lane_numbers<Number>(), splat<Number>(step));
  for (std::int64_t i = 0; i < count; ++i) {
    auto numbers = hn::Add(steps, splat<Number>(base(i)));
    std::int64_t row = starts[i];
    const std::int64_t end = starts[i + 1];
    do {
      fetch_later_lines<kVector>(to + row);
      store_lanes(numbers, to + row);
      numbers = hn::Add(numbers, splat<Number>(step * kLanesOf<Number>));
    } while ((row += kLanesOf<Number>) < end);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
