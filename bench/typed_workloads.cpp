// The patterns, the calls that build lists, the ADL queries and the examples' whole jobs.

#include <algorithm>
#include <bit>

#include "bench/typed/typed.hpp"
#include "bench/workloads.hpp"
#include "reference/offsets.hpp"
#include "testing/events.hpp"
#include "testing/jobs.hpp"

namespace bench {
namespace {

using Lengths = Shape (*)(std::int64_t times);

// As of particles in a liquid.
Shape even_lengths(std::int64_t times) { return poisson_lengths(40'000 * times, 50); }

// The first list holds nine tenths of the rows.
Shape one_huge_list(std::int64_t times) {
  Shape lengths = poisson_lengths(40'000 * times, 5);
  lengths[0] = 1'800'000 * times;
  return lengths;
}

Shape short_lengths(std::int64_t times) { return poisson_lengths(kMillion * times, 2); }
Shape lengths_to_127(std::int64_t times) { return uniform_lengths(31'500 * times, 128); }

Call adl_call(const Op& op, const adl::EventColumns& events) {
  Call call = op.start(Type::f32);
  const auto add = [&]<class T>(const std::vector<T>& column) {
    Array array{std::is_same_v<T, int> ? Type::i32 : Type::f32, {std::ssize(column)}};
    for (const T value : column) array.bits.push_back(std::bit_cast<std::uint32_t>(value));
    call.add(std::to_string(call.inputs.size()), std::move(array));
  };
  for (const adl::ParticleColumns* kind : {&events.jets, &events.muons, &events.electrons}) {
    for (const auto* column : {&kind->pt, &kind->eta, &kind->phi, &kind->mass}) add(*column);
    kind == &events.jets ? add(kind->btag) : add(kind->charge);
    call.add(std::to_string(call.inputs.size()), vector_of(Type::i64, reference::from_lengths(kind->lengths)),
             Role::offsets);
  }
  add(events.met);
  add(events.met_phi);
  call.add_output({Type::f64, {typed::kAdlResults}});
  return call;
}

}  // namespace

std::vector<Workload> adl_workloads(const std::string& variant,
                                    const std::function<adl::EventColumns(std::int64_t)>& make_events) {
  std::vector<Workload> all;
  for (int query = 3; query <= 8; ++query) {
    const Op& op = op_named("adl" + std::to_string(query));
    all.push_back(uncounted(growing(op.name + "/" + variant, [=, &op](std::int64_t times) {
      return adl_call(op, make_events(2 * kMillion * times));
    })));
  }
  return all;
}

void add_typed_workloads(std::vector<Workload>& all) {
  all.push_back(
      uncounted(growing("attention/4096", [](std::int64_t times) { return attention_job(4096 * times, 100'000); })));
  all.push_back({"dimuon/1e5", [] { return dimuon_job(100'000); }});
  all.push_back(uncounted({"dimuon/1e7", [] { return dimuon_job(kMillion); }, 10}));
  const auto add = [&](const std::string& op, const std::string& variant, Lengths lengths) {
    all.push_back(growing(op + "/" + variant,
                          [=](std::int64_t times) { return op_named(op).recipe(Type::f32, lengths(times)).call(); }));
  };
  const auto add_keys = [&](const std::string& op, const std::string& variant, std::int64_t count) {
    all.push_back(growing(op + "/" + variant, [=](std::int64_t times) {
      Recipe recipe = op_named(op).recipe(Type::f32, 4 * kMillion * times);
      recipe.keys = count;
      return recipe.call();
    }));
  };
  for (const char* op : {"force_sum", "sparse_product", "jagged_transform_reduce"}) {
    add(op, "even", even_lengths);
    add(op, "one_huge", one_huge_list);
  }
  for (const char* op : {"jagged_scan", "jagged_for_each", "filter_by_test", "jagged_transform"}) {
    add(op, "1d", lengths_to_127);
    add(op, "short", short_lengths);
  }
  add("transform", "1d", lengths_to_127);
  add("transform_reduce", "1d", lengths_to_127);
  add("jagged_transpose", "even", even_lengths);
  add("jagged_unique", "1d", lengths_to_127);
  add("rebased", "short", short_lengths);
  add_keys("group_by_key", "4e6_into_1e3", 1000);
  add_keys("group_by_key", "4e6_into_1e5", 100'000);
  add_keys("bincount", "4e6_into_1e3", 1000);
  add_keys("weighted_bincount", "4e6_hot_key", 1000);
  add_keys("from_runs", "4e6", 2);
  std::ranges::move(adl_workloads("2e6", drawn_events), std::back_inserter(all));
}

}  // namespace bench
