#include <cmath>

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
    const Numbers offsets(p.lists.level[0]), indices(p.in[1]);
    check_indices(p.in[1], p.in[0].extent[0]);
    each(
        p.lists.level[0].size, LOOP_BODY(Index list) {
          const Index begin = offsets[list], end = offsets[list + 1];
          for (Index first = 0; first < table.columns(); first += F::kBlock) {
            const Index width = F::block(table.width - first);
            C total[F::kBlock];
            for (Index c = 0; c < width; ++c) total[c] = kMax && begin < end ? C(-INFINITY) : 0;
            for (Index row = begin; row < end; ++row) {
              const Index source = indices[row];
              if (!kMax && source == 0) continue;
              for (Index c = 0; c < width; ++c) {
                const C x = C(table(source, first + c));
                total[c] = !kMax ? total[c] + x : x > total[c] ? x : total[c];
              }
            }
            for (Index c = 0; c < width; ++c) out(list, first + c) = T(total[c]);
          }
        });
  }
};

// Adds into the whole table's gradient, on one thread. It finds no distinct ids.
struct BagGradient {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> gradient(p.in[2]);
    const Table<T, F> out(p.out);
    const Numbers offsets(p.lists.level[0]), indices(p.in[1]);
    const Index rows = p.out.extent[0];
    check_indices(p.in[1], rows);
    Table<C, F> sums(p.out);
    if (!std::is_same_v<C, T>) sums.data = reinterpret_cast<C*>(p.allocator()(rows * out.width / 2 + 1));
    std::fill_n(sums.data, rows * out.width, C{0});
    for (Index first = 0; first < out.columns(); first += F::kBlock) {
      const Index width = F::block(out.width - first);
      for (Index list = 0; list < p.lists.level[0].size; ++list) {
        for (Index row = offsets[list], end = offsets[list + 1]; row < end; ++row) {
          for (Index c = 0, id = indices[row]; c < width; ++c) sums(id, first + c) += C(gradient(list, first + c));
        }
      }
    }
    if (!std::is_same_v<C, T>)
      in_rows<F>(0, rows, out.width, [&](Index row, Index column) { out(row, column) = T(sums(row, column)); });
  }
};

// Both gradients in one pass.
template <bool kOfPooling>
struct TwoGradients {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> x(p.in[0]), per_list(p.in[2]);
    const Vector<const T> per_row(p.in[1]);
    const Table<T, F> out(p.out);
    const Numbers offsets(p.lists.level[0]);
    Table<T, F> of_lists(p.in[2]);
    of_lists.data = reinterpret_cast<T*>(p.allocator()(kOfPooling ? p.out.extent[0] : p.in[2].extent[0] * x.width));
    T* of_rows = of_lists.data;
    each(
        p.lists.level[0].size, LOOP_BODY(Index list) {
          const Index begin = offsets[list], end = offsets[list + 1];
          for (Index first = 0; first < x.columns(); first += F::kBlock) {
            const Index width = F::block(x.width - first);
            C pooled[F::kBlock];
            for (Index c = 0; c < width; ++c) pooled[c] = 0;
            for (Index row = begin; row < end; ++row) {
              const C by = C(per_row(row));
              C dot = kOfPooling && first > 0 ? C(of_rows[row]) : 0;
              for (Index c = 0; c < width; ++c) {
                out(row, first + c) = T(by * C(per_list(list, first + c)));
                if (kOfPooling) dot += C(x(row, first + c)) * C(per_list(list, first + c));
                if (!kOfPooling) pooled[c] += by * C(x(row, first + c));
              }
              if (kOfPooling) of_rows[row] = T(dot);
            }
            for (Index c = 0; c < width && !kOfPooling; ++c) of_lists(list, first + c) = T(pooled[c]);
          }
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
              for (Index c = 0, from = source(row); c < width; ++c) sum[c] += scores[row] * C(x(from, first + c));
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

HandLoop training(const Call& call) {
  const std::string& op = call.op;
  if (op == "embedding_bag_max") return for_surveyed_floats<Bag<true>>(call);
  if (op == "embedding_bag_padded") return for_surveyed_floats<Bag<false>>(call);
  if (op == "embedding_bag_backward" && !on_device()) return for_surveyed_floats<BagGradient>(call);
  if (op == "jagged_pool_backward") return for_surveyed_floats<TwoGradients<true>>(call);
  if (op == "jagged_dot_backward") return for_surveyed_floats<TwoGradients<false>>(call);
  if (op == "jagged_attention") return for_surveyed_floats<Attend<false>>(call);
  if (op == "embedding_attention") return for_surveyed_floats<Attend<true>>(call);
  if (op == "shared_bmm") return for_surveyed_floats<TimesShared>(call);
  return nullptr;
}

}  // namespace bench::loops
