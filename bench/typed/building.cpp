// The calls that build lists.

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "bench/typed/views.hpp"

namespace bench::typed {

// For a counting sort on one thread. Entry key + 1 is where the key's rows start, and once they are placed, end.
View<Index*> places_of(const View<const int*>& keys, Index count) {
  const View<Index*> offsets("offsets", count + 2);
  for (Index row = 0; row < std::ssize(keys); ++row) {
    if (keys(row) < 0 || keys(row) >= count) throw std::out_of_range("a key is out of range");
    ++offsets(keys(row) + 2);
  }
  std::partial_sum(offsets.data(), offsets.data() + count + 2, offsets.data());
  return offsets;
}

void group_by_hand(const Operands& p) {
  const auto keys = view_of<const int>(p.in[0]);
  const auto rows = view_of<int>(p.out);
  const auto places = places_of(keys, p.call.options.length);
  for (Index row = 0, size = std::ssize(keys); row < size; ++row) rows(places(keys(row) + 1)++) = static_cast<int>(row);
}

void transpose_by_serrate(const Operands& p) {
  const serrate::Offsets rows = lists_of(p);
  const serrate::Plan columns =
      serrate::jagged_transpose(Exec(), rows, view_of<const int>(p.in[0]), p.call.options.length);
  const auto row_of_entry = fresh<int>(rows.total());
  serrate::jagged_list_index(Exec(), rows, row_of_entry);
  serrate::jagged_apply(Exec(), columns, row_of_entry, view_of<int>(p.out));
}

void transpose_by_hand(const Operands& p) {
  const auto columns = view_of<const int>(p.in[0]);
  const auto out = view_of<int>(p.out);
  const auto offsets = entries_of(p);
  const auto places = places_of(columns, p.call.options.length);
  for (Index i = 0, lists = each_list(p).end(); i < lists; ++i) {
    for (Index row = offsets(i), end = offsets(i + 1); row < end; ++row)
      out(places(columns(row) + 1)++) = static_cast<int>(i);
  }
}

// For a device. It transposes square matrices, and leaves each new list in any order.
void transpose_crs(const Operands& p) {
  using Graph = Kokkos::Crs<int, Exec, void, Index>;
  const auto offsets = entries_of(p);
  const Graph graph(Graph::row_map_type(const_cast<Index*>(offsets.data()), offsets.size()), view_of<int>(p.in[0]));
  Graph transposed;
  Kokkos::transpose_crs(transposed, graph);
}

// Adds weight(row) to each row's bin. On the host each thread has its own copy of a few bins, as in a ScatterView, and
// one thread fills many.
template <class T, class Weight>
void add_to_bins(const View<const int*>& keys, const Weight& weight, const View<T*>& bins) {
  const Index size = std::ssize(keys), count = std::ssize(bins);
  constexpr Index kLeastKeysPerBin = 4, kGap = 32;  // so that no two threads write one cache line
  const Index threads = Exec().concurrency();
  const Index copies = kIsOnHost && size >= kLeastKeysPerBin * threads * count ? threads : 1;
  const Index parts = kIsOnHost ? copies : size;
  const View<T**, Kokkos::LayoutRight> spare("spare", copies - 1, count + kGap);
  Kokkos::deep_copy(Exec(), bins, 0);
  int bad_keys = 0;
  Kokkos::parallel_reduce(
      Range(0, parts),
      KOKKOS_LAMBDA(Index part, int& bad) {
        T* own = kIsOnHost && part > 0 ? &spare(part - 1, 0) : bins.data();
        const Index end = kIsOnHost ? size * (part + 1) / parts : part + 1;
        for (Index row = kIsOnHost ? size * part / parts : part; row < end; ++row) {
          const Index key = keys(row);
          if (key < 0 || key >= count) return void(++bad);
          kIsOnHost ? void(own[key] += weight(row)) : Kokkos::atomic_add(own + key, weight(row));
        }
      },
      bad_keys);
  if (bad_keys > 0) throw std::out_of_range("a key is out of range");
  for (Index copy = 0; copy + 1 < copies; ++copy) {
    for (Index bin = 0; bin < count; ++bin) bins(bin) += spare(copy, bin);
  }
}

struct One {
  KOKKOS_FUNCTION int operator()(Index /*row*/) const { return 1; }
};

void bincount_by_hand(const Operands& p) { add_to_bins(view_of<const int>(p.in[0]), One(), view_of<int>(p.out)); }

void weighted_bincount_by_hand(const Operands& p) {
  add_to_bins(view_of<const int>(p.in[0]), view_of<const float>(p.in[1]), view_of<float>(p.out));
}

void unique_by_hand(const Operands& p) {
  const auto values = view_of<const int>(p.in[0]);
  const auto out = view_of<int>(p.out), sorted = fresh<int>(p.in[0].extent[0]);
  const auto offsets = entries_of(p);
  const auto lengths = fresh<Index>(each_list(p).end()), ends = fresh<Index>(each_list(p).end());
  const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> lists(0, each_list(p).end());
  Kokkos::parallel_for(lists, [&](Index i) {
    int* first = sorted.data() + offsets(i);
    int* last = std::copy(values.data() + offsets(i), values.data() + offsets(i + 1), first);
    std::sort(first, last);
    Index distinct = first < last ? 1 : 0;
    for (const int* next = first + distinct; next < last; ++next) {
      const auto is_new = static_cast<Index>(next[0] != next[-1]);
      first[distinct] = *next;
      distinct += is_new;
    }
    lengths(i) = distinct;
  });
  Kokkos::parallel_scan(lists, [&](Index i, Index& kept, bool is_final) {
    if (is_final) std::copy_n(sorted.data() + offsets(i), lengths(i), out.data() + kept);
    kept += lengths(i);
    if (is_final) ends(i) = kept;
  });
}

void lengths_by_hand(const View<const Index*>& offsets, const View<int*>& lengths) {
  Kokkos::parallel_for(
      Range(0, static_cast<Index>(lengths.size())),
      KOKKOS_LAMBDA(Index i) { lengths(i) = static_cast<int>(offsets(i + 1) - offsets(i)); });
}

void from_runs_by_serrate(const Operands& p) {
  serrate::jagged_lengths(Exec(), serrate::Offsets::from_runs(Exec(), view_of<const int>(p.in[0])),
                          view_of<int>(p.out));
}

void from_runs_by_hand(const Operands& p) {
  const auto keys = view_of<const int>(p.in[0]);
  const Index size = p.in[0].extent[0];
  const auto offsets = fresh<Index>(size + 1);
  // Each stretch of rows counts the runs that end in it. Then it stores each row's end, which the next one overwrites
  // unless a run ends there.
  constexpr Index kRows = kIsOnHost ? 4096 : 1;
  Kokkos::parallel_scan(
      Range(0, (size + kRows - 1) / kRows), KOKKOS_LAMBDA(Index stretch, Index & runs, bool is_final) {
        const Index begin = stretch * kRows, end = begin + kRows < size ? begin + kRows : size - 1;
        Index run = runs;
        int ends = 0;
        for (Index row = begin; row < end; ++row) ends += static_cast<int>(keys(row) != keys(row + 1));
        runs += ends;
        if (!is_final) return;
        for (Index row = begin, last = runs; run < last; ++row) {
          offsets(run + 1) = row + 1;
          run += static_cast<Index>(keys(row) != keys(row + 1));
        }
        if (begin == 0) offsets(0) = 0;
        if (begin + kRows >= size) offsets(run + 1) = size;
      });
  lengths_by_hand(offsets, view_of<int>(p.out));
}

void rebased_by_serrate(const Operands& p) {
  serrate::jagged_lengths(Exec(), lists_of(p).rebased(Exec()), view_of<int>(p.out));
}

void rebased_by_hand(const Operands& p) {
  const auto offsets = entries_of(p);
  const auto from_zero = fresh<Index>(each_list(p).end() + 1);
  Kokkos::parallel_for(
      Range(0, each_list(p).end() + 1), KOKKOS_LAMBDA(Index i) { from_zero(i) = offsets(i) - offsets(0); });
  lengths_by_hand(from_zero, view_of<int>(p.out));
}

std::map<std::string, Contenders> building() {
  return {{"group_by_key", {nullptr, kIsOnHost ? group_by_hand : nullptr}},
          {"jagged_transpose", {transpose_by_serrate, kIsOnHost ? transpose_by_hand : transpose_crs, kIsOnHost}},
          {"bincount", {nullptr, bincount_by_hand}},
          {"weighted_bincount", {nullptr, weighted_bincount_by_hand}},
          {"jagged_unique", {nullptr, kIsOnHost ? unique_by_hand : nullptr}},
          {"from_runs", {from_runs_by_serrate, from_runs_by_hand}},
          {"rebased", {rebased_by_serrate, rebased_by_hand}}};
}

}  // namespace bench::typed
