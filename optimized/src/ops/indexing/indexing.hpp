#pragma once

// What other families use of this one.

#include <cstdint>
#include <optional>

#include <serrate/detail/ops.hpp>
#include <serrate/options.hpp>

#include "engine/core/axis.hpp"
#include "engine/core/check.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/lists/runs.hpp"

namespace serrate::detail {

// Kernels read indices of 32 or 64 bits, so narrower ones are copied into scratch memory. `out`, if there is one, must
// not overlap the originals. Only the used rows have memory in the copy, so it may not be checked for overlaps.
class WideIndices {
 public:
  WideIndices(Exec exec, const char* op, const Argument& indices, const Tensor* out, UsedRows used = {})
      : tensor_(&indices.tensor) {
    if (!is_index(indices.tensor.dtype)) [[unlikely]] {
      widen(exec, op, indices, out, used);
    }
  }

  const Tensor& operator*() const { return *tensor_; }

 private:
  void widen(Exec exec, const char* op, const Argument& indices, const Tensor* out, UsedRows used);

  std::optional<Scratch> scratch_;
  Tensor copy_;
  const Tensor* tensor_;
};

// Throws for a key outside [0, count). The keys may be the rows of a larger View from `first_position` on.
void check_keys(Exec exec, const char* op, const Argument& keys, std::int64_t count, std::int64_t first_position);

// Whether all indices are in [0, count). It blocks.
bool are_inside(Exec exec, const char* op, const Tensor& indices, std::int64_t count);

// How often each key occurs in each of some consecutive chunks of the keys.
struct Histograms {
  std::uint32_t* counts;  // a row per chunk
  std::int64_t chunks, keys_per_chunk;
};

// For at most 2^32 - 1 keys of any integer type. It checks them as check_keys does.
Histograms host_histograms(Exec exec, const char* op, Scratch& scratch, const Argument& keys, std::int64_t count,
                           std::int64_t first_position);

// Throws for a bad index under Bounds::check, and for an empty axis that is used. The indices may be the rows of a
// larger View from `first_position` on. The padding index is never bad.
Axis checked_axis(Exec exec, const char* op, const Argument& indexed, int axis, const Tensor& indices, Bounds bounds,
                  bool is_used, std::int64_t first_position = 0, std::optional<std::int64_t> padding_index = {});

// combine_per_list, for arguments that are already checked.
void combine_checked(Exec exec, const char* name, Binary op, const Tensor& values, const Level& lists,
                     const Tensor& per_list, const Tensor& out);

// put_along_axis, as a step of another op.
void put_as(Exec exec, const char* name, const Tensor& values, const Tensor& indices, const Tensor& out,
            TakeOptions options);

// take, as a step of another op.
void take_as(Exec exec, const char* name, const Tensor& x, const Tensor& indices, const Tensor& out,
             TakeOptions options);

// index_add, as a step of another op. The type that the indices had before widening bounds the scratch.
void index_add_as(Exec exec, const char* name, const Tensor& values, const Tensor& indices, DType given_index_type,
                  const Tensor& out, TakeOptions options);

// Adds each list of operand 1 to the rows of operand 0 from its start on, which lie in [a.first, a.last). Any two such
// runs must be the same or apart. Returns false, with nothing written, where the rows have to be added one by one.
bool add_runs(Exec exec, const RunJob& job);

// Sets each element of `out` [K] to the sum of the weights [N] with that key. The keys are in range.
void sum_by_key(Exec exec, const char* name, const Tensor& weights, const Tensor& keys, DType given_key_type,
                const Tensor& out);

}  // namespace serrate::detail
