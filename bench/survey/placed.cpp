#include "bench/survey/placed.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace bench::survey {
namespace {

// Repeats the bits in the order of memory. Only in one dimension does that keep their order, and only there does it
// matter.
void fill(const library::Tensor& tensor, const std::vector<Bits>& bits) {
  const auto size = static_cast<std::size_t>(size_of(tensor.dtype));
  const std::size_t step = size * (tensor.rank == 1 ? tensor.stride[0] : 1);
  // With room to store each element as a whole word, whose upper bytes are 0.
  std::vector<std::byte> bytes(bits.size() * step + sizeof(Bits));
  for (std::size_t i = 0; i < bits.size(); ++i) std::memcpy(bytes.data() + i * step, &bits[i], sizeof(Bits));
  const std::size_t period = bits.size() * step;
  for (std::size_t at = 0, all = bytes_of(tensor); at < all; at += period)
    write_bytes(tensor.data + at, std::span(bytes).first(std::min(period, all - at)));
}

}  // namespace

Placed::Placed(Call call) : call_(std::move(call)) {
  for (const Argument& input : call_.inputs) operands_.in.push_back(place(input));
  operands_.out = place(call_.output);
  for (const Integers& level : call_.offsets) operands_.add_level(place({vector_of(call_.offset_type, level)}));
}

void Placed::reset_output() const {
  static const std::vector<Bits> zeros(1 << 16);
  fill(operands_.out, call_.output.array.bits.empty() ? zeros : call_.output.array.bits);
}

library::Tensor Placed::place(const Argument& argument) {
  const Array& array = argument.array;
  if (argument.is_scalar) return library::scalar_tensor(static_cast<library::DType>(array.type), array.bits[0]);
  library::Tensor tensor = tensor_of(
      {.type = array.type, .shape = array.shape, .strides = strides_of(array.shape, {.strides = argument.strides})});
  tensor.data = memory_.emplace_back(bytes_of(tensor)).data();
  if (!array.bits.empty()) fill(tensor, array.bits);
  return tensor;
}

}  // namespace bench::survey
