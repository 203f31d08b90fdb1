#pragma once

// A formula as the functor of a pattern, which calls it with one lane.

#include <cstdint>
#include <type_traits>
#include <utility>

#include <Kokkos_Core.hpp>

#include <serrate/detail/outputs.hpp>
#include <serrate/detail/reducers.hpp>

namespace serrate::detail::patterns {

// nvcc would drop the parameter of a plainer alias, and with it the pack.
template <int kIndex>
using PlainIndex = std::enable_if_t<(kIndex >= 0), std::int64_t>;

template <class Of>
using IndexNumbers = std::make_integer_sequence<int, Of::kIndices>;

template <class Reducer>
inline constexpr bool kIsLogical = false;
template <class T, class Space>
inline constexpr bool kIsLogical<Kokkos::LOr<T, Space>> = true;
template <class T, class Space>
inline constexpr bool kIsLogical<Kokkos::LAnd<T, Space>> = true;

// What a formula's result is converted to before it is joined.
template <class Reducer>
using TermOf = std::conditional_t<kIsLogical<Reducer>, bool, typename Reducer::value_type>;

template <class Reducer, class F, class Indices>
struct JoinResult;

template <class Reducer, class F, int... kIndex>
struct JoinResult<Reducer, F, std::integer_sequence<int, kIndex...>> {
  using Value = typename Reducer::value_type;

  Reducer reducer;
  F formula;

  SERRATE_INLINE void operator()(std::int64_t list, PlainIndex<kIndex>... indices, Value& partial) const {
    reducer.join(partial, converted<Value>(converted<TermOf<Reducer>>(formula(list, indices...))));
  }
};

template <class F, class View>
struct StoreResult {
  F formula;
  StoreIn<View> store;

  SERRATE_INLINE void operator()(std::int64_t list, std::int64_t position, std::int64_t row) const {
    store(row, formula(list, position, row));
  }
  // In a dense range.
  SERRATE_INLINE void operator()(std::int64_t row) const { (*this)(0, row, row); }
};

// A formula of one index as one of the rows of a DenseRange.
template <class F>
struct OfRow {
  F formula;

  template <class List, class Position, class Row>
  SERRATE_INLINE auto operator()(const List& /*list*/, const Position& /*position*/, const Row& row) const {
    return formula(row);
  }
};

template <class F>
inline constexpr bool kIsOfRow = false;
template <class F>
inline constexpr bool kIsOfRow<OfRow<F>> = true;

}  // namespace serrate::detail::patterns
