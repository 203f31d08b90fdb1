// The dense reductions, whose axis becomes lists of one length.

#include <algorithm>
#include <optional>

#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/core/tuning.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/reduce/rules.hpp"
#include "ops/reduce/sum_types.hpp"

namespace serrate::detail {
namespace {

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
void reduce_dimension(Exec exec, const char* name, Rule rule, const Tensor& x, const Tensor& out, const Dim& axis,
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
                rule);
  job.terms_per_row = terms_per_row;
  job.empty = empty_axis_result(rule.op, out.dtype);
  run_reduction(exec, job);
}

void reduce_run(Exec exec, const char* name, Rule rule, const Tensor& x, const Tensor& out, std::int64_t count,
                std::int64_t step, std::int64_t terms_per_row = 1) {
  Loop none;
  none.merge();
  reduce_dimension(exec, name, rule, x, out, {count, {0, count > 1 ? step : size_of(x.dtype)}}, none, terms_per_row);
}

// For a result that cannot be joined from those of runs.
void reduce_a_copy(Exec exec, const char* name, Rule rule, const Tensor& x, const Tensor& out) {
  Scratch scratch(exec, name);
  auto* memory = scratch.take<std::byte>(element_count(x) * size_of(x.dtype));
  const Tensor run =
      finds_position(rule.op) ? packed_like(x, memory, x.dtype) : packed_in_its_order(x, memory, x.dtype);
  map(exec, name, MapOp::copy, run, {&x});
  reduce_run(exec, name, rule, run, out, element_count(x), size_of(x.dtype));
}

// Each run along the longest dimension first, which leaves few of them, and then the best of their bests.
void find_position_in_runs(Exec exec, const char* name, Rule rule, const Tensor& x, const Tensor& out,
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
  reduce_dimension(exec, name, rule, x, vector_tensor(positions, runs.size), *along, runs);
  portable_best_of_runs(exec, {.name = name,
                               .op = rule.op,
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
  if (all.rank <= 1 || all.size == 0) return reduce_run(exec, name, rule, x, out, all.size, all.dim[0].stride[1]);
  // The product of a run may leave the range that the whole product is in.
  if (rule.is_statistic() || may_leave_range(op, x.dtype)) return reduce_a_copy(exec, name, rule, x, out);
  if (finds_position(op)) return find_position_in_runs(exec, name, rule, x, out, all);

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
  reduce_dimension(exec, name, op == Reduce::mean ? Rule{kSum} : rule, x, results, all.dim[0], runs);
  reduce_run(exec, name, rule, results, out, runs.size, size_of(dtype), op == Reduce::mean ? all.dim[0].extent : 1);
}

void reduce_along(Exec exec, const char* name, Rule rule, const Tensor& x, const Tensor& out, int axis) {
  const bool keeps_axes = out.rank == x.rank;
  Loop others;
  others.lead = kFollowInput;
  for (int d = x.rank - 1; d >= 0; --d) {
    if (d != axis) others.add(x.extent[d], {byte_stride(out, d > axis && !keeps_axes ? d - 1 : d), byte_stride(x, d)});
  }
  others.merge();
  reduce_dimension(exec, name, rule, x, out, {x.extent[axis], {0, byte_stride(x, axis)}}, others);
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

void reduce_axis(Exec exec, ReduceOp chosen, const Tensor& x, const Tensor& out, ReduceOptions options) {
  const Reduce op = chosen.op;
  const char* name = name_of(op);
  const Rule rule = checked_rule(name, chosen, x, options.skip_nan, options.correction);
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

void reduce_to_host(Exec exec, ReduceOp chosen, const Tensor& x, DType dtype, void* result, ReduceOptions options) {
  const Reduce op = chosen.op;
  Scratch scratch(exec, name_of(op));
  Tensor out = vector_tensor(exec.space == Space::device ? scratch.take<std::uint64_t>(x.words) : result, dtype, 1);
  out.rank = 0;
  out.words = x.words;
  reduce_axis(exec, chosen, x, out, options);
  if (exec.space == Space::device)
    copy_to_host(exec, name_of(op), result, out.data, static_cast<std::size_t>(x.words) * size_of(dtype));
}

}  // namespace serrate::detail
