#pragma once

// Sums of products per list, in floating types. They accumulate in float, or in double for double, and round once.
// With 16-bit inputs, `out` and the weights may be float.
//
// Pooling, the dot products and attention also take H heads, as axis 1 of every operand: values [N, H, D] go with
// weights [N, H] and with vectors or queries [B, H, D].

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// out[b, ...] = the sum of weights[i] * values[i, ...] over the rows i of list b. An empty list gives 0.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Weights, detail::AnyView Out>
void jagged_pool(const Exec& exec, const Values& values, const Offsets& lists, const Weights& weights, const Out& out) {
  detail::require_Floating<Values>();
  detail::require_sum_of<Values, Weights>();
  detail::require_sum_of<Values, Out>();
  const detail::Region region("jagged_pool");
  const detail::Tensor factors = detail::input<Exec>(weights);
  detail::pool(detail::erase_exec(exec), detail::input<Exec>(values), nullptr, detail::level_of(lists), &factors,
               detail::output<Exec>(out), {});
}

/// out[b, ...] = the sum of table[indices[i], ...] over the rows i of list b. Under Bounds::check it blocks.
template <detail::Instance Exec, detail::AnyView Table, detail::AnyView Indices, detail::AnyView Out>
void embedding_bag(const Exec& exec, const Table& table, const Indices& indices, const Offsets& lists, const Out& out,
                   BagOptions options = {}) {
  detail::require_Floating<Table>();
  detail::require_sum_of<Table, Out>();
  const detail::Region region("embedding_bag");
  const detail::Tensor rows = detail::index_input<Exec>(indices);
  detail::pool(detail::erase_exec(exec), detail::input<Exec>(table), &rows, detail::level_of(lists), nullptr,
               detail::output<Exec>(out), options);
}

/// The same, with a weight per index.
template <detail::Instance Exec, detail::AnyView Table, detail::AnyView Indices, detail::AnyView Weights,
          detail::AnyView Out>
void embedding_bag(const Exec& exec, const Table& table, const Indices& indices, const Offsets& lists,
                   const Weights& weights, const Out& out, BagOptions options = {}) {
  detail::require_Floating<Table>();
  detail::require_sum_of<Table, Weights>();
  detail::require_sum_of<Table, Out>();
  const detail::Region region("embedding_bag");
  const detail::Tensor rows = detail::index_input<Exec>(indices);
  const detail::Tensor factors = detail::input<Exec>(weights);
  detail::pool(detail::erase_exec(exec), detail::input<Exec>(table), &rows, detail::level_of(lists), &factors,
               detail::output<Exec>(out), options);
}

/// out[i] = values[i, :] . vectors[b, :] for each row i of list b.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Vectors, detail::AnyView Out>
void jagged_dot(const Exec& exec, const Values& values, const Offsets& lists, const Vectors& vectors, const Out& out) {
  detail::require_Floating<Values>();
  detail::require_one_type<Values, Vectors>();
  detail::require_sum_of<Values, Out>();
  const detail::Region region("jagged_dot");
  detail::jagged_dot(detail::erase_exec(exec), detail::input<Exec>(values), nullptr, detail::level_of(lists),
                     detail::input<Exec>(vectors), detail::output<Exec>(out), Bounds::check);
}

/// out[i] = table[indices[i], :] . vectors[b, :], without a copy of the rows. Under Bounds::check it blocks.
template <detail::Instance Exec, detail::AnyView Table, detail::AnyView Indices, detail::AnyView Vectors,
          detail::AnyView Out>
void embedding_dot(const Exec& exec, const Table& table, const Indices& indices, const Offsets& lists,
                   const Vectors& vectors, const Out& out, Bounds bounds = Bounds::check) {
  detail::require_Floating<Table>();
  detail::require_one_type<Table, Vectors>();
  detail::require_sum_of<Table, Out>();
  const detail::Region region("embedding_dot");
  const detail::Tensor rows = detail::index_input<Exec>(indices);
  detail::jagged_dot(detail::erase_exec(exec), detail::input<Exec>(table), &rows, detail::level_of(lists),
                     detail::input<Exec>(vectors), detail::output<Exec>(out), bounds);
}

/// out[b, :] = the rows of list b, weighted by the softmax of scale * (row . queries[b, :]) and summed. The scores and
/// weights stay in float, or in double for double. An empty list gives 0.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Queries, detail::AnyView Out>
void jagged_attention(const Exec& exec, const Values& values, const Offsets& lists, const Queries& queries,
                      const Out& out, AttentionOptions options = {}) {
  detail::require_Floating<Values>();
  detail::require_one_type<Values, Queries>();
  detail::require_sum_of<Values, Out>();
  const detail::Region region("jagged_attention");
  detail::attend(detail::erase_exec(exec), detail::input<Exec>(values), nullptr, detail::level_of(lists),
                 detail::input<Exec>(queries), detail::output<Exec>(out), options);
}

/// The same, where row i is table[indices[i], :]. Under Bounds::check it blocks.
template <detail::Instance Exec, detail::AnyView Table, detail::AnyView Indices, detail::AnyView Queries,
          detail::AnyView Out>
void jagged_attention(const Exec& exec, const Table& table, const Indices& indices, const Offsets& lists,
                      const Queries& queries, const Out& out, AttentionOptions options = {}) {
  detail::require_Floating<Table>();
  detail::require_one_type<Table, Queries>();
  detail::require_sum_of<Table, Out>();
  const detail::Region region("jagged_attention");
  const detail::Tensor rows = detail::index_input<Exec>(indices);
  detail::attend(detail::erase_exec(exec), detail::input<Exec>(table), &rows, detail::level_of(lists),
                 detail::input<Exec>(queries), detail::output<Exec>(out), options);
}

/// Each list of values [N, K] times its own matrix in [B, K, M], or all of them times one [K, M], into jagged [N, M].
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Matrices, detail::AnyView Out>
void jagged_dense_bmm(const Exec& exec, const Values& values, const Offsets& lists, const Matrices& matrices,
                      const Out& out) {
  detail::require_Floating<Values>();
  detail::require_one_type<Values, Matrices>();
  detail::require_sum_of<Values, Out>();
  const detail::Region region("jagged_dense_bmm");
  detail::jagged_dense_bmm(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                           detail::input<Exec>(matrices), detail::output<Exec>(out));
}

/// Each list of a [N, M], transposed, times the same list of b [N, P], into [B, M, P]. An empty list gives zeros.
/// An `out` [M, P] gets the sum over all lists, which is the gradient of a matrix that they share.
template <detail::Instance Exec, detail::AnyView A, detail::AnyView B, detail::AnyView Out>
void jagged_jagged_bmm(const Exec& exec, const A& a, const B& b, const Offsets& lists, const Out& out) {
  detail::require_Floating<A>();
  detail::require_one_type<A, B>();
  detail::require_sum_of<A, Out>();
  const detail::Region region("jagged_jagged_bmm");
  detail::jagged_jagged_bmm(detail::erase_exec(exec), detail::input<Exec>(a), detail::input<Exec>(b),
                            detail::level_of(lists), detail::output<Exec>(out));
}

}  // namespace serrate
