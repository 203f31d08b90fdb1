#pragma once

// The generators of extents, lengths, values and layouts, each with its own way to shrink.

#include <cstdint>
#include <vector>

#include <serrate/check/draw.hpp>
#include <serrate/check/placement.hpp>
#include <serrate/check/values.hpp>

namespace serrate::check {

// RapidCheck's size says which kind of case is wanted. Any other value draws all kinds.
inline constexpr int kSmallSize = 0;
inline constexpr int kLargeSize = 2 * rc::kNominalSize;
inline constexpr std::int64_t kSmallBudget = 64;
inline constexpr std::int64_t kLargeBudget = 70000;

template <class T>
Gen<T> at_size(int size, const Gen<T>& then, const Gen<T>& otherwise) {
  return [=](const rc::Random& random, int wanted) { return (wanted == size ? then : otherwise)(random, wanted); };
}

// About the most elements that an argument may have.
Gen<std::int64_t> budgets();

// Around the widths of vectors, packets and tiles, and now and then far beyond.
Gen<std::int64_t> extents();
// Of rank 0 to 7.
Gen<Shape> shapes();
Gen<Shape> shapes_of_rank(std::size_t rank);
Gen<Shape> shapes_of_ranks(const Gen<std::int64_t>& ranks);

// Of up to 400 lists.
Gen<Integers> lengths();
// Mostly 0, and otherwise a number of lists on either side of 1,024 or, more rarely, of 65,536. It is for
// short_lists(), so that such a case shrinks as one number and a few lengths.
Gen<std::int64_t> many_lists();
// The same numbers, of which half are 0.
Gen<std::int64_t> often_many_lists();
// Mostly 0, and now and then up to tens of thousands.
Gen<std::int64_t> extra_rows();

// For ops that treat each element alone.
Gen<Values> any_values();
// For ops that combine many: with few special values or none, and often with ties.
Gen<Values> values_to_fold();
Gen<Values> values_in(const std::vector<Values::Style>& styles);

// Mostly as the other arguments.
Gen<Placement> placements();

}  // namespace serrate::check
