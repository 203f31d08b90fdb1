#include "bench/loops/blocks.hpp"

namespace bench::loops {

enum class Padded : std::uint8_t { copy, add, add_two, mul };

// The jagged operands are x and out, and the dense ones `dense` and `second`.
template <Padded kOp, class T>
SERRATE_INLINE T combined(T x, T dense, T second) {
  using C = Computed<T>;
  if constexpr (kOp == Padded::add) return T(C(x) + C(dense));
  if constexpr (kOp == Padded::add_two) return T(C(x) + C(dense) + C(second));
  if constexpr (kOp == Padded::mul) return T(C(x) * C(dense));
  return dense;
}

template <Padded kOp>
struct ToJagged {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(kOp == Padded::copy ? p.out : p.in[0]);
    const Matrices<const T, F> dense(p.in[kOp == Padded::copy ? 0 : 1]), second(p.in.back());
    const Table<T, F> out(p.out);
    const Index padded = p.in.back().extent[1];
    each_list<F, Empty::skip>(
        p, out.width, LOOP_BODY(const Block<F>& block) {
          const Index list = block.list, begin = block.begin, held = block.length() < padded ? block.length() : padded;
          block.along_memory(0, held, [&](Index i, Index column) {
            out(begin + i, column) =
                combined<kOp>(x(begin + i, column), dense(list, i, column), second(list, i, column));
          });
          if (held == block.length()) return;
          block.along_memory(begin + held, block.end, [&](Index row, Index column) {
            out(row, column) = combined<kOp>(x(row, column), T{}, T{});
          });
        });
  }
};

template <Padded kOp>
struct ToDense {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    const Matrices<const T, F> dense(kOp == Padded::copy ? p.out : p.in[1]);
    const Matrices<T, F> out(p.out);
    const Index padded = p.out.extent[1];
    constexpr Index kMostPaddedWhole = 64;
    const bool pads_whole =
        F::kOrder == Order::right && !std::is_same_v<T, Half> && padded * x.width <= kMostPaddedWhole;
    each_list<F>(
        p, x.width, LOOP_BODY(const Block<F>& block) {
          const Index list = block.list, held = block.length() < padded ? block.length() : padded;
          // A short list is first padded whole, in a loop whose length the branch predictor knows.
          block.along_memory(pads_whole ? 0 : held, padded, [&](Index i, Index column) {
            out(list, i, column) = combined<kOp>(dense(list, i, column), T{}, T{});
          });
          block.along_memory(0, held, [&](Index i, Index column) {
            out(list, i, column) = combined<kOp>(dense(list, i, column), x(block.begin + i, column), T{});
          });
        });
  }
};

// Two levels of lists, of float rows in LayoutRight.
template <Padded kOp, bool kToDense>
void nested(const Operands& p) {
  const Tensor& padded = kToDense ? p.out : p.in.back();
  const Index lists = padded.extent[1], rows = padded.extent[2], columns = padded.extent[3];
  const auto* x = reinterpret_cast<const float*>(kOp == Padded::copy && !kToDense ? p.out.data : p.in[0].data);
  const auto* dense = reinterpret_cast<const float*>(p.in[kOp == Padded::copy ? 0 : 1].data);
  const auto* second = reinterpret_cast<const float*>(p.in.back().data);
  auto* out = reinterpret_cast<float*>(p.out.data);
  const Numbers outer(p.lists.level[0]), inner(p.lists.level[1]);
  each(
      p.lists.level[0].size, LOOP_BODY(Index group) {
        const Index present = outer[group + 1] - outer[group];
        for (Index i = 0; i < (kToDense ? lists : present); ++i) {
          const Index begin = i < present ? inner[outer[group] + i] * columns : 0;
          const Index length = i < present ? inner[outer[group] + i + 1] * columns - begin : 0;
          const Index held = i >= lists ? 0 : length < rows * columns ? length : rows * columns;
          const Index place = (group * lists + i) * rows * columns;
          if (kToDense) {
            for (Index k = 0; k < held; ++k) out[place + k] = x[begin + k];
            for (Index k = held; k < rows * columns; ++k) out[place + k] = 0;
          } else {
            for (Index k = 0; k < held; ++k)
              out[begin + k] = combined<kOp>(x[begin + k], dense[place + k], second[place + k]);
            for (Index k = held; k < length; ++k) out[begin + k] = combined<kOp>(x[begin + k], 0.0F, 0.0F);
          }
        }
      });
}

template <Choose kOneLevel, Padded kOp, bool kToDense = false>
HandLoop or_nested(const Call& call) {
  return call.has("outer") ? &nested<kOp, kToDense> : kOneLevel(call);
}

Loops padding() {
  using enum Padded;
  return {{"jagged_to_dense", or_nested<for_words<ToDense<copy>, By::input>, copy, true>},
          {"jagged_add_to_dense", for_numbers<ToDense<add>, By::input>},
          {"dense_to_jagged", or_nested<for_words<ToJagged<copy>>, copy>},
          {"jagged_add", or_nested<for_numbers<ToJagged<add>>, add>},
          {"jagged_add_two", or_nested<for_numbers<ToJagged<add_two>>, add_two>},
          {"jagged_mul", or_nested<for_numbers<ToJagged<mul>>, mul>}};
}

}  // namespace bench::loops
