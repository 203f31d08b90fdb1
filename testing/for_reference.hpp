#pragma once

// The library's options and element types, as the reference names them.

#include <serrate/options.hpp>

#include "reference/indexing.hpp"
#include "reference/number_types.hpp"
#include "reference/padding.hpp"
#include "reference/products.hpp"
#include "testing/testbed.hpp"

namespace testbed {

inline reference::Bounds for_reference(serrate::Bounds bounds) {
  switch (bounds) {
  case serrate::Bounds::check:
  case serrate::Bounds::trusted: break;
  case serrate::Bounds::wrap: return reference::Bounds::wrap;
  case serrate::Bounds::clip: return reference::Bounds::clip;
  }
  return reference::Bounds::check;
}

inline reference::Bag for_reference(serrate::BagOptions options) {
  return {.mean = options.mean,
          .bounds = for_reference(options.bounds),
          .max = options.max,
          .padding_index = options.padding_index};
}

inline reference::Keep for_reference(serrate::Keep keep) {
  switch (keep) {
  case serrate::Keep::head: return reference::Keep::head;
  case serrate::Keep::tail: return reference::Keep::tail;
  case serrate::Keep::all: break;
  }
  return reference::Keep::all;
}

inline reference::Padding for_reference(serrate::PadOptions options) {
  return {.side = options.side == serrate::Side::left ? reference::Side::left : reference::Side::right,
          .keep = for_reference(options.keep)};
}

inline reference::NumberType for_reference(Type type) {
  using reference::number_type;
  switch (type) {
  case Type::boolean: return number_type<bool>();
  case Type::i8: return number_type<std::int8_t>();
  case Type::u8: return number_type<std::uint8_t>();
  case Type::i16: return number_type<std::int16_t>();
  case Type::u16: return number_type<std::uint16_t>();
  case Type::i32: return number_type<std::int32_t>();
  case Type::u32: return number_type<std::uint32_t>();
  case Type::i64: return number_type<std::int64_t>();
  case Type::u64: return number_type<std::uint64_t>();
  case Type::f16: return reference::kHalf;
  case Type::bf16: return reference::kBfloat16;
  case Type::f32: return number_type<float>();
  case Type::f64: break;
  }
  return number_type<double>();
}

}  // namespace testbed
