// Each makes the new offsets and the rows' sources, as a plan does, and then moves one View.

#include <algorithm>

#include "bench/loops/add_rows.hpp"
#include "bench/loops/blocks.hpp"
#include "engine/core/tensors.hpp"

namespace bench::loops {

// New lists, each of consecutive rows.
struct Runs {
  Index count, total;
  Index *offsets, *starts;
};

Runs selected_runs(const Operands& p, const library::Allocate& allocate) {
  const Numbers offsets(p.lists.level[0]), chosen(p.in[1]);
  const Index count = p.in[1].extent[0];
  check_indices(p.in[1], p.lists.level[0].size);
  Index* ends = allocate(count + 1);
  Index* starts = allocate(count);
  const Index total = scan_lengths(
      count, ends, LOOP_BODY(Index i) {
        starts[i] = offsets[chosen[i]];
        return offsets[chosen[i] + 1] - offsets[chosen[i]];
      });
  return {.count = count, .total = total, .offsets = ends, .starts = starts};
}

// The option `length` is the number of keys.
template <bool kByKey>
Runs keyed_runs(const Operands& p, const library::Allocate& allocate) {
  const Numbers offsets(p.lists.level[0]), chosen(p.in[1]);
  const Index count = p.lists.level[0].size, samples = count / p.call.options.length;
  check_indices(p.in[1], kByKey ? p.call.options.length : samples);
  Index* ends = allocate(count + 1);
  Index* starts = allocate(count);
  const Index total = scan_lengths(
      count, ends, LOOP_BODY(Index i) {
        const Index key = static_cast<std::uint32_t>(i) / static_cast<std::uint32_t>(samples);
        const Index sample = i - key * samples;
        const Index list = kByKey ? chosen[key] * samples + sample : key * samples + chosen[sample];
        starts[i] = offsets[list];
        return offsets[list + 1] - offsets[list];
      });
  return {.count = count, .total = total, .offsets = ends, .starts = starts};
}

// The workloads' windows are the lists' tails.
Runs tails(const Operands& p, const library::Allocate& allocate) {
  const Numbers offsets(p.lists.level[0]);
  const Index count = p.lists.level[0].size, most = p.call.options.length;
  Index* ends = allocate(count + 1);
  Index* starts = allocate(count);
  const Index total = scan_lengths(
      count, ends, LOOP_BODY(Index list) {
        const Index whole = offsets[list + 1] - offsets[list], length = whole < most ? whole : most;
        starts[list] = offsets[list + 1] - length;
        return length;
      });
  return {.count = count, .total = total, .offsets = ends, .starts = starts};
}

const std::map<std::string, decltype(&tails)> kRunsOf = {{"jagged_select", selected_runs},
                                                         {"jagged_window", tails},
                                                         {"permute_keys", keyed_runs<true>},
                                                         {"select_samples", keyed_runs<false>}};

// The choice is made at run time, so that each form's loop is compiled once.
struct CopyRuns {
  template <class T, class F>
  static void run(const Operands& p) {
    const Runs runs = kRunsOf.at(p.call.op)(p, p.allocator());
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    each_list<F, Empty::skip>(
        runs.count, runs.offsets, x.width, LOOP_BODY(const Block<F>& block) {
          const Index shift = runs.starts[block.list] - block.begin;
          block.along_memory(block.begin, block.end,
                             [&](Index row, Index column) { out(row, column) = x(row + shift, column); });
        });
  }
};

struct AddToRuns {
  template <class T, class F>
  static void run(const Operands& p) {
    const Runs runs = selected_runs(p, p.allocator());
    const Table<const T, F> x(p.in[0]);
    const auto add = LOOP_BODY(Table<Computed<T>, F> sums, Index begin, Index end, Index first, Index last) {
      for (Index i = begin; i < end; ++i) {
        const Block<F> block{i, runs.offsets[i], runs.offsets[i + 1], first, last - first};
        const Index shift = runs.starts[i] - block.begin;
        block.along_memory(block.begin, block.end,
                           [&](Index row, Index column) { sums(row + shift, column) += Computed<T>(x(row, column)); });
      }
    };
    add_rows<T, F>(p.out, runs.total * x.width, runs.count, add);
  }
};

// A dense filter counts its rows in stretches.
struct Stretches {
  static constexpr Index kRows = 4096;
  Index rows;

  SERRATE_INLINE Index operator[](Index i) const { return i * kRows < rows ? i * kRows : rows; }
};

template <class Offsets>
const Index* filtered_rows(const Operands& p, Offsets offsets, Index lists) {
  const Vector<const std::uint8_t> mask(p.in[1]);
  const library::Allocate allocate = p.allocator();
  Index* kept = allocate(lists + 1);
  const Index total = scan_lengths(
      lists, kept, LOOP_BODY(Index list) {
        Index count = 0;
        for (Index row = offsets[list], end = offsets[list + 1]; row < end; ++row) count += mask(row);
        return count;
      });
  Index* rows = allocate(total);
  // Every row is stored, and the next one overwrites it unless it is kept.
  each_range(
      lists, LOOP_BODY(Index begin, Index end) {
        for (Index row = offsets[begin], place = kept[begin], last = kept[end]; place < last; ++row) {
          rows[place] = row;
          place += mask(row);
        }
      });
  return rows;
}

struct Filter {
  template <class T, class F>
  static void run(const Operands& p) {
    const Index all = p.in[1].extent[0];
    const Index* rows = p.lists.depth == 0 ? filtered_rows(p, Stretches{all}, all / Stretches::kRows + 1)
                                           : filtered_rows(p, Numbers(p.lists.level[0]), p.lists.level[0].size);
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    each_element<F>(
        p.out.extent[0], x.width, LOOP_BODY(Index row, Index column) { out(row, column) = x(rows[row], column); });
  }
};

struct Concatenate {
  template <class T, class F>
  static void run(const Operands& p) {
    const Numbers in_a(p.lists.level[0]), in_b(p.lists.level[1]);
    const Table<const T, F> a(p.in[0]), b(p.in[1]);
    const Table<T, F> out(p.out);
    const Index lists = p.lists.level[0].size;
    Index* joined = p.allocator()(lists + 1);
    each(lists + 1, LOOP_BODY(Index list) { joined[list] = in_a[list] + in_b[list]; });
    each_list<F>(
        p, a.width, LOOP_BODY(const Block<F>& block) {
          const Index before_a = in_b[block.list], before_b = block.end;
          block.along_memory(block.begin, block.end,
                             [&](Index row, Index column) { out(before_a + row, column) = a(row, column); });
          block.along_memory(before_a, in_b[block.list + 1],
                             [&](Index row, Index column) { out(before_b + row, column) = b(row, column); });
        });
  }
};

template <bool kWithin>
void pairs(const Operands& p) {
  const Numbers a(p.lists.level[0]), b(p.lists.level[kWithin ? 0 : 1]);
  const Index lists = p.lists.level[0].size;
  Index* ends = p.allocator()(lists + 1);
  auto* first = reinterpret_cast<Index*>(p.out.data);
  Index* second = first + scan_lengths(
                              lists, ends, LOOP_BODY(Index list) {
                                const Index n = a[list + 1] - a[list];
                                return kWithin ? n * (n - 1) / 2 : n * (b[list + 1] - b[list]);
                              });
  each(
      lists, LOOP_BODY(Index list) {
        Index place = ends[list];
        for (Index i = a[list], last_i = a[list + 1], last_j = b[list + 1]; i < last_i; ++i) {
          for (Index j = kWithin ? i + 1 : b[list]; j < last_j; ++j, ++place) {
            first[place] = i;
            second[place] = j;
          }
        }
      });
}

void from_lengths(const Operands& p) {
  const Numbers lengths(p.in[0]);
  check_indices(p.in[0], INT32_MAX);
  scan_lengths(p.in[0].extent[0], reinterpret_cast<Index*>(p.out.data), LOOP_BODY(Index i) { return lengths[i]; });
}

// Each cut is the start of a list that is nearest to an even share of the rows.
void partition(const Operands& p) {
  const Numbers offsets(p.lists.level[0]);
  const Index lists = p.lists.level[0].size, parts = p.call.options.length, total = offsets[lists];
  const auto cut = [&](Index part) {
    if (part == parts) return lists;
    Index low = 0;
    for (Index high = lists; low < high;) {
      const Index middle = (low + high) / 2;
      if (offsets[middle] * parts < total * part) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low > 0 && (offsets[low - 1] + offsets[low]) * parts >= 2 * total * part ? low - 1 : low;
  };
  auto* out = reinterpret_cast<Index*>(p.out.data);
  for (Index part = 0, first = 0; part < parts; ++part) {
    const Index last = cut(part + 1);
    std::ranges::copy(std::initializer_list<Index>{first, last, offsets[first], offsets[last]}, out + 4 * part);
    first = last;
  }
}

Loops selection() {
  Loops all = {{"jagged_filter", for_words<Filter>},
               {"filter", for_words<Filter>},
               {"jagged_concat", for_words<Concatenate>},
               {"jagged_pairs", always<pairs<true>>},
               {"jagged_cross", always<pairs<false>>},
               {"from_lengths", always<from_lengths>},
               {"jagged_index_add", on_host<for_numbers<AddToRuns>>},
               {"jagged_partition", on_host<always<partition>>}};
  for (const auto& entry : kRunsOf) all[entry.first] = for_words<CopyRuns>;
  return all;
}

}  // namespace bench::loops
