#include "bench/cub/jobs.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include <serrate/serrate.hpp>

#include "bench/cub/peers.hpp"
#include "testing/random.hpp"

namespace bench::beside_cub {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Kokkos::View;
using Matrix = View<float**, Kokkos::LayoutStride>;

constexpr Index kFloat = sizeof(float), kIndex = sizeof(Index);

template <class T, class Draw>
View<T*> drawn(Index count, const Draw& draw) {
  const View<T*, Kokkos::HostSpace> host("drawn", count);
  for (Index i = 0; i < count; ++i) host[i] = static_cast<T>(draw(i));
  return Kokkos::create_mirror_view_and_copy(Exec::memory_space(), host);
}

// The arguments of all jobs.
struct Arguments {
  explicit Arguments(const Problem& problem) : problem(problem) {}

  Problem problem;
  testbed::Random random{1};
  std::vector<View<float*>> owned;

  Index size = std::ssize(problem.lengths);
  Index columns = problem.columns;
  View<Index*> lengths = drawn<Index>(size, [this](Index list) { return problem.lengths[list]; });
  serrate::Offsets lists = serrate::Offsets::from_lengths(Exec(), lengths);
  Index rows = lists.total();

  Matrix values = matrix(rows), second = matrix(rows), per_row = matrix(rows), per_list = matrix(size);
  View<float*> weights = floats(rows), one_per_row = floats(rows);
  View<Index*> indices = drawn<Index>(rows, [this](Index) { return random.below(rows); });
  View<bool*> mask = drawn<bool>(rows, [this](Index) { return random.below(2); });
  View<Index*> best_rows{"best", static_cast<std::size_t>(size* columns)};
  View<std::int32_t*> positions{"positions", static_cast<std::size_t>(rows)};
  serrate::Plan plan;
  serrate::Offsets made;

  View<float*> floats(Index count) {
    return owned.emplace_back(drawn<float>(count, [this](Index) { return random.between(-1, 1); }));
  }
  Kokkos::LayoutStride layout(Index count) const {
    const auto down = static_cast<std::size_t>(count), across = static_cast<std::size_t>(columns);
    return problem.is_layout_left ? Kokkos::LayoutStride(down, 1, across, down)
                                  : Kokkos::LayoutStride(down, across, across, 1);
  }
  Matrix matrix(Index count) { return Matrix(floats(count * columns).data(), layout(count)); }
};

View<float*> first_column(const Matrix& matrix) { return View<float*>(matrix.data(), matrix.extent(0)); }

std::vector<Job> jobs_of_any_columns(const std::shared_ptr<Arguments>& a) {
  const Exec exec;
  const Index row = a->columns * kFloat;
  const Index values = a->rows * row, results = a->size * row, offsets = (a->size + 1) * kIndex;
  const Index kept = serrate::jagged_filter(exec, a->lists, a->mask).offsets().total();
  const View<Index**, Kokkos::LayoutStride> best(a->best_rows.data(), a->layout(a->size));
  constexpr serrate::Bounds kTrusted = serrate::Bounds::trusted;
  return {
      {"sum", values + offsets + results, [=] { serrate::jagged_sum(exec, a->values, a->lists, a->per_list); }},
      {"max", values + offsets + results, [=] { serrate::jagged_max(exec, a->values, a->lists, a->per_list); }},
      {"argmax", values + offsets + 2 * results, [=] { serrate::jagged_argmax(exec, a->values, a->lists, best); }},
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
      {"index_add", 3 * values + a->rows * kIndex,
       [=] { serrate::index_add(exec, a->values, a->indices, a->per_row, {.bounds = kTrusted}); }},
  };
}

std::vector<Job> jobs_of_one_column(const std::shared_ptr<Arguments>& a) {
  const Exec exec;
  const View<float*> values = first_column(a->values), out = first_column(a->per_row);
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

}  // namespace

std::vector<Job> jobs_on(const Problem& problem) {
  const auto a = std::make_shared<Arguments>(problem);
  std::vector<Job> jobs = jobs_of_any_columns(a);
  if (problem.columns == 1) std::ranges::move(jobs_of_one_column(a), std::back_inserter(jobs));
  for (Job& job : jobs) {
    job.free_results = [a] {
      a->plan = {};
      a->made = {};
    };
    if (problem.columns > 1) continue;
    job.peers = cub_peers(job.op, {.values = first_column(a->values),
                                   .offsets = a->lists.view<Index, Exec::memory_space>(),
                                   .mask = a->mask,
                                   .per_list = first_column(a->per_list),
                                   .per_row = first_column(a->per_row),
                                   .positions = a->positions});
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
