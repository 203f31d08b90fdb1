#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <sstream>
#include <variant>

#include "engine/core/branches.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/core/tuning.hpp"
#include "engine/walk/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/reduce/sum_types.hpp"

namespace serrate::detail {
namespace {

enum class Empty : std::uint8_t { zero, one, highest, lowest, no_position, undefined };

std::uint64_t empty_list_result(Reduce op, DType dtype) {
#define SERRATE_ROW(name, types, result, empty) Empty::empty,
  static constexpr Empty kResults[] = {SERRATE_REDUCTIONS(SERRATE_ROW)};
#undef SERRATE_ROW
  constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
  const std::uint64_t sign_bit = std::uint64_t{1} << (8 * size_of(dtype) - 1);
  switch (kResults[static_cast<int>(op)]) {
  case Empty::zero: return 0;
  case Empty::one: return unsigned_bits(name_of(op), dtype, 1);
  case Empty::highest: return is_floating(dtype) ? floating_bits(dtype, kInfinity) : sign_bit - 1;
  case Empty::lowest: return is_floating(dtype) ? floating_bits(dtype, -kInfinity) : sign_bit;
  case Empty::no_position: return ~std::uint64_t{0};
  case Empty::undefined: return floating_bits(dtype, std::numeric_limits<long double>::quiet_NaN());
  }
  unreachable();
}

// An axis of skipped NaNs has no extreme.
std::uint64_t empty_axis_result(Reduce op, DType dtype) {
  return empty_list_result(finds_extreme(op) && is_floating(dtype) ? Reduce::mean : op, dtype);
}

std::uint64_t given_empty_result(const char* name, DType dtype, const Scalar& empty) {
  if (const auto* number = std::get_if<std::int64_t>(&empty.value)) return signed_bits(name, dtype, *number);
  if (const auto* number = std::get_if<std::uint64_t>(&empty.value)) return unsigned_bits(name, dtype, *number);
  const long double number = std::get<long double>(empty.value);
  if (is_floating(dtype)) return floating_bits(dtype, number);
  if (!std::isfinite(number) || number != std::trunc(number) || number < -0x1p63L || number >= 0x1p64L)
    fail(name, "empty is ", (std::ostringstream() << number).str(), ", which ", name_of(dtype),
         " cannot hold; pass an integer");
  if (number < 0) return signed_bits(name, dtype, static_cast<std::int64_t>(number));
  return unsigned_bits(name, dtype, static_cast<std::uint64_t>(number));
}

Rule checked_rule(const char* name, Reduce op, const Tensor& x, bool skip_nan, double correction) {
  const DType dtype = x.dtype;
  if (skip_nan && x.words > 1) fail(name, "skip_nan does not go with complex numbers; filter those rows out first");
  if (!std::isgreaterequal(correction, 0) || std::isinf(correction))
    fail(name, "correction is ", (std::ostringstream() << correction).str(), ", but must be finite and not negative");
  if (correction != 0 && op != Reduce::var && op != Reduce::stddev) fail(name, "only var and stddev take a correction");
  const bool counts_a_mask = op == Reduce::count_nonzero && dtype == DType::boolean;
  return {
      .op = counts_a_mask ? Reduce::sum : op, .skips_nan = skip_nan && is_floating(dtype), .correction = correction};
}

bool decides(Reduce op) { return op == Reduce::any || op == Reduce::all; }

// The portable kernels of these keep an exponent of their own. The host's do not, and are mended if they must be.
bool may_leave_range(Reduce op, DType dtype) {
  return is_floating(dtype) && (op == Reduce::prod || op == Reduce::var || op == Reduce::stddev);
}

void run_on_host(Exec exec, const Reduction& job, void (*kernel)(Exec, const Reduction&)) {
  if (job.widens || !may_leave_range(job.op, job.operand[1].dtype)) return kernel(exec, job);
  const RangeWatch watch;
  kernel(exec, job);
  if (watch.overflowed() || watch.underflowed()) mend_range(exec, job, watch);
}

void run_reduction(Exec exec, const Reduction& job) {
  if (job.lists.size == 0 || job.columns.size == 0) return;
  if (use_simd(exec))
    return run_on_host(exec, job, job.is_statistic() ? host_statistics : decides(job.op) ? host_decide : host_reduce);
  if (job.is_statistic() || may_leave_range(job.op, job.operand[1].dtype)) return portable_statistics(exec, job);
  portable_reduce(exec, job);
}

// Lists of one row each, as the columns of a single row.
Reduction as_one_row(Reduction job) {
  job.operand[1].data = job.operand[1].at(0, 0, job.lists.first);
  job.columns.add(job.lists.size, {job.operand[0].per_list, job.operand[1].per_row});
  job.columns.merge();
  job.lists = Lists::even(1, 1);
  job.forces_across = true;
  return job;
}

// Which of the other dimensions serves as the lists.
int lists_dimension(Exec exec, const Dim& axis, const Loop& others) {
  // A team takes only the axis, the lists and one more dimension, so those must give it enough to do.
  constexpr std::int64_t kEnough = 1024;
  if (use_teams(exec) && others.rank > 2 && axis.extent * others.dim[0].extent * others.dim[1].extent < kEnough) {
    return static_cast<int>(std::ranges::max_element(others.dim, others.dim + others.rank, {}, &Dim::extent) -
                            others.dim);
  }
  return others.dim[0].stride[1] < axis.stride[1] || axis.extent <= 1 ? 1 : 0;
}

// Reduces `axis`, whose only stride is that of x.
void reduce_dimension(Exec exec, const char* name, Reduce op, const Tensor& x, const Tensor& out, const Dim& axis,
                      const Loop& others, std::int64_t terms_per_row = 1) {
  if (others.size == 0) return;
  const std::int64_t step = axis.stride[1];
  const int chosen = lists_dimension(exec, axis, others);
  const Dim& lists = others.dim[chosen];
  Loop columns;
  columns.lead = kFollowInput;
  for (int d = 0; d < others.rank; ++d) {
    if (d != chosen) columns.add(others.dim[d].extent, others.dim[d].stride);
  }
  columns.merge();
  const ListOperand results{.data = out.data, .dtype = out.dtype, .per_row = 0, .per_list = lists.stride[0]};
  // An empty axis has no memory for the lists to step through.
  const std::int64_t gap = axis.extent == 0 ? 0 : lists.stride[1] - axis.extent * step;
  const ListOperand rows{.data = x.data, .dtype = x.dtype, .per_row = step, .per_list = gap};
  Reduction job({.name = name,
                 .lists = Lists::even(lists.extent, axis.extent),
                 .operand = {results, rows},
                 .columns = columns,
                 .forces_across = axis.extent <= 1},
                {op});
  job.terms_per_row = terms_per_row;
  job.empty = empty_axis_result(op, out.dtype);
  run_reduction(exec, job);
}

void find_statistic(Exec exec, const char* name, Rule rule, const Tensor& x, const Tensor& out, const Dim& axis,
                    const Loop& others) {
  if (others.size == 0) return;
  Reduction job(lists_along(exec, name, out, x, axis, others), rule);
  job.empty = empty_axis_result(rule.op, out.dtype);
  if (axis.extent == 0) {
    const Tensor empty = scalar_tensor(out.dtype, job.empty);
    return map(exec, name, MapOp::copy, out, {&empty});
  }
  if (use_simd(exec) && suits_short_axis(job)) return run_on_host(exec, job, host_short_axis);
  run_reduction(exec, job);
}

// A statistic of runs cannot be joined from their results, so elements that are not one run are copied into one.
void find_statistic_of_all(Exec exec, const char* name, Rule rule, Tensor x, const Tensor& out, const Loop& all) {
  Scratch scratch(exec, name);
  const std::int64_t step = all.size > 1 && all.rank == 1 ? all.dim[0].stride[1] : size_of(x.dtype);
  if (all.size > 1 && all.rank > 1) {
    auto* memory = scratch.take<std::byte>(all.size * step);
    const Tensor run =
        finds_position(rule.op) ? packed_like(x, memory, x.dtype) : packed_in_its_order(x, memory, x.dtype);
    map(exec, name, MapOp::copy, run, {&x});
    x = run;
  }
  Loop none;
  none.merge();
  find_statistic(exec, name, rule, x, out, {all.size, {0, step}}, none);
}

void reduce_run(Exec exec, const char* name, Reduce op, const Tensor& x, const Tensor& out, std::int64_t count,
                std::int64_t step, std::int64_t terms_per_row = 1) {
  Loop none;
  none.merge();
  reduce_dimension(exec, name, op, x, out, {count, {0, count > 1 ? step : size_of(x.dtype)}}, none, terms_per_row);
}

// Each run along the longest dimension first, which leaves few of them, and then the best of their bests.
void find_position_in_runs(Exec exec, const char* name, Reduce op, const Tensor& x, const Tensor& out,
                           const Loop& all) {
  const Dim* along = std::ranges::max_element(all.dim, all.dim + all.rank, {}, &Dim::extent);
  Loop runs;
  Loop numbered_runs;
  runs.lead = numbered_runs.lead = kFollowInput;
  for (const Dim* dim = all.dim; dim < all.dim + all.rank; ++dim) {
    if (dim == along) continue;
    const std::int64_t step = runs.size * size_of(DType::i64);
    runs.add(dim->extent, {step, dim->stride[1]});
    numbered_runs.add(dim->extent, {step, dim->stride[1], dim->stride[0]});
  }
  runs.merge();
  numbered_runs.merge();
  Scratch scratch(exec, name);
  const std::int64_t* positions = scratch.take<std::int64_t>(runs.size);
  reduce_dimension(exec, name, op, x, vector_tensor(positions, runs.size), *along, runs);
  portable_best_of_runs(exec, {.name = name,
                               .op = op,
                               .x = x,
                               .positions = positions,
                               .runs = numbered_runs,
                               .along = {0, along->stride[1], along->stride[0]},
                               .out = reinterpret_cast<std::int64_t*>(out.data)});
}

void reduce_all(Exec exec, const char* name, Rule rule, const Tensor& x, const Tensor& out) {
  const Reduce op = rule.op;
  // Only a position depends on the order. Its row-major number, as an operand, keeps other orders from merging.
  Loop all;
  all.lead = kFollowInput;
  for (int axis = x.rank - 1; axis >= 0; --axis) {
    all.add(x.extent[axis], {finds_position(op) ? all.size : 0, byte_stride(x, axis)});
  }
  all.merge();
  // The product of a run may leave the range that the whole product is in.
  const bool needs_one_run = rule.is_statistic() || (all.rank > 1 && may_leave_range(op, x.dtype));
  if (needs_one_run) return find_statistic_of_all(exec, name, rule, x, out, all);
  if (all.rank <= 1 || all.size == 0) return reduce_run(exec, name, op, x, out, all.size, all.dim[0].stride[1]);
  if (finds_position(op)) return find_position_in_runs(exec, name, op, x, out, all);

  Scratch scratch(exec, name);
  // Each run of x first, and then their results.
  const DType dtype = finds_extreme(op) ? out.dtype : computed(out.dtype);
  // The results of very short runs would be larger than x, so the longest dimension goes first then.
  if (all.dim[0].extent * size_of(x.dtype) < 2 * size_of(dtype)) {
    std::swap(all.dim[0], *std::ranges::max_element(all.dim, all.dim + all.rank, {}, &Dim::extent));
  }
  Loop runs;
  runs.lead = kFollowInput;
  for (int d = 1; d < all.rank; ++d) runs.add(all.dim[d].extent, {runs.size * size_of(dtype), all.dim[d].stride[1]});
  runs.merge();
  const Tensor results = vector_tensor(scratch.take<std::byte>(runs.size * size_of(dtype)), dtype, runs.size);
  reduce_dimension(exec, name, op == Reduce::mean ? Reduce::sum : op, x, results, all.dim[0], runs);
  reduce_run(exec, name, op, results, out, runs.size, size_of(dtype), op == Reduce::mean ? all.dim[0].extent : 1);
}

void reduce_along(Exec exec, const char* name, Rule rule, const Tensor& x, const Tensor& out, int axis) {
  const bool keeps_axes = out.rank == x.rank;
  Loop others;
  others.lead = kFollowInput;
  for (int d = x.rank - 1; d >= 0; --d) {
    if (d != axis) others.add(x.extent[d], {byte_stride(out, d > axis && !keeps_axes ? d - 1 : d), byte_stride(x, d)});
  }
  others.merge();
  const Dim along{x.extent[axis], {0, byte_stride(x, axis)}};
  if (rule.is_statistic()) return find_statistic(exec, name, rule, x, out, along, others);
  reduce_dimension(exec, name, rule.op, x, out, along, others);
}

// Over all axes if `axis` is -1.
void reduce_numbers(Exec exec, const char* name, Rule rule, Tensor x, const Tensor& out, int axis) {
  std::optional<Scratch> scratch;
  if (out.dtype == DType::f64 && x.dtype != DType::f64) {
    rule.widens = use_simd(exec);
    if (!rule.widens) x = converted(exec, name, scratch.emplace(exec, name), x, {}, DType::f64);
  }
  in_types_of_the_kernels(exec, rule.op, {name, x, {}, out, {}}, [&](const Tensor& terms, const Tensor& results) {
    if (axis < 0) return reduce_all(exec, name, rule, terms, results);
    reduce_along(exec, name, rule, terms, results, axis);
  });
}

}  // namespace

Reduction::Reduction(const ListJob& job, Rule rule)
    : ListJob(job), Rule(rule), empty(empty_list_result(op, job.operand[0].dtype)) {
  for (ListOperand* of : {&operand[0], &operand[1]}) {
    if (decides(op)) of->dtype = DType::boolean;
  }
}

void reduce_each_list(Exec exec, const Reduction& job, const Tensor& rows, const Tensor& out) {
  if (job.lists.size == 0 || job.columns.size == 0) return;
  const bool is_plain = !job.is_statistic() && job.indices.data == nullptr && job.weights.data == nullptr;
  if (is_plain && job.lists.have_one_row_each()) {
    reach(Branch::lists_of_one_row);
    Tensor only = finds_position(job.op) ? scalar_tensor(out.dtype, 0) : rows_of(rows, job.lists.first, job.lists.last);
    Tensor results = out;
    if (!only.is_scalar) only.dtype = job.operand[1].dtype;
    results.dtype = job.operand[0].dtype;
    const bool is_copy = only.dtype == results.dtype && only.dtype != DType::boolean;
    return map(exec, job.name, is_copy ? MapOp::copy : MapOp::cast, results, {&only});
  }
  if (job.is_statistic() && job.lists.have_one_row_each() && use_simd(exec)) {
    constexpr std::int64_t kLongRun = 16;
    const Reduction of_one_row = as_one_row(job);
    // With skip_nan a list may count as empty, and host_short_axis knows only the results of an empty axis.
    if (!job.skips_nan && suits_short_axis(of_one_row)) return host_short_axis(exec, of_one_row);
    if (of_one_row.columns.dim[0].extent >= kLongRun) return run_reduction(exec, of_one_row);
  }
  if (!should_drop_empty(exec, job.lists)) return run_reduction(exec, job);
  NonEmpty some(exec, job.name, job.lists);
  spread_nonempty(exec, job.name, some, out, job.empty, [&](const Tensor& results) {
    Reduction of_some = job;
    of_some.lists = some.lists;
    of_some.operand[0] = by_list(results);
    of_some.operand[0].dtype = job.operand[0].dtype;
    of_some.columns = columns_of({&results, &rows}, kFollowInput);
    run_reduction(exec, of_some);
  });
}

void reduce_axis(Exec exec, Reduce op, const Tensor& x, const Tensor& out, ReduceOptions options) {
  const char* name = name_of(op);
  const Rule rule = checked_rule(name, op, x, options.skip_nan, options.correction);
  const int axis = options.axis ? check_axis(name, *options.axis, {"x", x}) : -1;
  const bool keeps_axes = out.rank == x.rank;
  std::int64_t shape[kMaxRank];
  std::int64_t* end = shape;
  for (int d = 0; d < x.rank; ++d) {
    const bool reduced = axis < 0 || d == axis;
    if (reduced && x.extent[d] == 0 && finds_extreme(op)) fail(name, "axis ", d, " of x is empty, so it has no ", name);
    if (!reduced || keeps_axes) *end++ = reduced ? 1 : x.extent[d];
  }
  check_shape(name, {"out", out}, {shape, end});
  check_memory(name, {"out", out}, {{"x", x}});
  if (x.words == 1) return reduce_numbers(exec, name, rule, x, out, axis);
  // The two parts of a complex number are two columns, where there is one axis to reduce.
  if (axis >= 0 || x.rank == 1) return reduce_numbers(exec, name, rule, in_words(x), in_words(out), std::max(axis, 0));
  for (const int part : {0, 1}) reduce_numbers(exec, name, rule, one_word(x, part), one_word(out, part), axis);
}

void reduce_to_host(Exec exec, Reduce op, const Tensor& x, DType dtype, void* result, ReduceOptions options) {
  Scratch scratch(exec, name_of(op));
  Tensor out = vector_tensor(exec.space == Space::device ? scratch.take<std::uint64_t>(x.words) : result, dtype, 1);
  out.rank = 0;
  out.words = x.words;
  reduce_axis(exec, op, x, out, options);
  if (exec.space == Space::device)
    copy_to_host(exec, name_of(op), result, out.data, static_cast<std::size_t>(x.words) * size_of(dtype));
}

void reduce_lists(Exec exec, Reduce op, const Tensor& values, const Level& lists, const Tensor& out,
                  const ListReduceOptions& options) {
  const char* name = jagged_name_of(op);
  check_rows(name, lists, {"values", values});
  check_columns(name, {"out", out}, lists.size, values);
  check_memory(name, exec, lists, {"out", out}, {{"values", values}});
  const Rule rule = checked_rule(name, op, values, options.skip_nan, options.correction);
  const auto reduce = [&](const Tensor& numbers, const Tensor& to, std::uint64_t empty) {
    const Linear call{name, numbers, UsedRows::of(lists), to, {}};
    in_types_of_the_kernels(exec, rule.op, call, [&](const Tensor& rows, const Tensor& results) {
      Reduction job({.name = name,
                     .lists = Lists::of(lists),
                     .operand = {by_list(results), by_row(rows)},
                     .columns = columns_of({&results, &rows}, kFollowInput)},
                    rule);
      job.empty = decides(op) ? std::min<std::uint64_t>(empty, 1) : empty;
      reduce_each_list(exec, job, rows, results);
    });
  };
  if (!options.empty) return reduce(in_words(values), in_words(out), empty_list_result(op, out.dtype));
  // That is the real part of a complex result.
  reduce(one_word(values, 0), one_word(out, 0), given_empty_result(name, out.dtype, *options.empty));
  if (values.words > 1) reduce(one_word(values, 1), one_word(out, 1), 0);
}

}  // namespace serrate::detail
