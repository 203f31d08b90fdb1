#pragma once

// Between Arrays and the reference's tensors, and from the reference's results to what an output should be.

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "reference/arrays.hpp"
#include "testing/compare.hpp"

namespace testbed {

using reference::Integer;
using reference::Pattern;
using reference::Real;
using reference::Tensor;

// A Pattern is an element's bits, and a bool is whether any is set. The other types get its value, which
// wraps in an Integer.
template <class T>
Tensor<T> to_tensor(const Array& array);

// Rounds once, or wraps.
template <class T>
Array to_array(Type type, const Tensor<T>& tensor);

// The magnitude of each element, or 0 if that is not finite.
Tensor<Real> magnitudes_of(const Array& array);

// The largest of those.
Real largest_finite(const Array& array);

// Returns f(T{}), where T is what the library computes elements of this type in.
template <class F>
auto in_arithmetic_of(Type type, const F& f) {
  if (type == Type::f64) return f(double{});
  if (is_floating(type)) return f(float{});
  return f(Integer{});
}

// Element i of the output must be the rounding of a number within slack(i) of the exact result.
Expected within(Type type, const Tensor<Real>& exact, const std::function<Real(std::size_t i)>& slack);

// The same for a result with a row per list. slack(i, length) is also given the list's length. An empty list has none.
Expected within_per_list(Type type, const Tensor<Real>& exact, const Integers& lists,
                         const std::function<Real(std::size_t i, Real length)>& slack);

// Of the user's own terms, which may each be a few roundings off, added in any order.
class SumsOfTerms {
 public:
  SumsOfTerms(const Array& form, Real roundings);

  void add(Integer element, Real term) { add(element, term, std::isfinite(term) ? std::abs(term) : 0); }
  // For a term whose parts may cancel.
  void add(Integer element, Real term, Real magnitude);
  Expected expected() const;

 private:
  Array form_;
  Real roundings_;
  std::vector<Real> sums_;
  std::vector<Terms> terms_;
};

// Of an op that adds values to some elements of its output, in any order. add(values, out) is its definition.
template <class Add>
Expected added_to(const Array& out, const Array& values, const Add& add) {
  if (!is_floating(out.type))
    return {.array = to_array(out.type, add(to_tensor<Integer>(values), to_tensor<Integer>(out)))};
  const Tensor<Real> magnitudes = add(magnitudes_of(values), magnitudes_of(out));
  const Tensor<Real> added =
      add(to_tensor<Real>(filled(Type::u8, values.shape, 1)), to_tensor<Real>(filled(Type::u8, out.shape)));
  const Precision precision(out.type);
  return within(out.type, add(to_tensor<Real>(values), to_tensor<Real>(out)), [&](std::size_t i) {
    return added.flat(i) == 0 ? kNoSlack : Terms{precision, added.flat(i) + 1, magnitudes.flat(i)}.slack_of_sum();
  });
}

// Those that any finite number would pass for.
std::int64_t unbounded_elements(const Expected& expected);

// The output has rows [first, last) of the result, and keeps its others.
Expected in_rows(const Array& out, std::int64_t first, std::int64_t last, Expected result);

}  // namespace testbed
