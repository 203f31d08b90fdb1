#include "testing/jobs.hpp"

#include <cmath>
#include <numeric>

#include "examples/attention.hpp"
#include "examples/dimuon.hpp"
#include "reference/offsets.hpp"
#include "testing/random.hpp"

namespace testbed {
namespace {

using serrate::bfloat16;
using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
Kokkos::View<T*> vector_view(const Region& region) {
  return Kokkos::View<T*>(reinterpret_cast<T*>(region.data), region.shape[0]);
}

Rows<bfloat16**> matrix_view(const Region& region) {
  return Rows<bfloat16**>(reinterpret_cast<bfloat16*>(region.data), region.shape[0], region.shape[1]);
}

serrate::Offsets lists_of(const JobRegions& job) {
  return serrate::Offsets::trusted(vector_view<const std::int64_t>(job.lists),
                                   {.first = 0, .last = job.rows, .max_length = job.longest});
}

std::vector<double> numbers(const Array& array) {
  std::vector<double> result;
  for (const Bits bits : array.bits) result.push_back(static_cast<double>(value_of(array.type, bits)));
  return result;
}

}  // namespace

void run_attention(const JobRegions& job) {
  const std::vector<Region>& in = job.inputs;
  attend(Exec(), matrix_view(in[0]), vector_view<std::int64_t>(in[1]), lists_of(job), matrix_view(in[2]),
         matrix_view(job.out));
}

Expected expect_attention(const JobData& job) {
  const Array& out = job.out;
  const std::vector<double> table = numbers(job.inputs[0]);
  const std::vector<double> queries = numbers(job.inputs[2]);
  const Shape ids = integers_of(job.inputs[1]);
  const Integers& ends = job.lists;
  const std::int64_t width = out.shape[1];
  Expected expected;
  for (std::int64_t user = 0; user < out.shape[0]; ++user) {
    std::vector<double> sum(width);
    std::vector<double> magnitude(width);
    double total = 0;
    double largest = 0;
    for (std::int64_t i = std::max(ends[user], ends[user + 1] - 512); i < ends[user + 1]; ++i) {
      const double* row = &table[ids[i] * width];
      const double score = std::inner_product(row, row + width, &queries[user * width], 0.0);
      const double weight = std::exp(score);
      total += weight;
      largest = std::max(largest, std::abs(score));
      for (std::int64_t c = 0; c < width; ++c) {
        sum[c] += weight * row[c];
        magnitude[c] += weight * std::abs(row[c]);
      }
    }
    // The scores and the weights are each rounded to bfloat16.
    for (std::int64_t c = 0; c < width; ++c) {
      expected.exact.push_back(total > 0 ? sum[c] / total : 0);
      expected.slack.push_back(total > 0 ? 0x1p-8 * (2 * largest + 2) * magnitude[c] / total : kNoSlack);
    }
  }
  expected.array = array_of(out.type, out.shape, expected.exact);
  return expected;
}

void run_dimuon(const JobRegions& job) {
  const std::vector<Region>& in = job.inputs;
  select_dimuons(Exec(),
                 {lists_of(job), vector_view<float>(in[0]), vector_view<float>(in[1]), vector_view<float>(in[2]),
                  vector_view<int>(in[3])},
                 vector_view<bool>(job.out));
}

Expected expect_dimuon(const JobData& job) {
  const Array& out = job.out;
  const std::vector<double> pt = numbers(job.inputs[0]), eta = numbers(job.inputs[1]), phi = numbers(job.inputs[2]);
  const std::vector<Bits>& charge = job.inputs[3].bits;
  const Integers& ends = job.lists;
  Expected expected{.exact = std::vector<long double>(out.shape[0], 0),
                    .slack = std::vector<long double>(out.shape[0], kNoSlack)};
  for (std::int64_t event = 0; event < out.shape[0]; ++event) {
    for (std::int64_t i = ends[event]; i < ends[event + 1]; ++i) {
      for (std::int64_t j = ends[event]; j < i; ++j) {
        if (std::min(pt[i], pt[j]) <= 20 || std::max(std::abs(eta[i]), std::abs(eta[j])) >= 2.4 ||
            charge[i] == charge[j])
          continue;
        const double off_centre =
            std::abs(std::sqrt(2 * pt[i] * pt[j] * (std::cosh(eta[i] - eta[j]) - std::cos(phi[i] - phi[j]))) - 90);
        if (off_centre < 30) expected.exact[event] = 1;
        // So near an edge of the window that a float may fall on either side.
        if (std::abs(off_centre - 30) < 1e-3) expected.slack[event] = INFINITY;
      }
    }
  }
  expected.array = array_of(out.type, out.shape, expected.exact);
  return expected;
}

JobData attention_data(std::int64_t users, std::int64_t items) {
  constexpr std::int64_t kColumns = 128;
  Shape lengths = heavy_tailed_lengths(users);
  lengths[1] = 0;
  const Integers histories = reference::from_lengths(lengths);
  Random random(1);
  return {.inputs = {pooled_values(Type::bf16, {items, kColumns}, random, -0.5, 0.5),
                     typical_values(Type::i64, {histories.back()}, random, 0, static_cast<double>(items)),
                     pooled_values(Type::bf16, {users, kColumns}, random, -0.5, 0.5)},
          .lists = histories,
          .out = {Type::bf16, {users, kColumns}}};
}

JobData dimuon_data(std::int64_t events) {
  const Integers lists = reference::from_lengths(poisson_lengths(events, 2.4));
  const Shape muons = {lists.back()};
  Random random(1);
  Array pt = typical_values(Type::f32, muons, random, 0, 1);
  for (Bits& bits : pt.bits)
    bits = bits_of(Type::f32, 3 - 13 * std::log1p(-0.999 * static_cast<double>(value_of(Type::f32, bits))));
  Array charge = typical_values(Type::i32, muons, random, 0, 2);
  for (Bits& bits : charge.bits) bits = bits_of(Type::i32, bits == 0 ? -1 : 1);
  return {.inputs = {pt, pooled_values(Type::f32, muons, random, -2.5, 2.5),
                     pooled_values(Type::f32, muons, random, -3.14, 3.14), charge},
          .lists = lists,
          .out = {Type::boolean, {events}}};
}

}  // namespace testbed
