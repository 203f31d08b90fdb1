#include <numeric>
#include <optional>
#include <utility>

#include "reference/ops.hpp"
#include "reference/tensor.hpp"

namespace reference {
namespace {

// A row of the values, and its row-major place among the padded rows unless it is cut off.
struct Row {
  std::int64_t row;
  std::optional<std::int64_t> place;
};

std::vector<Row> rows_of(const Lists& lists, const Shape& dense, Padding padding = {}) {
  std::vector<Row> nodes;
  for (std::int64_t list = 0; list + 1 < std::ssize(lists[0]); ++list) nodes.push_back({list, list});
  for (std::size_t level = 0; level < lists.size(); ++level) {
    std::vector<Row> children;
    for (const auto& [node, place] : nodes) {
      const std::int64_t first = lists[level][static_cast<std::size_t>(node)];
      const std::int64_t last = lists[level][static_cast<std::size_t>(node + 1)];
      const std::int64_t extent = dense[level + 1];
      const bool ends_together = last - first > extent ? padding.keeps_tail : padding.on_the_left;
      for (std::int64_t row = first; row < last; ++row) {
        children.push_back({row, std::nullopt});
        const std::int64_t i = ends_together ? extent - (last - row) : row - first;
        if (place && i >= 0 && i < extent) children.back().place = *place * extent + i;
      }
    }
    nodes = children;
  }
  return nodes;
}

Array with_list_rows(Array out, const Array& values, const Lists& lists, const Shape& dense) {
  auto to = matrix(out, 1);
  const auto from = matrix(values, 1);
  for (const Row& row : rows_of(lists, dense)) {
    for (std::size_t column = 0; column < to.shape(1); ++column) to(row.row, column) = from(row.row, column);
  }
  return out;
}

}  // namespace

std::vector<std::int64_t> offsets_from_lengths(const std::vector<std::int64_t>& lengths) {
  std::vector<std::int64_t> offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  return offsets;
}

Array jagged_to_dense(const Array& values, const Lists& lists, const Shape& shape, Bits pad, Padding padding) {
  Array dense = filled(values.type, shape, pad);
  auto to = matrix(dense, lists.size() + 1);
  const auto from = matrix(values, 1);
  for (const auto& [row, place] : rows_of(lists, shape, padding)) {
    for (std::size_t column = 0; place && column < to.shape(1); ++column) to(*place, column) = from(row, column);
  }
  return dense;
}

Array dense_to_jagged(const Array& dense, const Lists& lists, Array out, Padding padding) {
  auto to = matrix(out, 1);
  const auto from = matrix(dense, lists.size() + 1);
  for (const auto& [row, place] : rows_of(lists, dense.shape, padding)) {
    for (std::size_t column = 0; column < to.shape(1); ++column) to(row, column) = place ? from(*place, column) : 0;
  }
  return out;
}

Array jagged_add(const Array& values, const Lists& lists, const std::vector<Array>& dense, Array out) {
  std::vector<Array> terms = {values};
  for (const Array& operand : dense) terms.push_back(dense_to_jagged(operand, lists, values));
  return with_list_rows(std::move(out), add(terms), lists, dense[0].shape);
}

Array jagged_mul(const Array& values, const Lists& lists, const Array& dense, Array out) {
  return with_list_rows(std::move(out), mul({values, dense_to_jagged(dense, lists, values)}), lists, dense.shape);
}

Array jagged_add_to_dense(const Array& values, const Lists& lists, const Array& dense) {
  return add({jagged_to_dense(values, lists, dense.shape, 0), dense});
}

}  // namespace reference
