#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/detail/ops.hpp>

#include "core/dtypes.hpp"
#include "indexing/gather.hpp"
#include "lists/lists.hpp"

namespace serrate::detail {

// From the rows of operand 1 to the lists of operand 0. A mask has the dtype bool, and any and all are sums of it.
struct Reduction : ListJob {
  Reduce op;
  std::uint64_t empty;         // an element of the output
  std::int64_t terms_per_row;  // for a mean of sums
  // A sum may look its rows up in a table, and may weigh them. Either has no data if not.
  Entries indices;
  Axis table;
  ListOperand weights;
};

SERRATE_INLINE bool finds_position(Reduce op) { return op == Reduce::argmin || op == Reduce::argmax; }
SERRATE_INLINE bool finds_least(Reduce op) { return op == Reduce::min || op == Reduce::argmin; }
SERRATE_INLINE bool finds_extreme(Reduce op) { return finds_position(op) || op == Reduce::min || op == Reduce::max; }

// The type that a sum of T is kept in.
template <class T>
using Summed = std::conditional_t<std::is_floating_point_v<Computed<T>>, Computed<T>, std::int64_t>;

constexpr DType summed(DType dtype) { return is_floating(dtype) ? computed(dtype) : DType::i64; }

template <class F>
auto with_Summable(DType dtype, F f) {
  return dtype == DType::boolean ? f(Flag{}) : with_Arithmetic(dtype, f);
}

void host_reduce(Exec exec, const Reduction& job);
void portable_reduce(Exec exec, const Reduction& job);

}  // namespace serrate::detail
