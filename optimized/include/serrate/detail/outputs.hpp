#pragma once

// Where the patterns put their results.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/pattern_job.hpp>
#include <serrate/detail/strided.hpp>
#include <serrate/vec.hpp>

namespace serrate::detail::patterns {

using formulas::ComponentOf;
using formulas::kComponents;

// A number or a Vec in another type. A 16-bit float is made from a float.
template <class To, class From>
SERRATE_INLINE To converted(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (kComponents<To> > 0) {
    To result;
    SERRATE_UNROLL
    for (int k = 0; k < kComponents<To>; ++k) result[k] = converted<ComponentOf<To>>(value[k]);
    return result;
  } else {
    return static_cast<To>(static_cast<formulas::NumberOf<To>>(value));
  }
}

// The extent of the second axis that a View needs for such values, or 0 if it needs none.
template <class View, class Value>
inline constexpr int kColumnsFor = kComponents<ElementOf<View>> == 0 ? kComponents<Value> : 0;

template <class Exec, class Value, class View>
Output output_for(const View& out) {
  constexpr int kColumns = kColumnsFor<View, Value>;
  static_assert(kColumns > 0 || may_have_rank<View>(1), "serrate: out must have rank 1");
  static_assert(kColumns == 0 || may_have_rank<View>(2), "serrate: for a Vec, out must have rank 2 or hold Vecs");
  static_assert(formulas::kComponentsAt<View, 1> == 0 || kComponents<Value> == 0 ||
                    formulas::kComponentsAt<View, 1> == kComponents<Value>,
                "serrate: a row of out must have as many components as the Vec");
  require_writable<View>();
  require_reach<Exec, View>();
  return {.tensor = erase_in_words(out), .columns = kColumns};
}

template <class View>
struct StoreIn {
  View out;

  template <class Value>
  SERRATE_INLINE void operator()(std::int64_t index, const Value& result) const {
    if constexpr (kColumnsFor<View, Value> > 0) {
      SERRATE_UNROLL
      for (int k = 0; k < kComponents<Value>; ++k) out(index, k) = converted<ElementOf<View>>(result[k]);
    } else {
      out(index) = converted<ElementOf<View>>(result);
    }
  }
};

template <class Value>
struct StoreAt {
  Value* results;

  SERRATE_INLINE void operator()(std::int64_t list, const Value& result) const { results[list] = result; }
};

// Keeps what the user's `finish` adds to a total for each list.
template <class Finish, class Total>
struct StoreTerms {
  Finish finish;
  Total* terms;

  template <class Value>
  SERRATE_INLINE void operator()(std::int64_t list, const Value& result) const {
    Total term{};
    finish(list, result, term);
    terms[list] = term;
  }
};

template <class Reducer>
struct JoinStored {
  using Value = typename Reducer::value_type;

  Reducer reducer;
  const Value* results;

  SERRATE_INLINE void operator()(std::int64_t /*list*/, std::int64_t /*position*/, std::int64_t row,
                                 Value& total) const {
    reducer.join(total, results[row]);
  }
};

}  // namespace serrate::detail::patterns
