#include "testing/guarded.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace testbed {
namespace {

constexpr std::byte kPoison{0xa5};  // an ordinary number in every type

// Calls f(i, element) with a reference to each element's bits in a buffer.
template <class Word, class F>
void for_each_word(const Shape& shape, const Layout& layout, std::vector<std::byte>& buffer, F f) {
  Word* first = reinterpret_cast<Word*>(buffer.data() + Guarded::kGuardBytes);
  if (layout.strides.empty()) {
    const auto size = static_cast<std::size_t>(count(shape));
    for (std::size_t i = 0; i < size; ++i) f(i, (first + layout.offset)[i]);
  } else {
    for (std::size_t i = 0; const std::int64_t place : places_of(shape, layout)) f(i++, first[place]);
  }
}

template <class F>
void for_each_element(const Array& array, const Layout& layout, std::vector<std::byte>& buffer, F f) {
  const int size = size_of(array.type);
  if (size == 1) for_each_word<std::uint8_t>(array.shape, layout, buffer, f);
  if (size == 2) for_each_word<std::uint16_t>(array.shape, layout, buffer, f);
  if (size == 4) for_each_word<std::uint32_t>(array.shape, layout, buffer, f);
  if (size == 8) for_each_word<std::uint64_t>(array.shape, layout, buffer, f);
}

Array read_elements(const Array& form, const Layout& layout, std::vector<std::byte> buffer) {
  Array array = filled(form.type, form.shape);
  for_each_element(array, layout, buffer, [&](std::size_t i, auto element) { array.bits[i] = element; });
  return array;
}

void write_elements(const Array& array, const Layout& layout, std::vector<std::byte>& buffer) {
  if (std::ssize(array.bits) != count(array.shape))
    throw std::logic_error("an array of shape " + text_of(array.shape) + " has another number of elements");
  for_each_element(array, layout, buffer,
                   [&]<class Word>(std::size_t i, Word& element) { element = static_cast<Word>(array.bits[i]); });
}

Region region_of(const Array& array, const Layout& layout, const Memory& memory) {
  return {.data = memory.data() + Guarded::kGuardBytes + layout.offset * size_of(array.type),
          .type = array.type,
          .shape = array.shape,
          .strides = strides_of(array.shape, layout)};
}

bool differ(const std::vector<std::byte>& a, const std::vector<std::byte>& b) {
  return std::memcmp(a.data(), b.data(), a.size()) != 0;
}

}  // namespace

Region Guarded::add_input(const Array& array, const Layout& layout, std::int64_t spare_bytes) {
  const auto size = static_cast<std::size_t>(kGuardBytes + bytes_reached(array, layout) + spare_bytes);
  std::vector<std::byte> initial(size, kPoison);
  if (!array.bits.empty()) write_elements(array, layout, initial);
  const Memory memory(size);
  memory.write(initial);
  Region region = region_of(array, layout, memory);
  buffers_.push_back({.initial = std::move(initial), .memory = memory, .first_element = region.data});
  return region;
}

Region Guarded::add_output(const Array& array, const Layout& layout) {
  add_input(array, layout, kGuardBytes);
  return set_output(buffers_.size() - 1, array, layout);
}

Region Guarded::add_output_inside(const void* input, const Array& array, const Layout& layout) {
  const auto found = std::ranges::find(buffers_, input, &Buffer::first_element);
  if (found == buffers_.end() || kGuardBytes + bytes_reached(array, layout) > std::ssize(found->initial))
    throw std::logic_error("there is no input with room for the output");
  return set_output(static_cast<std::size_t>(found - buffers_.begin()), array, layout);
}

Region Guarded::set_output(std::size_t buffer, const Array& array, const Layout& layout) {
  output_ = {.buffer = buffer, .form = {array.type, array.shape}, .layout = layout};
  return region_of(array, layout, buffers_[buffer].memory);
}

void Guarded::reset() const {
  for (const Buffer& buffer : buffers_) buffer.memory.write(buffer.initial);
}

Array Guarded::initial_output() const {
  return output_ ? read_elements(output_->form, output_->layout, buffers_[output_->buffer].initial) : Array{};
}

Guarded::Outcome Guarded::read() const {
  Outcome outcome{.output = {}, .output_changed = false, .others_changed = false};
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    std::vector<std::byte> now = buffers_[i].memory.read();
    if (output_ && i == output_->buffer) {
      const Array before = initial_output();
      outcome.output = read_elements(output_->form, output_->layout, now);
      outcome.output_changed = outcome.output.bits != before.bits;
      write_elements(before, output_->layout, now);
    }
    outcome.others_changed |= differ(now, buffers_[i].initial);
  }
  return outcome;
}

BeforeGuardPage::BeforeGuardPage(const void* bytes, std::size_t size) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t open_bytes = (size + page - 1) / page * page;
  mapped_bytes_ = open_bytes + page;
  mapped_ = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped_ == MAP_FAILED || (size > 0 && mprotect(mapped_, open_bytes, PROT_READ | PROT_WRITE) != 0))
    throw std::runtime_error("there is no memory for a guard page");
  data_ = static_cast<std::byte*>(mapped_) + open_bytes - size;
  if (size > 0) std::memcpy(data_, bytes, size);
}

BeforeGuardPage::~BeforeGuardPage() { munmap(mapped_, mapped_bytes_); }

}  // namespace testbed
