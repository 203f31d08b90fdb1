#pragma once

// Some rows times a vector or a matrix.

#include "bench/loops/forms.hpp"

namespace bench::loops {

// Calls done(row, the sum over k of x(source(row), k) * factor(k)) for rows [begin, end).
template <class T, class F, class Source, class Factor, class Done>
SERRATE_INLINE void dot_rows(const Table<const T, F>& x, Index begin, Index end, const Source& source,
                             const Factor& factor, const Done& done) {
  using C = Computed<T>;
  constexpr Index kRows = F::kByColumns ? 256 : 1;  // at a time
  if (begin == end) return;
  C held[F::kBlock];  // a few factors stay in registers
  for (Index k = 0; k < F::kColumns; ++k) held[k] = C(factor(k));
  for (Index first = begin; first < end; first += kRows) {
    const Index rows = kRows == 1 || end - first > kRows ? kRows : end - first;
    C sum[kRows];
    for (Index i = 0; i < rows; ++i) sum[i] = 0;
    for (Index k = 0; k < x.columns(); ++k) {
      const C by = F::kColumns > 0 ? held[k] : C(factor(k));
      for (Index i = 0; i < rows; ++i) sum[i] += C(x(source(first + i), k)) * by;
    }
    for (Index i = 0; i < rows; ++i) done(first + i, sum[i]);
  }
}

// Rows [begin, end) times the square matrix(k, column).
template <class T, class F, class Matrix>
SERRATE_INLINE void multiply_rows(const Table<const T, F>& x, Index begin, Index end, const Matrix& matrix,
                                  const Table<T, F>& out) {
  using C = Computed<T>;
  if (begin == end) return;
  C held[F::kColumns > 0 ? F::kColumns * F::kColumns : 1];  // a small matrix stays in registers
  for (Index k = 0; k < F::kColumns; ++k) {
    for (Index c = 0; c < F::kColumns; ++c) held[k * F::kColumns + c] = C(matrix(k, c));
  }
  for (Index first = 0; first < x.columns(); first += F::kBlock) {
    if (F::kByColumns) {
      dot_rows(
          x, begin, end, [](Index row) { return row; }, [&](Index k) { return matrix(k, first); },
          [&](Index row, C dot) { out(row, first) = T(dot); });
      continue;
    }
    const Index width = F::block(x.width - first);
    for (Index row = begin; row < end; ++row) {
      C sum[F::kBlock];
      for (Index c = 0; c < width; ++c) sum[c] = 0;
      for (Index k = 0; k < x.columns(); ++k) {
        const C by = C(x(row, k));
        for (Index c = 0; c < width; ++c)
          sum[c] += by * (F::kColumns > 0 ? held[k * F::kColumns + c] : C(matrix(k, first + c)));
      }
      for (Index c = 0; c < width; ++c) out(row, first + c) = T(sum[c]);
    }
  }
}

}  // namespace bench::loops
