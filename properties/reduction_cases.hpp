#pragma once

// What the properties of the reductions and of the statistics share: the shapes of both forms, and their faults.

#include <algorithm>
#include <optional>

#include "properties/common/family.hpp"

namespace properties::reductions {

struct Dense {
  Shape shape;
  Axis axis;
  std::int64_t extra_length = 0;  // of the axis
  // If not 0, x is a table of so many columns, and each row is reduced. Drawn shapes seldom have a short last axis and
  // more rows than a vector has lanes.
  std::int64_t table_columns = 0;
  bool over_all_axes = false;
  bool keeps_dims = false;
};

inline Gen<Dense> dense_cases(const Gen<Shape>& x_shapes = shapes()) {
  return build<Dense>(set(&Dense::shape, x_shapes), set(&Dense::axis, axes()), set(&Dense::extra_length, extra_rows()),
                      set(&Dense::table_columns, one_of<std::int64_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 3, 4})),
                      set(&Dense::over_all_axes, once_in(4)), set(&Dense::keeps_dims, once_in(3)));
}

struct DenseShapes {
  Shape x, out;
  std::optional<int> axis;  // as the op takes it
  std::size_t place;        // of that axis, or of any one that is reduced
  bool needs_elements;

  // The elements from one row of what is reduced to the next.
  std::int64_t step() const { return axis ? count({x.begin() + static_cast<std::ptrdiff_t>(place) + 1, x.end()}) : 1; }
};

inline DenseShapes shapes_of(Dense c, std::int64_t budget, bool needs_elements) {
  if (c.table_columns > 0) {
    c = {.shape = {count(fitted(c.shape, budget)) + 16, c.table_columns},
         .axis = {.place = 1, .from_the_end = c.axis.from_the_end},
         .keeps_dims = c.keeps_dims};
  }
  Shape x = fitted(c.shape, budget), out;
  const bool over_all_axes = c.over_all_axes || x.empty();
  const std::size_t place = x.empty() ? 0 : c.axis.in(x);
  for (std::size_t a = 0; a < x.size(); ++a) {
    const bool is_reduced = over_all_axes || a == place;
    if (is_reduced && needs_elements) x[a] = std::max<std::int64_t>(x[a], 1);
    if (!is_reduced || c.keeps_dims) out.push_back(is_reduced ? 1 : x[a]);
  }
  if (!x.empty() && count(x) > 0) x[place] += std::min(2 * c.extra_length, budget * x[place] / count(x));
  return {x, out, over_all_axes ? std::nullopt : std::optional(c.axis.number(x)), place, needs_elements};
}

inline void add_dense(Call& call, const DenseShapes& shapes, Array x, Type out) {
  call.add("x", std::move(x));
  call.add_output({out, shapes.out});
  call.options.axis = shapes.axis;
  call.faults.push_back(axis_outside(shapes.x));
  call.faults.emplace_back([shape = shapes.out](Call& spoiled, Random& random) {
    Shape longer = shape.empty() ? Shape{0} : shape;
    longer[static_cast<std::size_t>(random.below(std::ssize(longer)))] += 2;
    reshape(*spoiled.out, longer);
  });
  if (!shapes.needs_elements || shapes.x.empty()) return;
  Shape empty = shapes.x;
  empty[shapes.place] = 0;
  call.faults.emplace_back([empty](Call& spoiled, Random&) { reshape(spoiled.argument("x"), empty); });
}

struct PerList {
  Lists lists;
  Columns columns;
  bool gives_empty = false;  // the result of an empty list

  Jagged within(std::int64_t budget) const { return {lists, columns.within(budget), budget}; }
};

inline Gen<PerList> per_list_cases() {
  return build<PerList>(set(&PerList::lists, lists()), set(&PerList::columns, columns()),
                        set(&PerList::gives_empty, once_in(2)));
}

inline void add_per_list(Call& call, const Jagged& jagged, Array values, Type out) {
  jagged.add_rows(call, "values", std::move(values));
  jagged.add_offsets(call);
  call.add_output({out, jagged.per_list()});
  add_list_faults(call);
  add_rows_to_spare(call);
  call.faults.emplace_back(one_more_list);
}

}  // namespace properties::reductions
