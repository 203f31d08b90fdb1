// The weighted sums of a table's rows of 1 to 4 columns. They are read where they lie, with any stride, as a copy into
// a tile would take longer than the sum. Included once per target.
#if defined(SERRATE_FEW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_FEW_INL
#undef SERRATE_FEW_INL
#else
#define SERRATE_FEW_INL
#endif

#include <bit>
#include <cmath>

#include "engine/host/fold_batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kFewColumns = 4;

// The sums of that many contiguous columns, in one or two short vectors.
template <class A, int kWidth>
struct PackedSums {
  static constexpr int kOwn = static_cast<int>(std::bit_floor<unsigned>(kWidth));
  using Tag = hn::CappedTag<A, kOwn>;

  HWY_INLINE explicit PackedSums(A start) : own(hn::Set(Tag(), start)), rest(start) {}

  HWY_INLINE void add(const std::byte* row, std::int64_t across, A weight) {
    // A fused step takes longer to wait for, so it pays only where several sums take turns.
    own = own + load_bytes(Tag(), row) * hn::Set(Tag(), weight);
    rest.add(row + kOwn * sizeof(A), across, weight);
  }
  HWY_INLINE void store(A* to, A divisor) const {
    hn::StoreU(divisor == 0 ? own : own / hn::Set(Tag(), divisor), Tag(), to);
    rest.store(to + kOwn, divisor);
  }

  hn::Vec<Tag> own;
  PackedSums<A, kWidth - kOwn> rest;
};

template <class A>
struct PackedSums<A, 0> {
  HWY_INLINE explicit PackedSums(A /*start*/) {}
  HWY_INLINE void add(const std::byte* /*row*/, std::int64_t /*across*/, A /*weight*/) {}
  HWY_INLINE void store(A* /*to*/, A /*divisor*/) const {}
};

// The same for columns that lie apart.
template <class A, int kWidth>
struct SeparateSums {
  HWY_INLINE explicit SeparateSums(A start) { std::fill_n(own, kWidth, start); }

  HWY_INLINE void add(const std::byte* row, std::int64_t across, A weight) {
    for (int c = 0; c < kWidth; ++c) own[c] = std::fma(*reinterpret_cast<const A*>(row + c * across), weight, own[c]);
  }
  HWY_INLINE void store(A* to, A divisor) const {
    for (int c = 0; c < kWidth; ++c) to[c] = divisor == 0 ? own[c] : own[c] / divisor;
  }

  A own[kWidth];
};

template <class A>
struct FewResults {
  A* to;
  A empty;
  A terms_per_row;  // of a mean, or 0 for a sum
};

template <class Sums, bool kIsMean, class A, class Index>
HWY_NOINLINE void sum_few(const Batch<A>& HWY_RESTRICT batch, const Rows& HWY_RESTRICT table, const Index* indices,
                          const A* weights, FewResults<A> results) {
  const A starts[] = {-A{0}, results.empty};  // as 0 + -0 is 0
  for (std::int64_t list = 0, row = 0; list < batch.count; ++list, results.to += batch.width) {
    const std::int64_t end = batch.starts[list + 1], length = end - row;
    Sums sums(starts[length == 0]);
    for (; row < end; ++row) sums.add(table.data + indices[row] * table.pitch, table.across, weights[row]);
    sums.store(results.to, kIsMean ? static_cast<A>(length) * results.terms_per_row : 0);
  }
}

template <int kWidth = 1, class Fold, class A = typename Fold::A>
void sum_few_columns(const Fold& fold, const Batch<A>& batch, const Rows& table, const A* weights,
                     const Results<Fold>& results) {
  if constexpr (kWidth < HWY_MIN(kFewColumns, kLanesOf<A>)) {
    if (batch.width > kWidth) return sum_few_columns<kWidth + 1>(fold, batch, table, weights, results);
  }
  reach(Branch::few_columns_looked_up);
  if (results.is_partial) store_state(fold.start(), results.to.data);
  const FewResults<A> few{results.row(0), results.empty, static_cast<A>(fold.terms_per_row)};
  const auto sum_by = [&]<class Sums>(const auto* indices) {
    if (results.is_partial || few.terms_per_row == 0) return sum_few<Sums, false>(batch, table, indices, weights, few);
    sum_few<Sums, true>(batch, table, indices, weights, few);
  };
  const auto sum = [&](const auto* indices) {
    if constexpr (kWidth > 1) {
      if (table.across != sizeof(A)) return sum_by.template operator()<SeparateSums<A, kWidth>>(indices);
    }
    sum_by.template operator()<PackedSums<A, kWidth>>(indices);
  };
  table.offsets != nullptr ? sum(table.offsets) : sum(table.narrow_offsets);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
