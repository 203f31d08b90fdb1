#pragma once

// The compiled entry points. Each checks its arguments and throws before it writes.

#include <cstdint>
#include <optional>

#include <serrate/detail/binary_table.hpp>
#include <serrate/detail/reduction_table.hpp>
#include <serrate/detail/tensor.hpp>
#include <serrate/detail/unary_table.hpp>
#include <serrate/options.hpp>

namespace serrate::detail {

enum class Unary : std::uint8_t {
#define SERRATE_ROW(name, ...) name,
  SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
};

enum class Binary : std::uint8_t {
#define SERRATE_ROW(name, ...) name,
  SERRATE_BINARY_OPS(SERRATE_ROW) SERRATE_COMPARISONS(SERRATE_ROW) SERRATE_LOGICAL_OPS(SERRATE_ROW)
#undef SERRATE_ROW
};

enum class Reduce : std::uint8_t {
#define SERRATE_ROW(name, ...) name,
  SERRATE_REDUCTIONS(SERRATE_ROW)
#undef SERRATE_ROW
};

enum class Scan : std::uint8_t { cumsum, softmax, log_softmax, softmax_backward };

// The bits of a value as a `dtype`: rounded once if that is floating, otherwise exact or an Error.
std::uint64_t signed_bits(const char* op, DType dtype, std::int64_t value);
std::uint64_t unsigned_bits(const char* op, DType dtype, std::uint64_t value);
std::uint64_t floating_bits(DType dtype, long double value);

void unary(Exec exec, Unary op, const Tensor& x, const Tensor& out);
void masked_fill(Exec exec, const Tensor& x, const Tensor& mask, std::uint64_t value, const Tensor& out);
void binary(Exec exec, Binary op, const Tensor& a, const Tensor& b, const Tensor& out);
void logical_not(Exec exec, const Tensor& x, const Tensor& out);
void where(Exec exec, const Tensor& mask, const Tensor& yes, const Tensor& no, const Tensor& out);
void clamp(Exec exec, const Tensor& x, const Tensor& low, const Tensor& high, const Tensor& out);
void cast(Exec exec, const Tensor& x, const Tensor& out);

void take(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options);
void take_along_axis(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options);
void put_along_axis(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options);
void index_add(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options);

void reduce_axis(Exec exec, Reduce op, const Tensor& x, const Tensor& out, ReduceOptions options);
void reduce_lists(Exec exec, Reduce op, const Tensor& values, const Level& lists, const Tensor& out,
                  std::optional<std::uint64_t> empty);
// `rows` is a table if there are indices. They and the weights may be null.
void pool(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor* weights,
          const Tensor& out, BagOptions options);
void scan_lists(Exec exec, Scan op, const Tensor& values, const Level& lists, const Tensor& out);
void softmax_gradient(Exec exec, const Tensor& softmax, const Tensor& gradient, const Level& lists, const Tensor& out);
void jagged_dot(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor& vectors,
                const Tensor& out, Bounds bounds);
void jagged_dense_bmm(Exec exec, const Tensor& values, const Level& lists, const Tensor& matrices, const Tensor& out);
void jagged_jagged_bmm(Exec exec, const Tensor& a, const Tensor& b, const Level& lists, const Tensor& out);

Level checked_level(Exec exec, const Tensor& offsets, const char* op = "Offsets");
Level trusted_level(const Tensor& offsets, std::int64_t first, std::int64_t last, std::int64_t max_length);
Level scanned_level(Exec exec, const Tensor& lengths, const Tensor& offsets);

void jagged_to_dense(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, std::uint64_t pad,
                     PadOptions options = {});
void dense_to_jagged(Exec exec, const Tensor& dense, const Levels& lists, const Tensor& values,
                     PadOptions options = {});
void jagged_add(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out);
void jagged_add(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense0, const Tensor& dense1,
                const Tensor& out);
void jagged_mul(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out);
void jagged_add_to_dense(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out);

}  // namespace serrate::detail
