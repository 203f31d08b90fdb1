#include <serrate/check/guarded.hpp>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "block.hpp"

namespace serrate::check {
namespace {

bool differ(const std::vector<std::byte>& a, const std::vector<std::byte>& b) {
  return !a.empty() && std::memcmp(a.data(), b.data(), a.size()) != 0;
}

}  // namespace

Region GuardedMemory::add_input(const Array& array, const Layout& layout, std::int64_t spare_bytes) {
  if (layout.hidden && !space_.is_host) throw std::logic_error("only the host's memory can have hidden rows");
  const std::shared_ptr<const Block> block =
      layout.hidden ? block_with_hidden_rows(array, layout) : plain_block(space_, array, layout, spare_bytes);
  buffers_.push_back({.initial = std::vector<std::byte>(block->image_size(), poison_), .block = block, .inputs = {}});
  return put_input(buffers_.size() - 1, array, layout);
}

Region GuardedMemory::add_output(const Array& array, const Layout& layout) {
  add_input(array, layout, kGuardBytes);
  return set_output(buffers_.size() - 1, array, layout);
}

Region GuardedMemory::add_input_inside(const void* input, const Array& array, const Layout& layout) {
  return put_input(buffer_of(input), array, layout);
}

Region GuardedMemory::add_output_inside(const void* input, const Array& array, const Layout& layout) {
  return set_output(buffer_of(input), array, layout);
}

std::size_t GuardedMemory::buffer_of(const void* input) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (std::ranges::count(buffers_[i].inputs, input) > 0) return i;
  }
  throw std::logic_error("no input starts at that address");
}

Region GuardedMemory::put_input(std::size_t buffer, const Array& array, const Layout& layout) {
  Buffer& own = buffers_[buffer];
  const Block::Place place = own.block->place_of(array, layout);
  if (!array.bits.empty()) write_elements(array, place.in_image, own.initial);
  own.block->write(own.initial);
  own.inputs.push_back(place.region.data);
  return place.region;
}

Region GuardedMemory::set_output(std::size_t buffer, const Array& array, const Layout& layout) {
  const Block::Place place = buffers_[buffer].block->place_of(array, layout);
  output_ = {.buffer = buffer, .form = {array.type, array.shape}, .in_image = place.in_image};
  return place.region;
}

void GuardedMemory::reset() const {
  for (const Buffer& buffer : buffers_) buffer.block->write(buffer.initial);
}

Array GuardedMemory::initial_output() const {
  return output_ ? read_elements(output_->form, output_->in_image, buffers_[output_->buffer].initial) : Array{};
}

GuardedMemory::Outcome GuardedMemory::read() const {
  Outcome outcome{.output = {}, .output_changed = false, .others_changed = false};
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    std::vector<std::byte> now = buffers_[i].block->read();
    if (output_ && i == output_->buffer) {
      const Array before = initial_output();
      outcome.output = read_elements(output_->form, output_->in_image, now);
      outcome.output_changed = outcome.output.bits != before.bits;
      write_elements(before, output_->in_image, now);
    }
    outcome.others_changed |= differ(now, buffers_[i].initial);
  }
  return outcome;
}

std::int64_t spare_bytes_for(const Array& input, const Layout& input_layout, const Array& other,
                             const Layout& other_layout) {
  return std::max<std::int64_t>(bytes_reached(other, other_layout) - bytes_reached(input, input_layout), 0);
}

}  // namespace serrate::check
