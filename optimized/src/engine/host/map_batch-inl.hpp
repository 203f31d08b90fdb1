// Passes that write a row for each row of a batch. Included once per target.
//
// They move whole vectors, so they need a Reader with room, and what spills is overwritten later. So no pass may write
// the memory that it reads.
#if defined(SERRATE_MAP_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_MAP_BATCH_INL
#undef SERRATE_MAP_BATCH_INL
#else
#define SERRATE_MAP_BATCH_INL
#endif

#include "engine/host/batch-inl.hpp"
#include "engine/host/host_map.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// That a short list may take beyond its own. They must fit the spill.
inline constexpr std::int64_t kMostIdleStores = 6;
static_assert((kMostIdleStores + 1) * kVector <= kSpillBytes);

// One vector of a batch's rows, in any operand.
template <class A, bool kIsWide>
struct Site {
  std::int64_t row;
  std::int64_t byte;  // in the row if that is wide, and else in all the rows

  HWY_INLINE std::int64_t offset(std::int64_t pitch) const { return kIsWide ? row * pitch + byte : byte; }

  HWY_INLINE VectorOf<A> load(const Rows& rows) const {
    const std::byte* at = rows.data + offset(rows.pitch);
    fetch_ahead<1>(at, rows.ahead);
    return load_bytes(hn::ScalableTag<A>(), at);
  }

  HWY_INLINE void store(VectorOf<A> lanes, const Target& to) const {
    fetch_later_lines<kVector>(to.data + offset(to.pitch));
    store_bytes(hn::ScalableTag<A>(), lanes, to.data + offset(to.pitch));
  }
};

// Calls begin(list), and then the function that it returns on the Site of each stack of that list.
template <class A, class Begin>
HWY_INLINE void for_each_stack(const Batch<A>& batch, const Begin& begin) {
  const std::int64_t height = batch.stack->rows, pitch = batch.pitch();
  const std::int64_t least_rows = batch.least_rows(kMostIdleStores);
  // Short lists often need no loop.
  const auto each_list = [&](auto takes_one) HWY_ATTR {
    for (std::int64_t list = 0; list < batch.count; ++list) {
      auto take = begin(list);
      Site<A, false> site{batch.starts[list], batch.starts[list] * pitch};
      const std::int64_t end = HWY_MAX(batch.starts[list + 1], site.row + least_rows) * pitch;
      do {
        take(site);
        site = {site.row + height, site.byte + height * pitch};
      } while (!takes_one && site.byte < end);
    }
  };
  batch.longest <= height ? each_list(std::true_type()) : each_list(std::false_type());
}

// Calls f(site, number of the vector) across a wide row. The last vector steps back to overlap the one before.
template <class A, class F>
HWY_INLINE void for_each_vector(const Batch<A>& batch, std::int64_t row, const F& f) {
  const std::int64_t last = batch.pitch() - kVector;
  std::int64_t k = 0;
  for (; k * kVector < last; ++k) f(Site<A, true>{row, k * kVector}, k);
  f(Site<A, true>{row, last}, k);
}

// Stores f(site, own) everywhere. `per_list` has a row for each list, and `own` has each lane's element of that.
template <class A, class F>
HWY_NOINLINE void map_batch(const Batch<A>& given, const Rows& HWY_RESTRICT per_list, const Target to,
                            const F& given_f) {
  const F f = given_f;  // copies stay in registers across the stores
  const Batch<A> batch = given.is_one_row() ? given.as_one_row() : given;
  if (batch.is_wide()) {
    for (std::int64_t list = 0; list < batch.count; ++list) {
      const std::byte* own = per_list.data + list * per_list.pitch;
      for (std::int64_t row = batch.starts[list], end = batch.starts[list + 1]; row < end; ++row) {
        for_each_vector(batch, row, [&](Site<A, true> site, std::int64_t /*k*/) HWY_ATTR {
          site.store(f(site, load_bytes(hn::ScalableTag<A>(), own + site.byte)), to);
        });
      }
    }
    return;
  }
  const auto columns = batch.stack->column_of_lanes();
  for_each_stack(batch, [&](std::int64_t list) HWY_ATTR {
    const std::byte* row = per_list.data + list * per_list.pitch;
    const auto own = batch.width == 1 ? splat<A>(*reinterpret_cast<const A*>(row))
                                      : shuffled<A>(load_bytes(hn::ScalableTag<A>(), row), columns);
    return [&, own](Site<A, false> site) HWY_ATTR { site.store(f(site, own), to); };
  });
}

// Stores f(site) everywhere, whatever the list.
template <class A, class F>
HWY_NOINLINE void map_rows(const Batch<A> batch, const Target to, const F f) {
  const auto store = [&](auto site, std::int64_t /*k*/) HWY_ATTR { site.store(f(site), to); };
  if (batch.is_wide()) {
    for (std::int64_t row = 0; row < batch.rows; ++row) for_each_vector(batch, row, store);
  } else {
    for (std::int64_t byte = 0; byte < batch.rows * batch.pitch(); byte += kVector) store(Site<A, false>{0, byte}, 0);
  }
}

// Runs a unary kernel over whole blocks of a tile, so that short lists share its vectors. Ones after the inputs keep
// those lanes off the formulas' slow routes.
template <class A>
void apply_to_tile(const RunKernel& kernel, A* from, A* to, std::int64_t count) {
  static_assert(kMaxBlockBytes <= kSpillBytes);
  for (std::int64_t i = 0; i < kernel.block; i += kLanesOf<A>) store_lanes(splat<A>(1), from + count + i);
  kernel.run(tile_of(to, 0).data, {{tile_of(from, 0).data}, {-1}}, (count + kernel.block - 1) & -kernel.block, false);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
