#pragma once

// The loops that call a formula with eight lanes. Each calls it in one place, so that it is compiled once for each.
// Every lane is a true tuple: a last vector repeats some that were seen, and so no load is masked.

#include <cstdint>
#include <type_traits>
#include <utility>

#include <serrate/detail/formula_bodies.hpp>
#include <serrate/detail/listed_tuples.hpp>
#include <serrate/detail/wide/joins.hpp>
#include <serrate/detail/wide/memory.hpp>
#include <serrate/detail/wide/packs.hpp>

namespace serrate::detail::patterns {

using formulas::Consecutive;
using formulas::Listed;
using wide::kCount;
using wide::Lanes;

// Eight values, as lanes for each component.
template <class Value>
struct WideColumns {
  static constexpr int kColumns = kComponents<Value> > 0 ? kComponents<Value> : 1;
  using Stored = ComponentOf<Value>;
  using Held = wide::Held<Stored>;

  Lanes<Held> of[kColumns];

  template <class Result>
  SERRATE_WIDE_INLINE void set(const Result& result) {
    SERRATE_WIDE_UNROLL
    for (int k = 0; k < kColumns; ++k) {
      const auto& value = formulas::component(result, k);
      if constexpr (std::is_same_v<Stored, bool>) {
        of[k] = select(formulas::mask_of<Held>(value), Lanes<Held>(1), Lanes<Held>(0));
      } else {
        of[k] = formulas::lanes_of<Held>(value);
      }
    }
  }
};

// Where values are stored. The strides count Numbers.
template <class Value, class Number, bool kIsContiguous>
struct Sink {
  using Columns = WideColumns<Value>;

  Number* first;
  std::int64_t row_stride, column_stride;

  SERRATE_WIDE_INLINE void store(std::int64_t i, const Columns& columns) const {
    SERRATE_WIDE_UNROLL
    for (int k = 0; k < Columns::kColumns; ++k) {
      if constexpr (kIsContiguous) {
        wide::store(columns.of[k], first + k * column_stride + i);
      } else {
        wide::scatter(columns.of[k], first + k * column_stride + i * row_stride, row_stride);
      }
    }
  }
};

// Each source calls a formula for its tuples i to i + 7.

// Some of a run. The other indices are plain numbers, so what they read is read once.
template <class Of>
struct RunSource {
  std::int64_t list;
  Runs<Of> run;
  std::int64_t skipped = 0;

  template <class F, int... kIndex>
  SERRATE_WIDE_INLINE auto call(const F& formula, std::int64_t i, std::integer_sequence<int, kIndex...> /*all*/) const {
    return formula(list, run.template index<kIndex, Consecutive<>>(skipped + i)...);
  }
};

struct RowSource {
  const Batch& batch;
  std::int64_t first_row;
  const std::uint8_t* lists;

  SERRATE_WIDE_INLINE Lanes<std::int64_t> positions(std::int64_t i) const {
    SERRATE_EACH_LANE(std::int64_t, first_row + i + lane - batch.a[lists[i + lane]]);
  }

  template <class F, class Indices>
  SERRATE_WIDE_INLINE auto call(const F& formula, std::int64_t i, Indices /*all*/) const {
    return formula(Listed(batch.first, lists + i), formulas::Pack(positions(i)), Consecutive<>(first_row + i));
  }
};

struct TupleSource {
  std::int64_t first_list;
  const ListedTuples& listed;

  template <class F, int... kIndex>
  SERRATE_WIDE_INLINE auto call(const F& formula, std::int64_t i, std::integer_sequence<int, kIndex...> /*all*/) const {
    return formula(Listed(first_list, listed.lists + i), Listed(listed.first_row[kIndex], listed.rows[kIndex] + i)...);
  }
};

// At least kCount values. The last vector is computed first and stored last, so the formula may read what it replaces.
template <class Of, class F, class Source, class To>
SERRATE_WIDE_INLINE void store_values(const F& formula, const Source& source, std::int64_t count, const To& sink) {
  const std::int64_t last = count - kCount;
  typename To::Columns values, of_last = {};
  for (std::int64_t i = -kCount; i < last; i += kCount) {
    values.set(source.call(formula, i < 0 ? last : i, IndexNumbers<Of>()));
    if (i < 0) [[unlikely]] {
      of_last = values;
    } else {
      sink.store(i, values);
    }
  }
  sink.store(last, of_last);
}

template <class Of, class F, class To>
SERRATE_WIDE_LOOP void store_run(const F& __restrict formula, const RunSource<Of> source, std::int64_t count,
                                 const To sink) {
  store_values<Of>(formula, source, count, sink);
}

template <class F, class To>
SERRATE_WIDE_LOOP void store_rows(const F& __restrict formula, const Batch batch, std::int64_t first_list,
                                  const ListedRows rows, const To sink) {
  ListNumbers lists;
  number_lists(batch.a, first_list, rows.last_list, lists);
  store_values<OfElements>(formula, RowSource{batch, rows.first_row, lists}, rows.count, sink);
}

template <class Of, class F, class To>
SERRATE_WIDE_LOOP void store_tuples(const F& __restrict formula, std::int64_t first_list,
                                    const ListedTuples& __restrict listed, const To sink) {
  typename To::Columns values;
  for (std::int64_t i = 0; i < listed.count; i += kCount) {
    values.set(TupleSource{first_list, listed}.call(formula, i, IndexNumbers<Of>()));
    sink.store(i, values);
  }
}

// Joins a run of at least kCount tuples to what each lane has so far.
template <wide::Join kJoin, class Of, class F, class Columns>
SERRATE_WIDE_INLINE void join_run(const F& formula, const RunSource<Of>& source, std::int64_t count,
                                  const Columns& identity, Columns& joined) {
  using Held = typename Columns::Held;
  using Signed = wide::SignedOf<Held>;
  const std::int64_t last = count - kCount;
  Columns values;
  std::int64_t i = 0;
  for (;; i += kCount) {
    values.set(source.call(formula, i < last ? i : last, IndexNumbers<Of>()));
    if (i >= last) break;
    SERRATE_WIDE_UNROLL
    for (int k = 0; k < Columns::kColumns; ++k) joined.of[k] = wide::join<kJoin>(joined.of[k], values.of[k]);
  }
  constexpr Signed kLanes[] = {1, 2, 3, 4, 5, 6, 7, 8};
  const auto is_new = wide::from_elements(kLanes) > i - last;
  SERRATE_WIDE_UNROLL
  for (int k = 0; k < Columns::kColumns; ++k)
    joined.of[k] = wide::join<kJoin>(joined.of[k], select(is_new, values.of[k], identity.of[k]));
}

}  // namespace serrate::detail::patterns
