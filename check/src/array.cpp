#include <serrate/check/array.hpp>

#include <functional>
#include <numeric>
#include <sstream>

namespace serrate::check {

std::int64_t count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

Shape index_of(std::int64_t position, const Shape& shape) {
  Shape index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) index[axis] = position % shape[axis];
  return index;
}

Array filled(Type type, const Shape& shape, Bits bits) {
  return {type, shape, std::vector<Bits>(static_cast<std::size_t>(count(shape)), bits)};
}

Array array_of(Type type, const Shape& shape, const std::vector<long double>& values) {
  Array array{type, shape};
  array.bits.reserve(values.size());
  for (const long double value : values) array.bits.push_back(bits_of(type, value));
  return array;
}

Array vector_of(Type type, const Integers& integers) {
  if (type != Type::i32 && type != Type::i64)
    return array_of(type, {std::ssize(integers)}, {integers.begin(), integers.end()});
  // The benchmarks make millions of these.
  Array array{type, {std::ssize(integers)}, {integers.begin(), integers.end()}};
  for (const Bits mask = all_bits(type); Bits & bits : array.bits) bits &= mask;
  return array;
}

std::vector<long double> values_of(const Array& array) {
  std::vector<long double> values;
  values.reserve(array.bits.size());
  for (const Bits bits : array.bits) values.push_back(value_of(array.type, bits));
  return values;
}

Integers integers_of(const Array& array) {
  Integers integers;
  integers.reserve(array.bits.size());
  for (const Bits bits : array.bits) integers.push_back(static_cast<std::int64_t>(value_of(array.type, bits)));
  return integers;
}

std::string text_of(const Integers& integers) {
  std::string text = "{";
  for (const std::int64_t integer : integers) text += (text.size() > 1 ? ", " : "") + std::to_string(integer);
  return text + "}";
}

std::string text_of(Type type, Bits bits) {
  std::ostringstream text;
  text.precision(20);
  if (is_floating(type)) text.precision(type == Type::f64 ? 17 : 9);
  text << value_of(type, bits) << " (0x" << std::hex << bits << ")";
  return text.str();
}

}  // namespace serrate::check
