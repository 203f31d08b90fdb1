#pragma once

// Your own formula, on SIMD lanes. A formula returns a number or a Vec, and has no other effect. On a CPU it is called
// with eight elements at once, and on a GPU with one. It reads Views with `at`, and has `where` in place of branches.
//
// Each call takes an optional label first. The work is split as that of the patterns is, and a result has the same bits
// in every run and with any number of threads.

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>

#include <serrate/at.hpp>
#include <serrate/detail/formula_calls.hpp>
#include <serrate/math.hpp>
#include <serrate/patterns.hpp>

/// Starts a formula, from the names of its indices: SERRATE_LAMBDA(list, position, row) { return at(x, row); }. It
/// captures by value, and an index may go unused.
#if SERRATE_HAS_LANES
#define SERRATE_LAMBDA(...) \
  [=](SERRATE_INDICES([[maybe_unused]] const auto&, __VA_ARGS__)) __attribute__((always_inline))
#else
#define SERRATE_LAMBDA(...) KOKKOS_LAMBDA(SERRATE_INDICES([[maybe_unused]] const std::int64_t, __VA_ARGS__))
#endif
#define SERRATE_INDICES(T, name, ...) T name __VA_OPT__(, SERRATE_INDICES_2(T, __VA_ARGS__))
#define SERRATE_INDICES_2(T, name, ...) T name __VA_OPT__(, SERRATE_INDICES_3(T, __VA_ARGS__))
#define SERRATE_INDICES_3(T, name, ...) T name __VA_OPT__(, SERRATE_INDICES_4(T, __VA_ARGS__))
#define SERRATE_INDICES_4(T, name, ...) T name __VA_OPT__(, T __VA_ARGS__)

namespace serrate {

/// Joins formula(list, position, row) over each list's elements, or formula(list, rows...) over its tuples. `out` is
///   a View [B], or [B, K] for a Vec of K;
///   a functor (list, result), which is given each result once;
///   a variable, for the join over all lists. Then the call blocks.
/// Without a reducer it sums, in the type that the View or the variable holds; 16-bit floats are summed in float.
/// Kokkos's Sum, Min, Max, LOr and LAnd join on lanes. Any other reducer of numbers or Vecs joins in order.
template <class Reducer = void, detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F, class Out>
void jagged_transform_reduce(const Exec& exec, const Over& over, const F& formula, Out&& out) {
  detail::patterns::jagged_transform_reduce<Reducer>(nullptr, exec, over, formula, std::forward<Out>(out));
}
template <class Reducer = void, detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F, class Out>
void jagged_transform_reduce(const std::string& label, const Exec& exec, const Over& over, const F& formula,
                             Out&& out) {
  detail::patterns::jagged_transform_reduce<Reducer>(label.c_str(), exec, over, formula, std::forward<Out>(out));
}

/// The same, with finish(list, result, sum) called once for each list. The variable `total` becomes the sum of all that
/// it adds to `sum`. Blocks.
template <class Reducer = void, detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F, class Finish,
          class Total>
void jagged_transform_reduce(const Exec& exec, const Over& over, const F& formula, const Finish& finish,
                             Total&& total) {
  detail::patterns::jagged_transform_reduce<Reducer>(nullptr, exec, over, formula, finish, std::forward<Total>(total));
}
template <class Reducer = void, detail::Instance Exec, detail::patterns::Visited Over = Offsets, class F, class Finish,
          class Total>
void jagged_transform_reduce(const std::string& label, const Exec& exec, const Over& over, const F& formula,
                             const Finish& finish, Total&& total) {
  detail::patterns::jagged_transform_reduce<Reducer>(label.c_str(), exec, over, formula, finish,
                                                     std::forward<Total>(total));
}

/// out(row) = formula(list, position, row) for each element. The other rows of `out` stay as they are. Of `out`, the
/// formula may read only its own row.
template <detail::Instance Exec, class F, detail::AnyView Out>
void jagged_transform(const Exec& exec, const Offsets& lists, const F& formula, const Out& out) {
  detail::patterns::jagged_transform(nullptr, exec, lists, formula, out);
}
template <detail::Instance Exec, class F, detail::AnyView Out>
void jagged_transform(const std::string& label, const Exec& exec, const Offsets& lists, const F& formula,
                      const Out& out) {
  detail::patterns::jagged_transform(label.c_str(), exec, lists, formula, out);
}

/// out(i) = formula(i) for each row of `out`, which is [N], or [N, K] for a Vec of K. Of `out`, the formula may read
/// only row i.
template <detail::Instance Exec, class F, detail::AnyView Out>
void transform(const Exec& exec, const F& formula, const Out& out) {
  detail::patterns::transform(nullptr, exec, formula, out);
}
template <detail::Instance Exec, class F, detail::AnyView Out>
void transform(const std::string& label, const Exec& exec, const F& formula, const Out& out) {
  detail::patterns::transform(label.c_str(), exec, formula, out);
}

/// Sets the variable `total` to the join of formula(i) for i from 0 to count. Without a reducer it sums. Blocks.
template <class Reducer = void, detail::Instance Exec, std::integral Count, class F, class Total>
void transform_reduce(const Exec& exec, Count count, const F& formula, Total&& total) {
  detail::patterns::transform_reduce<Reducer>(nullptr, exec, static_cast<std::int64_t>(count), formula,
                                              std::forward<Total>(total));
}
template <class Reducer = void, detail::Instance Exec, std::integral Count, class F, class Total>
void transform_reduce(const std::string& label, const Exec& exec, Count count, const F& formula, Total&& total) {
  detail::patterns::transform_reduce<Reducer>(label.c_str(), exec, static_cast<std::int64_t>(count), formula,
                                              std::forward<Total>(total));
}

}  // namespace serrate
