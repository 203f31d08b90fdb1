// Joins the values that a formula has computed for short lists, a register of lists at a time.

#include <serrate/detail/wide/target.hpp>

#if SERRATE_HAS_LANES

#include <algorithm>
#include <array>

#include <serrate/detail/listed_tuples.hpp>
#include <serrate/detail/wide/joins.hpp>

#include "engine/core/invariant.hpp"

namespace serrate::detail::wide {
namespace {

using patterns::kMostListed;

// Read from `count` before kMostListed, it keeps that many lanes, or all.
template <class Signed>
constexpr auto kEdge = [] {
  std::array<Signed, kMostListed + 2 * kCount> edge{};
  std::fill_n(edge.begin(), kMostListed, -1);
  return edge;
}();

template <class Wide, class T>
SERRATE_WIDE_INLINE Wide read_registers(const T* from) {
  Wide read;
  for (int i = 0; i < Wide::kParts; ++i) {
    Part<T> part;
    __builtin_memcpy(&part, from + i * kPerPart<T>, sizeof(part));
    read.part[i] = part;
  }
  return read;
}

// A list of up to kVectors vectors takes no branch.
template <Join kJoin, class T, int kVectors>
struct Joiner {
  const T* values;
  T identity;

  SERRATE_WIDE_INLINE Lanes<T> first_lanes(const T* from, std::int64_t count) const {
    const auto kept = read_registers<Mask<SignedOf<T>>>(kEdge<SignedOf<T>>.data() + kMostListed - count);
    return select(kept, read_registers<Lanes<T>>(from), kJoin == Join::sum ? T() : identity);
  }

  SERRATE_WIDE_INLINE Part<T> of_list(std::int64_t begin, std::int64_t end) const {
    const std::int64_t count = end - begin;
    Lanes<T> joined = first_lanes(values + begin, count);
    if constexpr (kJoin != Join::sum && std::is_floating_point_v<T>) joined = join<kJoin>(Lanes<T>(identity), joined);
    if constexpr (kVectors == 2) joined = join<kJoin>(joined, first_lanes(values + begin + kCount, count - kCount));
    if (count > kVectors * kCount) [[unlikely]] {
      for (begin += kVectors * kCount; end - begin > kCount; begin += kCount)
        joined = join<kJoin>(joined, read_registers<Lanes<T>>(values + begin));
      joined = join<kJoin>(joined, first_lanes(values + begin, end - begin));
    }
    return join_registers<kJoin>(joined);
  }

  template <int kLists>
  SERRATE_WIDE_INLINE Part<T> of_lists(const std::int64_t* starts, std::int64_t first) const {
    if constexpr (kLists == 1) {
      return of_list(starts[0] - first, starts[1] - first);
    } else {
      const Part<T> earlier = of_lists<kLists / 2>(starts, first);
      return join_neighbours<kJoin, kLists / 2>(earlier, of_lists<kLists / 2>(starts + kLists / 2, first));
    }
  }
};

template <Join kJoin, class T, int kVectors>
SERRATE_WIDE void join_each(const ListValues job) {
  constexpr int kLists = kPerPart<T>;
  const Joiner<kJoin, T, kVectors> joiner{static_cast<const T*>(job.values), *static_cast<const T*>(job.identity)};
  const std::int64_t first = job.starts[0];
  std::int64_t padded[kLists + 1];
  for (std::int64_t list = 0; list < job.lists; list += kLists) {
    const std::int64_t* starts = job.starts + list;
    if (list + kLists > job.lists) {
      for (int i = 0; i <= kLists; ++i) padded[i] = job.starts[std::min(list + i, job.lists)];
      starts = padded;
    }
    Part<T> results = joiner.template of_lists<kLists>(starts, first);
    if constexpr (kJoin == Join::sum) results += T();  // a sum starts from +0
    __builtin_memcpy(static_cast<T*>(job.results) + list, &results, sizeof(results));
  }
}

template <Join kJoin, class T>
void join_by_length(const ListValues& job) {
  constexpr std::int64_t kShortMean = 5;
  if (job.starts[job.lists] - job.starts[0] <= kShortMean * job.lists) return join_each<kJoin, T, 1>(job);
  join_each<kJoin, T, 2>(job);
}

template <class T>
void join_as(const ListValues& job) {
  using Wrapping = std::conditional_t<std::is_integral_v<T>, UnsignedOf<T>, T>;
  if (job.join == Join::sum) return join_by_length<Join::sum, Wrapping>(job);
  if (job.join == Join::least) return join_by_length<Join::least, T>(job);
  join_by_length<Join::greatest, T>(job);
}

}  // namespace

void join_lists(const ListValues& lists) {
  switch (lists.dtype) {
  case DType::f32: return join_as<float>(lists);
  case DType::f64: return join_as<double>(lists);
  case DType::i32: return join_as<std::int32_t>(lists);
  case DType::u32: return join_as<std::uint32_t>(lists);
  case DType::i64: return join_as<std::int64_t>(lists);
  case DType::u64: return join_as<std::uint64_t>(lists);
  default: unreachable();
  }
}

}  // namespace serrate::detail::wide

#endif
