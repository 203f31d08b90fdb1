// The weighted sums of a table's rows of 1 to 4 columns. They are read where they lie, with any stride, as a copy into
// a tile would take longer than the sum. Included once per target.
#if defined(SERRATE_FEW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_FEW_INL
#undef SERRATE_FEW_INL
#else
#define SERRATE_FEW_INL
#endif

#include <bit>

#include "engine/host/fold_batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kFewColumns = 4;

// The sums of that many columns. Contiguous ones share a short vector.
template <class A, int kWidth, bool kIsContiguous>
struct FewSums {
  static constexpr int kOwn = kIsContiguous ? static_cast<int>(std::bit_floor<unsigned>(kWidth)) : 1;
  using Tag = hn::CappedTag<A, kOwn>;

  HWY_INLINE FewSums() : own(hn::Set(Tag(), -A{0})) {}  // as 0 + -0 is 0

  HWY_INLINE void add(const std::byte* row, std::int64_t across, A weight) {
    // A fused step takes longer to wait for, so it pays only where several sums take turns.
    const auto x = load_bytes(Tag(), row), by = hn::Set(Tag(), weight);
    own = kIsContiguous ? own + x * by : hn::MulAdd(x, by, own);
    rest.add(row + (kIsContiguous ? kOwn * sizeof(A) : across), across, weight);
  }
  HWY_INLINE void store(A* to) const {
    hn::StoreU(own, Tag(), to);
    rest.store(to + kOwn);
  }

  hn::Vec<Tag> own;
  FewSums<A, kWidth - kOwn, kIsContiguous> rest;
};

template <class A, bool kIsContiguous>
struct FewSums<A, 0, kIsContiguous> {
  HWY_INLINE void add(const std::byte* /*row*/, std::int64_t /*across*/, A /*weight*/) {}
  HWY_INLINE void store(A* /*to*/) const {}
};

template <class A, int kWidth, bool kIsContiguous, class Index>
HWY_NOINLINE void sum_few(const Batch<A>& HWY_RESTRICT batch, const Rows& HWY_RESTRICT table, const Index* indices,
                          const A* weights, A* to) {
  for (std::int64_t list = 0, row = 0; list < batch.count; ++list) {
    FewSums<A, kWidth, kIsContiguous> sums;
    for (const std::int64_t end = batch.starts[list + 1]; row < end; ++row)
      sums.add(table.data + indices[row] * table.pitch, table.across, weights[row]);
    sums.store(to + list * kWidth);
  }
}

template <int kWidth = 1, class Fold, class A = typename Fold::A>
void sum_few_columns(const Fold& fold, const Batch<A>& batch, const Rows& table, const A* weights,
                     const Results<Fold>& results) {
  if constexpr (kWidth < HWY_MIN(kFewColumns, kLanesOf<A>)) {
    if (batch.width > kWidth) return sum_few_columns<kWidth + 1>(fold, batch, table, weights, results);
  }
  reach(Branch::few_columns_looked_up);
  const Workspace<RowTile<kWidestFold * sizeof(A)>> tile;
  A* const sums = tile->template as<A>();
  const auto sum = [&](const auto* indices) {
    if (kWidth == 1 || table.across == sizeof(A)) return sum_few<A, kWidth, true>(batch, table, indices, weights, sums);
    sum_few<A, kWidth, kWidth == 1>(batch, table, indices, weights, sums);
  };
  table.offsets != nullptr ? sum(table.offsets) : sum(table.narrow_offsets);
  store_lanes(splat<A>(0), sums + batch.count * kWidth);
  for (std::int64_t list = 0; list < batch.count; list += batch.stack->rows)
    results.put(fold, load_lanes<A>(sums + list * kWidth), batch.counts_from(list), list);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
