#pragma once

// Changes to where a call's arguments lie, which must not change its result.

#include "testing/call.hpp"

namespace properties {

using namespace testbed;

bool may_share(const Call& call, const Argument& input);
// Gives such inputs strides of 0 or overlapping windows, or puts two of them into one buffer.
void share_memory(Call& call, Random& random);
// With the elements that shared memory really holds.
Call settled(Call call);

// Moves the lists to a later row, often near 2^31 or 2^32. On the host, no row outside them can then be read, if the
// lists had all of the rows.
void hide_other_rows(Call& call, Random& random);

// Moves the output into an input's memory, with small arbitrary strides, and finds by brute force what must happen.
void move_output_into_an_input(Call& call, Random& random);

}  // namespace properties
