#pragma once

// The types that a cumulative sum writes.

#include <cstdint>

#include "testing/testbed.hpp"

namespace testbed {

enum class Sums : std::uint8_t {
  own,       // the type of the terms, or int32 for bools
  wide,      // int64 for integers, and float for a 16-bit type
  resigned,  // for integers, the least type of 32 or 64 bits with the other signedness
};

constexpr Type sums_type(Type type, Sums sums) {
  if (is_floating(type)) return sums == Sums::wide && is_short_float(type) ? Type::f32 : type;
  if (sums == Sums::own) return type == Type::boolean ? Type::i32 : type;
  if (sums == Sums::wide || type == Type::u64) return Type::i64;
  return type == Type::i64 ? Type::u64 : is_unsigned(type) ? Type::i32 : Type::u32;
}

}  // namespace testbed
