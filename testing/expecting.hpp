#pragma once

// The steps from a Call's arguments to the reference, and from its results to what the output should be.

#include <string_view>
#include <utility>
#include <vector>

#include "testing/call.hpp"
#include "testing/for_reference.hpp"
#include "testing/tensors.hpp"

namespace testbed {

// The reference's forms of a call's arguments.
inline Tensor<Pattern> patterns(const Array& array) { return to_tensor<Pattern>(array); }
inline Tensor<Real> reals(const Array& array) { return to_tensor<Real>(array); }
inline reference::Indices indices(const Array& array) { return to_tensor<Integer>(array); }
inline reference::Mask mask(const Array& array) { return to_tensor<bool>(array); }
inline Integers lists_in(const Call& call, std::string_view name = "lists") { return integers_of(call[name]); }

// Indices that the reference can take. One above the range of int64 becomes a large one of the same meaning.
inline reference::Indices indices(Array array, std::int64_t extent, Bounds bounds) {
  if (array.type != Type::u64 || extent == 0) return indices(array);
  for (Bits& index : array.bits) {
    if (index > INT64_MAX) index = bounds == Bounds::wrap ? index % extent + (extent << 32) : INT64_MAX;
  }
  return indices(array);
}

// Of an op that only moves elements: these very bits.
inline Expected moved(Type type, const Tensor<Pattern>& result) { return {.array = to_array(type, result)}; }

// Of an op with an exact result: that, rounded once.
template <class T>
Expected computed(Type type, const Tensor<T>& result) {
  return {.array = to_array(type, result), .any_nan = true};
}

// Of a jagged result: the rows outside the lists stay as they are.
inline Expected in_lists(const Array& out, const Integers& lists, Expected result) {
  return in_rows(out, lists.front(), lists.back(), std::move(result));
}

// The same for every call.
inline ExpectReturned returning(std::vector<Returned> returned) {
  return [returned = std::move(returned)](const Call& /*call*/) { return returned; };
}

}  // namespace testbed
