#pragma once

#include <memory>

#include "bench/loops/forms.hpp"
#include "engine/core/tensors.hpp"

namespace bench::loops {

// Adds `terms` elements into `out` on the host, where atomics would cost more than the threads gain.
// add(sums, begin, end, first column, last column) adds items [begin, end) of `items`.
//
// Many columns in LayoutLeft are shared among the threads. Otherwise each thread adds into its own copy of a small
// output, as in a ScatterView, and one thread adds into a large one. A 16-bit output is added up in float, and rounded
// once.
template <class T, class F, class Add>
void add_rows(const Tensor& out, Index terms, Index items, const Add& add) {
  using C = Computed<T>;
  constexpr bool kWidens = !std::is_same_v<C, T>;
  constexpr Index kLeastTermsPerElement = 4;
  const Index count = library::element_count(out);
  const Index parts = !F::kByColumns && terms >= kLeastTermsPerElement * threads() * count ? threads() : 1;
  const auto copies = std::make_unique_for_overwrite<C[]>((kWidens ? parts : parts - 1) * count);
  T* elements = reinterpret_cast<T*>(out.data);
  Table<C, F> sums(out);
  if constexpr (kWidens) {
    sums.data = copies.get() + (parts - 1) * count;
    on_the_host(count, [=](Index /*thread*/, Index begin, Index end) {
      for (Index i = begin; i < end; ++i) sums.data[i] = C(elements[i]);
    });
  }
  on_the_host(F::kByColumns ? sums.width : items, [=, spare = copies.get()](Index thread, Index begin, Index end) {
    if constexpr (F::kByColumns) {
      for (Index column = begin; column < end; ++column) add(sums, 0, items, column, column + 1);
    } else if (thread < parts) {
      Table<C, F> own = sums;
      if (thread > 0) {
        own.data = spare + (thread - 1) * count;
        std::fill_n(own.data, count, C{0});
      }
      add(own, parts > 1 ? begin : 0, parts > 1 ? end : items, 0, own.columns());
    }
  });
  for (Index part = 1; part < parts; ++part) {
    for (Index i = 0; i < count; ++i) sums.data[i] += copies[(part - 1) * count + i];
  }
  if constexpr (kWidens) {
    on_the_host(count, [=](Index /*thread*/, Index begin, Index end) {
      for (Index i = begin; i < end; ++i) elements[i] = T(sums.data[i]);
    });
  }
}

}  // namespace bench::loops
