#pragma once

// The generators that the families compose their cases from.

#include <cstdint>
#include <vector>

#include <serrate/check/generators.hpp>

#include "properties/common/parts.hpp"

namespace properties {

// int32 and int64; those and their unsigned forms; and all eight.
Gen<Type> index_types();
Gen<Type> offset_types();
Gen<Type> integer_types();
Gen<Type> mask_types();
Gen<Bounds> bounds();

Gen<Axis> axes();
Gen<Broadcast> broadcasts();
Gen<Columns> columns();
Gen<Lists> lists();
// For an op that makes lists from as many numbers.
Gen<std::int64_t> list_counts();

Gen<Basics> basics(const std::vector<Type>& types, const Gen<Values>& values);

// With a budget of a few dozen elements, and never in place.
Gen<Call> small_cases(const Gen<Call>& calls);

// Further values of RapidCheck's size, each for one kind of case. kLargeSize has the largest budget, often filled by
// one long axis or list, and no forced streaming.
inline constexpr int kTightSize = kLargeSize + 1;      // no row is outside the lists
inline constexpr int kManyListsSize = kLargeSize + 2;  // from hundreds to thousands of short lists, of narrow rows
inline constexpr int kMostListsSize = kLargeSize + 3;  // about 65,536 of them

// Makes a family's Call from each of its cases.
template <class Case>
Gen<Call> calls_from(const Gen<Case>& cases, const std::type_identity_t<std::function<Call(const Case&)>>& call_of) {
  return rc::gen::map(cases, call_of);
}

// Each call after a change that may use chance.
Gen<Call> changed(const Gen<Call>& calls, const std::function<void(Call&, Random&)>& change);

}  // namespace properties
