#pragma once

// The part of a matrix product that one thread keeps in registers.

#include <cmath>

#include "engine/device/elements.hpp"
#include "engine/device/packet.hpp"
#include "ops/products/products.hpp"

namespace serrate::detail {

inline constexpr int kTileRows = 4;

template <class T, int kWidth = kPacketBytes / sizeof(T)>
struct ResultTile {
  using A = Computed<T>;
  static constexpr int kColumns = kWidth;

  A sum[kTileRows][kColumns];

  // 0 + -0 is 0, so a sum with terms starts from -0.
  static SERRATE_INLINE ResultTile start(bool has_terms) {
    ResultTile tile;
    SERRATE_UNROLL
    for (int i = 0; i < kTileRows; ++i) {
      SERRATE_UNROLL
      for (int j = 0; j < kColumns; ++j) tile.sum[i][j] = has_terms ? -A{0} : A{0};
    }
    return tile;
  }

  static SERRATE_INLINE unsigned lanes(std::int64_t columns) {
    return (1U << (columns < kColumns ? columns : kColumns)) - 1;
  }

  // Adds a column of `a`, which starts at `factors`, times a row of b.
  SERRATE_INLINE void add(const std::byte* factors, std::int64_t step, std::int64_t rows, std::byte* b,
                          std::int64_t across, std::int64_t columns) {
    Packet<T, kColumns> row;
    row.load({b, 0, sizeof(T)}, 0, across, lanes(columns));
    SERRATE_UNROLL
    for (int i = 0; i < kTileRows; ++i) {
      const A factor = i < rows ? convert<A>(read<T>(factors + i * step)) : 0;
      SERRATE_UNROLL
      for (int j = 0; j < kColumns; ++j) sum[i][j] = std::fma(factor, convert<A>(row.lane[j]), sum[i][j]);
    }
  }

  // The same for factors that have been converted.
  SERRATE_INLINE void add(const A* factors, const A* row) {
    SERRATE_UNROLL
    for (int i = 0; i < kTileRows; ++i) {
      SERRATE_UNROLL
      for (int j = 0; j < kColumns; ++j) sum[i][j] = std::fma(factors[i], row[j], sum[i][j]);
    }
  }

  SERRATE_INLINE void store(std::byte* corner, const Product& job, std::int64_t rows, std::int64_t columns) const {
    if (kIsShortFloat<T> && job.out_dtype == DType::f32) return store_as<A>(corner, job.out, rows, columns);
    store_as<T>(corner, job.out, rows, columns);
  }

  template <class Out>
  SERRATE_INLINE void store_as(std::byte* corner, const Matrices& out, std::int64_t rows, std::int64_t columns) const {
    SERRATE_UNROLL
    for (int i = 0; i < kTileRows; ++i) {
      Packet<Out, kColumns> row;
      SERRATE_UNROLL
      for (int j = 0; j < kColumns; ++j) row.lane[j] = convert<Out>(sum[i][j]);
      if (i < rows) row.store({corner, 0, sizeof(Out)}, i * out.down, out.across, lanes(columns));
    }
  }
};

}  // namespace serrate::detail
