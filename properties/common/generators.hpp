#pragma once

// The generators that the families compose their cases from. None depends on RapidCheck's size, but for small_cases.

#include <cstdint>
#include <vector>

#include "properties/common/build.hpp"
#include "properties/common/parts.hpp"

namespace properties {

// Both ends included. It shrinks towards `low`.
Gen<std::int64_t> between(std::int64_t low, std::int64_t high);
// True once in that many draws. It shrinks to false.
Gen<bool> once_in(int draws);
Gen<std::uint64_t> seeds();

// It shrinks towards the first.
template <class T>
Gen<T> one_of(const std::vector<T>& choices) {
  return rc::gen::map(between(0, std::ssize(choices) - 1),
                      [choices](std::int64_t i) -> T { return choices[static_cast<std::size_t>(i)]; });
}

Gen<Type> index_types();
Gen<Type> mask_types();
Gen<Bounds> bounds();

// Around the widths of vectors, packets and tiles, and now and then far beyond.
Gen<std::int64_t> extents();
// Of rank 0 to 7.
Gen<Shape> shapes();
Gen<Shape> shapes_of_rank(std::size_t rank);
Gen<Axis> axes();
Gen<Broadcast> broadcasts();
Gen<Columns> columns();
Gen<Lists> lists();
// Mostly 0, and now and then up to tens of thousands.
Gen<std::int64_t> extra_rows();

// For ops that treat each element alone.
Gen<Values> any_values();
// For ops that combine many: with few special values or none, and often with ties.
Gen<Values> values_to_fold();

Gen<Basics> basics(const std::vector<Type>& types, const Gen<Values>& values);

// With a budget of a few dozen elements, and never in place.
Gen<Call> small_cases(const Gen<Call>& calls);

// Makes a family's Call from each of its cases.
template <class Case>
Gen<Call> calls_from(const Gen<Case>& cases, const std::type_identity_t<std::function<Call(const Case&)>>& call_of) {
  return rc::gen::map(cases, call_of);
}

// Each call after a change that may use chance.
Gen<Call> changed(const Gen<Call>& calls, const std::function<void(Call&, Random&)>& change);

}  // namespace properties
