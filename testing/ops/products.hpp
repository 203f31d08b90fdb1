#pragma once

// What the records of the products and of their gradients share. The reference, given the magnitudes of the factors,
// gives the sum of those of the terms.

#include <functional>
#include <string>
#include <vector>

#include "reference/products.hpp"
#include "testing/ops/family.hpp"

namespace testbed::ops::products {

inline const Parameter kIds = indices_of("indices", {rows}, table);

inline Parameter factors(const std::string& name, const std::vector<Extent>& shape, double largest = 2) {
  return {name, shape, Holds::values, -largest, largest};
}

// A Run that calls f(exec, T{}, arguments, lists, out).
template <class F>
Run with_lists_and_output(F f) {
  return for_types<Floating>([f]<class T>(const auto& exec, T element, Arguments& in) {
    with_same_or_float<T>(exec, in["out"], [&](const auto& out) { f(exec, element, in, lists_of(exec, in), out); });
  });
}

serrate::BagOptions bag_options(const Call& call);
std::string bag_source(const Call& call);
// The call's indices, as the reference takes them.
reference::Indices table_rows(const Call& call);

// Calls the reference with each factor passed through `read`.
using Read = Tensor<Real> (*)(const Array&);
using Definition = std::function<Tensor<Real>(const Call&, const Integers& lists, Read read)>;
using Tolerance = Real (Terms::*)() const;

// Of a result with a row per list, whose terms are the list's rows. A mean's magnitudes come divided by the length.
Expect sums_per_list(const Definition& definition, Tolerance tolerance);
// Of a jagged result. Each element has a term per element of the last axis of the input `inner`, or else just one.
Expect sums_per_row(const Definition& definition, const std::string& inner = "");

}  // namespace testbed::ops::products
