#include "bench/operands.hpp"

#include <algorithm>

#include <serrate/detail/ops.hpp>

namespace bench {

void Operands::add_level(const library::Tensor& offsets) {
  lists.level[lists.depth++] = in_this_space(checked_level(exec(), offsets));
}

library::Allocate Operands::allocator() const {
  made.clear();
  return [this](std::int64_t count) {
    const Memory& memory = made.emplace_back(static_cast<std::size_t>(count) * sizeof(std::int64_t));
    return reinterpret_cast<std::int64_t*>(memory.data());
  };
}

library::Level in_this_space(library::Level level) {
  level.on_device = on_device();
  level.on_host = !level.on_device;
  return level;
}

library::Tensor tensor_of(const Region& region) {
  library::Tensor tensor{};
  tensor.data = region.data;
  tensor.dtype = static_cast<library::DType>(region.type);
  tensor.rank = static_cast<int>(region.shape.size());
  std::ranges::copy(region.shape, tensor.extent);
  std::ranges::copy(region.strides, tensor.stride);
  return tensor;
}

Region region_of(const library::Tensor& tensor) {
  return {.data = tensor.data,
          .type = static_cast<Type>(tensor.dtype),
          .shape = {tensor.extent, tensor.extent + tensor.rank},
          .strides = {tensor.stride, tensor.stride + tensor.rank}};
}

Region region_of(const library::Level& level) {
  return {
      .data = const_cast<std::byte*>(level.entries.data), .type = Type::i64, .shape = {level.size + 1}, .strides = {1}};
}

std::size_t bytes_of(const library::Tensor& tensor) {
  if (tensor.is_scalar) return 0;
  const Region region = region_of(tensor);
  return static_cast<std::size_t>(bytes_reached({region.type, region.shape}, {.strides = region.strides}));
}

Operands operands_in(Guarded& memory, const Call& call) {
  Operands operands{call};
  for (const Argument& input : call.inputs) {
    const Array& array = input.array;
    operands.in.push_back(input.is_scalar
                              ? library::scalar_tensor(static_cast<library::DType>(array.type), array.bits[0])
                              : tensor_of(memory.add_input(array, {.strides = input.strides})));
  }
  const Layout layout{.strides = call.output.strides};
  operands.out = tensor_of(call.in_place ? memory.add_output_inside(operands.in[0].data, call.output.array, layout)
                                         : memory.add_output(call.output.array, layout));
  for (const Integers& level : call.offsets)
    operands.add_level(tensor_of(memory.add_input(vector_of(call.offset_type, level))));
  return operands;
}

}  // namespace bench
