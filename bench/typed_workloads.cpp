// The patterns, the calls that build lists, and the ADL queries.

#include <algorithm>
#include <bit>
#include <bitset>

#include "bench/typed/typed.hpp"
#include "bench/workloads.hpp"
#include "reference/offsets.hpp"
#include "testing/events.hpp"

namespace bench {
namespace {

constexpr std::int64_t kDistinctValues = 100;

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

// For each row another list, at most 2,000 after its own.
Argument nearby_lists(const Shape& lengths, Random& random) {
  const std::int64_t reach = std::min<std::int64_t>(2000, std::ssize(lengths) - 1);
  Integers others;
  for (std::int64_t list = 0; list < std::ssize(lengths); ++list) {
    for (std::int64_t i = 0; i < lengths[list]; ++i)
      others.push_back((list + 1 + random.below(reach)) % std::ssize(lengths));
  }
  return {vector_of(Type::i32, others)};
}

Argument drawn_keys(std::int64_t size, std::int64_t count, Random& random) {
  Integers keys(size);
  for (std::int64_t& key : keys) key = random.below(count);
  return {vector_of(Type::i32, keys)};
}

std::int64_t distinct_in_lists(const Call& call) {
  const std::vector<Bits>& values = call.inputs[0].array.bits;
  const Integers& offsets = call.offsets[0];
  std::int64_t distinct = 0;
  for (std::size_t list = 0; list + 1 < offsets.size(); ++list) {
    std::bitset<kDistinctValues> seen;
    for (std::int64_t row = offsets[list]; row < offsets[list + 1]; ++row) seen.set(values[row]);
    distinct += static_cast<std::int64_t>(seen.count());
  }
  return distinct;
}

Call adl_call(int query, const adl::EventColumns& events) {
  Call call{.op = "adl" + std::to_string(query), .output = {{Type::f64, {typed::kAdlResults}}}};
  const auto add = [&]<class T>(const std::vector<T>& column) {
    Array array{std::is_same_v<T, int> ? Type::i32 : Type::f32, {std::ssize(column)}};
    for (const T value : column) array.bits.push_back(std::bit_cast<std::uint32_t>(value));
    call.inputs.push_back({std::move(array)});
  };
  for (const adl::ParticleColumns* kind : {&events.jets, &events.muons, &events.electrons}) {
    call.offsets.push_back(reference::from_lengths(kind->lengths));
    for (const auto* column : {&kind->pt, &kind->eta, &kind->phi, &kind->mass}) add(*column);
    kind == &events.jets ? add(kind->btag) : add(kind->charge);
  }
  add(events.met);
  add(events.met_phi);
  return call;
}

}  // namespace

Call typed_list_call(const std::string& op, const Shape& lengths) {
  Random random(1);
  Call call{.op = op, .offsets = {reference::from_lengths(lengths)}};
  const std::int64_t lists = std::ssize(lengths), rows = call.offsets[0].back();
  Array& out = call.output.array;
  if (op == "force_sum" || op == "jagged_transform_reduce") {
    call.inputs = {{typical_values(Type::f64, {lists, 3}, random, 0, 10)}, nearby_lists(lengths, random)};
    out = {Type::f64, {lists, 3}};
  } else if (op == "sparse_product") {
    call.inputs = {random_argument(Type::f64, {rows}, random), nearby_lists(lengths, random),
                   random_argument(Type::f64, {lists}, random)};
    out = {Type::f64, {lists}};
  } else if (op == "jagged_transpose") {
    call.inputs = {drawn_keys(rows, call.length = lists, random)};
    out = {Type::i32, {rows}};
  } else if (op == "jagged_unique") {
    call.inputs = {drawn_keys(rows, kDistinctValues, random)};
    out = {Type::i32, {distinct_in_lists(call)}};
  } else if (op == "rebased") {
    out = {Type::i32, {lists}};
  } else {
    call.inputs = {random_argument(Type::f32, {rows}, random)};
    out = {Type::f32, {rows}};
  }
  if (op == "transform_reduce") out = {Type::f64, {1}};
  if (op == "jagged_for_each" || op == "jagged_transform")
    call.inputs.push_back(random_argument(Type::f32, {lists}, random));
  if (op == "filter_by_test")
    out.shape[0] = std::ranges::count_if(call.inputs[0].array.bits, [](Bits bits) {
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits)) > 0;
    });
  return call;
}

Call typed_key_call(const std::string& op, std::int64_t size, std::int64_t count) {
  Random random(1);
  Call call{.op = op, .inputs = {drawn_keys(size, count, random)}, .length = count};
  const std::int64_t results = op.ends_with("bincount") ? count
                               : op == "from_runs"
                                   ? reference::list_count(reference::from_runs(call.inputs[0].array.bits))
                                   : size;
  call.output.array = {Type::i32, {results}};
  if (op == "weighted_bincount") {
    // Nine in ten rows have one key.
    for (Bits& key : call.inputs[0].array.bits) key = random.below(10) > 0 ? 0 : key;
    call.inputs.push_back(random_argument(Type::f32, {size}, random));
    call.output.array.type = Type::f32;
  }
  return call;
}

std::vector<Workload> adl_workloads(const std::string& variant,
                                    const std::function<adl::EventColumns(std::int64_t)>& make_events) {
  std::vector<Workload> all;
  for (int query = 3; query <= 8; ++query) {
    all.push_back(
        {.name = "adl" + std::to_string(query) + "/" + variant, .make = {}, .make_times = [=](std::int64_t times) {
           return adl_call(query, make_events(2 * kMillion * times));
         }});
  }
  return all;
}

void add_typed_workloads(std::vector<Workload>& all) {
  const auto add = [&](const std::string& op, const std::string& variant, Lengths lengths) {
    all.push_back({.name = op + "/" + variant, .make = {}, .make_times = [=](std::int64_t times) {
                     return typed_list_call(op, lengths(times));
                   }});
  };
  const auto add_keys = [&](const std::string& op, const std::string& variant, std::int64_t count) {
    all.push_back({.name = op + "/" + variant, .make = {}, .make_times = [=](std::int64_t times) {
                     return typed_key_call(op, 4 * kMillion * times, count);
                   }});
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
