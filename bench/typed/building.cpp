// The calls that build lists.

#include <algorithm>
#include <stdexcept>

#include "bench/typed/views.hpp"

namespace bench::typed {

// For the loops that only a host can run.
template <class Loop>
Loop on_host_only(Loop loop) {
  return kIsOnHost ? loop : nullptr;
}

void group_by_serrate(const Operands& p) {
  serrate::group_by_key(Exec(), view_of<const int>(p.in[0]), p.call.length).rows(Exec(), view_of<int>(p.out));
}

void serial_counting_sort(const Operands& p) {
  const auto keys = view_of<const int>(p.in[0]);
  const auto rows = view_of<int>(p.out);
  const Index count = p.call.length, size = p.in[0].extent[0];
  const View<Index*> offsets("offsets", count + 2);
  for (Index row = 0; row < size; ++row) {
    if (keys(row) < 0 || keys(row) >= count) throw std::out_of_range("a key is out of range");
    ++offsets(keys(row) + 2);
  }
  for (Index key = 0; key < count; ++key) offsets(key + 2) += offsets(key + 1);
  for (Index row = 0; row < size; ++row) rows(offsets(keys(row) + 1)++) = static_cast<int>(row);
}

void transpose_by_serrate(const Operands& p) {
  const serrate::Offsets rows = lists_of(p);
  const serrate::Plan columns = serrate::jagged_transpose(Exec(), rows, view_of<const int>(p.in[0]), p.call.length);
  const auto row_of_entry = fresh<int>(rows.total());
  serrate::jagged_list_index(Exec(), rows, row_of_entry);
  serrate::jagged_apply(Exec(), columns, row_of_entry, view_of<int>(p.out));
}

// It transposes square matrices, and leaves each new list in any order.
void transpose_crs(const Operands& p) {
  using Graph = Kokkos::Crs<int, Exec, void, Index>;
  const auto offsets = entries_of(p);
  const Graph graph(Graph::row_map_type(const_cast<Index*>(offsets.data()), offsets.size()), view_of<int>(p.in[0]));
  Graph transposed;
  Kokkos::transpose_crs(transposed, graph);
}

void bincount_by_serrate(const Operands& p) {
  serrate::bincount(Exec(), view_of<const int>(p.in[0]), view_of<int>(p.out));
}

void bincount_by_hand(const Operands& p) {
  const auto keys = view_of<const int>(p.in[0]);
  const auto counts = view_of<int>(p.out);
  const Index count = p.call.length;
  Kokkos::deep_copy(Exec(), counts, 0);
  int bad_keys = 0;
  Kokkos::parallel_reduce(
      Range(0, p.in[0].extent[0]),
      KOKKOS_LAMBDA(Index row, int& bad) {
        if (keys(row) < 0 || keys(row) >= count) return void(++bad);
        Kokkos::atomic_inc(&counts(keys(row)));
      },
      bad_keys);
  if (bad_keys > 0) throw std::out_of_range("a key is out of range");
}

void unique_by_serrate(const Operands& p) {
  const auto values = view_of<const int>(p.in[0]);
  serrate::jagged_apply(Exec(), serrate::jagged_unique(Exec(), values, lists_of(p)), values, view_of<int>(p.out));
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
    lengths(i) = std::unique(first, last) - first;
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
  Kokkos::parallel_scan(
      Range(0, size + 1), KOKKOS_LAMBDA(Index row, Index & runs, bool is_final) {
        const bool starts = row == 0 || row == size || keys(row) != keys(row - 1);
        if (is_final && starts) offsets(runs) = row;
        runs += starts ? 1 : 0;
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

Contenders group_by_key() { return {group_by_serrate, on_host_only(serial_counting_sort)}; }
Contenders transpose() { return {transpose_by_serrate, transpose_crs}; }
Contenders bincount() { return {bincount_by_serrate, bincount_by_hand}; }
Contenders unique() { return {unique_by_serrate, on_host_only(unique_by_hand)}; }
Contenders from_runs() { return {from_runs_by_serrate, from_runs_by_hand}; }
Contenders rebased() { return {rebased_by_serrate, rebased_by_hand}; }

}  // namespace bench::typed
