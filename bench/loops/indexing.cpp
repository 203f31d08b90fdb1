#include "bench/loops/add_rows.hpp"
#include "bench/loops/blocks.hpp"
#include "engine/core/tensors.hpp"

namespace bench::loops {

inline void check(const Operands& p, const Tensor& indices, Index extent) {
  if (p.call.options.bounds == Bounds::check) check_indices(indices, extent);
}

// Rows of x[N, ...].
struct TakeRows {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    const Numbers indices(p.in[1]);
    check(p, p.in[1], p.in[0].extent[0]);
    each_element<F>(
        p.out.extent[0], x.width, LOOP_BODY(Index row, Index column) { out(row, column) = x(indices[row], column); });
  }
};

// Along the middle axis of x[B, N, columns], with an index per row or per element.
template <bool kPerElement>
struct TakeInMatrices {
  template <class T, class F>
  static void run(const Operands& p) {
    const Matrices<const T, F> x(p.in[0]);
    const Matrices<T, F> out(p.out);
    const Numbers indices(p.in[1]);
    const Index rows = p.out.extent[1];
    check(p, p.in[1], p.in[0].extent[1]);
    each_range(
        p.out.extent[0] * rows, LOOP_BODY(Index begin, Index end) {
          const Index columns = x.first.columns();
          for (Index matrix = begin / rows, i = begin; i < end; ++matrix) {
            for (Index row = i - matrix * rows; row < rows && i < end; ++row, ++i) {
              for (Index column = 0; column < columns; ++column)
                out(matrix, row, column) = x(matrix, indices[kPerElement ? i * columns + column : row], column);
            }
          }
        });
  }
};

// The place of an index in a View of them that has the layout of the values.
template <class F>
SERRATE_INLINE Index place_of(Index row, Index column, Index rows, Index columns) {
  return F::kOrder == Order::left ? row + column * rows : row * columns + column;
}

struct TakeAlongRows {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    const Numbers indices(p.in[1]);
    const Index rows = p.out.extent[0];
    check(p, p.in[1], x.width);
    each_element<F>(
        rows, x.width, LOOP_BODY(Index row, Index column) {
          out(row, column) = x(row, indices[place_of<F>(row, column, rows, x.columns())]);
        });
  }
};

struct PutAlongRows {
  template <class T, class F>
  static void run(const Operands& p) {
    const Vector<const T> values(p.in[0]);
    const Table<T, F> out(p.out);
    const Numbers indices(p.in[1]);
    const Index writes = p.in[1].extent[1];  // per row, and 1 in LayoutLeft
    check(p, p.in[1], out.width);
    if (writes == 1) return each(p.out.extent[0], LOOP_BODY(Index row) { out(row, indices[row]) = values(row); });
    each(
        p.out.extent[0], LOOP_BODY(Index row) {
          for (Index i = row * writes; i < (row + 1) * writes; ++i) out(row, indices[i]) = values(i);
        });
  }
};

// On one thread of the host, so that the last of an index's values wins.
struct Put {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> values(p.in[0]);
    const Vector<T> out(p.out);
    const Numbers indices(p.in[1]);
    check(p, p.in[1], p.out.extent[0]);
    for (Index i = 0, count = p.in[1].extent[0]; i < count; ++i) out(indices[i]) = values(i);
  }
};

struct IndexAdd {
  template <class T, class F>
  static void run(const Operands& p) {
    check(p, p.in[1], p.out.extent[0]);
    const Table<const T, F> x(p.in[0]);
    const Numbers indices(p.in[1]);
    const auto add = LOOP_BODY(Table<Computed<T>, F> sums, Index begin, Index end, Index first, Index last) {
      for (Index row = begin; row < end; ++row) {
        for (Index column = first, target = indices[row]; column < last; ++column)
          sums(target, column) += Computed<T>(x(row, column));
      }
    };
    add_rows<T, F>(p.out, library::element_count(p.in[0]), p.in[0].extent[0], add);
  }
};

struct Repeat {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> per_list(p.in[0]);
    const Table<T, F> out(p.out);
    each_list<F, Empty::skip>(
        p, out.width, LOOP_BODY(const Block<F>& block) {
          const RowOfList<T, F> repeated(per_list, block.list, block.first);
          block.pass([&](Index row, Index column, Index c) { out(row, column) = repeated[c]; });
        });
  }
};

template <bool kLocal>
struct Number {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<T, F> out(p.out);
    const Numbers offsets(p.lists.level[0]);
    each(
        p.lists.level[0].size, LOOP_BODY(Index list) {
          for (Index begin = offsets[list], end = offsets[list + 1], row = begin; row < end; ++row)
            out(row) = static_cast<T>(kLocal ? row - begin : list);
        });
  }
};

struct TakeFromLists {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    const Numbers offsets(p.lists.level[0]), positions(p.in[1]);
    const Index lists = p.lists.level[0].size;
    constexpr Index kMissing = 0xffffffff;  // the low half of -1
    Index* is_bad = p.allocator()(1);
    each(1, LOOP_BODY(Index) { *is_bad = 0; });
    each_range(
        lists, LOOP_BODY(Index begin, Index end) {
          bool any = false;
          for (Index list = begin; list < end; ++list)
            any |= ((positions[list] + 1) & kMissing) > offsets[list + 1] - offsets[list];
          if (any) *is_bad = 1;
        });
    check_indices(library::vector_tensor(is_bad, 1), 1);
    // Few positions are missing, or nearly all, so this branch is faster than a select.
    each_element<F>(
        lists, x.width, LOOP_BODY(Index list, Index column) {
          out(list, column) = positions[list] == kMissing ? T{} : x(offsets[list] + positions[list], column);
        });
  }
};

namespace {

template <class Loop>
HandLoop numbering(const Call& call) {
  if (call.out->array.type == Type::i32) return in_one_column<Loop, std::int32_t>(order_of(call));
  return in_one_column<Loop, std::int64_t>(order_of(call));
}

template <class Loop>
HandLoop in_matrices(const Call& call) {
  return in_columns<Loop, float, Order::right>(columns_of(*call.out, 1));
}

template <bool kAlongAxis>
HandLoop take(const Call& call) {
  const std::size_t rank = call.out->array.shape.size();
  if (rank == 3) return in_matrices<TakeInMatrices<kAlongAxis>>(call);
  return kAlongAxis && rank == 2 ? for_words<TakeAlongRows>(call) : for_words<TakeRows>(call);
}

HandLoop put(const Call& call) {
  if (call.out->array.shape.size() == 2) return for_words<PutAlongRows>(call);
  if (on_device()) return nullptr;
  return with_words(*call.out, [&]<class T>(T) { return in_one_column<Put, T>(order_of(call)); });
}

}  // namespace

Loops indexing() {
  return {{"take", take<false>},
          {"take_along_axis", take<true>},
          {"put_along_axis", put},
          {"index_add", on_host<for_numbers<IndexAdd>>},
          {"jagged_broadcast", for_words<Repeat>},
          {"jagged_take", for_words<TakeFromLists>},
          {"jagged_list_index", numbering<Number<false>>},
          {"jagged_local_index", numbering<Number<true>>}};
}

}  // namespace bench::loops
