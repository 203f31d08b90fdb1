#include <cmath>

#include "bench/loops/add_rows.hpp"
#include "bench/loops/blocks.hpp"
#include "bench/loops/rows_times.hpp"

namespace bench::loops {

// The padding index is 0.
template <bool kMax>
struct Bag {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> table(p.in[0]);
    const Table<T, F> out(p.out);
    const Numbers indices(p.in[1]);
    check_indices(p.in[1], p.in[0].extent[0]);
    each_block<F>(
        p, table.width, LOOP_BODY(const Block<F>& block) {
          C total[F::kBlock];
          block.fill(total, kMax && block.length() > 0 ? C(-INFINITY) : 0);
          for (Index row = block.begin; row < block.end; ++row) {
            const Index source = indices.once(row);
            if (!kMax && F::kIsWide && source == 0) continue;
            block.each_column([&](Index column, Index c) {
              const C x = C(table(source, column));
              total[c] = kMax ? (x > total[c] ? x : total[c]) : total[c] + blend(F::kIsWide || source != 0, x, C{0});
            });
          }
          block.each_column([&](Index column, Index c) { out(block.list, column) = T(total[c]); });
        });
  }
};

// Adds into the whole table's gradient. It finds no distinct ids.
struct BagGradient {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> gradient(p.in[2]);
    const Numbers offsets(p.lists.level[0]), indices(p.in[1]);
    check_indices(p.in[1], p.out.extent[0]);
    std::fill_n(reinterpret_cast<T*>(p.out.data), library::element_count(p.out), T{});
    const auto add = LOOP_BODY(Table<Computed<T>, F> sums, Index begin, Index end, Index first, Index last) {
      for (Index list = begin; list < end; ++list) {
        const Block<F> block{list, offsets[list], offsets[list + 1], first, last - first};
        if (block.length() == 0) continue;
        const RowOfList<T, F> terms(gradient, list, first);
        for (Index row = block.begin; row < block.end; ++row) {
          const Index id = indices.once(row);
          block.each_column([&](Index column, Index c) { sums(id, column) += terms[c]; });
        }
      }
    };
    add_rows<T, F>(p.out, p.in[1].extent[0] * gradient.width, p.lists.level[0].size, add);
  }
};

// Both gradients in one pass. That of the weights stays in the type that it is added up in.
template <bool kOfPooling>
struct TwoGradients {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> x(p.in[0]), per_list(p.in[2]);
    const Vector<const T> per_row(p.in[1]);
    const Table<T, F> out(p.out);
    Index* other = p.allocator()(kOfPooling ? p.out.extent[0] : p.in[2].extent[0] * x.width);
    Table<T, F> of_lists(p.in[2]);
    of_lists.data = reinterpret_cast<T*>(other);
    C* of_rows = reinterpret_cast<C*>(other);
    each_block<F>(
        p, x.width, LOOP_BODY(const Block<F>& block) {
          const RowOfList<T, F> factors(per_list, block.list, block.first);
          C pooled[F::kBlock];
          block.fill(pooled, C{0});
          for (Index row = block.begin; row < block.end; ++row) {
            const C by = C(per_row(row));
            block.each_column([&](Index column, Index c) { out(row, column) = T(by * factors[c]); });
            if (kOfPooling) {
              C dot = block.first > 0 ? of_rows[row] : 0;
              block.each_column([&](Index column, Index c) { dot += C(x(row, column)) * factors[c]; });
              of_rows[row] = dot;
            } else {
              block.each_column([&](Index column, Index c) { pooled[c] += by * C(x(row, column)); });
            }
          }
          if (!kOfPooling)
            block.each_column([&](Index column, Index c) { of_lists(block.list, column) = T(pooled[c]); });
        });
  }
};

// Three passes over each list, with the scores in memory of their own.
template <bool kLooksUp>
struct Attend {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> x(p.in[0]), queries(p.in.back());
    const Table<T, F> out(p.out);
    const Numbers offsets(p.lists.level[0]), indices(p.in[1]);
    if (kLooksUp) check_indices(p.in[1], p.in[0].extent[0]);
    auto* scores = reinterpret_cast<C*>(p.allocator()(p.lists.level[0].last));
    each(
        p.lists.level[0].size, LOOP_BODY(Index list) {
          const Index begin = offsets[list], end = offsets[list + 1];
          const auto source = [&](Index row) { return kLooksUp ? indices[row] : row; };
          C largest = C(-INFINITY), total = begin < end ? 0 : 1;
          dot_rows(
              x, begin, end, source, [&](Index k) { return queries(list, k); },
              [&](Index row, C dot) {
                scores[row] = dot;
                largest = dot > largest ? dot : largest;
              });
          for (Index row = begin; row < end; ++row) total += scores[row] = std::exp(scores[row] - largest);
          for (Index first = 0; first < x.columns(); first += F::kBlock) {
            const Index width = F::block(x.width - first);
            C sum[F::kBlock];
            for (Index c = 0; c < width; ++c) sum[c] = 0;
            for (Index row = begin; row < end; ++row) {
              for (Index c = 0, from = kLooksUp ? indices.once(row) : row; c < width; ++c)
                sum[c] += scores[row] * C(x(from, first + c));
            }
            for (Index c = 0; c < width; ++c) out(list, first + c) = T(sum[c] / total);
          }
        });
  }
};

// The matrix is square.
struct TimesShared {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]), matrix(p.in[1]);
    const Table<T, F> out(p.out);
    each_range(p.out.extent[0], LOOP_BODY(Index begin, Index end) { multiply_rows(x, begin, end, matrix, out); });
  }
};

Loops training() {
  return {{"embedding_bag_backward", on_host<for_surveyed_floats<BagGradient>>},
          {"embedding_bag_max", for_surveyed_floats<Bag<true>>},
          {"embedding_bag_padded", for_surveyed_floats<Bag<false>>},
          {"jagged_pool_backward", for_surveyed_floats<TwoGradients<true>>},
          {"jagged_dot_backward", for_surveyed_floats<TwoGradients<false>>},
          {"jagged_attention", for_surveyed_floats<Attend<false>>},
          {"embedding_attention", for_surveyed_floats<Attend<true>>},
          {"shared_bmm", for_surveyed_floats<TimesShared>}};
}

}  // namespace bench::loops
