#pragma once

// A formula on the host. Where runs are long, the lanes go along them. Elsewhere they go across lists, and a reduction
// joins each list's values afterwards. Which it is follows from the offsets alone.

#include <algorithm>
#include <cstdint>
#include <new>
#include <type_traits>

#include <serrate/detail/host_loops.hpp>
#include <serrate/detail/wide/kernels.hpp>

namespace serrate::detail::patterns {

// The length of a list's `b` from which lanes go along its runs. Those of combinations are a fraction of that.
template <class Of>
inline constexpr std::int64_t kLeastAlong = 48 * (Of::kIndices - 1);
template <>
inline constexpr std::int64_t kLeastAlong<OfElements> = 12;
template <>
inline constexpr std::int64_t kLeastAlong<OfCross> = kCount;

// A run that does not fill the lanes takes one, which costs many times as much.
template <class Of>
bool goes_along(const Batch& batch) {
  const std::int64_t rows = batch.b[batch.count] - batch.b[0];
  if (rows < kLeastAlong<Of> * batch.count) return false;
  std::int64_t in_short_runs = 0;
  for (std::int64_t i = 0; i < batch.count; ++i) {
    const std::int64_t length = batch.rows_in_b(i).length();
    in_short_runs += length < kCount ? length : 0;
  }
  return in_short_runs <= rows / 32;
}

// Lists [first, last) of a batch.
inline Batch part_of(const Batch& batch, std::int64_t first, std::int64_t last) {
  return {.first = batch.first + first,
          .count = last - first,
          .a = batch.a + first,
          .b = batch.b + first,
          .is_uneven = false};
}

// out(row) = formula(list, position, row).
template <class Result, class Body>
class StoringLoops final : public JoiningLoops<Body> {
 public:
  using JoiningLoops<Body>::JoiningLoops;

  void whole(const Batch& batch) const override {
    if constexpr (!kIsOfRow<decltype(body_.f.formula)>) {
      if (has_lanes_ && !goes_along<OfElements>(batch)) return across(batch);
    }
    along(batch, 0, INT64_MAX);
  }

  void fold(const TupleRange& piece, void* /*partial*/) const override {
    const std::int64_t a[] = {piece.a.begin, piece.a.end};
    along({.first = piece.list, .count = 1, .a = a, .b = a, .is_uneven = false}, piece.from, piece.to);
  }

 private:
  using JoiningLoops<Body>::body_;
  using View = decltype(body_.f.store.out);
  using Number = formulas::StoredIn<View>;

  static auto sink(const Body& body, std::int64_t row) {
    const View& out = body.f.store.out;
    const std::int64_t stride = formulas::stride_of<0>(out);
    Sink<formulas::WithComponents<Number, kComponents<Result>>, Number, formulas::is_contiguous_axis<View>(0)> to{
        .first = formulas::numbers_of(out) + row * stride, .row_stride = stride, .column_stride = 0};
    if constexpr (kComponents<Result> > 0) to.column_stride = formulas::stride_of<1>(out);
    return to;
  }

  // Positions [from, to) of each list, as far as it has those.
  void along(const Batch& batch, std::int64_t from, std::int64_t to) const {
    if (has_lanes_) return store_along(body_, batch, from, to);
    for (std::int64_t i = 0; i < batch.count; ++i)
      with_one_lane(body_, batch.first + i, batch.a[i], from, std::min(to, batch.rows_in_a(i).length()));
  }

  [[gnu::noinline]] static void with_one_lane(const Body& body, std::int64_t list, std::int64_t first_row,
                                              std::int64_t from, std::int64_t to) {
    for (std::int64_t position = from; position < to; ++position) body.f(list, position, first_row + position);
  }

  static SERRATE_WIDE_LOOP void store_along(const Body& __restrict body, const Batch batch, std::int64_t from,
                                            std::int64_t to) {
    for (std::int64_t i = 0; i < batch.count; ++i) {
      const Rows rows = batch.rows_in_a(i);
      const Runs<OfElements> run(rows, rows, from, std::min(to, rows.length()));
      if (run.length() < kCount) [[unlikely]] {
        with_one_lane(body, batch.first + i, rows.begin, from, from + run.length());
      } else {
        const RunSource<OfElements> source{batch.first + i, run};
        store_values<OfElements>(body.f.formula, source, run.length(), sink(body, rows.begin + from));
      }
    }
  }

  void across(const Batch& batch) const {
    for (std::int64_t list = 0; list < batch.count;) {
      const ListedRows rows(batch, list);
      if (rows.count >= kCount) {
        store_rows(body_.f.formula, batch, list, rows, sink(body_, rows.first_row));
      } else {
        along(part_of(batch, list, rows.last_list), 0, INT64_MAX);
      }
      list = rows.last_list;
    }
  }

  bool has_lanes_ = takes_lanes();
};

// How a reducer joins lanes. Any other joins the values one by one, in order.
template <class Reducer>
struct LaneJoin {};
template <wide::Join kWhich>
struct JoinsLanesBy {
  static constexpr wide::Join kJoin = kWhich;
};
template <class T>
struct LaneJoin<Summing<T>> : JoinsLanesBy<wide::Join::sum> {};
template <class T, class Space>
struct LaneJoin<Kokkos::Sum<T, Space>> : JoinsLanesBy<wide::Join::sum> {};
template <class T, class Space>
struct LaneJoin<Kokkos::Min<T, Space>> : JoinsLanesBy<wide::Join::least> {};
template <class T, class Space>
struct LaneJoin<Kokkos::Max<T, Space>> : JoinsLanesBy<wide::Join::greatest> {};
template <class T, class Space>
struct LaneJoin<Kokkos::LAnd<T, Space>> : JoinsLanesBy<wide::Join::least> {};
template <class T, class Space>
struct LaneJoin<Kokkos::LOr<T, Space>> : JoinsLanesBy<wide::Join::greatest> {};

template <class Of, class Body>
class ReducingLoops final : public JoiningLoops<Body> {
 public:
  using JoiningLoops<Body>::JoiningLoops;

  void whole(const Batch& batch) const override {
    if constexpr (!kIsDense) {
      if (has_lanes_ && !(kMayGoAlong && goes_along<Of>(batch))) return across(batch);
    }
    along(batch, 0, INT64_MAX, nullptr);
  }

  void fold(const TupleRange& piece, void* partial) const override {
    if constexpr (!kOfElements) {
      if (has_lanes_ && piece.b.length() < kLeastAlong<Of>) return across(piece, partial);
    }
    const std::int64_t a[] = {piece.a.begin, piece.a.end}, b[] = {piece.b.begin, piece.b.end};
    along({.first = piece.list, .count = 1, .a = a, .b = b, .is_uneven = false}, piece.from, piece.to, partial);
  }

 private:
  using JoiningLoops<Body>::body_;
  using Value = typename Body::Value;
  using Reducer = decltype(Body::reducer);
  using Term = TermOf<Reducer>;
  using Columns = WideColumns<Term>;
  using Held = typename Columns::Held;

  static constexpr bool kOfElements = Of::kTuples == Tuples::elements;
  static constexpr bool kIsDense = kIsOfRow<decltype(body_.f.formula)>;
  static constexpr bool kMayGoAlong = kOfElements || Of::kTuples == Tuples::cross;  // in lists that are not long
  static constexpr int kColumns = Columns::kColumns;
  static constexpr bool kJoinsLanes =
      requires { LaneJoin<Reducer>::kJoin; } && (kIsLogical<Reducer> || sizeof(ComponentOf<Value>) == sizeof(Held));

  // A column for each component.
  template <std::int64_t kRows>
  struct Buffer {
    alignas(64) Held of[kColumns][kRows + 2 * kCount];

    Sink<Term, Held, true> sink() { return {.first = of[0], .row_stride = 1, .column_stride = kRows + 2 * kCount}; }

    Value operator[](std::int64_t i) const {
      Value value;
      SERRATE_WIDE_UNROLL
      for (int k = 0; k < kColumns; ++k) set(value, k, of[k][i]);
      return value;
    }
  };
  using Values = Buffer<kMostListed>;

  static void set(Value& value, [[maybe_unused]] int k, Held component) {
    if constexpr (kComponents<Value> > 0) {
      value[k] = converted<ComponentOf<Value>>(component);
    } else {
      value = converted<Value>(component);
    }
  }

  static Value identity(const Body& body) {
    Value value;
    body.reducer.init(value);
    return value;
  }

  // A list's result, or if there is a `partial` that of a piece.
  static void deliver(const Body& body, std::int64_t list, const Value& result, void* partial) {
    if (partial != nullptr) {
      new (partial) Value(result);
    } else {
      body.finish(list, result);
    }
  }

  // Joins the run's tuples from `from` on to `value`.
  [[gnu::noinline]] static Value with_one_lane(const Body& body, std::int64_t list, const Runs<Of> run,
                                               std::int64_t from, Value value) {
    run.each(from, run.length(), [&](auto... indices) { body.f(list, indices..., value); });
    return value;
  }

  [[gnu::noinline]] static Value of_short_list(const Body& body, std::int64_t list, std::int64_t first_row,
                                               std::int64_t from, std::int64_t to) {
    const Rows rows{first_row, first_row + to};
    return with_one_lane(body, list, Runs<Of>(rows, rows, from, to), 0, identity(body));
  }

  // Tuples [from, to) of each list, as far as it has those.
  void along(const Batch& batch, std::int64_t from, std::int64_t to, void* partial) const {
    if constexpr (kJoinsLanes) {
      if (has_lanes_) return join_along(body_, batch, from, to, partial);
    }
    along_in_order(batch, from, to, partial);
  }

  [[gnu::noinline]] void along_in_order(const Batch& batch, std::int64_t from, std::int64_t to, void* partial) const {
    for (std::int64_t i = 0; i < batch.count; ++i) {
      const Rows a = batch.rows_in_a(i), b = batch.rows_in_b(i);
      Value result = identity(body_);
      for (Runs<Of> run(a, b, from, std::min(to, Of::count(a, b))); !run.is_done(); run.next()) {
        std::int64_t done = 0;
        if constexpr (!kJoinsLanes) {
          Values values;
          while (has_lanes_ && run.length() - done >= kCount) {
            const std::int64_t count = std::min(run.length() - done, kMostListed);
            store_run<Of>(body_.f.formula, {batch.first + i, run, done}, count, values.sink());
            for (std::int64_t j = 0; j < count; ++j) body_.reducer.join(result, values[j]);
            done += count;
          }
        }
        if (done < run.length()) result = with_one_lane(body_, batch.first + i, run, done, result);
      }
      deliver(body_, batch.first + i, result, partial);
    }
  }

  static SERRATE_WIDE_LOOP void join_along(const Body& __restrict body, const Batch batch, std::int64_t from,
                                           std::int64_t to, void* partial) {
    constexpr wide::Join kJoin = LaneJoin<Reducer>::kJoin;
    Columns nothing;
    nothing.set(identity(body));
    for (std::int64_t i = 0; i < batch.count; ++i) {
      const Rows a = batch.rows_in_a(i), b = batch.rows_in_b(i);
      const std::int64_t list = batch.first + i;
      Runs<Of> run(a, b, from, std::min(to, Of::count(a, b)));
      Columns joined = nothing;
      Value result = identity(body);
      if constexpr (kOfElements) {
        if (run.length() < kCount) [[unlikely]] {
          deliver(body, list, of_short_list(body, list, a.begin, from, from + run.length()), partial);
          continue;
        }
        join_run<kJoin>(body.f.formula, RunSource<Of>{list, run}, run.length(), nothing, joined);
      } else {
        for (; !run.is_done(); run.next()) {
          if (run.length() >= kCount) [[likely]] {
            join_run<kJoin>(body.f.formula, RunSource<Of>{list, run}, run.length(), nothing, joined);
          } else {
            result = with_one_lane(body, list, run, 0, result);
          }
        }
      }
      Value of_lanes;
      SERRATE_WIDE_UNROLL
      for (int k = 0; k < kColumns; ++k) set(of_lanes, k, wide::join_lanes<kJoin>(joined.of[k]));
      if constexpr (!kOfElements) body.reducer.join(of_lanes, result);
      deliver(body, list, of_lanes, partial);
    }
  }

  // Calls take(i, result) for each of the lists that `starts` finds in the values.
  template <class Take>
  void join_lists(const Values& values, const std::int64_t* starts, std::int64_t lists, const Take& take) const {
    if constexpr (kJoinsLanes) {
      const Value nothing = identity(body_);
      Buffer<Batch::kMostLists> results;
      for (int k = 0; k < kColumns; ++k) {
        const Held start = formulas::component(nothing, k);
        wide::join_lists({.join = LaneJoin<Reducer>::kJoin,
                          .dtype = find_dtype<Held>(),
                          .values = values.of[k],
                          .starts = starts,
                          .lists = lists,
                          .identity = &start,
                          .results = results.of[k]});
      }
      for (std::int64_t i = 0; i < lists; ++i) take(i, results[i]);
    } else {
      // One loop over all values, as the end of a loop for each list would be mispredicted.
      Value results[Batch::kMostLists];
      std::fill_n(results, lists, identity(body_));
      ListNumbers list_of;
      number_lists(starts, 0, lists, list_of);
      for (std::int64_t i = 0, count = starts[lists] - starts[0]; i < count; ++i)
        body_.reducer.join(results[list_of[i]], values[i]);
      for (std::int64_t i = 0; i < lists; ++i) take(i, results[i]);
    }
  }

  [[gnu::flatten, gnu::noinline]] void across(const Batch& batch) const {
    Values values;
    for (std::int64_t list = 0, last = 0; list < batch.count; list = last) {
      const auto finish = [&, first = batch.first + list](std::int64_t i, const Value& result) {
        body_.finish(first + i, result);
      };
      if constexpr (kOfElements) {
        const ListedRows rows(batch, list);
        last = rows.last_list;
        if (rows.count < kCount) {
          along_in_order(part_of(batch, list, last), 0, INT64_MAX, nullptr);
          continue;
        }
        store_rows(body_.f.formula, batch, list, rows, values.sink());
        join_lists(values, batch.a + list, last - list, finish);
      } else {
        ListedTuples listed;
        last = list_tuples(Of::kTuples, batch, list, listed, kMayGoAlong ? kLeastAlong<Of> : INT64_MAX);
        store_tuples<Of>(body_.f.formula, batch.first, listed, values.sink());
        join_lists(values, listed.starts, last - list, [&](std::int64_t i, const Value& result) {
          // A list with long runs was left out, as it needs no gathers.
          const std::int64_t own = list + i;
          if (!kMayGoAlong || batch.rows_in_b(own).length() < kLeastAlong<Of>) return finish(i, result);
          along(part_of(batch, own, own + 1), 0, INT64_MAX, nullptr);
        });
      }
    }
  }

  [[gnu::noinline]] void across(TupleRange piece, void* partial) const {
    Values values;
    ListedTuples listed;
    Value result = identity(body_);
    for (; piece.from < piece.to; piece.from += listed.count) {
      list_piece(Of::kTuples, piece, listed);
      store_tuples<Of>(body_.f.formula, piece.list, listed, values.sink());
      join_lists(values, listed.starts, 1, [&](std::int64_t, const Value& part) { body_.reducer.join(result, part); });
    }
    new (partial) Value(result);
  }

  bool has_lanes_ = takes_lanes();
};

}  // namespace serrate::detail::patterns
