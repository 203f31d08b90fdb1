#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/detail/ops.hpp>

#include "engine/core/dtypes.hpp"
#include "engine/core/float_environment.hpp"
#include "engine/walk/lists.hpp"
#include "ops/indexing/indexing.hpp"

namespace serrate::detail {

// What a reduction computes.
struct Rule {
  Reduce op;
  bool skips_nan = false;
  double correction = 0;
  bool widens = false;  // a SIMD path computes in double, and a product keeps an exponent of its own

  // It takes more than one join of the elements, so it has kernels of its own. They need lists without gaps.
  bool is_statistic() const {
    return skips_nan || widens || op == Reduce::var || op == Reduce::stddev || op == Reduce::logsumexp ||
           op == Reduce::count_nonzero;
  }
};

// From the rows of operand 1 to the lists of operand 0. A mask has the dtype bool. Only the SIMD paths sum integers
// other than int32 and int64.
struct Reduction : ListJob, Rule {
  // With the default result for an empty list.
  Reduction(const ListJob& job, Rule rule);

  std::uint64_t empty;             // an element of the output
  std::int64_t terms_per_row = 1;  // for a mean of sums
  // A floating sum or extreme may look its rows up in a table, and a sum may weigh them. Either has no data if not.
  Entries indices = {};
  Axis table = {};
  ListOperand weights = {};
};

// The two kinds of fold over elements T: one joins them all by an operation, and one chooses the best.
template <class T, class Operation>
struct Accumulation {};
template <class T>
struct Choice {};

SERRATE_INLINE bool finds_position(Reduce op) { return op == Reduce::argmin || op == Reduce::argmax; }
SERRATE_INLINE bool finds_least(Reduce op) { return op == Reduce::min || op == Reduce::argmin; }
SERRATE_INLINE bool finds_extreme(Reduce op) { return finds_position(op) || op == Reduce::min || op == Reduce::max; }

// The type that a sum of T is kept in.
template <class T>
using Summed = std::conditional_t<std::is_floating_point_v<Computed<T>>, Computed<T>, std::int64_t>;

template <class F>
auto with_Summable(DType dtype, F f) {
  return dtype == DType::boolean ? f(Flag{}) : with_Arithmetic(dtype, f);
}

// The job goes from the rows of `rows` to those of `out`.
void reduce_each_list(Exec exec, const Reduction& job, const Tensor& rows, const Tensor& out);

void host_decide(Exec exec, const Reduction& job);  // any and all
void host_reduce(Exec exec, const Reduction& job);
void portable_reduce(Exec exec, const Reduction& job);
void host_statistics(Exec exec, const Reduction& job);
void portable_statistics(Exec exec, const Reduction& job);

// For some statistics along a dense axis of a few elements, which is not empty.
bool suits_short_axis(const Reduction& job);
void host_short_axis(Exec exec, const Reduction& job);

// The SIMD paths compute a floating product, variance or deviation in the range of its type. If the watch says that
// they left it, this replaces the results that went wrong. The others keep their bits.
void mend_range(Exec exec, const Reduction& job, const RangeWatch& watch);

// The best position in each run of x is known. This finds the best of those, and writes its row-major number.
struct BestOfRuns {
  // The operands of the loops: bytes in `positions`, bytes in x, and row-major numbers.
  static constexpr int kPosition = 0, kElement = 1, kNumber = 2;

  const char* name;
  Reduce op;
  const Tensor& x;
  const std::int64_t* positions;
  Loop runs;
  Steps along;  // a run
  std::int64_t* out;
};

void portable_best_of_runs(Exec exec, const BestOfRuns& job);

}  // namespace serrate::detail
