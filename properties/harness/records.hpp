#pragma once

// What the files that make the ops' records share.

#include <serrate/detail/ops.hpp>
#include <serrate/detail/plan.hpp>

#include "properties/harness/ops.hpp"
#include "reference/ops.hpp"

namespace harness {

namespace library = serrate::detail;

std::vector<Op> dense_ops();
std::vector<Op> list_ops();
std::vector<Op> plan_ops();

std::vector<Type> types_from(Type first, Type last);
inline std::vector<Type> AllTypes() { return types_from(Type::boolean, Type::f64); }
inline std::vector<Type> Floating() { return types_from(Type::f16, Type::f64); }
inline std::vector<Type> Arithmetic() { return {Type::f32, Type::f16, Type::bf16, Type::f64, Type::i32, Type::i64}; }
inline std::vector<Type> Summable() {
  return {Type::f32, Type::f16, Type::bf16, Type::f64, Type::i32, Type::i64, Type::boolean};
}
inline std::vector<Type> Mask() { return {Type::boolean, Type::u8}; }
inline std::vector<Type> Index() { return {Type::i64, Type::i32}; }

inline const Array& in(const Call& call, std::size_t i) { return call.inputs[i].array; }
inline Shape offsets(const Call& call, std::size_t i = 0) { return integers_of(call.offsets[i].array); }
inline reference::Bounds bounds(const Call& call) { return static_cast<reference::Bounds>(call.bounds); }
inline const library::Level& level(const Operands& operands, int i = 0) { return operands.lists.level[i]; }

inline Expected bounded(reference::Estimate estimate) {
  return {std::move(estimate.array), std::move(estimate.exact), std::move(estimate.slack)};
}

}  // namespace harness
