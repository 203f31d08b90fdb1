#pragma once

// The compiled entry points. Each checks its arguments and throws before it writes.

#include <cstdint>

#include <serrate/detail/tensor.hpp>
#include <serrate/detail/unary_table.hpp>
#include <serrate/options.hpp>

namespace serrate::detail {

enum class Unary : std::uint8_t {
#define SERRATE_ROW(name, ...) name,
  SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
};

// The bits of a value as a `dtype`: rounded once if that is floating, otherwise exact or an Error.
std::uint64_t signed_bits(const char* op, DType dtype, std::int64_t value);
std::uint64_t unsigned_bits(const char* op, DType dtype, std::uint64_t value);
std::uint64_t floating_bits(DType dtype, long double value);

void unary(Exec exec, Unary op, const Tensor& x, const Tensor& out);
void masked_fill(Exec exec, const Tensor& x, const Tensor& mask, std::uint64_t value, const Tensor& out);

void take(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options);
void take_along_axis(Exec exec, const Tensor& x, const Tensor& indices, const Tensor& out, TakeOptions options);

Level checked_level(Exec exec, const Tensor& offsets);
Level trusted_level(const Tensor& offsets, std::int64_t first, std::int64_t last, std::int64_t max_length);
Level scanned_level(Exec exec, const Tensor& lengths, const Tensor& offsets);

void jagged_to_dense(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, std::uint64_t pad);
void dense_to_jagged(Exec exec, const Tensor& dense, const Levels& lists, const Tensor& values);
void jagged_add(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out);
void jagged_add(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense0, const Tensor& dense1,
                const Tensor& out);
void jagged_mul(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out);
void jagged_add_to_dense(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out);

}  // namespace serrate::detail
