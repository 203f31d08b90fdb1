#include "properties/harness/call.hpp"

#include <algorithm>
#include <sstream>

#include "engine/core/dtypes.hpp"

namespace harness {
namespace {

constexpr const char* kBounds[] = {"check", "wrap", "clip"};

template <class Range, class Text>
std::string joined(const Range& range, Text text) {
  std::string result;
  for (const auto& item : range) result += (result.empty() ? "" : ", ") + text(item);
  return "{" + result + "}";
}

std::string hex(Bits bits) { return (std::ostringstream() << "0x" << std::hex << bits).str(); }

std::string literal_of(const Argument& argument) {
  constexpr const char* kTypes[] = {"boolean", "i8",  "u8",  "i16",  "u16", "i32", "u32",
                                    "i64",     "u64", "f16", "bf16", "f32", "f64"};
  const Array& array = argument.array;
  return std::string("{{Type::") + kTypes[static_cast<int>(array.type)] + ", " + text_of(array.shape) + ", " +
         joined(array.bits, hex) + "}, " + text_of(argument.strides) + ", " + std::to_string(argument.offset) +
         (argument.is_scalar ? ", true}" : "}");
}

std::string line_of(const std::string& name, const Argument& argument) {
  return "  " + name + ": " + name_of(argument.array.type) + ", shape " + text_of(argument.array.shape) + ", strides " +
         text_of(strides_of(argument)) + ", at element " + std::to_string(argument.offset) + "\n";
}

}  // namespace

Shape column_major_strides(const Shape& shape) {
  Shape strides;
  for (std::int64_t stride = 1; const std::int64_t extent : shape) {
    strides.push_back(stride);
    stride *= extent;
  }
  return strides;
}

Shape row_major_strides(const Shape& shape) {
  const Shape reversed = column_major_strides({shape.rbegin(), shape.rend()});
  return {reversed.rbegin(), reversed.rend()};
}

Shape strides_of(const Argument& argument) {
  return argument.strides.empty() ? row_major_strides(argument.array.shape) : argument.strides;
}

std::vector<std::int64_t> places_of(const Argument& argument) {
  const Shape strides = strides_of(argument);
  std::vector<std::int64_t> places = {argument.offset};
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    std::vector<std::int64_t> finer;
    finer.reserve(places.size() * static_cast<std::size_t>(argument.array.shape[axis]));
    for (const std::int64_t place : places) {
      for (std::int64_t i = 0; i < argument.array.shape[axis]; ++i) finer.push_back(place + i * strides[axis]);
    }
    places.swap(finer);
  }
  return places;
}

const char* name_of(Type type) { return serrate::detail::name_of(static_cast<serrate::detail::DType>(type)); }

std::string text_of(const Shape& shape) {
  return joined(shape, [](std::int64_t n) { return std::to_string(n); });
}

std::string text_of(Type type, Bits bits) {
  std::ostringstream text;
  text.precision(type == Type::f64 ? 17 : is_floating(type) ? 9 : 20);
  text << value_of(type, bits) << " (" << hex(bits) << ")";
  return text.str();
}

std::string describe(const Call& call) {
  std::string text = "  op: " + call.op + ", axis " + std::to_string(call.axis) + ", bounds " +
                     kBounds[static_cast<int>(call.bounds)] + ", scalar " + hex(call.scalar) + ", length " +
                     std::to_string(call.length) + (call.variant ? ", variant\n" : "\n");
  for (std::size_t i = 0; i < call.inputs.size(); ++i) text += line_of("input " + std::to_string(i), call.inputs[i]);
  for (const Argument& level : call.offsets) {
    const auto entry = [&](Bits bits) {
      return std::to_string(static_cast<std::int64_t>(value_of(level.array.type, bits)));
    };
    text += std::string("  offsets: ") + name_of(level.array.type) + " " + joined(level.array.bits, entry) + "\n";
  }
  return text + line_of(call.output_inside < 0 ? "output" : "output in input " + std::to_string(call.output_inside),
                        call.output);
}

std::string literal(const Call& call) {
  std::ostringstream text;
  const char* next = ",\n      ";
  text << "{.op = \"" << call.op << '"' << next << ".inputs = " << joined(call.inputs, literal_of) << next
       << ".offsets = " << joined(call.offsets, literal_of) << next << ".output = " << literal_of(call.output) << next
       << ".output_inside = " << call.output_inside << ", .scalar = " << hex(call.scalar) << ", .axis = " << call.axis
       << ", .bounds = Bounds::" << kBounds[static_cast<int>(call.bounds)] << ", .chunks = " << call.chunks
       << ", .stream = " << std::boolalpha << call.stream << next << ".variant = " << call.variant
       << ", .length = " << call.length
       << ", .padding = {serrate::Side::" << (call.padding.side == serrate::Side::left ? "left" : "right")
       << ", serrate::Keep::" << (call.padding.keep == serrate::Keep::tail ? "tail" : "head") << "}}";
  return text.str();
}

}  // namespace harness
