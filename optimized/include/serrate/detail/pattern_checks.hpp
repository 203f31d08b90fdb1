#pragma once

// What the patterns ask of the user's functors, at compile time.

#include <cstdint>
#include <type_traits>
#include <utility>

#include <serrate/detail/pattern_job.hpp>

namespace serrate::detail::patterns {

// A functor's first arguments: those indices, and then a row.
template <class... Indices>
struct Leading {
  template <class F, class... Rest>
  static constexpr bool kFit = std::is_invocable_v<const F&, Indices..., std::int64_t, Rest...>;

  // Whether f's next parameter is a copy or is const, so that nothing added to it would last. Only such a parameter
  // takes a temporary in braces. The second test finds a plain `auto`, and passes over `auto&&`.
  template <class F, class Value, class... Rest>
  static constexpr bool copy_after() {
    constexpr bool takes_temporary =
        requires(const F& f, std::int64_t row) { f(Indices()..., row, {std::declval<Value>()}, Rest()...); };
    using ByValue =
        void (std::conditional_t<std::is_class_v<F>, F, Nothing>::*)(Indices..., std::int64_t, Value, Rest...) const;
    return takes_temporary || requires { static_cast<ByValue>(&F::operator()); };
  }

  // Whether f takes the row in 32 bits or fewer. Braces refuse to narrow.
  template <class F, class... Rest>
  static constexpr bool narrow_row() {
    return takes_row_as<F, bool, Rest...>() && !takes_row_as<F, std::int64_t, Rest...>() &&
           !takes_row_as<F, std::uint64_t, Rest...>();
  }

  template <class F, class Row, class... Rest>
  static constexpr bool takes_row_as() {
    return requires(const F& f, Row row, Rest... rest) { f(Indices()..., {row}, rest...); };
  }
};

// The indices that a functor gets for one of those tuples.
template <Tuples kTuples, class I = std::int64_t>
using IndicesOf = std::conditional_t<kTuples == Tuples::quadruples, Leading<I, I, I, I>,
                                     std::conditional_t<kTuples == Tuples::triples, Leading<I, I, I>, Leading<I, I>>>;

template <Kind kKind, Tuples kTuples, class F, class Value>
constexpr bool narrows_rows() {
  if constexpr (kKind == Kind::for_each)
    return IndicesOf<kTuples>::template narrow_row<F>();
  else if constexpr (kKind == Kind::reduce)
    return IndicesOf<kTuples>::template narrow_row<F, Value&>();
  else
    return IndicesOf<kTuples>::template narrow_row<F, Value&, bool>();
}

// Each returns whether the functor fits, so that the call can stop at our message.
template <Tuples kTuples, class F>
constexpr bool fits_for_each() {
  constexpr bool fits = IndicesOf<kTuples>::template kFit<F>;
  static_assert(fits, "serrate: f must take (list, position, row), or the list and a tuple's rows, and not be mutable");
  return fits;
}

template <Tuples kTuples, class F, class Value>
constexpr bool fits_reduce() {
  constexpr bool fits = IndicesOf<kTuples>::template kFit<F, Value&>;
  static_assert(
      fits,
      "serrate: f must take the three indices, or the list and a tuple's rows, and then the reducer's value_type&");
  constexpr bool copies = IndicesOf<kTuples>::template copy_after<F, Value>();
  static_assert(!copies, "serrate: f must take its partial result by reference, as in float& sum");
  return fits && !copies;
}

template <class F, class Value>
constexpr bool fits_scan() {
  constexpr bool fits = IndicesOf<Tuples::elements>::kFit<F, Value&, bool>;
  static_assert(fits, "serrate: f must take (list, position, row, value_type& partial, bool final)");
  constexpr bool copies = IndicesOf<Tuples::elements>::copy_after<F, Value, bool>();
  static_assert(!copies, "serrate: f must take its partial result by reference, as in float& sum");
  return fits && !copies;
}

template <class Finish, class Value>
constexpr bool fits_output() {
  constexpr bool fits = std::is_invocable_v<const Finish&, std::int64_t, const Value&>;
  static_assert(fits, "serrate: out must be a View, a total, or a functor that takes (list, const value_type&)");
  return fits;
}

template <class Finish, class Value, class Total>
constexpr bool fits_finish() {
  constexpr bool fits =
      std::is_invocable_v<const Finish&, std::int64_t, const Value&, Total&> &&
      !requires(const Finish& finish, const Value& result) { finish(0, result, {std::declval<Total>()}); };
  static_assert(fits, "serrate: finish must take (list, result, total&), with the total by reference");
  return fits;
}

template <class Keeps>
constexpr bool fits_filter() {
  constexpr bool fits = requires(const Keeps& keeps, std::int64_t i) { keeps(i, i, i) ? 1 : 0; };
  static_assert(fits, "serrate: a filter takes a mask, or a test of (list, position, row) that returns a bool");
  return fits;
}

}  // namespace serrate::detail::patterns
