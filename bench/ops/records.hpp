#pragma once

// What the files of this folder share.

#include <optional>

#include <serrate/detail/ops.hpp>
#include <serrate/detail/plan.hpp>

#include "bench/ops.hpp"
#include "testing/for_reference.hpp"
#include "testing/tensors.hpp"

namespace bench {

namespace ref = reference;

inline const Array& array(const Call& call, std::size_t i) { return call.inputs[i].array; }
inline const ref::Offsets& lists(const Call& call, std::size_t i = 0) { return call.offsets[i]; }
inline Type type(const Call& call) { return call.output.array.type; }
inline std::optional<int> axis(const Call& call) { return call.all_axes ? std::nullopt : std::optional(call.axis); }
inline const library::Level& level(const Operands& operands, int i = 0) { return operands.lists.level[i]; }

template <class T>
Tensor<T> in(const Call& call, std::size_t i) {
  return to_tensor<T>(array(call, i));
}

// No workload has a NaN, so all results that are not sums are compared by their bits.
template <class T>
Expected exactly(const Call& call, const Tensor<T>& result) {
  return {.array = to_array(type(call), result)};
}

// The same of f(T{}), where T is the type that the op computes in.
template <class F>
Expected computed(const Call& call, const F& f) {
  return in_arithmetic_of(type(call), [&](auto zero) { return exactly(call, f(zero)); });
}

}  // namespace bench
