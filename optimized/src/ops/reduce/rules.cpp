#include "ops/reduce/rules.hpp"

#include <cmath>
#include <limits>
#include <sstream>
#include <variant>

#include "engine/core/check.hpp"

namespace serrate::detail {

std::uint64_t empty_list_result(Reduce op, DType dtype) {
  enum class Empty : std::uint8_t { zero, one, highest, lowest, no_position, undefined };
#define SERRATE_ROW(name, types, result, empty, kernels) Empty::empty,
  static constexpr Empty kResults[] = {SERRATE_REDUCTIONS(SERRATE_ROW)};
#undef SERRATE_ROW
  constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
  const std::uint64_t sign_bit = std::uint64_t{1} << (8 * size_of(dtype) - 1);
  switch (kResults[static_cast<int>(op)]) {
  case Empty::zero: return 0;
  case Empty::one: return unsigned_bits(name_of(op), dtype, 1);
  case Empty::highest: return is_floating(dtype) ? floating_bits(dtype, kInfinity) : sign_bit - 1;
  case Empty::lowest: return is_floating(dtype) ? floating_bits(dtype, -kInfinity) : sign_bit;
  case Empty::no_position: return ~std::uint64_t{0};
  case Empty::undefined: return floating_bits(dtype, std::numeric_limits<long double>::quiet_NaN());
  }
  unreachable();
}

// An axis of skipped NaNs has no extreme.
std::uint64_t empty_axis_result(Reduce op, DType dtype) {
  return empty_list_result(finds_extreme(op) && is_floating(dtype) ? Reduce::mean : op, dtype);
}

std::uint64_t given_empty_result(const char* name, DType dtype, const Scalar& empty) {
  if (const auto* number = std::get_if<std::int64_t>(&empty.value)) return signed_bits(name, dtype, *number);
  if (const auto* number = std::get_if<std::uint64_t>(&empty.value)) return unsigned_bits(name, dtype, *number);
  const long double number = std::get<long double>(empty.value);
  if (is_floating(dtype)) return floating_bits(dtype, number);
  if (!std::isfinite(number) || number != std::trunc(number) || number < -0x1p63L || number >= 0x1p64L)
    fail(name, "empty is ", (std::ostringstream() << number).str(), ", which ", name_of(dtype),
         " cannot hold; pass an integer");
  if (number < 0) return signed_bits(name, dtype, static_cast<std::int64_t>(number));
  return unsigned_bits(name, dtype, static_cast<std::uint64_t>(number));
}

Rule checked_rule(const char* name, ReduceOp chosen, const Tensor& x, bool skip_nan, double correction) {
  const Reduce op = chosen.op;
  const DType dtype = x.dtype;
  if (skip_nan && x.words > 1) fail(name, "skip_nan does not go with complex numbers; filter those rows out first");
  if (!std::isgreaterequal(correction, 0) || std::isinf(correction))
    fail(name, "correction is ", (std::ostringstream() << correction).str(), ", but must be finite and not negative");
  if (correction != 0 && op != Reduce::var && op != Reduce::stddev) fail(name, "only var and stddev take a correction");
  const bool counts_a_mask = op == Reduce::count_nonzero && dtype == DType::boolean;
  return {counts_a_mask ? kSum : chosen, skip_nan && is_floating(dtype), correction};
}

}  // namespace serrate::detail
