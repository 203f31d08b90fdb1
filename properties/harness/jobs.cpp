#include "properties/harness/jobs.hpp"

#include <cmath>
#include <numeric>

#include "optimized/examples/attention.hpp"
#include "optimized/examples/dimuon.hpp"
#include "properties/harness/ops.hpp"
#include "properties/harness/values.hpp"

namespace harness {
namespace {

using serrate::bfloat16;
using serrate::detail::Tensor;
using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
Kokkos::View<T*> vector_view(const Tensor& tensor) {
  return Kokkos::View<T*>(reinterpret_cast<T*>(tensor.data), tensor.extent[0]);
}

Rows<bfloat16**> matrix_view(const Tensor& tensor) {
  return Rows<bfloat16**>(reinterpret_cast<bfloat16*>(tensor.data), tensor.extent[0], tensor.extent[1]);
}

serrate::Offsets lists_of(const Operands& p) {
  const serrate::detail::Level& level = p.lists.level[0];
  const Kokkos::View<const std::int64_t*> entries(reinterpret_cast<const std::int64_t*>(level.entries.data),
                                                  level.size + 1);
  return serrate::Offsets::trusted(entries, {level.first, level.last, level.max_length});
}

std::vector<double> numbers(const Argument& argument) {
  std::vector<double> result;
  for (const Bits bits : argument.array.bits)
    result.push_back(static_cast<double>(value_of(argument.array.type, bits)));
  return result;
}

void run_attention(const Operands& p) {
  attend(Exec(), matrix_view(p.in[0]), vector_view<std::int64_t>(p.in[1]), lists_of(p), matrix_view(p.in[2]),
         matrix_view(p.out));
}

Expected expect_attention(const Call& call, const Array& out) {
  const std::vector<double> table = numbers(call.inputs[0]);
  const std::vector<double> queries = numbers(call.inputs[2]);
  const Shape ids = integers_of(call.inputs[1].array);
  const Shape ends = integers_of(call.offsets[0].array);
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
      expected.slack.push_back(total > 0 ? 0x1p-8 * (2 * largest + 2) * magnitude[c] / total : -1);
    }
  }
  expected.array = array_of(out.type, out.shape, expected.exact);
  return expected;
}

void run_dimuon(const Operands& p) {
  select_dimuons(Exec(),
                 {lists_of(p), vector_view<float>(p.in[0]), vector_view<float>(p.in[1]), vector_view<float>(p.in[2]),
                  vector_view<int>(p.in[3])},
                 vector_view<bool>(p.out));
}

Expected expect_dimuon(const Call& call, const Array& out) {
  const std::vector<double> pt = numbers(call.inputs[0]), eta = numbers(call.inputs[1]), phi = numbers(call.inputs[2]);
  const std::vector<Bits>& charge = call.inputs[3].array.bits;
  const Shape ends = integers_of(call.offsets[0].array);
  Expected expected{{}, std::vector<long double>(out.bits.size()), std::vector<long double>(out.bits.size(), -1)};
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

}  // namespace

Call attention_call(std::int64_t users, std::int64_t items) {
  constexpr std::int64_t kColumns = 128;
  add_job({"attention", "job", {Type::bf16}, run_attention, expect_attention});
  Shape lengths = heavy_tailed_lengths(users);
  lengths[1] = 0;
  const Argument histories = offsets_of(lengths);
  const auto rows = static_cast<std::int64_t>(histories.array.bits.back());
  Random random(1);
  return {.op = "attention",
          .inputs = {{pooled_values(Type::bf16, {items, kColumns}, random, -0.5, 0.5)},
                     {typical_values(Type::i64, {rows}, random, 0, static_cast<double>(items))},
                     {pooled_values(Type::bf16, {users, kColumns}, random, -0.5, 0.5)}},
          .offsets = {histories},
          .output = {{Type::bf16, {users, kColumns}}}};
}

Call dimuon_call(std::int64_t events) {
  add_job({"dimuon", "job", {Type::f32}, run_dimuon, expect_dimuon});
  const Argument lists = offsets_of(poisson_lengths(events, 2.4));
  const Shape muons = {static_cast<std::int64_t>(lists.array.bits.back())};
  Random random(1);
  Array pt = typical_values(Type::f32, muons, random, 0, 1);
  for (Bits& bits : pt.bits)
    bits = bits_of(Type::f32, 3 - 13 * std::log1p(-0.999 * static_cast<double>(value_of(Type::f32, bits))));
  Array charge = typical_values(Type::i32, muons, random, 0, 2);
  for (Bits& bits : charge.bits) bits = bits_of(Type::i32, bits == 0 ? -1 : 1);
  return {.op = "dimuon",
          .inputs = {{pt},
                     {pooled_values(Type::f32, muons, random, -2.5, 2.5)},
                     {pooled_values(Type::f32, muons, random, -3.14, 3.14)},
                     {charge}},
          .offsets = {lists},
          .output = {{Type::boolean, {events}}}};
}

}  // namespace harness
