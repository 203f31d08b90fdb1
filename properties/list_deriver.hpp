#pragma once

// What the properties of the ops on one level of lists share.

#include "properties/derive.hpp"

namespace properties {

class ListDeriver : public Deriver {
 public:
  // Draws the columns, and adds the call's first offsets. Each element of the values costs `work`.
  ListDeriver(const Op& op, const Recipe& recipe, std::size_t most_axes = 3, std::int64_t work = 1);

  // Adds offsets of as many lists, and returns the rows that their values have.
  std::int64_t add_lists();
  // That many rows of the columns.
  Shape with_columns(std::int64_t count) const;

  Shape columns;
  std::int64_t lists = 0, rows = 0;

 private:
  std::int64_t room_;
};

// Lets the lists pass the rows, or gives an argument other columns.
void spoil_lists(Call& call, int fault);

}  // namespace properties
