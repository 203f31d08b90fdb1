#pragma once

#include <serrate/serrate.hpp>

template <class Data>
using Rows = Kokkos::View<Data, Kokkos::LayoutRight>;

// For each user, the embeddings of the last 512 ids in the history, weighted by the softmax of their products with the
// user's query. An empty history gives 0.
inline void attend(const Kokkos::DefaultExecutionSpace& exec, const Rows<const serrate::bfloat16**>& table,
                   const Rows<const std::int64_t*>& ids, const serrate::Offsets& histories,
                   const Rows<const serrate::bfloat16**>& queries, const Rows<serrate::bfloat16**>& out) {
  const serrate::Plan recent = serrate::jagged_tail(exec, histories, 512);
  const serrate::Offsets& lists = recent.offsets();
  const auto fresh = Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "attend");
  const Rows<std::int64_t*> kept(fresh, lists.total());

  serrate::jagged_apply(exec, recent, ids, kept);
  serrate::jagged_attention(exec, table, kept, lists, queries, out);
}
