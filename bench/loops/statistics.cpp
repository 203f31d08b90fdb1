// A statistic keeps two numbers for each column. The variance and the log-sum-exp take a second pass.

#include <cmath>

#include "bench/loops/blocks.hpp"

namespace bench::loops {

template <class V>
struct Pair {
  V first, second;
};

// What most of them do.
struct Adding {
  static constexpr bool kPassesTwice = false;
  template <class T>
  using Value = Computed<T>;
  template <class T>
  using Result = T;
  static constexpr float kStart = 0;

  template <class V>
  static SERRATE_INLINE V join(V a, V b) {
    return a + b;
  }
  template <class V>
  static SERRATE_INLINE V term(V x) {
    return x;
  }
  // Of the second number: in the first pass, or given `pivot` in the second.
  template <class V>
  static SERRATE_INLINE V second(V /*x*/, V /*pivot*/) {
    return 0;
  }
  template <class V>
  static SERRATE_INLINE V pivot(V first, Index /*length*/) {
    return first;
  }
  template <class V>
  static SERRATE_INLINE V result(V first, V /*second*/, Index /*length*/) {
    return first;
  }
};

struct Product : Adding {
  template <class T>
  using Value = std::conditional_t<std::is_integral_v<T>, std::uint64_t, Computed<T>>;
  template <class T>
  using Result = std::conditional_t<std::is_integral_v<T>, Index, T>;
  static constexpr float kStart = 1;

  template <class V>
  static SERRATE_INLINE V join(V a, V b) {
    return a * b;
  }
};

struct Nonzeros : Adding {
  template <class T>
  using Value = Index;
  template <class T>
  using Result = Index;

  template <class V>
  static SERRATE_INLINE int term(V x) {
    return x != 0 ? 1 : 0;
  }
};

struct MeanOfNumbers : Adding {
  template <class V>
  static SERRATE_INLINE V term(V x) {
    return blend(x == x, x, V{0});
  }
  template <class V>
  static SERRATE_INLINE V second(V x, V /*pivot*/) {
    return blend(x == x, V{1}, V{0});
  }
  template <class V>
  static SERRATE_INLINE V result(V sum, V count, Index /*length*/) {
    return sum / count;
  }
};

// The comparison passes over NaN.
struct Largest : Adding {
  static constexpr float kStart = -INFINITY;

  template <class V>
  static SERRATE_INLINE V join(V a, V b) {
    return b > a ? b : a;
  }
};

// Along an axis, only NaNs give NaN.
struct LargestOrNan : Largest {
  template <class V>
  static SERRATE_INLINE V result(V largest, V /*second*/, Index /*length*/) {
    return largest == V(kStart) ? V(NAN) : largest;
  }
};

template <bool kRoot>
struct Spread : Adding {
  static constexpr bool kPassesTwice = true;

  template <class V>
  static SERRATE_INLINE V pivot(V sum, Index length) {
    return sum / V(length);
  }
  template <class V>
  static SERRATE_INLINE V second(V x, V mean) {
    return (x - mean) * (x - mean);
  }
  template <class V>
  static SERRATE_INLINE V result(V /*mean*/, V squares, Index length) {
    return kRoot ? std::sqrt(squares / V(length)) : squares / V(length);
  }
};

struct LogSumExp : Largest {
  static constexpr bool kPassesTwice = true;

  template <class V>
  static SERRATE_INLINE V second(V x, V largest) {
    return std::exp(x - largest);
  }
  template <class V>
  static SERRATE_INLINE V result(V largest, V sum, Index /*length*/) {
    return largest + std::log(sum);
  }
};

// Some results at once. x(i, c) is element i of result c.
template <class Of, class T, int kMost>
struct Running {
  using V = typename Of::template Value<T>;
  using Result = typename Of::template Result<T>;

  Index width;
  V first[kMost], second[kMost];

  SERRATE_INLINE explicit Running(Index count, V start = V(Of::kStart)) : width(count) {
    for (Index c = 0; c < width; ++c) first[c] = start;
    for (Index c = 0; c < width; ++c) second[c] = 0;
  }

  template <class X>
  SERRATE_INLINE void first_pass(Index begin, Index end, const X& x) {
    for (Index i = begin; i < end; ++i) {
      for (Index c = 0; c < width; ++c) {
        const auto element = Computed<T>(x(i, c));
        first[c] = Of::join(first[c], V(Of::term(element)));
        if constexpr (std::is_same_v<Of, MeanOfNumbers>) second[c] += Of::second(element, V{});
      }
    }
  }

  template <class X>
  SERRATE_INLINE void second_pass(Index begin, Index end, Index length, const X& x) {
    if constexpr (Of::kPassesTwice) {
      for (Index c = 0; c < width; ++c) first[c] = Of::pivot(first[c], length);
      for (Index i = begin; i < end; ++i) {
        for (Index c = 0; c < width; ++c) second[c] += Of::second(V(x(i, c)), first[c]);
      }
    }
  }

  SERRATE_INLINE V result(Index c, Index length) const { return Of::result(first[c], second[c], length); }
};

template <class Of>
struct OfEachList {
  template <class T, class F>
  static void run(const Operands& p) {
    using Some = Running<Of, T, F::kBlock>;
    const Table<const T, F> x(p.in[0]);
    const Table<typename Some::Result, F> out(p.out);
    each_block<F>(
        p, x.width, LOOP_BODY(const Block<F>& block) {
          const auto element = [&](Index row, Index c) { return x(row, block.first + c); };
          Some some(block.width());
          some.first_pass(block.begin, block.end, element);
          some.second_pass(block.begin, block.end, block.length(), element);
          block.each_column([&](Index column, Index c) {
            // An empty list keeps its start, and is spared the logarithm.
            const bool is_empty = std::is_same_v<Of, LogSumExp> && block.length() == 0;
            out(block.list, column) = typename Some::Result(is_empty ? some.first[c] : some.result(c, block.length()));
          });
        });
  }
};

// Along each row of [N, columns].
template <class Of>
struct OfEachRow {
  template <class T, class F>
  static void run(const Operands& p) {
    constexpr Index kRows = F::kByColumns ? 256 : 1;  // at a time
    using Some = Running<Of, T, kRows>;
    const Table<const T, F> x(p.in[0]);
    auto* out = reinterpret_cast<typename Some::Result*>(p.out.data);
    auto start = typename Some::V(Of::kStart);  // not a constant, as GCC branches to compare with one
    each_range(
        p.in[0].extent[0], LOOP_BODY(Index begin, Index end) {
          for (Index row = begin; row < end; row += kRows) {
            const auto element = [&](Index column, Index i) { return x(row + i, column); };
            Some some(kRows == 1 || end - row > kRows ? kRows : end - row, start);
            some.first_pass(0, x.columns(), element);
            some.second_pass(0, x.columns(), x.columns(), element);
            for (Index i = 0; i < some.width; ++i) {
              auto result = some.result(i, x.columns());
              if constexpr (std::is_same_v<Of, Largest>) result = result < -1e30 ? decltype(result)(NAN) : result;
              out[row + i] = typename Some::Result(result);
            }
          }
        });
  }
};

// Fills the row of pairs that follows those of the parts.
template <class Of, class V, class Result>
void join_parts(Pair<V>* pairs, Index parts, Index columns, Index rows, int pass, Result* out) {
  each(
      columns, LOOP_BODY(Index column) {
        Pair<V> whole = pairs[column];
        for (Index i = column + columns; i < parts * columns; i += columns)
          whole = {pass == 0 ? Of::join(whole.first, pairs[i].first) : whole.first, whole.second + pairs[i].second};
        pairs[parts * columns + column] = whole;
        out[column] = Result(Of::result(whole.first, whole.second, rows));
      });
}

// Down each column. As in a parallel_reduce for each pass, the threads take a part of the rows each.
template <class Of>
struct OfEachColumn {
  template <class T, class F>
  static void run(const Operands& p) {
    using Some = Running<Of, T, F::kBlock>;
    using V = typename Some::V;
    constexpr Index kPartsOnDevice = 4096;
    const Table<const T, F> x(p.in[0]);
    const Index rows = p.in[0].extent[0], parts = std::min<Index>(on_device() ? kPartsOnDevice : threads(), rows);
    // A row of pairs for each part, and then one for all.
    auto* pairs = reinterpret_cast<Pair<V>*>(p.allocator()(2 * (parts + 1) * x.width));
    Pair<V>* wholes = pairs + parts * x.width;
    auto* out = reinterpret_cast<typename Some::Result*>(p.out.data);
    for (int pass = 0; pass < (Of::kPassesTwice ? 2 : 1); ++pass) {
      each(
          parts, LOOP_BODY(Index part) {
            const Index begin = rows * part / parts, end = rows * (part + 1) / parts;
            for (Index column = 0; column < x.columns(); column += F::kBlock) {
              const auto element = [&](Index row, Index c) { return x(row, column + c); };
              Some some(F::block(x.width - column));
              if (pass == 0) some.first_pass(begin, end, element);
              for (Index c = 0; c < some.width && pass == 1; ++c) some.first[c] = wholes[column + c].first;
              if (pass == 1) some.second_pass(begin, end, rows, element);
              for (Index c = 0; c < some.width; ++c)
                pairs[part * x.width + column + c] = {some.first[c], some.second[c]};
            }
          });
      join_parts<Of>(pairs, parts, x.width, rows, pass, out);
    }
  }
};

namespace {

template <class Of, class T>
HandLoop in_its_direction(const Call& call) {
  const Index columns = columns_of(call.inputs[0]);
  if (call.has("lists")) return in_form<OfEachList<Of>, T>(columns, order_of(call));
  if (call.options.axis.value_or(0) == 0) return in_form<OfEachColumn<Of>, T>(columns, order_of(call));
  return in_several_columns<OfEachRow<Of>, T>(columns, order_of(call));
}

template <class Of>
HandLoop of_floats(const Call& call) {
  return with_surveyed_floats(call.inputs[0], [&]<class T>(T) { return in_its_direction<Of, T>(call); });
}

template <class Of>
HandLoop of_numbers(const Call& call) {
  return with_surveyed_numbers(call.inputs[0], [&]<class T>(T) { return in_its_direction<Of, T>(call); });
}

}  // namespace

Loops statistics() {
  Loops all = with_jagged_forms({{"prod", of_numbers<Product>},
                                 {"count_nonzero", of_numbers<Nonzeros>},
                                 {"var", of_floats<Spread<false>>},
                                 {"stddev", of_floats<Spread<true>>},
                                 {"logsumexp", of_floats<LogSumExp>},
                                 {"nan_mean", of_floats<MeanOfNumbers>},
                                 {"nan_max", of_floats<Largest>}});
  all["nan_max"] = of_floats<LargestOrNan>;
  return all;
}

}  // namespace bench::loops
