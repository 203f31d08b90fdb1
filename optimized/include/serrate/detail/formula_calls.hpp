#pragma once

// The steps that the calls of formulas share.

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <serrate/detail/formula_bodies.hpp>
#include <serrate/detail/pattern_reductions.hpp>
#include <serrate/detail/wide/target.hpp>

#if SERRATE_HAS_LANES
#include <serrate/detail/wide/loops.hpp>
#endif

namespace serrate::detail::patterns {

// What a formula gives for one lane, or void after our message.
template <class F, int... kIndex>
auto checked_result(std::integer_sequence<int, kIndex...> /*indices*/) {
  constexpr bool fits = std::is_invocable_v<const F&, PlainIndex<kIndex>...>;
  static_assert(
      fits,
      "serrate: a formula takes (list, position, row), or the list and a tuple's rows, or for a dense call one index");
  if constexpr (fits) {
    using Result = std::remove_cvref_t<std::invoke_result_t<const F&, PlainIndex<kIndex>...>>;
    constexpr bool is_value = formulas::ValueOrVec<Result>;
    static_assert(is_value, "serrate: a formula must return a number or a serrate::Vec");
#if SERRATE_HAS_LANES
    // Braces cannot give a generic parameter its type.
    constexpr bool is_generic = !requires(const F& f) { f({PlainIndex<kIndex>()}...); };
    static_assert(is_generic,
                  "serrate: write a formula as SERRATE_LAMBDA(names), or pass a KOKKOS_LAMBDA to a pattern");
#else
    constexpr bool is_generic = true;
#endif
    if constexpr (is_value && is_generic) return Result();
  }
}

template <class F, int kArguments>
using ResultOf = decltype(checked_result<F>(std::make_integer_sequence<int, kArguments>()));

template <class Result, class To>
constexpr bool fits_result() {
  constexpr bool has_the_shape = has_dtype<ComponentOf<To>> && kComponents<Result> == kComponents<To>;
  static_assert(has_the_shape,
                "serrate: the formula must return a number for a number, and a Vec for a Vec of its length");
  constexpr bool truncates = std::is_floating_point_v<ComponentOf<Result>> && std::is_integral_v<ComponentOf<To>>;
  static_assert(!truncates,
                "serrate: the formula is floating but its output is not; compare it, or convert it with serrate::as");
  return has_the_shape && !truncates;
}

template <class F, class Result>
struct Formula {
  const F& formula;

  // A narrow type is summed in the one that it is read as.
  template <class Out>
  using SumFor = formulas::WithComponents<formulas::NumberOf<formulas::StoredIn<Out>>, kComponents<Result>>;
  using Sum = formulas::WithComponents<formulas::Promoted<ComponentOf<Result>>, kComponents<Result>>;

  template <class Value, class Element>
  static constexpr bool kMayStore =
      has_dtype<ComponentOf<Element>> && kComponents<Value> == kComponents<Element> &&
      std::is_same_v<formulas::NumberOf<ComponentOf<Value>>, formulas::NumberOf<ComponentOf<Element>>>;

  template <class Exec, class Over, class Reducer, class Finish>
  void reduce(Names names, const Exec& exec, const Over& over, const Reducer& reducer, const Finish& finish,
              const Output* out = nullptr) const {
    using Of = KindOf<Over>;
    using Value = typename Reducer::value_type;
    static_assert(!std::is_same_v<Reducer, Summing<bool>>,
                  "serrate: for a bool, name Kokkos::LOr<bool> or Kokkos::LAnd<bool>");
    if constexpr (fits_result<Result, Value>()) {
      using Own = Body<Kind::reduce, Reducer, JoinResult<Reducer, F, IndexNumbers<Of>>, Finish>;
#if SERRATE_HAS_LANES
      using Loops =
          std::conditional_t<sizeof(Value) <= kLargestBatchedValue, ReducingLoops<Of, Own>, HostLoopsFor<Of, Own>>;
#else
      using Loops = HostLoopsFor<Of, Own>;
#endif
      const Job job = checked_job<Kind::reduce, Value>(names, exec, over, {.is_formula = true, .out = out});
      run_job<Of, Loops>(exec, job, Own{.reducer = reducer, .f = {reducer, formula}, .finish = finish});
    }
  }
};

template <class Reducer, class Exec, class Over, class F, class... Out>
void jagged_transform_reduce(const char* label, const Exec& exec, const Over& over, const F& formula, Out&&... out) {
  using Result = ResultOf<F, 1 + KindOf<Over>::kIndices>;
  if constexpr (!std::is_void_v<Result>)
    reduce<Reducer>({"jagged_transform_reduce", label}, exec, over, Formula<F, Result>{formula},
                    std::forward<Out>(out)...);
}

template <class Reducer, class Exec, class F, class Given>
void transform_reduce(const char* label, const Exec& exec, std::int64_t count, const F& formula, Given&& total) {
  using Result = ResultOf<F, 1>;
  using Total = std::remove_cvref_t<Given>;
  using Chosen = NamedOrSum<Reducer, Total>;
  const Names names{"transform_reduce", label};
  const Region region(names.op);
  if constexpr (!std::is_void_v<Result> && fits_total<Chosen, Given>()) {
    const OfRow<F> of_row{formula};
    run_for_total(erase_exec(exec), names.op, count, 0, sizeof(Total), &total, [&](const TotalRoom& room) {
      Formula<OfRow<F>, Result>{of_row}.reduce(names, exec, DenseRange{room.terms}, const_reducer<Chosen>(),
                                               StoreAt<Total>{static_cast<Total*>(room.total)});
    });
  }
}

template <class Result, class Exec, class Over, class F, class Out>
void store_results(Names names, const Exec& exec, const Over& over, const F& formula, const Out& out) {
  using Stored = formulas::WithComponents<ElementOf<Out>, kColumnsFor<Out, Result>>;
  const Region region(names.op);
  const Output output = output_for<Exec, Result>(out);
  if constexpr (fits_result<Result, Stored>()) {
    using Own = Body<Kind::for_each, Nothing, StoreResult<F, Out>, Nothing>;
#if SERRATE_HAS_LANES
    using Loops = StoringLoops<Result, Own>;
#else
    using Loops = HostLoopsFor<OfElements, Own>;
#endif
    const Job job = checked_job<Kind::for_each, Nothing>(names, exec, over, {.is_formula = true, .out = &output});
    const Own body{.reducer = {}, .f = {formula, {out}}, .finish = {}};
    if constexpr (std::is_same_v<Over, DenseRange> && !kIsHost<Exec>) {
      // A device needs no lists to share out a range.
      Kokkos::parallel_for(names.label != nullptr ? names.label : std::string("serrate::") + names.op,
                           Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(exec, 0, job.a.last), body.f);
    } else {
      run_job<OfElements, Loops>(exec, job, body);
    }
  }
}

template <class Exec, class F, class Out>
void jagged_transform(const char* label, const Exec& exec, const Offsets& lists, const F& formula, const Out& out) {
  using Result = ResultOf<F, 3>;
  if constexpr (!std::is_void_v<Result>) store_results<Result>({"jagged_transform", label}, exec, lists, formula, out);
}

template <class Exec, class F, class Out>
void transform(const char* label, const Exec& exec, const F& formula, const Out& out) {
  using Result = ResultOf<F, 1>;
  const std::int64_t entries[] = {0, static_cast<std::int64_t>(out.extent(0))};
  if constexpr (!std::is_void_v<Result>)
    store_results<Result>({"transform", label}, exec, DenseRange{one_list(entries)}, OfRow<F>{formula}, out);
}

}  // namespace serrate::detail::patterns
