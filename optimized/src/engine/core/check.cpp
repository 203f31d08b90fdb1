#include "engine/core/check.hpp"

#include <algorithm>
#include <functional>

#include "engine/core/overlap.hpp"
#include "engine/core/tensors.hpp"

namespace serrate::detail {
namespace {

// From the first byte to just past the last; 0 for an empty tensor.
inline std::int64_t bytes_spanned(const char* op, const Argument& argument) {
  const Tensor& tensor = argument.tensor;
  std::int64_t dense = std::int64_t{size_of(tensor.dtype)} * tensor.words;
  std::int64_t span = tensor.words;
  bool overflow = false;
  for (int axis = 0; axis < tensor.rank; ++axis) {
    if (tensor.extent[axis] == 0) return 0;
    std::int64_t reach = 0;
    overflow |= (tensor.extent[axis] | tensor.stride[axis]) < 0;
    overflow |= __builtin_mul_overflow(dense, tensor.extent[axis], &dense);
    overflow |= __builtin_mul_overflow(tensor.stride[axis], tensor.extent[axis] - 1, &reach);
    overflow |= __builtin_add_overflow(span, reach, &span);
  }
  overflow |= __builtin_mul_overflow(span, size_of(tensor.dtype), &span);
  if (overflow) fail(op, "the size of ", argument.name, ", of shape ", shape_of(tensor), ", overflows 64 bits");
  if (tensor.data == nullptr && !tensor.is_scalar)
    fail(op, argument.name, " has shape ", shape_of(tensor), " but no memory");
  return span;
}

bool same_elements(const Tensor& a, const Tensor& b) {
  if (a.data != b.data || size_of(a.dtype) != size_of(b.dtype) || a.words != b.words || a.rank != b.rank) return false;
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.extent[axis] != b.extent[axis] || (a.extent[axis] > 1 && a.stride[axis] != b.stride[axis])) return false;
  }
  return true;
}

// The usual case of is_nested, in one pass: the strides fall from the first axis to the last.
bool is_nested_to_the_right(const Tensor& tensor) {
  std::int64_t spanned = tensor.words;
  for (int axis = tensor.rank - 1; axis >= 0; --axis) {
    if (tensor.stride[axis] < spanned) return false;
    spanned += tensor.stride[axis] * (tensor.extent[axis] - 1);
  }
  return true;
}

// True of every layout that Kokkos makes itself: each axis steps over all that the smaller strides reach, so
// no two indices meet.
bool is_nested(const Tensor& tensor) {
  for (int axis = 0; axis < tensor.rank; ++axis) {
    std::int64_t reach = tensor.words - 1;
    for (int other = 0; other < tensor.rank; ++other) {
      if (other != axis && tensor.stride[other] <= tensor.stride[axis]) {
        reach += tensor.stride[other] * (tensor.extent[other] - 1);
      }
    }
    if (tensor.extent[axis] > 1 && tensor.stride[axis] <= reach) return false;
  }
  return true;
}

void refuse(const char* op, Overlap overlap, const char* output, const char* other) {
  if (overlap == Overlap::yes) fail(op, output, " overlaps ", other);
  if (overlap == Overlap::undecided)
    fail(op, output, " may overlap ", other, ": the strides are too intricate to tell");
}

}  // namespace

std::string text(Shape shape) {
  std::string result = "(";
  for (const std::int64_t extent : shape) result += (result.size() > 1 ? ", " : "") + std::to_string(extent);
  return result + ")";
}

int check_axis(const char* op, int axis, const Argument& argument) {
  const int rank = argument.tensor.rank;
  if (axis < -rank || axis >= rank) fail(op, "axis ", axis, " is out of range for ", argument.name, " of rank ", rank);
  return axis < 0 ? axis + rank : axis;
}

void check_shape(const char* op, const Argument& argument, Shape expected) {
  // With a predicate this stays a short loop, and not a call of memcmp.
  if (!std::ranges::equal(shape_of(argument.tensor), expected, std::equal_to<>())) {
    fail(op, argument.name, " has shape ", shape_of(argument.tensor), ", but must have shape ", expected);
  }
}

void check_broadcasts(const char* op, const Argument& argument, const Argument& target) {
  const Shape from = shape_of(argument.tensor);
  const Shape to = shape_of(target.tensor);
  const auto fits = [](std::int64_t extent, std::int64_t wanted) { return extent == wanted || extent == 1; };
  if (from.size() > to.size() || !std::equal(from.rbegin(), from.rend(), to.rbegin(), fits)) {
    fail(op, argument.name, " of shape ", from, " does not broadcast to ", target.name, " of shape ", to);
  }
}

void check_size(const char* op, const Argument& argument) { bytes_spanned(op, argument); }

void check_memory(const char* op, const Argument& output, std::initializer_list<Argument> inputs) {
  const auto begin = reinterpret_cast<std::uintptr_t>(output.tensor.data);
  const auto end = begin + static_cast<std::uintptr_t>(bytes_spanned(op, output));
  if (begin != end && !is_nested_to_the_right(output.tensor) && !is_nested(output.tensor))
    refuse(op, self_overlap(in_words(output.tensor)), output.name, "itself");
  for (const Argument& input : inputs) {
    const auto input_begin = reinterpret_cast<std::uintptr_t>(input.tensor.data);
    const auto input_end = input_begin + static_cast<std::uintptr_t>(bytes_spanned(op, input));
    if (std::max(begin, input_begin) >= std::min(end, input_end)) continue;
    if (input.may_be_output && same_elements(input.tensor, output.tensor)) continue;
    refuse(op, overlap(in_words(output.tensor), in_words(input.tensor)), output.name, input.name);
  }
}

}  // namespace serrate::detail
