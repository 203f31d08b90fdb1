#include "engine/core/branches.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/steps.hpp"
#include "ops/scan/scan.hpp"

namespace serrate::detail {
namespace {

constexpr const char* kName = "jagged_attention";

// The kernels of the three separate ops, with the scores in scratch.
void attend_in_steps(Exec exec, const Factors& given, const Level& given_lists, const Tensor& queries,
                     const Tensor& out, double scale) {
  const DType dtype = computed(given.rows.dtype);
  FromRowZero shifted(exec, kName, given, given_lists);
  auto& [scratch, factors, lists] = shifted;
  const Tensor scores = blank_like(scratch, vector_tensor(nullptr, lists.last), dtype);
  dot_checked(exec, kName, factors, lists, queries, scores);
  if (scale != 1) {
    const Tensor by = scalar_tensor(dtype, floating_bits(dtype, scale));
    map(exec, kName, MapOp::mul, scores, {&scores, &by});
  }
  scan_as(exec, kName, Scan::softmax, scores, lists, scores);
  pool_checked(exec, kName, Reduce::sum, factors, lists, &scores, out);
}

void attend_one_head(Exec exec, const Factors& factors, const Level& lists, const Tensor& queries, const Tensor& out,
                     double scale) {
  const std::int64_t columns = out.extent[1];
  const bool has_contiguous_rows = factors.rows.stride[1] == 1 && queries.stride[1] == 1;
  const auto in_steps = [&](const Tensor& by, const Tensor& to) {
    attend_in_steps(exec, factors, lists, by, to, scale);
  };
  if (!use_simd(exec) || !has_contiguous_rows || columns < kNarrowestAttention || columns > kWidestAttention)
    return in_steps(queries, out);
  const RangeWatch watch;
  reach(Branch::attention_fused);
  host_attend(exec, product_of(kName, factors, lists, queries, out), scale);
  // Each step mends its own overflows, so the queries stay as they are.
  if (watch.overflowed()) mend_overflow(exec, {kName, queries, {}, out, {}, 1}, in_steps);
}

}  // namespace

void attend(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor& queries,
            const Tensor& out, AttentionOptions options) {
  GivenFactors given(exec, kName, rows, indices, lists, {"out", out});
  check_vectors(kName, *given, lists, {"queries", queries});
  check_shape(kName, {"out", out}, shape_of(queries));
  check_memory(kName, {"out", out}, {{"queries", queries}});
  const Factors& factors = given.with_checked_indices(exec, kName, lists, options.bounds);
  if (element_count(out) == 0) return;
  if (rows.rank == 2) return attend_one_head(exec, factors, lists, queries, out, options.scale);
  for (std::int64_t head = 0; head < out.extent[1]; ++head)
    attend_one_head(exec, factors.head(head), lists, part_of(queries, 1, head), part_of(out, 1, head), options.scale);
}

}  // namespace serrate::detail
