// What a statistic knows of some rows, found in a few passes over them. Included once per target.
#if defined(SERRATE_HOST_SUMMARIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_SUMMARIES_INL
#undef SERRATE_HOST_SUMMARIES_INL
#else
#define SERRATE_HOST_SUMMARIES_INL
#endif

#include <algorithm>
#include <limits>

#include "engine/core/convert.hpp"
#include "engine/math/vector_lanes-inl.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/host_passes-inl.hpp"
#include "ops/reduce/reduce.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

#include "ops/reduce/folds.inc"

// Each array has a number for each list and column.
template <class A>
struct Summaries {
  A* count;   // of the elements that are not skipped; for an extreme, only whether there are any
  A* total;   // the sum, product, count or extreme; the sum of the squares about the mean; or Σ exp(x - pivot) - 1
  A* pivot;   // an element, such as the largest
  A* offset;  // the mean less the pivot, or the extreme's position
};

template <class A>
class Summarizer {
 public:
  Summarizer(Rule rule, bool holds_integers)
      : rule_(rule), holds_integers_(holds_integers), exp_(detail::unary_kernel(MapOp::exp, kDTypeOf<A>)) {}

  void summarize(const RowsToSum<A>& rows, Summaries<A> to) const {
    if (finds_extreme(rule_.op)) return find_extremes(rows, to);
    if (rule_.skips_nan) {
      sum_up(rows, to.count, [](V x) HWY_ATTR { return hn::IfThenElseZero(hn::Eq(x, x), splat<A>(1)); });
    } else {
      count_all(rows.lists, to.count);
    }
    if (rule_.op == Reduce::logsumexp) return sum_powers(packed(rows), to);
    if (rule_.op == Reduce::count_nonzero) return count_nonzero(rows, to);
    if (rule_.op == Reduce::prod) return multiply(rows, to);
    if (rule_.op == Reduce::var || rule_.op == Reduce::stddev) return sum_squares(rows, to);
    sum_up(rows, to.total, unless_skipped(-A{0}));
  }

  // Joins the summary of later rows into that of earlier ones, for all but the counts and the extremes.
  void join(Summaries<A> earlier, Summaries<A> later, std::int64_t width, A* work) const {
    if (rule_.op == Reduce::logsumexp) return join_powers(earlier, later, width, work);
    if (rule_.op == Reduce::var || rule_.op == Reduce::stddev) return join_squares(earlier, later, width);
    for (std::int64_t c = 0; c < width; ++c) {
      earlier.count[c] += later.count[c];
      earlier.total[c] =
          rule_.op == Reduce::prod ? earlier.total[c] * later.total[c] : earlier.total[c] + later.total[c];
    }
  }

 private:
  using V = VectorOf<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr A kInfinity = std::numeric_limits<A>::infinity();

  // A function that gives `absent` for a lane of x that is skipped, and else that of `kept`, or x itself.
  auto unless_skipped(A absent) const {
    return [absent, skips = rule_.skips_nan](V x, auto... kept) HWY_ATTR {
      const V lanes[] = {kept..., x};
      return skips ? hn::IfThenElse(hn::Eq(x, x), lanes[0], splat<A>(absent)) : lanes[0];
    };
  }

  template <class Term>
  static HWY_NOINLINE void sum_up(const RowsToSum<A>& rows, A* to, Term term) {
    fold_terms<Adding>(rows, -A{0}, to, term);
  }

  template <class Join>
  static HWY_NOINLINE void fold_work(const RowsToSum<A>& rows, A identity, A* to) {
    fold_lines<Join>(rows.lists, identity, to,
                     [work = rows.work](std::int64_t at) HWY_ATTR { return load_lanes<A>(work + at); });
  }

  static void count_all(TileLists<A> lists, A* counts) {
    const std::int32_t* starts = lists.starts;
    if (lists.width == 1) {
      for (std::int64_t list = 0; list < lists.count; ++list)
        counts[list] = static_cast<A>(starts[list + 1] - starts[list]);
      return;
    }
    const auto width = static_cast<A>(lists.width);
    for (std::int64_t list = 0; list < lists.count; ++list, counts += lists.width) {
      const V count = splat<A>(static_cast<A>(starts[list + 1] - starts[list]) / width);
      for (std::int64_t c = 0; c < lists.width; c += kLanes) store_lanes(count, counts + c);
    }
  }

  HWY_NOINLINE void count_nonzero(const RowsToSum<A>& rows, Summaries<A> to) const {
    const hn::RebindToSigned<hn::ScalableTag<A>> tag;
    const auto counted = hn::Set(tag, holds_integers_ ? -1 : kHighest<hwy::MakeSigned<A>>);
    sum_up(rows, to.total, [=, kept = unless_skipped(0)](V x) HWY_ATTR {
      const auto is_zero = hn::Eq(hn::And(hn::BitCast(tag, x), counted), hn::Zero(tag));
      return kept(x, hn::IfThenZeroElse(hn::RebindMask(hn::ScalableTag<A>(), is_zero), splat<A>(1)));
    });
  }

  HWY_NOINLINE void multiply(const RowsToSum<A>& rows, Summaries<A> to) const {
    fold_terms<Multiplication>(rows, A{1}, to.total, unless_skipped(1));
  }

  // Of the elements times `sign` that are not NaN. It is NaN if there are none.
  static HWY_NOINLINE void find_largest(const RowsToSum<A>& rows, A sign, A* to) {
    fold_terms<MaximizingNumbers>(rows, std::numeric_limits<A>::quiet_NaN(), to,
                                  [sign](V x) HWY_ATTR { return hn::Mul(x, splat<A>(sign)); });
  }

  HWY_NOINLINE void find_extremes(const RowsToSum<A>& rows, Summaries<A> to) const {
    const A sign = finds_least(rule_.op) ? -1 : 1;
    find_largest(rows, sign, to.pivot);
    // Only the order of the elements tells the sign of a zero, and only wide rows are joined in that order.
    auto is_zero = hn::MaskFalse(hn::ScalableTag<A>());
    for (std::int64_t i = 0, size = rows.lists.count * rows.lists.width; i < size; i += kLanes) {
      const V best = load_lanes<A>(to.pivot + i);
      is_zero = hn::Or(is_zero, hn::And(hn::Eq(best, splat<A>(0)), first_lanes<A>(std::min(size - i, kLanes))));
      store_lanes(hn::Mul(best, splat<A>(sign)), to.total + i);
      store_lanes(hn::IfThenElseZero(hn::Eq(best, best), splat<A>(1)), to.count + i);
    }
    const bool lacks_sign = !rows.lists.is_wide() && !hn::AllFalse(hn::ScalableTag<A>(), is_zero);
    if (finds_position(rule_.op) || lacks_sign) locate_extremes(packed(rows), sign, to);
  }

  static HWY_NOINLINE void locate_extremes(const RowsToSum<A>& rows, A sign, Summaries<A> to) {
    const TileLists<A> lists = rows.lists;
    map_lines(lists, to.pivot, rows.work, [sign, x = rows.x](std::int64_t at, V best) HWY_ATTR {
      return hn::IfThenElse(hn::Eq(hn::Mul(load_lanes<A>(x + at), splat<A>(sign)), best),
                            hn::Add(lane_numbers<A>(), splat<A>(at)), splat<A>(kInfinity));
    });
    fold_work<Minimizing>(rows, kInfinity, to.offset);
    const auto width = static_cast<A>(lists.width);
    for (std::int64_t list = 0, i = 0; list < lists.count; ++list) {
      for (std::int64_t c = 0; c < lists.width; ++c, ++i) {
        if (to.count[i] == 0) continue;
        const auto at = static_cast<std::int64_t>(to.offset[i]);
        to.total[i] = rows.x[at];
        to.offset[i] = static_cast<A>(at - lists.starts[list] - c) / width;
      }
    }
  }

  // The pivot is finite, so infinite elements add 0 or infinity.
  HWY_NOINLINE void sum_powers(const RowsToSum<A>& rows, Summaries<A> to) const {
    const TileLists<A> lists = rows.lists;
    find_largest(rows, 1, to.pivot);
    for (A* at = to.pivot; at < to.pivot + lists.count * lists.width; at += kLanes) {
      const V largest = MaximizingNumbers::join(load_lanes<A>(at), splat<A>(kLowest<A>));
      store_lanes(hn::Min(largest, splat<A>(kHighest<A>)), at);
    }
    map_lines(lists, to.pivot, rows.work,
              [x = rows.x, kept = unless_skipped(-kInfinity)](std::int64_t at, V pivot) HWY_ATTR {
                const V lanes = load_lanes<A>(x + at);
                return kept(lanes, hn::Sub(lanes, pivot));
              });
    apply_to_tile(exp_, rows.work, rows.work, lists.starts[lists.count]);
    sum_powers_less_one(lists, to.total,
                        [work = rows.work](std::int64_t at) HWY_ATTR { return load_lanes<A>(work + at); });
  }

  static void copy_first_rows(const RowsToSum<A>& rows, A* to) {
    const TileLists<A> lists = rows.lists;
    const auto width = static_cast<std::int32_t>(lists.width);
    const std::int32_t last_row = lists.starts[lists.count] - width;
    if (width == 1 && last_row >= 0) {
      for (std::int64_t list = 0; list < lists.count; ++list) to[list] = rows.x[std::min(lists.starts[list], last_row)];
      return;
    }
    for (std::int64_t list = 0; list < lists.count && last_row >= 0; ++list, to += width) {
      const std::int32_t start = std::min(lists.starts[list], last_row);
      const A* row = rows.x + (rows.pitch == width ? start : start / width * rows.pitch);
      std::int64_t c = 0;
      for (; c + kLanes < width; c += kLanes) store_lanes(load_lanes<A>(row + c), to + c);
      c = HWY_MAX(width - kLanes, 0);
      store_lanes(load_lanes<A>(row + c), to + c);
    }
  }

  // Both passes over a list before the next, so that the CPU can predict the length of the second from the first.
  static HWY_NOINLINE void sum_squares_of_stacks(const RowsToSum<A> rows, Summaries<A> to) {
    const TileLists<A> lists = rows.lists;
    const Stack<A> stack = *lists.stack;
    for (std::int64_t list = 0, i = 0; list < lists.count; ++list, i += stack.width) {
      const auto sum = [&](auto term) HWY_ATTR {
        return stack.template joined<Adding>(
            fold_line<Adding>(lists.starts[list], lists.starts[list + 1], stack.step, A{0}, term));
      };
      const V share = splat<A>(1 / HWY_MAX(to.count[i], A{1}));
      const V pivot = stack.repeated(load_lanes<A>(rows.x + lists.starts[list]));
      const auto distance = [&](std::int64_t at)
                                HWY_ATTR { return hn::Sub(load_and_fetch(rows.x + at, rows.ahead), pivot); };
      const V offset = stack.repeated(hn::Mul(sum(distance), share));
      const auto square = [&](std::int64_t at) HWY_ATTR {
        const V from_mean = hn::Sub(hn::Sub(load_lanes<A>(rows.x + at), pivot), offset);
        return hn::Mul(from_mean, from_mean);
      };
      store_lanes(sum(square), to.total + i);
      store_lanes(pivot, to.pivot + i);
      store_lanes(offset, to.offset + i);
    }
  }

  // The pivot is one of the elements, so that a large mean takes no digits from the rest.
  HWY_NOINLINE void sum_squares(const RowsToSum<A>& rows, Summaries<A> to) const {
    if (!rule_.skips_nan && rows.lists.width > 1 && !rows.lists.is_wide()) return sum_squares_of_stacks(rows, to);
    if (rule_.skips_nan) {
      find_largest(rows, 1, to.pivot);
    } else {
      copy_first_rows(rows, to.pivot);
    }
    const auto kept = unless_skipped(0);
    fold_about<Adding>(rows, A{0}, {to.pivot, to.pivot}, to.offset,
                       [kept](V x, V pivot, V /*offset*/) HWY_ATTR { return kept(x, hn::Sub(x, pivot)); });
    for (std::int64_t i = 0; i < rows.lists.count * rows.lists.width; i += kLanes) {
      const V count = hn::Max(load_lanes<A>(to.count + i), splat<A>(1));
      store_lanes(hn::Div(load_lanes<A>(to.offset + i), count), to.offset + i);
    }
    fold_about<Adding>(rows, A{0}, {to.pivot, to.offset}, to.total, [kept](V x, V pivot, V offset) HWY_ATTR {
      const V from_mean = hn::Sub(hn::Sub(x, pivot), offset);
      return kept(x, hn::Mul(from_mean, from_mean));
    });
  }

  // After Chan, Golub and LeVeque (1979).
  static void join_squares(Summaries<A> a, Summaries<A> b, std::int64_t width) {
    for (std::int64_t c = 0; c < width; c += kLanes) {
      const auto load = [&](const A* numbers) HWY_ATTR { return load_first<A>(numbers + c, width - c); };
      const auto store = [&](V lanes, A* to) HWY_ATTR { hn::StoreN(lanes, hn::ScalableTag<A>(), to + c, width - c); };
      const V earlier = load(a.count), later = load(b.count), count = hn::Add(earlier, later);
      const auto has_earlier = hn::Gt(earlier, splat<A>(0));
      const V pivot = hn::IfThenElse(has_earlier, load(a.pivot), load(b.pivot));
      const V apart = hn::IfThenElseZero(
          hn::Gt(later, splat<A>(0)), hn::Add(hn::Sub(load(b.pivot), pivot), hn::Sub(load(b.offset), load(a.offset))));
      const V step = hn::Mul(apart, hn::Div(later, hn::Max(count, splat<A>(1))));
      store(hn::MulAdd(hn::Mul(apart, step), earlier, hn::Add(load(a.total), load(b.total))), a.total);
      store(hn::Add(load(a.offset), step), a.offset);
      store(pivot, a.pivot);
      store(count, a.count);
    }
  }

  void join_powers(Summaries<A> a, Summaries<A> b, std::int64_t width, A* work) const {
    for (std::int64_t c = 0; c < width; ++c) work[c] = -std::abs(a.pivot[c] - b.pivot[c]);
    apply_to_tile(exp_, work, work, width);
    for (std::int64_t c = 0; c < width; ++c) {
      const bool rises = a.pivot[c] < b.pivot[c];
      a.total[c] = (rises ? b : a).total[c] + ((rises ? a : b).total[c] + 1) * work[c];
      a.pivot[c] = std::max(a.pivot[c], b.pivot[c]);
      a.count[c] += b.count[c];
    }
  }

  Rule rule_;
  bool holds_integers_;  // whose bits lie in the lanes
  RunKernel exp_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
