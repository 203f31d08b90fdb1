#include "bench/cub/jobs.hpp"

#include <algorithm>
#include <memory>

#include "bench/cub/arguments.hpp"
#include "bench/cub/loops.hpp"
#include "bench/cub/peers.hpp"

namespace bench::beside_cub {
namespace {

constexpr Index kFloat = sizeof(float), kIndex = sizeof(Index);
constexpr serrate::Bounds kTrusted = serrate::Bounds::trusted;

struct Op {
  std::string name;
  Index bytes;
  std::function<void()> run;
  HandLoop loop = {};
  CubCalls cub = nullptr;
};

std::vector<Op> ops_of_any_columns(const std::shared_ptr<Arguments>& a) {
  const Exec exec;
  const Index row = a->columns * kFloat;
  const Index values = a->rows * row, results = a->size * row, offsets = (a->size + 1) * kIndex;
  const Index kept = serrate::jagged_filter(exec, a->lists, a->mask).offsets().total();
  const Index longest = a->lists.max_length();
  const View<float*> per_list = flat(a->per_list), per_row = flat(a->per_row);
  return {
      {"sum", values + offsets + results, [=] { serrate::jagged_sum(exec, a->values, a->lists, a->per_list); },
       HandLoop{per_list, longest, loops::sum}, cub_calls().sum},
      {"max", values + offsets + results, [=] { serrate::jagged_max(exec, a->values, a->lists, a->per_list); },
       HandLoop{per_list, 0, loops::max}},
      {"argmax", values + offsets + 2 * results, [=] { serrate::jagged_argmax(exec, a->values, a->lists, a->best); },
       HandLoop{a->best_rows, 0, loops::argmax}},
      {"pool", values + a->rows * kFloat + offsets + results,
       [=] { serrate::jagged_pool(exec, a->values, a->lists, a->weights, a->per_list); },
       HandLoop{per_list, longest, loops::pool}},
      {"embedding_bag", values + a->rows * kIndex + offsets + results,
       [=] { serrate::embedding_bag(exec, a->values, a->indices, a->lists, a->per_list, {.bounds = kTrusted}); },
       HandLoop{per_list, longest, loops::embedding_bag}},
      {"cumsum", 2 * values + offsets, [=] { serrate::jagged_cumsum(exec, a->values, a->lists, a->per_row); },
       HandLoop{per_row, longest, loops::cumsum}, cub_calls().cumsum},
      {"softmax", 2 * values + offsets, [=] { serrate::jagged_softmax(exec, a->values, a->lists, a->per_row); },
       HandLoop{per_row, 0, loops::softmax}},
      {"log_softmax", 2 * values + offsets, [=] { serrate::jagged_log_softmax(exec, a->values, a->lists, a->per_row); },
       HandLoop{per_row, 1, loops::log_softmax}},
      {"softmax_backward", 3 * values + offsets,
       [=] { serrate::jagged_softmax_backward(exec, a->values, a->second, a->lists, a->per_row); },
       HandLoop{per_row, longest, loops::softmax_backward}},
      {"dot", values + offsets + results + a->rows * kFloat,
       [=] { serrate::jagged_dot(exec, a->values, a->lists, a->per_list, a->one_per_row); },
       HandLoop{a->one_per_row, a->columns * longest, loops::dot}},
      {"filter", a->rows + 2 * kept * row + 2 * offsets,
       [=] {
         a->plan = serrate::jagged_filter(exec, a->lists, a->mask);
         serrate::jagged_apply(exec, a->plan, a->values, a->per_row);
       },
       HandLoop{per_row, 0, loops::filter}, cub_calls().filter},
  };
}

std::vector<Op> ops_of_one_column(const std::shared_ptr<Arguments>& a) {
  const Exec exec;
  const View<float*> values = flat(a->values), out = flat(a->per_row);
  const Index bytes = a->rows * kFloat, offsets = (a->size + 1) * kIndex;
  constexpr Index kTop = 10;
  const Index kept = serrate::jagged_head(exec, a->lists, kTop).offsets().total();
  return {
      {"sort", 2 * bytes + offsets, [=] { serrate::jagged_sort(exec, values, a->lists, out); }, HandLoop(),
       cub_calls().sort},
      {"argsort", 2 * bytes + offsets, [=] { serrate::jagged_argsort(exec, values, a->lists, a->positions); },
       HandLoop(), cub_calls().argsort},
      {"top_10", bytes + kept * kIndex + 2 * offsets,
       [=] { a->plan = serrate::jagged_top_k(exec, values, a->lists, kTop); }},
      {"from_lengths", 2 * offsets, [=] { a->made = serrate::Offsets::from_lengths(exec, a->lengths); }},
  };
}

// These have no use for lists.
std::vector<Op> ops_on_keys(const std::shared_ptr<Arguments>& a) {
  const Exec exec;
  const Index values = a->rows * a->columns * kFloat, keys = a->rows * kIndex;
  const auto add = [=](const std::string& name, Index bytes, const View<Index*>& indices, Index terms) {
    return Op{name, bytes, [=] { serrate::index_add(exec, a->values, indices, a->per_row, {.bounds = kTrusted}); },
              HandLoop{.out = flat(a->per_row), .terms = terms, .with_atomics = loops::index_add, .keys = indices}};
  };
  const auto count = [=](const std::string& name, const View<Index*>& bins, CubCalls cub) {
    return Op{name, keys + kBins * kIndex, [=] { serrate::bincount(exec, bins, a->counts); },
              HandLoop{.out = a->counts, .with_atomics = loops::bincount, .keys = bins}, cub};
  };
  std::vector<Op> ops = {add("index_add", 3 * values + keys, a->indices, 16),
                         add("index_add_one_key", values + keys, a->zeros, a->rows)};
  if (a->columns > 1) return ops;
  ops.push_back(count("bincount", a->keys, cub_calls().bincount));
  ops.push_back(count("bincount_one_key", a->zeros, cub_calls().bincount_one_key));
  return ops;
}

// It moves as many bytes as the job must: half of them in, and half out.
Peer plain_copy(const View<char*>& room, Index bytes) {
  const View<char*> from(room.data(), bytes / 2), to(room.data() + room.size() / 2, bytes / 2);
  return {"copy", [room, from, to] { Kokkos::deep_copy(Exec(), to, from); }};
}

}  // namespace

std::vector<Job> jobs_on(const Problem& problem) {
  constexpr Index kAlignment = 512;
  serrate::release_scratch(Exec());
  const auto a = std::make_shared<Arguments>(problem);
  std::vector<Op> ops = ops_of_any_columns(a);
  if (problem.columns == 1) std::ranges::move(ops_of_one_column(a), std::back_inserter(ops));
  if (a->size == 1) std::ranges::move(ops_on_keys(a), std::back_inserter(ops));
  const View<char*> room("copies", (std::ranges::max(ops, {}, &Op::bytes).bytes / kAlignment + 1) * kAlignment);
  const auto free_results = [a] {
    a->plan = {};
    a->made = {};
  };
  std::vector<Job> jobs;
  for (const Op& op : ops) {
    // CUB's results are compared with those that the job left, which the loops then overwrite.
    const auto make_peers = [a, room, op] {
      std::vector<Peer> peers = op.cub && a->columns == 1 ? op.cub(*a) : std::vector<Peer>();
      std::ranges::move(hand_loops(op.loop, op.run, a), std::back_inserter(peers));
      peers.push_back(plain_copy(room, op.bytes));
      return peers;
    };
    jobs.push_back({op.name, op.bytes, op.run, free_results, make_peers});
  }
  return jobs;
}

void run_as_region(const std::string& name, const std::function<void()>& work) {
  Kokkos::Profiling::pushRegion(name);
  work();
  Kokkos::Profiling::popRegion();
  Exec().fence();
}

}  // namespace bench::beside_cub
