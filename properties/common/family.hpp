#pragma once

// What every family's file includes.

#include <string>

#include "properties/common/faults.hpp"
#include "properties/common/generators.hpp"
#include "properties/common/laws.hpp"
#include "testing/expecting.hpp"
#include "testing/runs.hpp"
#include "testing/source.hpp"

namespace properties {

inline Type same_or_float(Type type, bool wants_float) {
  return wants_float && is_short_float(type) ? Type::f32 : type;
}

// What the sums of integers other than int32, int64 and uint64 may take beyond the usual scratch.
inline std::int64_t widening_scratch(const Call& call) {
  const bool is_narrow = call.type != Type::boolean && (size_of(call.type) < 4 || call.type == Type::u32);
  return is_narrow && !is_floating(call.type) ? 8 * (count(call.inputs[0].array.shape) + count(call["out"].shape)) : 0;
}

// A DynRankView stops at rank 7, so the law agrees_at_rank_8 takes Views of these.
using Floats8 = float********;
using Indices8 = std::int64_t********;
using Mask8 = bool********;

}  // namespace properties
