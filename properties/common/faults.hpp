#pragma once

// The ways to make a call invalid that several families share.

#include <cstdint>
#include <optional>
#include <string>

#include "testing/call.hpp"

namespace properties {

using namespace testbed;

// The most that a DynRankView has.
inline constexpr std::size_t kMostAxes = 7;

// Makes the argument a row-major View of zeros.
void reshape(Argument& argument, const Shape& shape);

// Sets the last entry of some offsets, which is not below the others.
void end_at(Argument& offsets, std::int64_t row);

// The argument gains an axis, loses one, or has a longer one.
Fault wrong_shape(const std::string& name);
// The argument has that many rows.
Fault with_rows_of(const std::string& name, std::int64_t rows);
// The argument does not broadcast to the output.
Fault no_broadcast(const std::string& name);
// One of the elements [first, last) of the argument is negative or past an axis of that extent, and is not `allowed`.
Fault index_outside(const std::string& name, std::int64_t extent, std::int64_t first, std::int64_t last,
                    std::optional<std::int64_t> allowed = {});

// The same for a key. The count must be below 128.
Fault key_outside(const std::string& name, std::int64_t count, std::int64_t first, std::int64_t last);

// The option `axis` is the next past either end of the shape.
Fault axis_outside(const Shape& shape);
// The option `length` is that.
Fault with_length_of(std::int64_t length);

// For an op with a row per list in some argument: the lists gain an empty one.
void one_more_list(Call& call, Random& random);

// On the host, an end of some offsets changes after they are wrapped.
void add_changed_offsets(Call& call);

// For an op with an input that has the rows of these lists: Serrate made them, for fewer rows.
void add_rows_to_spare(Call& call, const std::string& lists = "lists");

// For ops on one level of lists: the lists change or end past the rows, or a View has other columns, no axis or further
// ones.
void add_list_faults(Call& call);

}  // namespace properties
