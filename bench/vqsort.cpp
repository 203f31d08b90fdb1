// Highway's VQSort, called for each list. It sorts only keys, so a position travels in the low half of a wider one.

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include <hwy/contrib/sort/vqsort.h>

#include "bench/baselines.hpp"
#include "bench/loops/forms.hpp"

namespace bench {
namespace {

using loops::Index;
using loops::Numbers;

// The shortest lists are spared the call.
template <class T>
void sort_keys(T* keys, Index count) {
  if (count > 2) return hwy::VQSort(keys, static_cast<std::size_t>(count), hwy::SortAscending());
  if (count < 2) return;
  const T a = keys[0], b = keys[1];
  keys[0] = loops::blend(b < a, b, a);
  keys[1] = loops::blend(b < a, a, b);
}

// Bits in the order of the numbers.
std::uint32_t ordered(std::int32_t value) { return static_cast<std::uint32_t>(value) ^ 0x80000000U; }
std::uint32_t ordered(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value + 0.0F);  // the addition turns -0 into 0
  return static_cast<std::uint32_t>(bits ^ ((bits >> 31) | std::numeric_limits<std::int32_t>::min()));
}

constexpr std::uint64_t kPosition = 0xffffffff;

template <class T>
void sort_with_positions(const T* values, Index count, bool descending, std::uint64_t* keys) {
  const std::uint32_t flip = descending ? ~0U : 0U;
  for (Index i = 0; i < count; ++i) keys[i] = std::uint64_t{ordered(values[i]) ^ flip} << 32 | i;
  sort_keys(keys, count);
}

// Calls f(first list, last list) in each thread.
template <class F>
void share_lists(const Operands& p, const F& f) {
  loops::on_the_host(p.lists.level[0].size, [f](Index /*thread*/, Index first, Index last) { f(first, last); });
}

template <class T>
void sort(const Operands& p) {
  const auto* values = reinterpret_cast<const T*>(p.in[0].data);
  auto* out = reinterpret_cast<T*>(p.out.data);
  const Numbers offsets(p.lists.level[0]);
  share_lists(p, [=](Index first, Index last) {
    // Some lists at a time, as a load of elements that were just stored would wait for them.
    constexpr Index kLists = 64;
    for (Index from = first; from < last; from += kLists) {
      const Index to = std::min(from + kLists, last);
      std::copy(values + offsets[from], values + offsets[to], out + offsets[from]);
      for (Index list = from; list < to; ++list) sort_keys(out + offsets[list], offsets[list + 1] - offsets[list]);
    }
  });
}

template <class T>
void argsort(const Operands& p) {
  const auto* values = reinterpret_cast<const T*>(p.in[0].data);
  auto* out = reinterpret_cast<std::uint64_t*>(p.out.data);
  const Numbers offsets(p.lists.level[0]);
  share_lists(p, [=](Index first, Index last) {
    for (Index list = first; list < last; ++list) {
      const Index begin = offsets[list], end = offsets[list + 1];
      sort_with_positions(values + begin, end - begin, false, out + begin);
      for (Index row = begin; row < end; ++row) out[row] &= kPosition;
    }
  });
}

// It makes the new offsets and the rows' sources, as a plan does.
template <class T>
void top_k(const Operands& p) {
  const auto* values = reinterpret_cast<const T*>(p.in[0].data);
  auto* out = reinterpret_cast<T*>(p.out.data);
  const Numbers offsets(p.lists.level[0]);
  const Index lists = p.lists.level[0].size, k = p.call.options.length, longest = p.lists.level[0].max_length;
  const library::Allocate allocate = p.allocator();
  Index* kept = allocate(lists + 1);
  Index* rows = allocate(
      loops::scan_lengths(lists, kept, [=](Index list) { return std::min(offsets[list + 1] - offsets[list], k); }));
  share_lists(p, [=](Index first, Index last) {
    std::vector<std::uint64_t> keys(longest);
    for (Index list = first; list < last; ++list) {
      const Index begin = offsets[list];
      sort_with_positions(values + begin, offsets[list + 1] - begin, true, keys.data());
      for (Index place = kept[list], end = kept[list + 1], i = 0; place < end; ++place, ++i) {
        rows[place] = begin + static_cast<Index>(keys[i] & kPosition);
        out[place] = values[rows[place]];
      }
    }
  });
}

template <class T>
Run of_type(const std::string& op) {
  std::map<std::string, HandLoop> loops = {{"jagged_sort", sort<T>}};
  if constexpr (sizeof(T) == 4) loops.insert({{"jagged_argsort", argsort<T>}, {"jagged_top_k", top_k<T>}});
  return as_run(loops[op]);
}

}  // namespace

Run vqsort_loop(const Call& call) {
  if (on_device() || call.inputs.empty() || !call.inputs[0].layout.strides.empty()) return {};
  switch (call.inputs[0].array.type) {
  case Type::f32: return of_type<float>(call.op);
  case Type::f64: return of_type<double>(call.op);
  case Type::i32: return of_type<std::int32_t>(call.op);
  case Type::i64: return of_type<std::int64_t>(call.op);
  default: return {};
  }
}

}  // namespace bench
