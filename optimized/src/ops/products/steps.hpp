#pragma once

// What the entry points of this family share. The steps take arguments that are already checked.

#include <cstdint>
#include <optional>

#include <serrate/detail/ops.hpp>

#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/lists/lists.hpp"
#include "ops/indexing/indexing.hpp"
#include "ops/products/products.hpp"

namespace serrate::detail {

// Scratch for a row-major View of the same shape.
inline Tensor blank_like(Scratch& scratch, const Tensor& shape, DType dtype) {
  return packed_like(shape, scratch.take<std::byte>(element_count(shape) * size_of(dtype)), dtype);
}

// The rows of some lists: those of the values, or those of a table that indices name.
struct Factors {
  Tensor rows;
  std::optional<Tensor> indices = {};
  Axis table = {};

  Argument source() const { return {indices ? "table" : "values", rows}; }
  // What has an entry for each element of the lists.
  Argument elements() const { return indices ? Argument{"indices", *indices} : source(); }
  Factors head(std::int64_t number) const;
  // Those of `rows` that the lists may read.
  UsedRows used_by(const Level& lists) const { return indices ? UsedRows() : UsedRows::of(lists); }
  Factors with_rows(const Tensor& others) const;
};

// The arguments that give the Factors, with the memory of any widened indices.
class GivenFactors {
 public:
  // It checks the ranks and the rows, and that `out` overlaps none of them.
  GivenFactors(Exec exec, const char* op, const Tensor& rows, const Tensor* indices, const Level& lists,
               const Argument& out);

  const Factors& operator*() const { return factors_; }
  // The last check, as it blocks. It widens narrow indices.
  const Factors& with_checked_indices(Exec exec, const char* op, const Level& lists, Bounds bounds,
                                      std::optional<std::int64_t> padding_index = {});

 private:
  std::optional<WideIndices> wide_;
  Factors factors_;
};

// Checks that the rows are [N, D] or [N, H, D], and that `per_list` is such a row for each list.
void check_vectors(const char* op, const Factors& factors, const Level& lists, const Argument& per_list);
// Checks that the argument is [N], or with `heads` [N, H].
void check_per_row(const char* op, const Factors& factors, const Argument& argument, bool heads);
void check_bag(const char* op, const Factors& factors, const Tensor* weights, BagOptions options);

// The weights may be null. If they have two axes, the second is the heads.
void pool_checked(Exec exec, const char* name, Reduce op, const Factors& factors, const Level& lists,
                  const Tensor* weights, const Tensor& out);
// Rows of three axes have heads.
void dot_checked(Exec exec, const char* name, const Factors& factors, const Level& lists, const Tensor& vectors,
                 const Tensor& out);
// The job that multiplies each list by its own vector or matrix.
Product product_of(const char* name, const Factors& factors, const Level& lists, const Tensor& per_list,
                   const Tensor& out);

// The same lists and factors from row 0 on, so that scratch with an entry per row needs none for earlier rows.
struct FromRowZero {
  FromRowZero(Exec exec, const char* op, const Factors& given, const Level& given_lists);

  Scratch scratch;
  Factors factors;
  Level lists;
};

// Bags from row 0 on, whose indices are rows of the table as they stand, and none of which is the padding index.
struct PlainBags : FromRowZero {
  PlainBags(Exec exec, const char* op, const Factors& given, const Level& given_lists, const Tensor* given_weights,
            std::optional<std::int64_t> padding_index);

  const Tensor* weights_if_any() const { return weights ? &*weights : nullptr; }

  std::optional<Tensor> weights;
};

// Writes the table row of each element of the lists and, if `is_kept` is not null, whether its index is not
// the padding index.
struct Resolution {
  Entries indices;
  Axis table;  // with a stride of 1
  std::int64_t count;
  ListOperand rows;
  std::int64_t padding_index;
  bool* is_kept;
};

void resolve_indices(Exec exec, const char* op, const Resolution& job);

// Replaces the position of each list's largest element in each column by the place of its gradient: that column in the
// row of its group, or the place after all rows for an empty list.
struct Routing {
  Lists lists;
  const std::int64_t* group_of_row;
  std::int64_t groups, columns;
  std::int64_t* positions;
};

void route_to_largest(Exec exec, const char* op, const Routing& job);

}  // namespace serrate::detail
