#include <serrate/check/elements.hpp>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace serrate::check {
namespace {

// Calls f(i, byte, Word{}) with the first byte of each element.
template <class Word, class F>
void for_each_word(const Shape& shape, const Layout& layout, F f) {
  if (layout.strides.empty()) {
    const auto size = static_cast<std::size_t>(count(shape));
    const auto offset = static_cast<std::size_t>(layout.offset);
    for (std::size_t i = 0; i < size; ++i) f(i, (offset + i) * sizeof(Word), Word{});
  } else {
    for (std::size_t i = 0; const std::int64_t place : places_of(shape, layout))
      f(i++, static_cast<std::size_t>(place) * sizeof(Word), Word{});
  }
}

template <class F>
void for_each_element(const Array& array, const Layout& layout, F f) {
  const int size = size_of(array.type);
  if (size == 1) for_each_word<std::uint8_t>(array.shape, layout, f);
  if (size == 2) for_each_word<std::uint16_t>(array.shape, layout, f);
  if (size == 4) for_each_word<std::uint32_t>(array.shape, layout, f);
  if (size == 8) for_each_word<std::uint64_t>(array.shape, layout, f);
}

}  // namespace

void write_elements(const Array& array, const Layout& layout, std::span<std::byte> buffer) {
  if (std::ssize(array.bits) != count(array.shape))
    throw std::logic_error("an array of shape " + text_of(array.shape) + " has another number of elements");
  for_each_element(array, layout,
                   [to = buffer.data(), from = array.bits.data()](std::size_t i, std::size_t byte, auto word) {
                     word = static_cast<decltype(word)>(from[i]);
                     std::memcpy(to + byte, &word, sizeof(word));
                   });
}

Array read_elements(const Array& form, const Layout& layout, std::span<const std::byte> buffer) {
  Array array = filled(form.type, form.shape);
  for_each_element(array, layout,
                   [to = array.bits.data(), from = buffer.data()](std::size_t i, std::size_t byte, auto word) {
                     std::memcpy(&word, from + byte, sizeof(word));
                     to[i] = word;
                   });
  return array;
}

Array settled(const Array& array, const Layout& layout) {
  if (layout.strides.empty()) return array;
  std::vector<std::byte> buffer(static_cast<std::size_t>(bytes_reached(array, layout)));
  write_elements(array, layout, buffer);
  return read_elements(array, layout, buffer);
}

void settle_together(Array& first, const Layout& first_layout, Array& second, const Layout& second_layout) {
  const std::int64_t size = std::max(bytes_reached(first, first_layout), bytes_reached(second, second_layout));
  std::vector<std::byte> buffer(static_cast<std::size_t>(size));
  write_elements(first, first_layout, buffer);
  write_elements(second, second_layout, buffer);
  first = read_elements(first, first_layout, buffer);
  second = read_elements(second, second_layout, buffer);
}

}  // namespace serrate::check
