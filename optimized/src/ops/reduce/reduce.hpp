#pragma once

#include <cstdint>

#include <serrate/detail/ops.hpp>

#include "engine/core/axis.hpp"
#include "engine/core/dtypes.hpp"
#include "engine/core/float_environment.hpp"
#include "engine/lists/lists.hpp"

namespace serrate::detail {

inline constexpr ReduceOp kSum{Reduce::sum, &run_sum};

// What a reduction computes.
struct Rule : ReduceOp {
  bool skips_nan = false;
  double correction = 0;
  bool widens = false;  // a SIMD path computes in double, and a product keeps an exponent of its own

  // Its result cannot be had from the results of some parts.
  bool is_statistic() const {
    return skips_nan || op == Reduce::var || op == Reduce::stddev || op == Reduce::logsumexp ||
           op == Reduce::count_nonzero;
  }
};

inline bool decides(Reduce op) { return op == Reduce::any || op == Reduce::all; }

// The default, as an element of the output.
std::uint64_t empty_list_result(Reduce op, DType dtype);

// From the rows of operand 1 to the lists of operand 0. A mask has the dtype bool. Only the SIMD paths sum integers
// other than int32 and int64.
struct Reduction : ListJob, Rule {
  Reduction(const ListJob& job, Rule rule)
      : ListJob(job), Rule(rule), empty(empty_list_result(op, job.operand[0].dtype)) {
    if (decides(op)) operand[0].dtype = operand[1].dtype = DType::boolean;
  }

  std::uint64_t empty;             // an element of the output
  std::int64_t terms_per_row = 1;  // for a mean of sums
  // A floating sum or extreme may look its rows up in a table, and a sum may weigh them. Either has no data if not.
  Entries indices = {};
  Axis table = {};
  ListOperand weights = {};

  bool pools() const { return indices.data != nullptr || weights.data != nullptr; }
};

SERRATE_INLINE bool finds_position(Reduce op) { return op == Reduce::argmin || op == Reduce::argmax; }
SERRATE_INLINE bool finds_least(Reduce op) { return op == Reduce::min || op == Reduce::argmin; }
SERRATE_INLINE bool finds_extreme(Reduce op) { return finds_position(op) || op == Reduce::min || op == Reduce::max; }

// The portable kernels of these keep an exponent of their own. The host's do not, and are mended if they must be.
inline bool may_leave_range(Reduce op, DType dtype) {
  return is_floating(dtype) && (op == Reduce::prod || op == Reduce::var || op == Reduce::stddev);
}

// The type that a sum reads other integers as.
inline DType widened_term(DType dtype) {
  if (is_arithmetic(dtype) || dtype == DType::boolean) return dtype;
  return size_of(dtype) < 4 ? DType::i32 : DType::i64;
}

template <class F>
auto with_Summable(DType dtype, F f) {
  return dtype == DType::boolean ? f(Flag{}) : with_Arithmetic(dtype, f);
}

inline void run_reduction(Exec exec, const Reduction& job) {
  if (job.lists.size > 0 && job.columns.size > 0) job.run(exec, job);
}

void portable_sum(Exec exec, const Reduction& job);  // any, all and the product of integers too
void portable_extreme(Exec exec, const Reduction& job);
void portable_statistics(Exec exec, const Reduction& job);
void host_statistics(Exec exec, const Reduction& job);
void host_logsumexp(Exec exec, const Reduction& job);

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
