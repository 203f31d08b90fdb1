#include "bench/operands.hpp"

#include <algorithm>

#include <serrate/detail/ops.hpp>

namespace bench {
namespace {

library::Tensor tensor_of(const Region& region) {
  library::Tensor tensor{};
  tensor.data = region.data;
  tensor.dtype = static_cast<library::DType>(region.type);
  tensor.rank = static_cast<int>(region.shape.size());
  std::ranges::copy(region.shape, tensor.extent);
  std::ranges::copy(region.strides, tensor.stride);
  return tensor;
}

}  // namespace

Operands::Operands(const Arguments& arguments) : call(arguments.call), out(tensor_of(arguments["out"])) {
  for (const Argument& input : call.inputs) {
    if (input.role == Role::offsets) {
      lists.level[lists.depth++] = checked_level(exec(), tensor_of(arguments[input.name]));
    } else if (input.is_scalar) {
      in.push_back(library::scalar_tensor(static_cast<library::DType>(input.array.type), input.array.bits[0]));
    } else {
      in.push_back(tensor_of(arguments[input.name]));
    }
  }
}

library::Allocate Operands::allocator() const {
  made.clear();
  return [this](std::int64_t count) {
    const Memory& memory = made.emplace_back(static_cast<std::size_t>(count) * sizeof(std::int64_t));
    return reinterpret_cast<std::int64_t*>(memory.data());
  };
}

Run as_run(const std::function<void(const Operands&)>& loop) {
  if (!loop) return {};
  return [loop](Arguments& arguments) { arguments.invoke(std::cref(loop), Operands(arguments)); };
}

}  // namespace bench
