#pragma once

// The generators that the families compose their cases from.

#include <cstdint>
#include <vector>

#include <serrate/check/generators.hpp>

#include "properties/common/draw.hpp"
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

Gen<Basics> basics(const std::vector<Type>& types, const Gen<Values>& values);

// With a budget of a few dozen elements, and never in place.
Gen<Call> small_cases(const Gen<Call>& calls);
// With the largest budget, often filled by one long axis or list, and without forced streaming.
Gen<Call> large_cases(const Gen<Call>& calls);

// Makes a family's Call from each of its cases.
template <class Case>
Gen<Call> calls_from(const Gen<Case>& cases, const std::type_identity_t<std::function<Call(const Case&)>>& call_of) {
  return rc::gen::map(cases, call_of);
}

// Each call after a change that may use chance.
Gen<Call> changed(const Gen<Call>& calls, const std::function<void(Call&, Random&)>& change);

}  // namespace properties
