#include "properties/harness/prepared.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include <serrate/detail/ops.hpp>

#include "engine/core/dtypes.hpp"
#include "properties/harness/ops.hpp"

namespace harness {
namespace {

using serrate::detail::Tensor;

constexpr std::byte kPoison{0xa5};  // an ordinary number in every type
constexpr std::int64_t kGuardBytes = 192;

std::int64_t bytes_reached(const Argument& argument) {
  const Shape strides = strides_of(argument);
  std::int64_t elements = count(argument.array.shape) == 0 ? 0 : 1;
  for (std::size_t axis = 0; elements > 0 && axis < strides.size(); ++axis)
    elements += strides[axis] * (argument.array.shape[axis] - 1);
  return (argument.offset + elements) * size_of(argument.array.type);
}

Tensor tensor_of(const Argument& argument, std::byte* buffer) {
  Tensor tensor{};
  tensor.data = buffer + kGuardBytes + argument.offset * size_of(argument.array.type);
  tensor.dtype = static_cast<serrate::detail::DType>(argument.array.type);
  tensor.rank = static_cast<int>(argument.array.shape.size());
  std::ranges::copy(argument.array.shape, tensor.extent);
  std::ranges::copy(strides_of(argument), tensor.stride);
  return tensor;
}

// Calls f(i, element) with a reference to each element's bits in a buffer.
template <class F>
void for_each_element(const Argument& argument, std::vector<std::byte>& buffer, F f) {
  serrate::detail::with_word(size_of(argument.array.type), [&]<class T>(T) {
    T* first = reinterpret_cast<T*>(buffer.data() + kGuardBytes);
    if (argument.strides.empty()) {
      for (std::int64_t i = 0, n = count(argument.array.shape); i < n; ++i)
        f(static_cast<std::size_t>(i), first[argument.offset + i]);
    } else {
      for (std::size_t i = 0; const std::int64_t place : places_of(argument)) f(i++, first[place]);
    }
  });
}

std::vector<Bits> read_elements(const Argument& argument, std::vector<std::byte> buffer) {
  std::vector<Bits> bits(static_cast<std::size_t>(count(argument.array.shape)));
  for_each_element(argument, buffer, [&](std::size_t i, auto element) { bits[i] = element; });
  return bits;
}

void write_elements(const Argument& argument, const std::vector<Bits>& bits, std::vector<std::byte>& buffer) {
  for_each_element(argument, buffer, [&]<class T>(std::size_t i, T& element) { element = static_cast<T>(bits.at(i)); });
}

}  // namespace

void Operands::add_level(const Tensor& offsets) {
  serrate::detail::Level level = checked_level(exec(), offsets);
  (on_device() ? level.on_device : level.on_host) = true;
  if (lists.depth < serrate::detail::kMaxDepth) lists.level[lists.depth] = level;
  ++lists.depth;
}

serrate::detail::Allocate Operands::allocator() const {
  made_memory.clear();
  return [this](std::int64_t count) {
    const auto size = static_cast<std::size_t>(count) * sizeof(std::int64_t);
    const Memory& memory = made_memory.emplace_back(size);
    if (poisons_new_memory) memory.write(std::vector(size, kPoison));
    return reinterpret_cast<std::int64_t*>(memory.data());
  };
}

serrate::detail::Level Operands::keep(serrate::detail::Level made) const {
  (on_device() ? made.on_device : made.on_host) = true;
  return made_lists = made;
}

Shape Operands::read_made_offsets() const {
  serrate::detail::Entries entries = made_lists.entries;
  const std::vector<std::byte> bytes =
      read_bytes(entries.data, static_cast<std::size_t>(made_lists.size * entries.step + (entries.wide ? 8 : 4)));
  entries.data = bytes.data();
  Shape offsets = {entries[0]};
  std::int64_t longest = 0;
  for (std::int64_t i = 0; i < made_lists.size; ++i) {
    offsets.push_back(entries[i + 1]);
    longest = std::max(longest, entries[i + 1] - entries[i]);
  }
  if (made_lists.first != offsets[0] || made_lists.last != offsets.back() || made_lists.max_length != longest) {
    throw std::logic_error("the totals of the new Offsets are wrong");
  }
  return offsets;
}

// Only the output's buffer has a guard at its end. Past an input, a sanitizer then sees even a read.
Tensor Prepared::add_buffer(const Argument& argument, bool holds_output) {
  const std::int64_t reach =
      std::max(bytes_reached(argument), holds_output ? bytes_reached(call.output) + kGuardBytes : 0);
  std::vector<std::byte> initial(static_cast<std::size_t>(kGuardBytes + reach), kPoison);
  if (&argument != &call.output || (op_.updates && !argument.array.bits.empty()))
    write_elements(argument, argument.array.bits, initial);
  const Memory memory(initial.size());
  memory.write(initial);
  if (holds_output) {
    output_buffer_ = buffers_.size();
    out = tensor_of(call.output, memory.data());
  }
  buffers_.push_back({std::move(initial), memory});
  const Tensor tensor = tensor_of(argument, memory.data());
  return argument.is_scalar ? scalar_tensor(tensor.dtype, argument.array.bits[0]) : tensor;
}

Prepared::Prepared(const Call& source) : Operands{source}, op_(op_named(source.op)) {
  poisons_new_memory = true;
  for (const Argument& input : call.inputs) in.push_back(add_buffer(input, std::ssize(in) == call.output_inside));
  if (call.output_inside < 0) add_buffer(call.output, true);
  for (const Argument& offsets : call.offsets) add_level(add_buffer(offsets, false));
}

void Prepared::run() const { op_.run(*this); }

void Prepared::reset() const {
  for (const Buffer& buffer : buffers_) buffer.memory.write(buffer.initial);
}

Array Prepared::read_output() const {
  return {call.output.array.type, call.output.array.shape,
          read_elements(call.output, buffers_[output_buffer_].memory.read())};
}

bool Prepared::is_untouched(bool but_output) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    std::vector<std::byte> now = buffers_[i].memory.read();
    if (but_output && i == output_buffer_)
      write_elements(call.output, read_elements(call.output, buffers_[i].initial), now);
    if (std::memcmp(now.data(), buffers_[i].initial.data(), now.size()) != 0) return false;
  }
  return true;
}

}  // namespace harness
