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

std::vector<Job> jobs_of_any_columns(const std::shared_ptr<Arguments>& a) {
  const Exec exec;
  const Index row = a->columns * kFloat;
  const Index values = a->rows * row, results = a->size * row, offsets = (a->size + 1) * kIndex;
  const Index kept = serrate::jagged_filter(exec, a->lists, a->mask).offsets().total();
  return {
      {"sum", values + offsets + results, [=] { serrate::jagged_sum(exec, a->values, a->lists, a->per_list); }},
      {"max", values + offsets + results, [=] { serrate::jagged_max(exec, a->values, a->lists, a->per_list); }},
      {"argmax", values + offsets + 2 * results, [=] { serrate::jagged_argmax(exec, a->values, a->lists, a->best); }},
      {"pool", values + a->rows * kFloat + offsets + results,
       [=] { serrate::jagged_pool(exec, a->values, a->lists, a->weights, a->per_list); }},
      {"embedding_bag", values + a->rows * kIndex + offsets + results,
       [=] { serrate::embedding_bag(exec, a->values, a->indices, a->lists, a->per_list, {.bounds = kTrusted}); }},
      {"cumsum", 2 * values + offsets, [=] { serrate::jagged_cumsum(exec, a->values, a->lists, a->per_row); }},
      {"softmax", 2 * values + offsets, [=] { serrate::jagged_softmax(exec, a->values, a->lists, a->per_row); }},
      {"log_softmax", 2 * values + offsets,
       [=] { serrate::jagged_log_softmax(exec, a->values, a->lists, a->per_row); }},
      {"softmax_backward", 3 * values + offsets,
       [=] { serrate::jagged_softmax_backward(exec, a->values, a->second, a->lists, a->per_row); }},
      {"dot", values + offsets + results + a->rows * kFloat,
       [=] { serrate::jagged_dot(exec, a->values, a->lists, a->per_list, a->one_per_row); }},
      {"filter", a->rows + 2 * kept * row + 2 * offsets,
       [=] {
         a->plan = serrate::jagged_filter(exec, a->lists, a->mask);
         serrate::jagged_apply(exec, a->plan, a->values, a->per_row);
       }},
  };
}

std::vector<Job> jobs_of_one_column(const std::shared_ptr<Arguments>& a) {
  const Exec exec;
  const View<float*> values = flat(a->values), out = flat(a->per_row);
  const Index bytes = a->rows * kFloat, offsets = (a->size + 1) * kIndex;
  constexpr Index kTop = 10;
  const Index kept = serrate::jagged_head(exec, a->lists, kTop).offsets().total();
  return {
      {"sort", 2 * bytes + offsets, [=] { serrate::jagged_sort(exec, values, a->lists, out); }},
      {"argsort", 2 * bytes + offsets, [=] { serrate::jagged_argsort(exec, values, a->lists, a->positions); }},
      {"top_10", bytes + kept * kIndex + 2 * offsets,
       [=] { a->plan = serrate::jagged_top_k(exec, values, a->lists, kTop); }},
      {"from_lengths", 2 * offsets, [=] { a->made = serrate::Offsets::from_lengths(exec, a->lengths); }},
  };
}

// These have no use for lists.
std::vector<Job> jobs_on_keys(const std::shared_ptr<Arguments>& a) {
  const Exec exec;
  const Index values = a->rows * a->columns * kFloat, keys = a->rows * kIndex;
  const auto add = [=](const View<Index*>& indices) {
    serrate::index_add(exec, a->values, indices, a->per_row, {.bounds = kTrusted});
  };
  std::vector<Job> jobs = {{"index_add", 3 * values + keys, [=] { add(a->indices); }},
                           {"index_add_one_key", values + keys, [=] { add(a->zeros); }}};
  if (a->columns > 1) return jobs;
  jobs.push_back({"bincount", keys + kBins * kIndex, [=] { serrate::bincount(exec, a->keys, a->counts); }});
  jobs.push_back({"bincount_one_key", keys + kBins * kIndex, [=] { serrate::bincount(exec, a->zeros, a->counts); }});
  return jobs;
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
  std::vector<Job> jobs = jobs_of_any_columns(a);
  if (problem.columns == 1) std::ranges::move(jobs_of_one_column(a), std::back_inserter(jobs));
  if (a->size == 1) std::ranges::move(jobs_on_keys(a), std::back_inserter(jobs));
  const View<char*> room("copies", (std::ranges::max(jobs, {}, &Job::bytes).bytes / kAlignment + 1) * kAlignment);
  for (Job& job : jobs) {
    job.free_results = [a] {
      a->plan = {};
      a->made = {};
    };
    // CUB's results are compared with those that the job left, which the loops then overwrite.
    job.make_peers = [a, room, job] {
      std::vector<Peer> peers = a->columns == 1 ? cub_peers(job.op, *a) : std::vector<Peer>();
      std::ranges::move(hand_loops(job, a), std::back_inserter(peers));
      peers.push_back(plain_copy(room, job.bytes));
      return peers;
    };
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
