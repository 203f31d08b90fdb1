#pragma once

// One slow, plain function per op. Arguments are taken to be valid.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reference/array.hpp"

namespace reference {

// A unary op in each width.
struct Function {
  float (*in_float)(float);
  double (*in_double)(double);
  long double (*in_long_double)(long double);

  // For exact ops: computed in the element type, or in float for a 16-bit type.
  Bits rounded(Type type, Bits x) const;
  // For ops with an error bound: computed in a wider type.
  long double exact(Type type, Bits x) const;
};

const Function& unary(const std::string& name);

Array masked_fill(const Array& x, const Array& mask, Bits value);

// Left to right, in the element type, or in float for a 16-bit type. Integers wrap.
Array add(const std::vector<Array>& terms);
Array mul(const std::vector<Array>& factors);

// By the op's name. The operands broadcast to `out`, which gives the shape and the type.
Array binary(const std::string& name, const Array& a, const Array& b, Array out);
Array where(const Array& mask, const Array& yes, const Array& no, Array out);
Array cast(const Array& x, Type type);

enum class Bounds : std::uint8_t { check, wrap, clip };
Array take(const Array& x, const Array& indices, int axis, Bounds bounds);
Array take_along_axis(const Array& x, const Array& indices, int axis, Bounds bounds);

Array put_along_axis(const Array& values, const Array& indices, int axis, Bounds bounds, Array out);
Array index_add(const Array& values, const Array& indices, int axis, Bounds bounds, Array out);

using Offsets = std::vector<std::int64_t>;
// The offsets of each level, outermost first.
using Lists = std::vector<Offsets>;
std::vector<std::int64_t> offsets_from_lengths(const std::vector<std::int64_t>& lengths);

struct Padding {
  bool on_the_left = false, keeps_tail = false;
};

// A jagged result starts as `out`, whose rows outside the lists stay.
Array jagged_to_dense(const Array& values, const Lists& lists, const Shape& shape, Bits pad, Padding padding = {});
Array dense_to_jagged(const Array& dense, const Lists& lists, Array out, Padding padding = {});
Array jagged_add(const Array& values, const Lists& lists, const std::vector<Array>& dense, Array out);
Array jagged_mul(const Array& values, const Lists& lists, const Array& dense, Array out);
Array jagged_add_to_dense(const Array& values, const Lists& lists, const Array& dense);

// A result with an error bound: each element is the rounding of a number within `slack` of `exact`. An infinite slack
// allows anything, and a negative one only these bits.
struct Estimate {
  Array array;
  std::vector<long double> exact, slack;
};

// By the name of the dense op. Without an axis it is over all of them.
Estimate reduce(const std::string& name, const Array& x, std::optional<int> axis, const Array& out);
Estimate jagged_reduce(const std::string& name, const Array& values, const Offsets& lists, std::optional<Bits> empty,
                       const Array& out);
Estimate jagged_cumsum(const Array& values, const Offsets& lists, const Array& out);
Estimate jagged_softmax(const Array& values, const Offsets& lists, bool logarithm, const Array& out);
Estimate jagged_softmax_backward(const Array& softmax, const Array& gradient, const Offsets& lists, const Array& out);
// The weights may be null.
Estimate jagged_pool(const Array& values, const Offsets& lists, const Array* weights, bool mean, const Array& out);
// With vectors for matrices it is jagged_dot.
Estimate jagged_dense_bmm(const Array& values, const Offsets& lists, const Array& matrices, const Array& out);
Estimate jagged_jagged_bmm(const Array& a, const Array& b, const Offsets& lists, const Array& out);

// New lists, and the source of each of their rows.
struct Selection {
  Offsets offsets = {0};
  std::vector<std::int64_t> rows = {};
};

Selection filter(const Offsets& lists, const Array& mask);
Selection select(const Offsets& lists, const Array& indices_or_mask, Bounds bounds);
Selection window(const Offsets& lists, const Array& starts, std::int64_t length);
Selection sorted(const Array& values, const Offsets& lists, bool descending, std::int64_t most);
// The rows of `b` follow the `a_rows` of `a`.
Selection concatenation(const Offsets& a, const Offsets& b, std::int64_t a_rows);
// The first and the second rows of the pairs, within the lists of `a` if `b` is null.
std::pair<Selection, Selection> pairs(const Offsets& a, const Offsets* b);
// -1 stays. Without lists of indices, there is one per list.
std::vector<std::int64_t> rows_at(const Offsets& lists, const Array& indices, const Offsets* index_lists);

std::vector<std::int64_t> list_index(const Offsets& lists);
// The rows' positions in their lists.
std::vector<std::int64_t> local_index(const Offsets& lists, std::vector<std::int64_t> rows);
// The list at which each part starts, and then the number of lists.
std::vector<std::int64_t> partition(const Offsets& lists, std::int64_t parts);

// Those rows of the values, or `fill` for -1, into `out` from row `first` on.
Array with_rows(Array out, std::int64_t first, const Array& values, const std::vector<std::int64_t>& rows,
                Bits fill = 0);

}  // namespace reference
