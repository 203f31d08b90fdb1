// The examples' whole jobs.

#include "testing/jobs.hpp"

#include <utility>

#include "bench/ops.hpp"

namespace bench {
namespace {

Call call_of(const char* name, JobData data) {
  Call call{.op = name, .offsets = {std::move(data.lists)}, .output = {data.out}};
  for (Array& input : data.inputs) call.inputs.push_back({std::move(input)});
  return call;
}

JobData data_of(const Call& call) {
  JobData data{.inputs = {}, .lists = call.offsets[0], .out = call.output.array};
  for (const Argument& input : call.inputs) data.inputs.push_back(input.array);
  return data;
}

JobRegions regions_of(const Operands& operands) {
  const library::Level& lists = operands.lists.level[0];
  JobRegions regions{.inputs = {},
                     .lists = region_of(lists),
                     .rows = lists.last,
                     .longest = lists.max_length,
                     .out = region_of(operands.out)};
  for (const library::Tensor& input : operands.in) regions.inputs.push_back(region_of(input));
  return regions;
}

Op job(const char* name, void (*run)(const JobRegions&), Expected (*expect)(const JobData&)) {
  return {name, "job", [run](const Operands& operands) { run(regions_of(operands)); },
          [expect](const Call& call) { return expect(data_of(call)); }};
}

}  // namespace

void add_jobs(std::vector<Op>& all) {
  all.push_back(job("attention", run_attention, expect_attention));
  all.push_back(job("dimuon", run_dimuon, expect_dimuon));
}

Call attention_call(std::int64_t users, std::int64_t items) {
  return call_of("attention", attention_data(users, items));
}

Call dimuon_call(std::int64_t events) { return call_of("dimuon", dimuon_data(events)); }

}  // namespace bench
