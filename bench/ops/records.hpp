#pragma once

// What the files of this folder share.

#include <serrate/detail/ops.hpp>
#include <serrate/detail/plan.hpp>

#include "bench/ops.hpp"
#include "testing/tensors.hpp"

namespace bench {

namespace ref = reference;

inline const Array& array(const Call& call, std::size_t i) { return call.inputs[i].array; }
inline const ref::Offsets& lists(const Call& call, std::size_t i = 0) { return call.offsets[i]; }
inline const library::Level& level(const Operands& operands, int i = 0) { return operands.lists.level[i]; }

template <class T>
Tensor<T> in(const Call& call, std::size_t i) {
  return to_tensor<T>(array(call, i));
}

// No workload has a NaN, so all results that are not sums are compared by their bits.
template <class T>
Expected exactly(const Call& call, const Tensor<T>& result) {
  return {.array = to_array(call.output.array.type, result)};
}

// The same of f(T{}), where T is the type that the op computes in.
template <class F>
Expected computed(const Call& call, const F& f) {
  return in_arithmetic_of(call.output.array.type, [&](auto zero) { return exactly(call, f(zero)); });
}

}  // namespace bench
