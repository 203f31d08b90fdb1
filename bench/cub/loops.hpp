#pragma once

// The loops that a Kokkos programmer writes for a GPU. They write where Serrate's calls do.

#include <memory>
#include <variant>

#include "bench/cub/arguments.hpp"

namespace bench::beside_cub {

using ListLoop = void(const Arguments&, int lanes);
using AtomicLoop = void(const Arguments&, const View<Index*>& keys);

namespace loops {
ListLoop sum, max, argmax, pool, embedding_bag, cumsum, softmax, log_softmax, softmax_backward, dot, filter;
AtomicLoop index_add, bincount;
}  // namespace loops

struct HandLoop {
  std::variant<View<float*>, View<Index*>> out = {};
  Index terms = 0;  // the most that it adds into one element
  ListLoop* by_lists = nullptr;
  AtomicLoop* with_atomics = nullptr;
  View<Index*> keys = {};
};

// None with a thread or warp per list if one would take over 2^20 rows.
std::vector<Peer> hand_loops(const HandLoop& loop, const std::function<void()>& ours,
                             const std::shared_ptr<Arguments>& a);

}  // namespace bench::beside_cub
