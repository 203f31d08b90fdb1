// The shapes: how the rows of a batch fall into the lanes of a fold. Each stands for the rows behind one vector of
// results, and has fold(pass, own...), first() and counts(). Included once per target.
#if defined(SERRATE_SHAPES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_SHAPES_INL
#undef SERRATE_SHAPES_INL
#else
#define SERRATE_SHAPES_INL
#endif

#include "engine/host/batch-inl.hpp"
#include "engine/host/fold-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// Narrow rows of elements T, which may be times their weights.
template <class A, class T, bool kWeighted>
struct NarrowRows {
  using Element = T;
  static constexpr bool kIsWeighted = kWeighted;
  const Rows &x, &weights;

  // The stack at that address, which starts with that row of the batch.
  template <bool kMayPassLimit>
  HWY_INLINE VectorOf<A> load(const Stack<A>& stack, const std::byte* at, [[maybe_unused]] std::int64_t row) const {
    const auto lanes = kMayPassLimit ? load_until<A, T>(at, x.limit) : load_lanes<A>(reinterpret_cast<const T*>(at));
    if constexpr (!kWeighted) return lanes;
    const std::byte* weight = weights.data + row * sizeof(A);
    const auto factors =
        kMayPassLimit ? load_until<A>(weight, weights.limit) : load_bytes(hn::ScalableTag<A>(), weight);
    return hn::Mul(lanes, shuffled<A>(factors, stack.row_of_lanes()));
  }

  // For a loop that takes that many stacks from there on.
  template <int kStacks = 1>
  HWY_INLINE void fetch(const std::byte* at, [[maybe_unused]] std::int64_t row) const {
    fetch_ahead<kStacks * kLanesOf<A> * sizeof(T)>(at, x.ahead);
    if constexpr (kWeighted) fetch_later_lines<kStacks * kVector>(weights.data + row * sizeof(A));
  }

  // How many lists of the batch may read that many rows and a vector past their end.
  HWY_INLINE std::int64_t lists_with_room(const Batch<A>& batch, std::int64_t rows) const {
    const auto has_room = [&](std::int64_t list) HWY_ATTR {
      const std::int64_t end = batch.starts[list + 1] + rows + kLanesOf<A>;
      return end * x.pitch + HWY_MAX(list * x.gap, 0) <= x.limit - x.data &&
             (!kWeighted || end * weights.pitch <= weights.limit - weights.data);
    };
    std::int64_t count = batch.count;
    while (count > 0 && !has_room(count - 1)) --count;
    return count;
  }
};

// Each list goes through its rows a stack at a time. Then the stacks of as many lists as a stack has rows are joined
// together, which leaves a row of results for each.
template <class A, class Source>
class Stacked {
 public:
  using V = VectorOf<A>;
  using Index = hwy::MakeSigned<A>;

  // The same for all vectors of a batch.
  struct Leeway {
    Leeway(const Batch<A>& batch, const Source& source)
        : least_rows(batch.least_rows(kMostIdleStacks)),
          with_room(batch.origin == 0 ? source.lists_with_room(batch, least_rows) : 0) {}

    std::int64_t least_rows;
    std::int64_t with_room;  // the lists that need no check of the limit
  };

  HWY_INLINE Stacked(const Batch<A>& batch, const Source& source, Leeway leeway, std::int64_t first)
      : batch_(batch), stack_(*batch.stack), source_(source), leeway_(leeway), first_(first) {}

  template <class Pass, class... Own>
  HWY_INLINE typename Pass::State fold(const Pass& pass, Own... own) const {
    typename Pass::State states[kLanesOf<A>];
    fold_lists(states, HWY_MIN(stack_.rows, batch_.count - first_), pass, own...);
    return states[0];
  }

  // Of that many lists, which without `own` may fill several vectors.
  template <class Pass, class... Own>
  HWY_INLINE void fold_lists(typename Pass::State* HWY_RESTRICT states, std::int64_t count, const Pass& pass,
                             Own... own) const {
    std::int64_t quick = HWY_MAX(HWY_MIN(count, leeway_.with_room - first_), 0);
    // To skip a long list and come back would leave the order of memory, in which the rows are fetched.
    const std::int64_t longest = kManyStacks * stack_.rows;
    for (std::int64_t i = 0; i < quick && batch_.longest > longest; ++i) {
      if (batch_.length(first_ + i) > longest) quick = i;
    }
    for (std::int64_t i = 0; i < quick; ++i) states[i] = of_short_list(pass, first_ + i, stack_.repeated(own, i)...);
    for (std::int64_t i = quick; i < count; ++i)
      states[i] = of_any_list(pass, batch_, source_, first_ + i, stack_.repeated(own, i)...);
    join(pass, states, count);
  }

  HWY_INLINE V first() const {
    V states[kLanesOf<A>];
    const std::int64_t count = HWY_MIN(stack_.rows, batch_.count - first_);
    for (std::int64_t i = 0; i < count; ++i)
      states[i] = load_until<A, typename Source::Element>(start_of(batch_, source_, first_ + i), source_.x.limit);
    join(Earlier(), states, count);
    return states[0];
  }

  HWY_INLINE V counts() const { return batch_.counts_from(first_); }

 private:
  struct Earlier {
    using State = V;
    static HWY_INLINE V start() { return splat<A>(0); }
    static HWY_INLINE V join(V earlier, V /*later*/) { return earlier; }
  };

  // One state alone would wait for each step. From this length on, the mispredicted end of a further loop pays.
  static constexpr std::int64_t kManyStacks = 32;
  static constexpr std::int64_t kMostIdleStacks = 12;

  static HWY_INLINE const std::byte* start_of(const Batch<A>& batch, const Source& source, std::int64_t list) {
    return source.x.data + (batch.starts[list] * source.x.pitch + list * source.x.gap);
  }

  template <class Pass, class... Own>
  HWY_INLINE typename Pass::State of_short_list(const Pass& pass, std::int64_t list, Own... own) const {
    const std::int64_t length = batch_.length(list);
    const std::byte* at = start_of(batch_, source_, list);
    const std::byte* const end = at + HWY_MAX(length, leeway_.least_rows) * source_.x.pitch;
    std::int64_t row = batch_.starts[list];
    auto positions = stack_.row_of_lanes();
    auto state = pass.start();
    do {
      source_.fetch(at, row);
      const auto x = source_.template load<false>(stack_, at, row);
      state = add_if(hn::Lt(positions, splat<Index>(length)), pass, state, x, positions, own...);
      positions = hn::Add(positions, splat<Index>(stack_.rows));
      row += stack_.rows;
    } while ((at += stack_.rows * source_.x.pitch) < end);
    return state;
  }

  // It gives a short list the same bits.
  template <class Pass, class... Own>
  static HWY_NOINLINE typename Pass::State of_any_list(const Pass& pass, const Batch<A>& batch, const Source& source,
                                                       std::int64_t list, Own... own) {
    const Stack<A>& stack = *batch.stack;
    const std::int64_t length = batch.length(list), height = stack.rows, end = batch.starts[list + 1];
    const std::byte* at = start_of(batch, source, list);
    std::int64_t row = batch.starts[list];
    auto positions = hn::Add(stack.row_of_lanes(), splat<Index>(batch.origin));
    const std::int64_t step = height * source.x.pitch;
    const auto later = [&](int stacks) HWY_ATTR { return hn::Add(positions, splat<Index>(stacks * height)); };
    auto state = pass.start();
    if (length > kManyStacks * height) {
      typename Pass::State states[] = {state, state, state, state};
      // A vector may reach into the stack after its own, and that of the weights further.
      for (; row + 4 * height + kLanesOf<A> <= end; row += 4 * height, at += 4 * step, positions = later(4)) {
        source.template fetch<4>(at, row);
        _Pragma("GCC unroll 4") for (int k = 0; k < 4; ++k) states[k] =
            pass.add(states[k], source.template load<false>(stack, at + k * step, row + k * height), later(k), own...);
      }
      state = pass.join(pass.join(states[0], states[1]), pass.join(states[2], states[3]));
    }
    // The positions of a huge list may wrap, where no fold looks at them.
    for (; row < end; row += height, at += step, positions = later(1)) {
      source.fetch(at, row);
      const auto x = source.template load<true>(stack, at, row);
      state = add_if(hn::Lt(stack.row_of_lanes(), splat<Index>(end - row)), pass, state, x, positions, own...);
    }
    return state;
  }

  // Leaves a state for each vector of results. There is room to fill the last with empty lists.
  template <int kRows = kLanesOf<A>, class Pass, class State>
  HWY_INLINE void join(const Pass& pass, State* states, std::int64_t count) const {
    if constexpr (kRows > 1) {
      if (stack_.rows < kRows) return join<kRows / 2>(pass, states, count);
      for (std::int64_t i = count; i % kRows != 0; ++i) states[i] = pass.start();
#pragma GCC unroll 1
      for (std::int64_t i = 0; i * kRows < count; ++i) states[i] = joined<kRows>(pass, states + i * kRows);
    }
  }

  // Each level joins neighbouring rows, and puts the stacks of twice as many lists into one.
  template <int kLists, class Pass, class State>
  HWY_INLINE State joined(const Pass& pass, const State* states) const {
    if constexpr (kLists == 1) {
      return *states;
    } else {
      const State low = joined<kLists / 2>(pass, states), high = joined<kLists / 2>(pass, states + kLists / 2);
      const auto every_other = [&](int parity) HWY_ATTR {
        return each_vector(low, high, [&](auto a, auto b) HWY_ATTR { return stack_.every_other(parity, a, b); });
      };
      return pass.join(every_other(0), every_other(1));
    }
  }

  const Batch<A>& batch_;
  const Stack<A>& stack_;
  const Source& source_;
  Leeway leeway_;
  std::int64_t first_;
};

// A short list of one column in each lane. Their elements all sit in four registers, where a shuffle finds one of each
// list. That is much faster than a gather. If all have kLength rows, the registers are sorted by position as they load.
template <class A, int kLength = 0>
class ListPerLane {
 public:
  using V = VectorOf<A>;
  using Index = hwy::MakeSigned<A>;
  static constexpr int kLongest = kLength > 0 ? kLength : 8, kLanes = kLanesOf<A>, kHeld = 4 * kLanes;

  static HWY_INLINE bool fits(const Batch<A>& batch, std::int64_t first) {
    const std::int32_t* starts = batch.starts + first;
    const auto is_long = hn::Gt(load_differences<Index>(starts + 1, starts), splat<Index>(kLongest));
    return starts[kLanes] - starts[0] <= kHeld && hn::AllFalse(hn::ScalableTag<Index>(), is_long);
  }

  template <class Source>
  HWY_INLINE ListPerLane(const Batch<A>& batch, const Source& source, std::int64_t first)
      : starts_(batch.starts + first), longest_(batch.longest) {
    if constexpr (kLength > 0) {
      using T = typename Source::Element;
      const std::byte* at = source.x.data + first * kLength * sizeof(T);
      source.template fetch<kLength>(at, 0);
      hn::Vec<StoredTag<A, T>> stored[4];
      load_interleaved<kLength>(StoredTag<A, T>(), reinterpret_cast<const hn::TFromD<StoredTag<A, T>>*>(at), stored);
      for (int i = 0; i < kLength; ++i) held_[i] = widened<A, T>(stored[i]);
      return;
    }
    source.template fetch<3>(source.x.data + starts_[0] * sizeof(typename Source::Element), starts_[0]);
    for (int i = 0; i < 4; ++i) {
      const std::int64_t row = starts_[0] + i * kLanes;
      held_[i] = source.template load<true>(*batch.stack, source.x.data + row * sizeof(typename Source::Element), row);
    }
    begin_ = hn::Sub(load_lanes<Index>(starts_), splat<Index>(starts_[0]));
    lengths_ = load_differences<Index>(starts_ + 1, starts_);
  }

  template <class Pass, class... Own>
  HWY_INLINE typename Pass::State fold(const Pass& pass, Own... own) const {
    if constexpr (Pass::kRounds) {
      return tree<0, HWY_MIN(kLanes, kLength > 0 ? 4 : 8)>(pass, own...);
    } else {
      auto state = pass.start();
      _Pragma("GCC unroll 8") for (int position = 0; position < kLongest; ++position) {
        if (kLength == 0 && (position == 2 || position == 4) && longest_ <= position) break;
        state = add(pass, state, position, own...);
      }
      return state;
    }
  }

  HWY_INLINE V first() const { return element(0); }
  HWY_INLINE V counts() const { return kLength > 0 ? splat<A>(kLength) : load_differences<A>(starts_ + 1, starts_); }

 private:
  HWY_INLINE V element(int position) const {
    if (kLength > 0) return held_[position];
    const hn::ScalableTag<A> tag;
    const auto at = hn::Add(begin_, splat<Index>(position));
    const auto lanes = hn::IndicesFromVec(tag, hn::And(at, splat<Index>(kHeld / 2 - 1)));
    return hn::IfThenElse(hn::RebindMask(tag, hn::Lt(at, splat<Index>(kHeld / 2))),
                          hn::TwoTablesLookupLanes(tag, held_[0], held_[1], lanes),
                          hn::TwoTablesLookupLanes(tag, held_[2], held_[3], lanes));
  }

  template <class Pass, class State, class... Own>
  HWY_INLINE State add(const Pass& pass, const State& state, int position, Own... own) const {
    const auto positions = splat<Index>(position);
    if constexpr (kLength > 0) return pass.add(state, element(position), positions, own...);
    return add_if(hn::Lt(positions, lengths_), pass, state, element(position), positions, own...);
  }

  // In the order of Stacked, so a list's bits do not depend on whether its neighbours are short too.
  template <int kFirst, int kCount, class Pass, class... Own>
  HWY_INLINE typename Pass::State tree(const Pass& pass, Own... own) const {
    if constexpr (kCount == 1) {
      auto state = pass.start();
      for (int position = kFirst; position < kLongest; position += kLanes) state = add(pass, state, position, own...);
      return state;
    } else {
      const auto earlier = tree<kFirst, kCount / 2>(pass, own...);
      if (kLength == 0 && kFirst == 0 && kCount > 2 && longest_ <= kCount / 2) return earlier;
      return pass.join(earlier, tree<kFirst + kCount / 2, kCount / 2>(pass, own...));
    }
  }

  const std::int32_t* starts_;
  std::int64_t longest_;
  VectorOf<Index> begin_, lengths_;
  V held_[4];
};

// A list in each lane again, for a dense axis of a few more rows. They are transposed 16 bytes at a time, and the last
// of those steps back.
template <class A>
struct Transposed {
  using V = VectorOf<A>;
  static constexpr int kBlock = 16 / sizeof(A);

  const std::byte* x;
  std::int64_t step, length;

  template <class Pass, class... Own>
  HWY_INLINE typename Pass::State fold(const Pass& pass, Own... own) const {
    auto state = pass.start();
    const auto add_block = [&](std::int64_t position, std::int64_t skipped) HWY_ATTR {
      V elements[kBlock];
      load_transposed(hn::ScalableTag<A>(), x + position * sizeof(A), step, elements);
      _Pragma("GCC unroll 4") for (int i = 0; i < kBlock; ++i) {
        if (i >= skipped) state = pass.add(state, elements[i], splat<hwy::MakeSigned<A>>(position + i), own...);
      }
    };
    std::int64_t done = 0;
    for (; done + kBlock < length; done += kBlock) add_block(done, 0);
    add_block(length - kBlock, done + kBlock - length);
    return state;
  }

  HWY_INLINE V first() const {
    V elements[kBlock];
    load_transposed(hn::ScalableTag<A>(), x, step, elements);
    return elements[0];
  }
  HWY_INLINE V counts() const { return splat<A>(length); }
};

// One vector of a wide row's columns, down some rows.
template <class A, class T>
struct Down {
  using V = VectorOf<A>;

  const std::byte* x;
  std::int64_t pitch, count, ahead;

  template <class Pass, class... Own>
  HWY_INLINE typename Pass::State fold(const Pass& pass, Own... own) const {
    auto state = pass.start();
    for (std::int64_t i = 0; i < count; ++i) {
      fetch_ahead<1>(x + i * pitch, ahead);
      state = pass.add(state, row(i), splat<hwy::MakeSigned<A>>(i), own...);
    }
    return state;
  }

  HWY_INLINE V first() const { return count > 0 ? row(0) : splat<A>(0); }
  HWY_INLINE V counts() const { return splat<A>(count); }
  HWY_INLINE V row(std::int64_t i) const { return load_lanes<A>(reinterpret_cast<const T*>(x + i * pitch)); }
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
