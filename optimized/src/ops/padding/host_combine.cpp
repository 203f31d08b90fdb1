// The last vector of each list spills into the next, or is masked, so that a short list takes no branch on its length.

#include "engine/core/simd.hpp"

#include <algorithm>

#include "ops/padding/host_movers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/padding/host_combine.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

template <class T>
const T* elements_at(Padded padded, std::int64_t list) {
  return reinterpret_cast<const T*>(padded.data + list * padded.step);
}

template <class A, class T>
HWY_INLINE void store_whole(VectorOf<A> lanes, T* to) {
  store_bytes(StoredTag<A, T>(), as_stored<A, T>(lanes), reinterpret_cast<std::byte*>(to));
}

// Takes lists from `list` on, until one is cut or ends after byte `safe_end` of the values. Returns the first that is
// left, which is at most `last`.
template <class T, MapOp kOp>
std::int64_t combine_by_whole_vectors(const Window& shared, const Combination& operands, std::int64_t list,
                                      std::int64_t last, std::int64_t safe_end, bool skips_empty) {
  using A = Computed<T>;
  const Window window = shared;  // copies stay in registers across the stores
  const Combination job = operands;
  const StoredTag<A, T> tag;
  const auto load = [&](const std::byte* from) HWY_ATTR { return widened<A, T>(load_bytes(tag, from)); };
  for (std::int64_t begin = window.start(list), next = 0; list < last; ++list, begin = next) {
    next = window.start(list + 1);
    if (skips_empty && next == begin) continue;
    if (next - begin > job.held_bytes || next > safe_end) break;
    std::int64_t i = 0;
    do {
      const auto x = load(job.values + begin + i), first = load(job.first.data + list * job.first.step + i);
      auto result = kOp == MapOp::mul ? hn::Mul(x, first) : hn::Add(x, first);
      if constexpr (kOp == MapOp::add3) result = hn::Add(result, load(job.second.data + list * job.second.step + i));
      store_bytes(tag, as_stored<A, T>(result), job.out + begin + i);
      i += kLanesOf<A> * sizeof(T);
    } while (i < next - begin);
  }
  return list;
}

template <class T>
void combine_as(const Window window, const Combination job) {
  using A = Computed<T>;
  constexpr std::int64_t kLanes = kLanesOf<A>, kSize = sizeof(T);
  const auto combined = [&](VectorOf<A> x, VectorOf<A> first, const auto& second) HWY_ATTR {
    if (job.op == MapOp::mul) return hn::Mul(x, first);
    return job.op == MapOp::add ? hn::Add(x, first) : hn::Add(hn::Add(x, first), second());
  };
  // What is read or written past a list belongs to later ones. In place, they must keep their elements.
  const std::int64_t last = window.start(window.count - 1);
  const std::int64_t end = std::min(window.start(window.count), last + window.to);
  const T* readable = reinterpret_cast<const T*>(job.values + end);
  const bool is_whole = window.from == 0 && window.to >= end - window.start(0) && job.out != job.values;
  const T* writable = reinterpret_cast<const T*>(job.out + (is_whole ? end : 0));
  const std::int64_t padded = std::max<std::int64_t>(job.held_bytes - window.from, 0) / kSize;
  const T* first_limit =
      elements_at<T>(job.first, window.count - 1) + std::min(padded, (window.to - window.from) / kSize);
  const T* second_limit =
      elements_at<T>(job.second, window.count - 1) + std::min(padded, (window.to - window.from) / kSize);
  // An empty list is cheaper to take than to branch around, unless most are.
  const bool skips_empty = !is_whole || window.is_mostly_empty(job.held_bytes);
  // Lists before this one, whose rows are not cut, may read and write whole vectors.
  const std::int64_t spilling = is_whole && job.first.step > 0 && job.second.step > 0
                                    ? window.count - 1 - kVector / std::min(job.first.step, job.second.step)
                                    : 0;
  const auto combine_spilling = job.op == MapOp::mul   ? &combine_by_whole_vectors<T, MapOp::mul>
                                : job.op == MapOp::add ? &combine_by_whole_vectors<T, MapOp::add>
                                                       : &combine_by_whole_vectors<T, MapOp::add3>;
  for (std::int64_t list = 0; list < window.count; ++list) {
    if (list < spilling) list = combine_spilling(window, job, list, spilling, end - kVector, skips_empty);
    const std::int64_t begin = window.start(list), next = window.start(list + 1);
    if (skips_empty && next == begin) continue;
    const std::int64_t n = std::max<std::int64_t>(std::min(next - begin, window.to) - window.from, 0) / kSize;
    const std::int64_t held = std::min(n, padded);
    const T* x = reinterpret_cast<const T*>(job.values + (begin + window.from));
    T* out = reinterpret_cast<T*>(job.out + (begin + window.from));
    const T* first = elements_at<T>(job.first, list);
    const T* second = elements_at<T>(job.second, list);
    std::int64_t i = 0;
    for (; i + kLanes < held; i += kLanes) {
      const auto result = combined(load_lanes<A>(x + i), load_lanes<A>(first + i),
                                   [&]() HWY_ATTR { return load_lanes<A>(second + i); });
      store_whole<A>(result, out + i);
    }
    std::int64_t inside = held - i;
    const std::int64_t at = i;
    do {
      const std::int64_t count = std::min(n - i, kLanes);
      const auto result =
          combined(load_first<A>(x + i, count, readable), load_first<A>(first + at, inside, first_limit),
                   [&]() HWY_ATTR { return load_first<A>(second + at, inside, second_limit); });
      store_first<A>(result, out + i, count, writable);
      inside = 0;
      const auto zeros = []() HWY_ATTR { return splat<A>(0); };
      for (i += kLanes; i + kLanes < n; i += kLanes)
        store_whole<A>(combined(load_lanes<A>(x + i), zeros(), zeros), out + i);
    } while (i < n);
  }
}

template <class T>
void add_to_padded_as(const Window window, const std::byte* values, Padded dense, Padded out) {
  using A = Computed<T>;
  constexpr std::int64_t kLanes = kLanesOf<A>, kSize = sizeof(T);
  const std::int64_t width = (window.to - window.from) / kSize;
  const std::int64_t end = std::min(window.start(window.count), window.start(window.count - 1) + window.to);
  const T* readable = reinterpret_cast<const T*>(values + end);
  const T* dense_limit = elements_at<T>(dense, window.count - 1) + width;
  const bool may_spill = out.step == width * kSize && out.data != dense.data;
  const T* writable = elements_at<T>(out, may_spill ? window.count : 0);
  // Only a wide row repays loops that end with its list.
  const std::int64_t unmasked = width > 4 * kLanes ? width : 0;
  for (std::int64_t list = 0; list < window.count; ++list) {
    const std::int64_t begin = window.start(list) + window.from;
    const std::int64_t held = (window.start(list + 1) - begin) / kSize;
    const T* x = reinterpret_cast<const T*>(values + begin);
    T* to = const_cast<T*>(elements_at<T>(out, list));
    const T* from = elements_at<T>(dense, list);
    std::int64_t i = 0;
    for (const std::int64_t both = std::min(held, unmasked); i + kLanes <= both; i += kLanes)
      store_whole<A>(hn::Add(load_lanes<A>(from + i), load_lanes<A>(x + i)), to + i);
    while (i < width) {
      const std::int64_t count = std::min(width - i, kLanes);
      const auto own = load_first<A>(x + i, std::clamp<std::int64_t>(held - i, 0, count), readable);
      store_first<A>(hn::Add(load_first<A>(from + i, count, dense_limit), own), to + i, count, writable);
      for (i += kLanes; i + kLanes <= unmasked; i += kLanes)
        store_whole<A>(hn::Add(load_lanes<A>(from + i), splat<A>(0)), to + i);
    }
  }
}

}  // namespace

void combine_lists(const Window& window, const Combination& combination) {
  reach(Branch::jagged_combined);
  with_Arithmetic(combination.dtype, []<class T>(T) { return &combine_as<T>; })(window, combination);
}

void add_to_padded(const Window& window, DType dtype, const std::byte* values, Padded dense, Padded out) {
  with_Arithmetic(dtype, []<class T>(T) { return &add_to_padded_as<T>; })(window, values, dense, out);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void combine_lists(const Window& window, const Combination& combination) {
  SERRATE_DISPATCH(combine_lists)(window, combination);
}

void add_to_padded(const Window& window, DType dtype, const std::byte* values, Padded dense, Padded out) {
  SERRATE_DISPATCH(add_to_padded)(window, dtype, values, dense, out);
}

}  // namespace serrate::detail
#endif
