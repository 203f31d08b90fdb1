// The offsets of a batch of lists, in lanes as wide as those of its elements. Included once per target.
#if defined(SERRATE_HOST_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_BATCH_INL
#undef SERRATE_HOST_BATCH_INL
#else
#define SERRATE_HOST_BATCH_INL
#endif

#include "engine/simd/elements-inl.hpp"
#include "engine/walk/lists.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// Where each of `count` lists starts, and where the last ends, in rows after `origin` times `scale`. A vector more of
// them repeat that end.
template <class Start>
HWY_NOINLINE void find_starts(const Lists lists, std::int64_t first, std::int64_t count, std::int64_t origin,
                              Start* __restrict starts, Start scale = 1) {
  using Wrapping = std::make_unsigned_t<Start>;
  const auto from = [=](auto entry) HWY_ATTR {
    for (std::int64_t i = 0; i < count; ++i)
      starts[i] = static_cast<Start>(static_cast<Wrapping>(entry(first + i) - origin));
  };
  if (const std::int64_t* plain = lists.entries.plain()) {
    from([=](std::int64_t list) HWY_ATTR { return plain[list]; });
  } else if (const std::uint32_t* narrow = lists.entries.plain_narrow()) {
    from([=](std::int64_t list) HWY_ATTR { return narrow[list]; });
  } else if (lists.entries.data == nullptr) {
    from([=](std::int64_t list) HWY_ATTR { return list * lists.max_length; });
  } else {
    from([=](std::int64_t list) HWY_ATTR { return lists.entries.nonnegative(list); });
  }
  for (std::int64_t i = 0; i < count && scale != 1; i += kLanesOf<Start>)
    store_lanes(hn::Mul(load_lanes<Start>(starts + i), splat<Start>(scale)), starts + i);
  const auto end = static_cast<Start>(static_cast<Wrapping>((lists[first + count] - origin) * scale));
  starts[count] = end;
  store_lanes(splat<Start>(end), starts + count + 1);
}

// The same for a batch of for_each_batch_of_rows, which may begin and end inside lists.
template <class Start>
HWY_INLINE void find_starts_within(const Lists& lists, std::int64_t first, std::int64_t count, std::int64_t begin,
                                   std::int64_t end, Start* starts) {
  find_starts(lists, first, count, begin, starts);
  starts[0] = 0;
  starts[count] = static_cast<Start>(end - begin);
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
