#pragma once

// A typical call of any op, from its record and a few sizes.

#include <cstdint>
#include <functional>

#include "testing/record.hpp"

namespace testbed {

// What the op's extents count, and what else a call is made from.
struct Recipe {
  // With the sizes that suit so many rows, or lists of these lengths.
  Recipe(Record record, Type of_values, std::int64_t row_count, Shape row);
  Recipe(Record record, Type of_values, Shape list_lengths, Shape row);

  Record op;  // a copy, whose parameters and options may be changed
  Type type;
  Type index_type = Type::i64;  // of the offsets too
  Shape lengths;
  std::int64_t rows;
  Shape columns;
  Shape padded;
  std::int64_t table, keys;
  // So that a large call is made quickly, an array may have fewer bits than elements, and they then repeat.
  bool is_abridged = false;
  // Changes the inputs, before anything is planned from them.
  std::function<void(Call&, Random&)> edit;

  Call call() const;
};

// With all of their bits, as the reference needs them.
Call in_full(Call call);

void lay_out_by_columns(Call& call);

}  // namespace testbed
