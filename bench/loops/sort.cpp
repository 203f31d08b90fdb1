// The sorts are ascending, and top-k keeps the largest. None looks for NaNs.

#include <algorithm>
#include <numeric>

#include "bench/loops/forms.hpp"

namespace bench::loops {

struct Sort {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    T* out = reinterpret_cast<T*>(p.out.data);
    const Numbers offsets(p.lists.level[0]);
    on_the_host(p.lists.level[0].size, [=](Index /*thread*/, Index first, Index last) {
      for (Index list = first; list < last; ++list) {
        for (Index row = offsets[list], end = offsets[list + 1]; row < end; ++row) out[row] = x(row);
        std::sort(out + offsets[list], out + offsets[list + 1],
                  [](T a, T b) { return Computed<T>(a) < Computed<T>(b); });
      }
    });
  }
};

struct Argsort {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    auto* out = reinterpret_cast<Index*>(p.out.data);
    const Numbers offsets(p.lists.level[0]);
    on_the_host(p.lists.level[0].size, [=](Index /*thread*/, Index first, Index last) {
      for (Index list = first; list < last; ++list) {
        const Index begin = offsets[list], end = offsets[list + 1];
        std::iota(out + begin, out + end, 0);
        std::sort(out + begin, out + end, [&](Index i, Index j) {
          const Computed<T> a(x(begin + i)), b(x(begin + j));
          return a < b || (a == b && i < j);
        });
      }
    });
  }
};

template <class T, class F>
SERRATE_INLINE void store_largest(const Table<const T, F>& x, Index begin, Index end, Index* out) {
  if (begin == end) return;
  auto largest = Computed<T>(x(begin));
  Index best = begin;
  for (Index row = begin + 1; row < end; ++row) {
    const auto value = Computed<T>(x(row));
    best = blend(value > largest, row, best);
    largest = value > largest ? value : largest;
  }
  *out = best;
}

// Inserts each row among the best so far.
struct TopK {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> x(p.in[0]);
    const Vector<T> out(p.out);
    const Numbers offsets(p.lists.level[0]);
    const Index lists = p.lists.level[0].size, k = p.call.options.length;
    const library::Allocate allocate = p.allocator();
    Index* kept = allocate(lists + 1);
    const Index total = scan_lengths(
        lists, kept, LOOP_BODY(Index list) {
          const Index length = offsets[list + 1] - offsets[list];
          return length < k ? length : k;
        });
    Index* rows = allocate(total);
    each(
        lists, LOOP_BODY(Index list) {
          Index* best = rows + kept[list];
          if (k == 1) return store_largest(x, offsets[list], offsets[list + 1], best);
          Index held = 0;
          C worst = 0;
          for (Index row = offsets[list], end = offsets[list + 1]; row < end; ++row) {
            const C value = C(x(row));
            if (held == k && value <= worst) continue;
            Index place = held < k ? held++ : k - 1;
            for (; place > 0 && C(x(best[place - 1])) < value; --place) best[place] = best[place - 1];
            best[place] = row;
            worst = C(x(best[held - 1]));
          }
        });
    each(total, LOOP_BODY(Index i) { out(i) = x(rows[i]); });
  }
};

namespace {

template <class Loop>
HandLoop of_numbers(const Call& call) {
  return with_numbers(call.inputs[0], [&]<class T>(T) { return in_one_column<Loop, T>(order_of(call)); });
}

}  // namespace

Loops sort() {
  return {{"jagged_top_k", of_numbers<TopK>},
          {"jagged_sort", on_host<of_numbers<Sort>>},
          {"jagged_argsort", on_host<of_numbers<Argsort>>}};
}

}  // namespace bench::loops
