#pragma once

// A reduction of the user's code into a View, a functor or a total. `Code` is a Lambda, or the same for a formula.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/pattern_calls.hpp>

namespace serrate::detail::patterns {

template <class F>
struct Lambda {
  const F& f;

  // What is summed if no reducer is named: into a View of such elements, and into a functor.
  template <class Out>
  using SumFor =
      formulas::WithComponents<ElementOf<Out>, kComponents<ElementOf<Out>> == 0 ? formulas::kComponentsAt<Out, 1> : 0>;
  using Sum = void;

  template <class Value, class Element>
  static constexpr bool kMayStore = std::is_same_v<Value, Element>;

  template <class Exec, class Over, class Reducer, class Finish>
  void reduce(Names names, const Exec& exec, const Over& over, const Reducer& reducer, const Finish& finish,
              const Output* out = nullptr) const {
    if constexpr (fits_reduce<KindOf<Over>::kTuples, F, typename Reducer::value_type>())
      run<Kind::reduce>(names, exec, over, reducer, f, finish, out);
  }
};

// Calls fill(results), which stores a result for each list, and joins those in order.
template <class Exec, class Reducer, class Fill>
void join_lists(Names names, const Exec& exec, std::int64_t lists, const Reducer& reducer,
                typename Reducer::value_type& total, const Fill& fill) {
  using Value = typename Reducer::value_type;
  run_for_total(erase_exec(exec), names.op, lists, lists, sizeof(Value), &total, [&](const TotalRoom& room) {
    auto* results = static_cast<Value*>(room.results);
    fill(results);
    run<Kind::reduce>(names, exec, DenseRange{room.terms}, reducer, JoinStored<Reducer>{reducer, results},
                      StoreAt<Value>{static_cast<Value*>(room.total)});
  });
}

template <class Reducer, class T>
constexpr bool is_total() {
  if constexpr (std::is_void_v<Reducer>) {
    return requires(T& total) { total += total; };
  } else {
    return std::is_same_v<T, typename Reducer::value_type> || formulas::ValueOrVec<T>;
  }
}

template <class Reducer, class Total>
constexpr bool fits_total() {
  constexpr bool is_variable = std::is_lvalue_reference_v<Total> && !std::is_const_v<std::remove_reference_t<Total>>;
  constexpr bool has_the_type = std::is_same_v<std::remove_cvref_t<Total>, typename Reducer::value_type>;
  static_assert(is_variable, "serrate: a total must be a variable that is not const");
  static_assert(has_the_type, "serrate: a total must have the reducer's value_type");
  return is_variable && has_the_type;
}

template <class Reducer, class Code>
constexpr bool is_reducer_known() {
  constexpr bool is_known = !std::is_void_v<Reducer> || !std::is_void_v<typename Code::Sum>;
  static_assert(is_known,
                "serrate: unless out is a View or a total, name a reducer, as in jagged_reduce<Kokkos::Sum<double>>");
  return is_known;
}

template <class Reducer, class Exec, class Over, class Code, class Given>
void reduce(Names names, const Exec& exec, const Over& over, const Code& code, Given&& out) {
  using Out = std::remove_cvref_t<Given>;
  const Region region(names.op);
  if constexpr (AnyView<Out>) {
    using Chosen = NamedOrSum<Reducer, typename Code::template SumFor<Out>>;
    using Value = typename Chosen::value_type;
    using Element = std::conditional_t<(kColumnsFor<Out, Value> > 0), ComponentOf<Value>, Value>;
    static_assert(Code::template kMayStore<Element, ElementOf<Out>>, "serrate: out must hold the reducer's value_type");
    const Output output = output_for<Exec, Value>(out);
    code.reduce(names, exec, over, const_reducer<Chosen>(), StoreIn<Out>{out}, &output);
  } else if constexpr (is_total<Reducer, Out>()) {
    if constexpr (fits_total<NamedOrSum<Reducer, Out>, Given>()) {
      const auto reducer = const_reducer<NamedOrSum<Reducer, Out>>();
      join_lists(names, exec, levels_of(over).first.size, reducer, out,
                 [&](Out* results) { code.reduce(names, exec, over, reducer, StoreAt<Out>{results}); });
    }
  } else if constexpr (is_reducer_known<Reducer, Code>()) {
    using Chosen = NamedOrSum<Reducer, typename Code::Sum>;
    if constexpr (fits_output<Out, typename Chosen::value_type>())
      code.reduce(names, exec, over, const_reducer<Chosen>(), out);
  }
}

template <class Reducer, class Exec, class Over, class Code, class Finish, class Given>
void reduce(Names names, const Exec& exec, const Over& over, const Code& code, const Finish& finish, Given&& total) {
  using Total = std::remove_cvref_t<Given>;
  const Region region(names.op);
  if constexpr (is_reducer_known<Reducer, Code>()) {
    using Chosen = NamedOrSum<Reducer, typename Code::Sum>;
    if constexpr (fits_total<Summing<Total>, Given>() && fits_finish<Finish, typename Chosen::value_type, Total>()) {
      join_lists(names, exec, levels_of(over).first.size, const_reducer<Summing<Total>>(), total, [&](Total* terms) {
        code.reduce(names, exec, over, const_reducer<Chosen>(), StoreTerms<Finish, Total>{finish, terms});
      });
    }
  }
}

}  // namespace serrate::detail::patterns
