#pragma once

// The gradients of the products. Each takes the arguments of the forward call, and then `gradient`, which has the shape
// of that call's `out`. They write their outputs, and do not add to them. They take heads as the forward calls do.

#include <cstdint>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {
namespace detail {

template <class Exec, class Table, class Indices, class Gradient, class Ids, class Rows>
std::int64_t call_bag_gradient(const Exec& exec, const Table& table, const Indices& indices, const Offsets& lists,
                               const Tensor* weights, const Gradient& gradient, const Ids& ids, const Rows& rows,
                               BagOptions options) {
  require_Floating<Table>();
  require_sum_of<Table, Gradient>();
  require_sum_of<Table, Rows>();
  const Region region("embedding_bag_backward");
  return bag_gradient(erase_exec(exec), input<Exec>(table), index_input<Exec>(indices), level_of(lists), weights,
                      input<Exec>(gradient), index_output<Exec>(ids), output<Exec>(rows), options);
}

}  // namespace detail

/// The gradient of embedding_bag's table, for just the rows that were looked up. It returns their number n, and writes
/// them in ascending order to the first n of `ids`, and their gradients to the first n of `rows`. Room for the number
/// of indices, or of the table's rows, is always enough. Only `max` reads the table, and gives each column's gradient
/// to the first of its largest. Blocks.
template <detail::Instance Exec, detail::AnyView Table, detail::AnyView Indices, detail::AnyView Gradient,
          detail::AnyView Ids, detail::AnyView Rows>
[[nodiscard]] std::int64_t embedding_bag_backward(const Exec& exec, const Table& table, const Indices& indices,
                                                  const Offsets& lists, const Gradient& gradient, const Ids& ids,
                                                  const Rows& rows, BagOptions options = {}) {
  return detail::call_bag_gradient(exec, table, indices, lists, nullptr, gradient, ids, rows, options);
}

/// The same, with a weight per index. It is also the gradient of embedding_dot's table: pass that op's gradient as the
/// weights, and its vectors as `gradient`.
template <detail::Instance Exec, detail::AnyView Table, detail::AnyView Indices, detail::AnyView Weights,
          detail::AnyView Gradient, detail::AnyView Ids, detail::AnyView Rows>
[[nodiscard]] std::int64_t embedding_bag_backward(const Exec& exec, const Table& table, const Indices& indices,
                                                  const Offsets& lists, const Weights& weights,
                                                  const Gradient& gradient, const Ids& ids, const Rows& rows,
                                                  BagOptions options = {}) {
  detail::require_sum_of<Table, Weights>();
  const detail::Tensor factors = detail::input<Exec>(weights);
  return detail::call_bag_gradient(exec, table, indices, lists, &factors, gradient, ids, rows, options);
}

/// The gradient of embedding_bag's weights: out[i] = table[indices[i], :] . gradient[b, :] for each row i of list b. A
/// mean divides it by the list's length, and a padding index gets 0. Under Bounds::check it blocks.
template <detail::Instance Exec, detail::AnyView Table, detail::AnyView Indices, detail::AnyView Gradient,
          detail::AnyView Out>
void embedding_bag_weights_backward(const Exec& exec, const Table& table, const Indices& indices, const Offsets& lists,
                                    const Gradient& gradient, const Out& out, BagOptions options = {}) {
  detail::require_Floating<Table>();
  detail::require_one_type<Table, Gradient>();
  detail::require_sum_of<Table, Out>();
  const detail::Region region("embedding_bag_weights_backward");
  detail::bag_weights_gradient(detail::erase_exec(exec), detail::input<Exec>(table), detail::index_input<Exec>(indices),
                               detail::level_of(lists), detail::input<Exec>(gradient), detail::output<Exec>(out),
                               options);
}

/// The gradients of jagged_pool's values [N, D] and weights [N]. All Views have one type.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Weights, detail::AnyView Gradient,
          detail::AnyView OfValues, detail::AnyView OfWeights>
void jagged_pool_backward(const Exec& exec, const Values& values, const Offsets& lists, const Weights& weights,
                          const Gradient& gradient, const OfValues& values_gradient,
                          const OfWeights& weights_gradient) {
  detail::require_Floating<Values>();
  detail::require_one_type<Values, Weights, Gradient, OfValues, OfWeights>();
  const detail::Region region("jagged_pool_backward");
  detail::pool_gradients(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                         detail::input<Exec>(weights), detail::input<Exec>(gradient),
                         detail::output<Exec>(values_gradient), detail::output<Exec>(weights_gradient));
}

/// The gradients of jagged_dot's values [N, D] and vectors [B, D]. All Views have one type.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Vectors, detail::AnyView Gradient,
          detail::AnyView OfValues, detail::AnyView OfVectors>
void jagged_dot_backward(const Exec& exec, const Values& values, const Offsets& lists, const Vectors& vectors,
                         const Gradient& gradient, const OfValues& values_gradient, const OfVectors& vectors_gradient) {
  detail::require_Floating<Values>();
  detail::require_one_type<Values, Vectors, Gradient, OfValues, OfVectors>();
  const detail::Region region("jagged_dot_backward");
  detail::dot_gradients(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                        detail::input<Exec>(vectors), detail::input<Exec>(gradient),
                        detail::output<Exec>(values_gradient), detail::output<Exec>(vectors_gradient));
}

}  // namespace serrate
