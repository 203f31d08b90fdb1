#pragma once

// `at` and `at_if` with wide indices.

#include <cstdint>
#include <utility>

#include <serrate/detail/strided.hpp>
#include <serrate/detail/wide/memory.hpp>
#include <serrate/detail/wide/packs.hpp>
#include <serrate/vec.hpp>

namespace serrate::detail::formulas {

struct Unguarded {};

template <class View, class Guard, class... Index>
class Reader {
 public:
  static SERRATE_WIDE auto read(const View& view, const Guard& guard, const Index&... index) {
#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
    check_bounds(view, guard, index...);
#endif
    Lanes<wide::Held<Stored>> columns[kColumns];
    const Stored* rows[kCount];
    SERRATE_WIDE_UNROLL
    for (int lane = 0; lane < (kIsOneLoad ? 1 : kCount); ++lane)
      rows[lane] = address(view, guard, lane, Axes(), index...);
    constexpr int kInFours = kHasContiguousRows && sizeof(Stored) == 4 ? kColumns / 4 * 4 : 0;
    if constexpr (kInFours > 0) {
      SERRATE_WIDE_UNROLL
      for (int k = 0; k < kInFours; k += 4) wide::gather_four(rows, k, columns + k);
    }
    SERRATE_WIDE_UNROLL
    for (int k = kInFours; k < kColumns; ++k) {
      if constexpr (kIsOneLoad) {
        columns[k] = wide::load(rows[0] + k * column_stride(view));
      } else if constexpr (kHasContiguousRows && sizeof(Stored) >= 4) {
        // An odd last column comes with the one before it, so that nothing past the row is read.
        Lanes<wide::Held<Stored>> again;
        if (k % 2 == 1) wide::gather_two(rows, k - 1, columns[k - 1], columns[k]);
        if (k % 2 == 0 && k + 1 == kColumns) wide::gather_two(rows, k - 1, again, columns[k]);
      } else {
        const Stored* from[kCount];
        SERRATE_WIDE_UNROLL
        for (int lane = 0; lane < kCount; ++lane) from[lane] = in_column(view, guard, lane, rows[lane], k);
        columns[k] = wide::gather(from);
      }
    }
    return result(columns, std::make_integer_sequence<int, kColumns>());
  }

 private:
  using Stored = StoredIn<View>;
  using Axes = std::make_integer_sequence<int, sizeof...(Index)>;
  static constexpr int kIndices = sizeof...(Index);
  static constexpr int kWidth = kComponentsAt<View, kIndices>;
  static constexpr int kColumns = kWidth > 0 ? kWidth : 1;
  static constexpr bool kIsGuarded = !std::is_same_v<Guard, Unguarded>;
  static constexpr bool kHasContiguousRows = kWidth > 1 && is_contiguous_axis<View>(kIndices);

  template <int... kAxis>
  static constexpr bool is_one_load(std::integer_sequence<int, kAxis...> /*axes*/) {
    return !kIsGuarded && (WideValue<Index> + ... + 0) == 1 &&
           ((kIsConsecutive<Index> && is_contiguous_axis<View>(kAxis)) || ...);
  }
  static constexpr bool kIsOneLoad = is_one_load(Axes());

  static SERRATE_WIDE_INLINE std::int64_t column_stride([[maybe_unused]] const View& view) {
    if constexpr (kWidth > 0) {
      return stride_of<kIndices>(view);
    } else {
      return 0;
    }
  }

  // All bits, or none for a lane that must not read the View.
  static SERRATE_WIDE_INLINE std::uintptr_t may_read([[maybe_unused]] const Guard& guard, [[maybe_unused]] int lane) {
    if constexpr (kIsGuarded) {
      return static_cast<std::uintptr_t>(std::int64_t{lanes_of_mask(mask_of<WidthOf<Guard>>(guard))[lane]});
    } else {
      return ~std::uintptr_t{0};
    }
  }

  // A lane that must not read the View reads zeros instead, which takes no branch.
  template <int... kAxis>
  static SERRATE_WIDE_INLINE const Stored* address(const View& view, const Guard& guard, int lane,
                                                   std::integer_sequence<int, kAxis...> /*axes*/,
                                                   const Index&... index) {
    if constexpr (kIsGuarded) {
      const std::uintptr_t offset =
          ((static_cast<std::uintptr_t>(lane_of(index, lane)) * stride_of<kAxis>(view)) + ... + 0);
      const auto zeros = reinterpret_cast<std::uintptr_t>(zero_row());
      const std::uintptr_t wanted = reinterpret_cast<std::uintptr_t>(numbers_of(view)) + offset * sizeof(Stored);
      return reinterpret_cast<const Stored*>(zeros + ((wanted - zeros) & may_read(guard, lane)));
    } else {
      // What all lanes share is added first, and so once.
      const Stored* shared = numbers_of(view) + ((base_of(index) * stride_of<kAxis>(view)) + ... + 0);
      // The asm keeps GCC from undoing that, which costs a transform of short lists 12% more instructions.
      if constexpr ((kIsListed<Index> || ...)) asm("" : "+r"(shared));
      return shared + ((past_base(index, lane) * stride_of<kAxis>(view)) + ... + 0);
    }
  }

  static SERRATE_WIDE_INLINE const Stored* in_column(const View& view, const Guard& guard, int lane, const Stored* row,
                                                     int k) {
    return row + (k * column_stride(view) & static_cast<std::int64_t>(may_read(guard, lane)));
  }

  SERRATE_HIDDEN static const Stored* zero_row() {
    static const Stored kZeros[kColumns] = {};
    return kZeros;
  }

  static SERRATE_WIDE_INLINE void check_bounds(const View& view, const Guard& guard, const Index&... index) {
    for (int lane = 0; lane < kCount; ++lane) {
      if (may_read(guard, lane) == 0) continue;
      if constexpr (kWidth == kComponents<ElementOf<View>>) {
        static_cast<void>(view(static_cast<std::int64_t>(lane_of(index, lane))...));
      } else {
        static_cast<void>(view(static_cast<std::int64_t>(lane_of(index, lane))..., 0));
      }
    }
  }

  template <int... k>
  static SERRATE_WIDE_INLINE auto result(const Lanes<wide::Held<Stored>> (&columns)[kColumns],
                                         std::integer_sequence<int, k...> /*columns*/) {
    using Read = Pack<wide::Held<Stored>>;
    if constexpr (kWidth > 0) {
      return Vec<Read, kWidth>(Read(columns[k])...);
    } else if constexpr (std::is_same_v<Stored, bool>) {
      return Tests<std::int32_t>(columns[0] != 0);
    } else {
      return Read(columns[0]);
    }
  }
};

}  // namespace serrate::detail::formulas
