#include "bench/placed.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace bench {
namespace {

std::size_t size_in_bytes(const Region& region) {
  return static_cast<std::size_t>(bytes_reached({region.type, region.shape}, {.strides = region.strides}));
}

void repeat_in(const Region& region, std::span<const std::byte> bytes) {
  for (std::size_t at = 0, all = size_in_bytes(region); at < all; at += bytes.size())
    write_bytes(region.data + at, bytes.first(std::min(bytes.size(), all - at)));
}

// In the order of memory. Only in one dimension does that keep their order, and only there does it matter.
void repeat_in(const Region& region, const std::vector<Bits>& bits) {
  const auto step = static_cast<std::size_t>(size_of(region.type) * (region.shape.size() == 1 ? region.strides[0] : 1));
  // With room to store each element as a whole word, whose upper bytes are 0.
  std::vector<std::byte> bytes(bits.size() * step + sizeof(Bits));
  for (std::size_t i = 0; i < bits.size(); ++i) std::memcpy(bytes.data() + i * step, &bits[i], sizeof(Bits));
  repeat_in(region, std::span(bytes).first(bits.size() * step));
}

bool has_own_elements(const Argument& argument) {
  return !argument.is_scalar && argument.inside.empty() && argument.role != Role::offsets;
}

}  // namespace

std::vector<std::byte> bytes_in(const Region& region) { return read_bytes(region.data, size_in_bytes(region)); }

Placed::Placed(const Call& of, std::int64_t repeats, const std::string& once) : Arguments(of) {
  const bool is_column_major = !call.out->layout.strides.empty();
  for (const Argument* argument : call.arguments()) {
    if (!argument->inside.empty()) add(argument->name, (*this)[argument->inside]);
    if (!argument->inside.empty() || argument->is_scalar) continue;
    const Array& array = argument->array;
    Region region{.type = array.type, .shape = array.shape, .strides = strides_of(array.shape, argument->layout)};
    std::vector<Bits> entries;
    if (argument->role == Role::offsets) {
      entries = array.bits;
      const std::size_t lists = entries.size() - 1, more = is_column_major ? 0 : lists * (repeats - 1);
      for (std::size_t i = 0; i < more; ++i) entries.push_back(entries[i + 1] + entries[lists]);
      region.shape = {std::ssize(entries)};
    } else if (!array.shape.empty() && argument->name != once) {
      (is_column_major ? region.shape.back() : region.shape.front()) *= repeats;
    }
    region.data = memory_.emplace_back(size_in_bytes(region)).data();
    if (!entries.empty()) repeat_in(region, entries);
    add(argument->name, region);
  }
}

void Placed::fill() const {
  static const std::vector<Bits> zeros(1 << 16);
  for (const Argument* argument : call.arguments()) {
    const std::vector<Bits>& bits = argument->array.bits;
    if (has_own_elements(*argument)) repeat_in((*this)[argument->name], bits.empty() ? zeros : bits);
  }
}

void Placed::fill(const Arguments& repeat) const {
  for (const Argument* argument : call.arguments()) {
    if (has_own_elements(*argument)) repeat_in((*this)[argument->name], bytes_in(repeat[argument->name]));
  }
}

}  // namespace bench
