#include "testing/jobs.hpp"

#include <cmath>
#include <numeric>

#include "examples/attention.hpp"
#include "examples/dimuon.hpp"
#include "reference/offsets.hpp"
#include "testing/arguments.hpp"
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

serrate::Offsets lists_of(const Arguments& in) { return {Exec(), vector_view<const std::int64_t>(in["lists"])}; }

std::vector<double> numbers(const Array& array) {
  std::vector<double> result;
  for (const Bits bits : array.bits) result.push_back(static_cast<double>(value_of(array.type, bits)));
  return result;
}

void run_attention(Arguments& in) {
  in.invoke([](const auto&... given) { attend(given...); }, Exec(), matrix_view(in["table"]),
            vector_view<std::int64_t>(in["indices"]), lists_of(in), matrix_view(in["queries"]), matrix_view(in["out"]));
}

Expected expect_attention(const Call& job, const Array& out) {
  const std::vector<double> table = numbers(job["table"]), queries = numbers(job["queries"]);
  const Integers ids = integers_of(job["indices"]), ends = integers_of(job["lists"]);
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

void run_dimuon(Arguments& in) {
  const auto column = [&](const char* name) { return vector_view<float>(in[name]); };
  const serrate::Offsets events = lists_of(in);
  const auto pt = column("pt"), eta = column("eta"), phi = column("phi");
  const auto charge = vector_view<int>(in["charge"]);
  const auto out = vector_view<bool>(in["out"]);
  in.drive([&] { select_dimuons(Exec(), {events, pt, eta, phi, charge}, out); });
}

Expected expect_dimuon(const Call& job, const Array& out) {
  const std::vector<double> pt = numbers(job["pt"]), eta = numbers(job["eta"]), phi = numbers(job["phi"]);
  const std::vector<Bits>& charge = job["charge"].bits;
  const Integers ends = integers_of(job["lists"]);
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

}  // namespace

Call attention_job(std::int64_t users, std::int64_t items) {
  constexpr std::int64_t kColumns = 128;
  Shape lengths = heavy_tailed_lengths(users);
  lengths[1] = 0;
  const Integers histories = reference::from_lengths(lengths);
  Random random(1);
  Call call{.op = "attention", .type = Type::bf16, .run = run_attention, .expect = expect_attention};
  call.add("table", pooled_values(Type::bf16, {items, kColumns}, random, -0.5, 0.5));
  call.add("indices", typical_values(Type::i64, {histories.back()}, random, 0, static_cast<double>(items)));
  call.add("queries", pooled_values(Type::bf16, {users, kColumns}, random, -0.5, 0.5));
  call.add("lists", vector_of(Type::i64, histories), Role::offsets);
  call.add_output({Type::bf16, {users, kColumns}});
  return call;
}

Call dimuon_job(std::int64_t events) {
  const Integers lists = reference::from_lengths(poisson_lengths(events, 2.4));
  const Shape muons = {lists.back()};
  Random random(1);
  Array pt = typical_values(Type::f32, muons, random, 0, 1);
  for (Bits& bits : pt.bits)
    bits = bits_of(Type::f32, 3 - 13 * std::log1p(-0.999 * static_cast<double>(value_of(Type::f32, bits))));
  Array charge = typical_values(Type::i32, muons, random, 0, 2);
  for (Bits& bits : charge.bits) bits = bits_of(Type::i32, bits == 0 ? -1 : 1);
  Call call{.op = "dimuon", .type = Type::f32, .run = run_dimuon, .expect = expect_dimuon};
  call.add("pt", pt);
  call.add("eta", pooled_values(Type::f32, muons, random, -2.5, 2.5));
  call.add("phi", pooled_values(Type::f32, muons, random, -3.14, 3.14));
  call.add("charge", charge);
  call.add("lists", vector_of(Type::i64, lists), Role::offsets);
  call.add_output({Type::boolean, {events}});
  return call;
}

}  // namespace testbed
