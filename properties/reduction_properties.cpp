#include <algorithm>

#include "properties/derive.hpp"

namespace properties {
namespace {

bool needs_elements(const std::string& op) { return op.ends_with("min") || op.ends_with("max"); }

Call reduction_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  Shape shape = d.shape();
  d.call.variant = shape.empty() || recipe.depth > 1;
  const std::size_t axis = shape.empty() ? 0 : d.choose_axis(shape);
  Shape out;
  for (std::size_t a = 0; a < shape.size(); ++a) {
    const bool reduced = d.call.variant || a == axis;
    if (reduced && needs_elements(op.name)) shape[a] = std::max<std::int64_t>(shape[a], 1);
    if (!reduced || recipe.bounds == 2) out.push_back(reduced ? 1 : shape[a]);
  }
  if (!shape.empty() && recipe.skew > 0 && count(shape) > 0)
    shape[axis] += std::min<std::int64_t>(2 * recipe.skew, d.budget * shape[axis] / count(shape));
  d.add_input(d.values_to_fold(shape));
  return d.with_output_of({reduced_type(d), out});
}

void spoil(Call& call, int fault) {
  Shape shape = call.inputs[0].array.shape;
  const int rank = static_cast<int>(shape.size());
  if (fault % 3 == 0) {
    call.variant = false;
    call.axis = fault % 2 == 0 ? rank : -rank - 1;
  } else if (fault % 3 == 1 && rank > 0 && needs_elements(call.op)) {
    shape[static_cast<std::size_t>((call.axis + rank) % rank)] = 0;
    replace(call.inputs[0], shape);
  } else {
    shape = call.output.array.shape;
    shape.resize(std::max<std::size_t>(shape.size(), 1));
    shape[static_cast<std::size_t>(fault) % shape.size()] += 2;
    replace(call.output, shape);
  }
}

const Family reduction(
    "reduction",
    [](const Op& op) {
      const auto valid = [&op](const Recipe& recipe) { return reduction_call(op, recipe); };
      add_basic_properties(op, valid, spoil, kNoInput);
      if (op.name == "sum" || op.name == "mean") add_thread_independence(op, valid);
    },
    4);

}  // namespace
}  // namespace properties
