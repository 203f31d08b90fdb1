// The matrices of the two bmm ops are square.

#include "bench/loops/blocks.hpp"
#include "bench/loops/rows_times.hpp"

namespace bench::loops {

// embedding_bag, or else jagged_pool.
template <bool kLooksUp>
struct Pool {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    const Vector<const T> weights(p.in[1]);
    const Numbers indices(p.in[1]);
    if (kLooksUp) check_indices(p.in[1], p.in[0].extent[0]);
    each_block<F>(
        p, x.width, LOOP_BODY(const Block<F>& block) {
          C sum[F::kBlock];
          block.fill(sum, C{0});
          for (Index row = block.begin; row < block.end; ++row) {
            const Index source = kLooksUp ? indices.once(row) : row;
            const C weight = kLooksUp ? 1 : C(weights(row));
            block.each_column([&](Index column, Index c) { sum[c] += weight * C(x(source, column)); });
          }
          block.each_column([&](Index column, Index c) { out(block.list, column) = T(sum[c]); });
        });
  }
};

// With kPads, the id 0 gives 0, as in the gradient of a bag's weights.
template <bool kLooksUp, bool kPads = false>
struct Dot {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]), vectors(p.in.back());
    const Vector<T> out(p.out);
    const Numbers offsets(p.lists.level[0]), indices(p.in[1]);
    if (kLooksUp) check_indices(p.in[1], p.in[0].extent[0]);
    each(
        p.lists.level[0].size, LOOP_BODY(Index list) {
          dot_rows(
              x, offsets[list], offsets[list + 1], [&](Index row) { return kLooksUp ? indices[row] : row; },
              [&](Index k) { return vectors(list, k); },
              [&](Index row, Computed<T> dot) {
                out(row) = T(blend(!kPads || indices[row] != 0, dot, Computed<T>{0}));
              });
        });
  }
};

struct TimesDense {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    const Matrices<const T, F> matrices(p.in[1]);
    const Table<T, F> out(p.out);
    const Numbers offsets(p.lists.level[0]);
    each(
        p.lists.level[0].size, LOOP_BODY(Index list) {
          multiply_rows(
              x, offsets[list], offsets[list + 1], [&](Index k, Index column) { return matrices(list, k, column); },
              out);
        });
  }
};

struct TimesJagged {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    constexpr int kRows = F::kColumns > 0 ? F::kColumns : 1;  // of the result at a time
    const Table<const T, F> a(p.in[0]), b(p.in[1]);
    const Matrices<T, F> out(p.out);
    const Numbers offsets(p.lists.level[0]);
    each(
        p.lists.level[0].size, LOOP_BODY(Index list) {
          for (Index m = 0; m < a.columns(); m += kRows) {
            for (Index first = 0; first < b.columns(); first += F::kBlock) {
              const Index width = F::block(b.width - first);
              C sum[kRows][F::kBlock];
              for (Index i = 0; i < kRows; ++i) {
                for (Index c = 0; c < width; ++c) sum[i][c] = 0;
              }
              for (Index row = offsets[list], end = offsets[list + 1]; row < end; ++row) {
                for (Index i = 0; i < kRows; ++i) {
                  const C by = C(a(row, m + i));
                  for (Index c = 0; c < width; ++c) sum[i][c] += by * C(b(row, first + c));
                }
              }
              for (Index i = 0; i < kRows; ++i) {
                for (Index c = 0; c < width; ++c) out(list, m + i, first + c) = T(sum[i][c]);
              }
            }
          }
        });
  }
};

Loops products() {
  return {{"jagged_pool", for_floats<Pool<false>, By::input>},
          {"embedding_bag", for_floats<Pool<true>, By::input>},
          {"jagged_dot", for_floats<Dot<false>, By::input>},
          {"embedding_dot", for_floats<Dot<true>, By::input>},
          {"jagged_dense_bmm", for_floats<TimesDense, By::input>},
          {"jagged_jagged_bmm", for_floats<TimesJagged, By::input>},
          {"embedding_bag_weights_backward", for_surveyed_floats<Dot<true, true>>}};
}

}  // namespace bench::loops
