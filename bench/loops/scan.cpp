#include <cmath>

#include "bench/loops/blocks.hpp"

namespace bench::loops {

struct Cumsum {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    each_block<F, Empty::skip>(
        p, out.width, LOOP_BODY(const Block<F>& block) {
          C sum[F::kBlock];
          block.fill(sum, C{0});
          block.pass([&](Index row, Index column, Index c) { out(row, column) = T(sum[c] += C(x(row, column))); });
        });
  }
};

template <bool kLog>
struct Softmax {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    // A 16-bit output cannot hold the exponentials meanwhile.
    constexpr bool kKeeps = !kLog && std::is_same_v<T, C>;
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    each_block<F, Empty::skip>(
        p, out.width, LOOP_BODY(const Block<F>& block) {
          C largest[F::kBlock], sum[F::kBlock];
          block.fill(largest, C(-INFINITY));
          block.fill(sum, C{0});
          block.pass([&](Index row, Index column, Index c) {
            const C value = C(x(row, column));
            largest[c] = value > largest[c] ? value : largest[c];
          });
          block.pass([&](Index row, Index column, Index c) {
            const C power = std::exp(C(x(row, column)) - largest[c]);
            if (kKeeps) out(row, column) = T(power);
            sum[c] += power;
          });
          for (Index c = 0; c < block.width(); ++c) sum[c] = kLog ? std::log(sum[c]) : 1 / sum[c];
          block.pass([&](Index row, Index column, Index c) {
            const C shifted = C(x(row, column)) - largest[c];
            out(row, column) = T(kLog ? shifted - sum[c] : (kKeeps ? C(out(row, column)) : std::exp(shifted)) * sum[c]);
          });
        });
  }
};

struct SoftmaxBackward {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> y(p.in[0]), gradient(p.in[1]);
    const Table<T, F> out(p.out);
    each_block<F, Empty::skip>(
        p, out.width, LOOP_BODY(const Block<F>& block) {
          C dot[F::kBlock];
          block.fill(dot, C{0});
          block.pass([&](Index row, Index column, Index c) { dot[c] += C(y(row, column)) * C(gradient(row, column)); });
          block.pass([&](Index row, Index column, Index c) {
            out(row, column) = T((C(gradient(row, column)) - dot[c]) * C(y(row, column)));
          });
        });
  }
};

Loops scan() {
  return {{"jagged_cumsum", for_numbers<Cumsum>},
          {"jagged_softmax", for_floats<Softmax<false>>},
          {"jagged_log_softmax", for_floats<Softmax<true>>},
          {"jagged_softmax_backward", for_floats<SoftmaxBackward>}};
}

}  // namespace bench::loops
