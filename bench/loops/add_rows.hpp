#pragma once

#include <vector>

#include "bench/loops/forms.hpp"
#include "engine/core/tensors.hpp"

namespace bench::loops {

// out[targets[row]] += values[row], on the host. A 16-bit output is added up in a float copy, and rounded once.
template <class T, class F>
void add_rows(const Tensor& values, Numbers targets, const Tensor& out) {
  using C = Computed<T>;
  const Table<const T, F> terms(values);
  const Index count = library::element_count(out);
  T* elements = reinterpret_cast<T*>(out.data);
  std::vector<C> copy(library::kIsShortFloat<T> ? count : 0);
  Table<C, F> sums(out);
  if constexpr (library::kIsShortFloat<T>) {
    std::transform(elements, elements + count, copy.begin(), [](T x) { return C(x); });
    sums.data = copy.data();
  }
  const Index rows = values.extent[0];
  if constexpr (F::kByColumns) {
    on_the_host(terms.width, [=](Index /*thread*/, Index first, Index last) {
      for (Index column = first; column < last; ++column) {
        for (Index row = 0; row < rows; ++row) sums(targets[row], column) += C(terms(row, column));
      }
    });
  } else {
    for (Index row = 0; row < rows; ++row) {
      const Index target = targets[row];
      for (Index column = 0; column < terms.columns(); ++column) sums(target, column) += C(terms(row, column));
    }
  }
  std::ranges::transform(copy, elements, [](C sum) { return T(sum); });
}

}  // namespace bench::loops
