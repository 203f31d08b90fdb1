#pragma once

// The parts that cases are made of, and what follows from them. Every value of a part is valid beside any values of
// the others, so a case shrinks part by part. generators.hpp draws them.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <serrate/check/lengths.hpp>
#include <serrate/check/placement.hpp>
#include <serrate/check/values.hpp>

#include "testing/record.hpp"

namespace properties {

using namespace testbed;

// Halves the longest extents until the shape has no more than `most` elements, counting empty axes as 1.
Shape fitted(Shape shape, std::int64_t most);
// The same, after axes are added up to that rank.
Shape fitted(Shape shape, std::int64_t most, std::size_t least_rank);
// That many rows of those columns.
Shape with_rows(std::int64_t rows, Shape columns);

struct Axis {
  int place = 0;  // modulo the rank
  bool from_the_end = false;

  std::size_t in(const Shape& shape) const { return static_cast<std::size_t>(place) % shape.size(); }
  // As the op takes it.
  int number(const Shape& shape) const;
};

// How an operand's shape falls short of the one that it broadcasts to.
struct Broadcast {
  int unit_axes = 0;     // a bit for each axis whose extent is 1
  int missing_axes = 0;  // at the front; all of them if there are fewer

  Shape with_unit_axes(Shape shape) const;
  Shape of(const Shape& shape) const;
};

struct Layouts {
  bool column_major = false;
  bool in_place = false;                // if the op allows it
  std::array<Placement, 5> placements;  // the output's and then the inputs'; further inputs share the last
};

// What every case has.
struct Basics {
  Type type = Type::f32;
  std::int64_t budget = 0;  // about the most elements that an argument may have
  Values values;
  Layouts layouts;
  Schedule schedule;

  Call start(const Record& record) const;
  // For an op that only moves elements.
  Call start_moving(const Record& record) const;
  // For an op that runs the user's code, and so has no record.
  Call start(const std::string& op) const { return {.op = op, .type = type, .schedule = schedule}; }
  // Values in the parameter's range.
  Array array_for(const Parameter& parameter, const Shape& shape) const;
  // To spare the compiler, only floats go with indices of every type.
  Type index_type(Type drawn) const { return type == Type::f32 ? drawn : size_of(drawn) == 8 ? Type::i64 : Type::i32; }
  // With up to three values and indices, over and over. Added one by one, such terms round the same way each time.
  Basics repeating() const;
  // Gives each argument its layout. In place, the output is the input of that name.
  Call laid_out(Call call, const std::string& in_place = "") const;
};

struct Level {
  Type type = Type::i64;
  std::int64_t rows_before = 0, rows_after = 0;  // outside the lists; on an outer level they are lists
  bool is_made = false;                          // by Serrate, which leaves no row outside the lists
  std::int64_t far = 0;                          // about where the rows start, for an op that reads none
};

struct Lists {
  Integers lengths;             // repeated where a level has more lists, and shortened to fit the budget
  std::int64_t many = 0;        // if not 0, there are so many short lists, whatever the budget
  std::int64_t long_list = 0;   // modulo the number of lists
  std::int64_t extra_rows = 0;  // if not 0, the length of the long list
  std::array<Level, 5> levels;  // of nested lists, or of a call's several Offsets

  std::int64_t count_within(std::int64_t room) const { return many > 0 ? many : std::min(std::ssize(lengths), room); }
};

// The axes of jagged values after the first.
struct Columns {
  Shape extents;
  bool few = false;  // at most 6 elements

  Shape within(std::int64_t budget, std::size_t most_axes = 3) const;
};

// The rows that fit into the budget, counting empty axes as 1.
std::int64_t room_for_rows(std::int64_t budget, const Shape& columns);

// One level of lists, and the shapes of what goes with them.
struct Jagged {
  // As many of the lists as fit into the budget, if a row costs `work` for each of its elements.
  Jagged(const Lists& drawn, const Shape& row, std::int64_t budget, std::int64_t work = 1);
  // That many lists, with about that many rows at most.
  Jagged(const Lists& drawn, std::size_t level, std::int64_t list_count, std::int64_t most_rows, Shape row);

  Jagged named(const std::string& other) const;
  // As many lists, of other lengths.
  Jagged second(const Lists& drawn, const std::string& other) const;
  // As many lists, of one row each. They have no Offsets.
  Jagged of_single_rows() const;
  // The same lengths, now and then near row 2^31 or 2^32.
  Jagged far_away() const;

  Shape per_row() const { return with_rows(rows, columns); }
  Shape per_list() const { return with_rows(lists, columns); }
  Argument& add_offsets(Call& call) const;
  // These add an argument that has the rows of the lists.
  Argument& add_rows(Call& call, const std::string& input, Array array, Role role = Role::values) const;
  void add_rows_out(Call& call, Array array) const;

  std::string name = "lists";
  Shape columns;
  std::int64_t room;
  std::int64_t lists;
  std::int64_t rows = 0;  // of the values, with those outside the lists
  Type entry_type;
  bool is_made;
  std::int64_t far;
  Integers entries;
};

// What the manual lets most ops have as scratch: their arguments' size, and a little for each row, list and index.
std::int64_t usual_scratch(const Call& call);
// What it lets the ops that run the user's code have.
std::int64_t scratch_of_threads(const Call& call);
// What a GPU may take besides, to sort a batch of an index_add.
std::int64_t device_batch_scratch();

// A row somewhat before 2^31 or 2^32, so that lists which start there pass it, or else far beyond.
std::int64_t far_row(std::uint64_t seed);
// The largest shift of at most `wanted` after which entries of that type still hold `last`.
std::int64_t shift_within(Type type, std::int64_t last, std::int64_t wanted);

// The offsets that the reference expects the call to return.
Integers planned_lists(const Call& call);
// A Call's `refit`, for an output with the planned rows and some more.
std::function<void(Call&)> fitting_the_plan(std::int64_t spare_rows);
void add_planned_output(Call& call, Array planned, std::int64_t spare_rows = 0);

}  // namespace properties
