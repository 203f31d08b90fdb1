#pragma once

// The ways to make a call invalid that several families share.

#include <cstdint>
#include <string>

#include "properties/common/call.hpp"

namespace properties {

// The most that a DynRankView has.
inline constexpr std::size_t kMostAxes = 7;

// Makes the argument a row-major View of zeros.
void reshape(Argument& argument, const Shape& shape);

// The argument gains an axis, loses one, or has a longer one.
Fault wrong_shape(const std::string& name);
// The argument has that many rows.
Fault with_rows_of(const std::string& name, std::int64_t rows);
// The argument does not broadcast to the output.
Fault no_broadcast(const std::string& name);
// One of the elements [first, last) of the argument is no index of an axis of that extent.
Fault index_outside(const std::string& name, std::int64_t extent, std::int64_t first, std::int64_t last);

// The same for a key, which may not be negative either. The count must be below 128.
Fault key_outside(const std::string& name, std::int64_t count, std::int64_t first, std::int64_t last);

// The next axis past either end of the shape.
int axis_outside(const Shape& shape, Random& random);

// For an op with a row per list in some argument: the lists gain an empty one.
void one_more_list(Call& call, Random& random);

// For ops on one level of lists: the lists end past the rows, or a View has other columns, no axis or further ones.
void add_list_faults(Call& call);

}  // namespace properties
