// The extremes do not look for NaNs, as most users' loops do not.

#include <cmath>

#include "bench/loops/blocks.hpp"
#include "engine/core/convert.hpp"

namespace bench::loops {

// How an extreme with its position is updated. Far into a long run a new extreme is rare, and a branch is the fastest.
enum class Update : std::uint8_t { in_register, in_memory, by_branch };

// A fold keeps a value and a position for each column. `add` also joins a later part's value.
template <bool kMean>
struct Sum {
  static constexpr bool kStops = false, kHasPosition = false;
  template <class T>
  using Value = std::conditional_t<std::is_integral_v<T>, Index, Computed<T>>;
  template <class T>
  using Result = std::conditional_t<std::is_integral_v<T>, Index, T>;

  template <class V>
  static SERRATE_INLINE V start() {
    return 0;
  }
  template <Update kUpdate, class V>
  static SERRATE_INLINE void add(V& sum, Index& /*position*/, V x, Index /*at*/) {
    sum += x;
  }
  template <class V>
  static SERRATE_INLINE V result(V sum, Index /*position*/, Index length) {
    return kMean ? sum / V(length) : sum;
  }
};

template <bool kLargest, bool kPosition>
struct Extreme {
  static constexpr bool kStops = false, kHasPosition = kPosition;
  template <class T>
  using Value = Computed<T>;
  template <class T>
  using Result = std::conditional_t<kPosition, Index, T>;

  template <class V>
  static SERRATE_INLINE V start() {
    if constexpr (std::is_integral_v<V>) {
      return kLargest ? library::kLowest<V> : library::kHighest<V>;
    } else {
      return V(kLargest ? -INFINITY : INFINITY);
    }
  }
  template <Update kUpdate, class V>
  static SERRATE_INLINE void add(V& best, Index& position, V x, Index at) {
    const bool wins = kLargest ? x > best : x < best;
    if constexpr (kUpdate == Update::by_branch) {
      position = wins ? at : position;
      best = wins ? x : best;
      return;
    }
    if constexpr (kPosition) position = blend(wins, at, position);
    // A register takes a comparison of its own, or the compiler would branch once for both.
    best = kPosition && kUpdate == Update::in_memory ? blend(wins, x, best)
           : (kLargest ? best > x : best < x)        ? best
                                                     : x;
  }
  template <class V>
  static SERRATE_INLINE auto result(V best, Index position, Index /*length*/) {
    if constexpr (kPosition) {
      return position;
    } else {
      return best;
    }
  }
};

// In one column of a list it stops soon after the first element that decides it.
template <bool kAll>
struct Truth {
  static constexpr bool kStops = true, kHasPosition = false;
  template <class T>
  using Value = T;
  template <class T>
  using Result = T;

  template <class V>
  static SERRATE_INLINE V start() {
    return kAll;
  }
  template <Update kUpdate, class V>
  static SERRATE_INLINE void add(V& truth, Index& /*position*/, V x, Index /*at*/) {
    truth = kAll ? truth & x : truth | x;
  }
  template <class V>
  static SERRATE_INLINE V result(V truth, Index /*position*/, Index /*length*/) {
    return truth;
  }
};

// Folds the block, and calls done(column, value, position) for each column.
template <class Fold, bool kMayStop, class T, class F, class Done>
SERRATE_INLINE void fold(const Table<const T, F>& x, const Block<F>& block, const Done& done) {
  using V = typename Fold::template Value<T>;
  V value[F::kBlock];
  Index position[F::kBlock];
  block.fill(value, Fold::template start<V>());
  block.fill(position, Index{-1});
  const auto add = [&](Index row, Index column, Index c) {
    Fold::template add<F::kIsWide ? Update::in_memory : Update::in_register>(value[c], position[c], V(x(row, column)),
                                                                             row - block.begin);
  };
  if constexpr (kMayStop && Fold::kStops && F::kBlock == 1) {
    constexpr Index kRows = 32;  // between looks at the result
    Block<F> rest = block;
    for (; rest.length() > kRows && value[0] == Fold::template start<V>(); rest.begin += kRows) {
      for (Index i = 0; i < kRows; ++i) add(rest.begin + i, block.first, 0);
    }
    if (value[0] == Fold::template start<V>()) rest.pass(add);
  } else if constexpr (Fold::kHasPosition && F::kIsWide) {
    constexpr Index kEarlyRows = 256;
    Block<F> early = block, late = block;
    early.end = late.begin = block.length() > kEarlyRows ? block.begin + kEarlyRows : block.end;
    early.pass(add);
    late.pass([&](Index row, Index column, Index c) {
      Fold::template add<Update::by_branch>(value[c], position[c], V(x(row, column)), row - block.begin);
    });
  } else {
    block.pass(add);
  }
  block.each_column([&](Index column, Index c) { done(column, value[c], position[c]); });
}

template <class Fold>
struct PerList {
  template <class T, class F>
  static void run(const Operands& p) {
    using Result = typename Fold::template Result<T>;
    const Table<const T, F> x(p.in[0]);
    const Table<Result, F> out(p.out);
    each_block<F>(
        p, x.width, LOOP_BODY(const Block<F>& block) {
          fold<Fold, true>(x, block, [&](Index column, auto value, Index position) {
            out(block.list, column) = Result(Fold::result(value, position, block.length()));
          });
        });
  }
};

// Of each column's parts, which have a row each.
template <class Fold, class V, class Result>
void join_parts(const V* values, const Index* positions, Index parts, Index columns, Index rows, Result* out) {
  each(
      columns, LOOP_BODY(Index column) {
        V value = values[column];
        Index position = positions[column];
        for (Index i = column + columns; i < parts * columns; i += columns)
          Fold::template add<Update::in_register>(value, position, values[i], positions[i]);
        out[column] = Result(Fold::result(value, position, rows));
      });
}

// Down the rows of [N], [N, columns] or each matrix of [B, N, columns]. As in a parallel_reduce, the threads take a
// part each of a single matrix.
template <class Fold>
struct DownRows {
  template <class T, class F>
  static void run(const Operands& p) {
    using Result = typename Fold::template Result<T>;
    using V = typename Fold::template Value<T>;
    constexpr Index kPartsOnDevice = 4096;
    const int axis = p.in[0].rank == 3 ? 1 : 0;
    const Table<const T, F> x(p.in[0], axis);
    const Index matrices = axis == 1 ? p.in[0].extent[0] : 1, rows = p.in[0].extent[axis], columns = x.width;
    const Index parts = matrices > 1 ? 1 : std::min<Index>(on_device() ? kPartsOnDevice : threads(), rows);
    const library::Allocate allocate = p.allocator();
    auto* values = reinterpret_cast<V*>(allocate(matrices * parts * columns));
    Index* positions = allocate(matrices * parts * columns);
    auto* out = reinterpret_cast<Result*>(p.out.data);
    each(
        matrices * parts, LOOP_BODY(Index i) {
          const Index origin = i / parts * rows, begin = rows * (i % parts) / parts,
                      end = rows * (i % parts + 1) / parts;
          const auto store = [&](Index column, V value, Index position) {
            if (parts == 1) out[i * columns + column] = Result(Fold::result(value, position, rows));
            if (parts == 1) return;
            values[i * columns + column] = value;
            positions[i * columns + column] = begin + position;
          };
          for (Index first = 0; first < x.columns(); first += F::kBlock)
            fold<Fold, false>(x, Block<F>{i, origin + begin, origin + end, first, F::block(columns - first)}, store);
        });
    if (parts > 1) join_parts<Fold>(values, positions, parts, columns, rows, out);
  }
};

// Along each row of [N, columns].
template <class Fold>
struct AlongRows {
  template <class T, class F>
  static void run(const Operands& p) {
    using Result = typename Fold::template Result<T>;
    using V = typename Fold::template Value<T>;
    constexpr Index kRows = F::kByColumns ? 256 : 1;  // at a time
    const Table<const T, F> x(p.in[0]);
    auto* out = reinterpret_cast<Result*>(p.out.data);
    each_range(
        p.in[0].extent[0], LOOP_BODY(Index begin, Index end) {
          for (Index first = begin; first < end; first += kRows) {
            const Index rows = kRows == 1 || end - first > kRows ? kRows : end - first;
            V value[kRows];
            Index position[kRows];
            for (Index i = 0; i < rows; ++i) {
              value[i] = V(x(first + i, 0));
              position[i] = 0;
            }
            for (Index column = 1; column < x.columns(); ++column) {
              for (Index i = 0; i < rows; ++i)
                Fold::template add<F::kByColumns ? Update::in_memory : Update::in_register>(
                    value[i], position[i], V(x(first + i, column)), column);
            }
            for (Index i = 0; i < rows; ++i) out[first + i] = Result(Fold::result(value[i], position[i], x.columns()));
          }
        });
  }
};

namespace {

template <class Fold, class T>
HandLoop of_type(const Call& call) {
  const Shape& shape = call.inputs[0].array.shape;
  const Index columns = columns_of(call.inputs[0]);
  if (call.has("lists")) return in_form<PerList<Fold>, T>(columns, order_of(call));
  if (shape.size() > 1 && call.options.axis.value_or(0) == 1 && count(shape) == shape[0] * shape[1])
    return in_several_columns<AlongRows<Fold>, T>(shape[1], order_of(call));
  return in_form<DownRows<Fold>, T>(columns, order_of(call));
}

template <class Fold>
HandLoop of_numbers(const Call& call) {
  return with_numbers(call.inputs[0], [&]<class T>(T) { return of_type<Fold, T>(call); });
}

HandLoop mean(const Call& call) {
  return with_floats(*call.out, [&]<class T>(T) { return of_type<Sum<true>, T>(call); });
}

}  // namespace

Loops reduce() {
  return with_jagged_forms({{"sum", of_numbers<Sum<false>>},
                            {"mean", mean},
                            {"min", of_numbers<Extreme<false, false>>},
                            {"max", of_numbers<Extreme<true, false>>},
                            {"argmin", of_numbers<Extreme<false, true>>},
                            {"argmax", of_numbers<Extreme<true, true>>},
                            {"any", of_type<Truth<false>, std::uint8_t>},
                            {"all", of_type<Truth<true>, std::uint8_t>}});
}

}  // namespace bench::loops
