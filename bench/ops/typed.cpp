// What the workloads of bench/typed must give.

#include "bench/typed/typed.hpp"

#include <algorithm>
#include <cmath>

#include "bench/ops/records.hpp"
#include "reference/indexing.hpp"
#include "reference/patterns.hpp"
#include "reference/selection.hpp"

namespace bench {
namespace {

// Sums, in any order, of terms that are each within a few roundings of these.
class Sums {
 public:
  explicit Sums(const Array& out)
      : out_(out), sums_(count(out.shape)), terms_(sums_.size(), {Precision(out.type), 0, 0}) {}

  void add(Integer element, long double term, long double magnitude) {
    sums_[element] += term;
    terms_[element].count += 1;
    terms_[element].magnitude += magnitude;
  }

  // Of terms that are added one by one.
  Expected expected() const {
    constexpr long double kRoundings = 64;
    return within([](const Terms& terms) { return terms.slack(terms.count + kRoundings); });
  }

  Expected within(const std::function<long double(const Terms&)>& slack) const {
    Expected result{.array = array_of(out_.type, out_.shape, sums_), .exact = sums_};
    for (const Terms& terms : terms_) result.slack.push_back(slack(terms));
    return result;
  }

 private:
  const Array& out_;
  std::vector<long double> sums_;
  std::vector<Terms> terms_;
};

Expected expect_forces(const Call& c) {
  const std::vector<long double> positions = values_of(array(c, 0));
  const Integers others = integers_of(array(c, 1));
  Sums forces(c.output.array);
  ref::jagged_for_each(lists(c), [&](Integer i, Integer, Integer row) {
    const auto apart = [&](int axis) { return positions[3 * i + axis] - positions[3 * others[row] + axis]; };
    const long double inverse = 1 / (apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2));
    const long double attraction = 24 * inverse * inverse * inverse * inverse;
    const long double repulsion = 2 * attraction * inverse * inverse * inverse;
    for (int axis = 0; axis < 3; ++axis)
      forces.add(3 * i + axis, (repulsion - attraction) * apart(axis),
                 (repulsion + attraction) * std::abs(apart(axis)));
  });
  return forces.expected();
}

Expected expect_sparse_product(const Call& c) {
  const std::vector<long double> values = values_of(array(c, 0)), x = values_of(array(c, 2));
  const Integers columns = integers_of(array(c, 1));
  Sums y(c.output.array);
  ref::jagged_for_each(lists(c), [&](Integer i, Integer, Integer row) {
    y.add(i, values[row] * x[columns[row]], std::abs(values[row] * x[columns[row]]));
  });
  return y.expected();
}

Expected expect_running_max(const Call& c) {
  std::vector<long double> x = values_of(array(c, 0));
  ref::jagged_for_each(lists(c), [&](Integer, Integer position, Integer row) {
    if (position > 0) x[row] = std::max(x[row - 1], x[row]);
  });
  return {.array = array_of(type(c), c.output.array.shape, x)};
}

Expected expect_scaled_rows(const Call& c) {
  std::vector<long double> x = values_of(array(c, 0));
  const std::vector<long double> factors = values_of(array(c, 1));
  ref::jagged_for_each(lists(c), [&](Integer i, Integer, Integer row) { x[row] *= factors[i]; });
  return {.array = array_of(type(c), c.output.array.shape, x)};
}

Expected expect_roots(const Call& c) {
  std::vector<long double> x = values_of(array(c, 0));
  for (long double& value : x) value = std::sqrt(std::abs(value));
  return {.array = array_of(type(c), c.output.array.shape, x)};
}

Expected expect_sum_of_squares(const Call& c) {
  Sums sum(c.output.array);
  for (const long double value : values_of(array(c, 0))) sum.add(0, value * value, value * value);
  return sum.expected();
}

Expected expect_positive(const Call& c) {
  std::vector<long double> x = values_of(array(c, 0));
  std::erase_if(x, [](long double value) { return value <= 0; });
  return {.array = array_of(type(c), c.output.array.shape, x)};
}

Expected expect_transposed(const Call& c) {
  Integers row_of_entry;
  ref::jagged_for_each(lists(c), [&](Integer i, Integer, Integer) { row_of_entry.push_back(i); });
  Integers entries = ref::jagged_transpose(lists(c), in<Integer>(c, 0), c.length).rows;
  for (Integer& entry : entries) entry = row_of_entry[entry];
  return {.array = vector_of(type(c), entries)};
}

Expected expect_weighted_bins(const Call& c) {
  const Integers keys = integers_of(array(c, 0));
  const std::vector<long double> weights = values_of(array(c, 1));
  Sums bins(c.output.array);
  for (std::size_t row = 0; row < keys.size(); ++row) bins.add(keys[row], weights[row], std::abs(weights[row]));
  return bins.within(&Terms::slack_of_sum);
}

Expected expect_unique(const Call& c) {
  return exactly(c, ref::jagged_apply(ref::jagged_unique(in<Real>(c, 0), lists(c)), in<Pattern>(c, 0)));
}

Expected expect_lengths(const Call& c, const ref::Offsets& lists) {
  return {.array = vector_of(type(c), ref::jagged_lengths(lists))};
}

// A float may fall on the other side of a cut or of a bin's edge than a double does, but only for a few events.
Expected expect_histograms(int query, const Call& c) {
  constexpr long double kShareOfEvents = 2e-5, kLargestValue = 1000;
  Guarded memory;
  const Operands operands = operands_in(memory, c);
  memory.reset();
  typed::adl_query_in_double(query, operands);
  Expected expected{.array = memory.read().output};
  expected.exact = values_of(expected.array);
  const long double events = 1 + kShareOfEvents * static_cast<long double>(ref::list_count(lists(c)));
  expected.slack.assign(typed::kAdlResults, events);
  expected.slack[typed::kAdlResults / 2 - 1] = kLargestValue * events;
  return expected;
}

Op op_of(const std::string& name, typed::Contenders contenders, std::function<Expected(const Call&)> expect) {
  return {.name = name,
          .family = "typed",
          .run = contenders.serrate,
          .expect = std::move(expect),
          .by_hand = contenders.by_hand,
          .checks_hand_loop = contenders.is_comparable};
}

}  // namespace

void add_typed_ops(std::vector<Op>& all) {
  all.push_back(op_of("force_sum", typed::force_sum(), expect_forces));
  all.push_back(op_of("sparse_product", typed::sparse_product(), expect_sparse_product));
  all.push_back(op_of("jagged_scan", typed::running_max(), expect_running_max));
  all.push_back(op_of("jagged_for_each", typed::scale_rows(), expect_scaled_rows));
  all.push_back(op_of("jagged_transform_reduce", typed::force_formula(), expect_forces));
  all.push_back(op_of("jagged_transform", typed::scaling_formula(), expect_scaled_rows));
  all.push_back(op_of("transform", typed::roots(), expect_roots));
  all.push_back(op_of("transform_reduce", typed::sum_squares(), expect_sum_of_squares));
  all.push_back(op_of("filter_by_test", typed::keep_positive(), expect_positive));
  all.push_back(op_of("group_by_key", typed::group_by_key(), [](const Call& c) {
    return exactly(c, ref::rows(ref::group_by_key(in<Integer>(c, 0), c.length)));
  }));
  all.push_back(op_of("jagged_transpose", typed::transpose(), expect_transposed));
  all.push_back(op_of("bincount", typed::bincount(),
                      [](const Call& c) { return exactly(c, ref::bincount(in<Integer>(c, 0), c.length)); }));
  all.push_back(op_of("weighted_bincount", typed::weighted_bincount(), expect_weighted_bins));
  all.push_back(op_of("jagged_unique", typed::unique(), expect_unique));
  all.push_back(op_of("from_runs", typed::from_runs(),
                      [](const Call& c) { return expect_lengths(c, ref::from_runs(array(c, 0).bits)); }));
  all.push_back(op_of("rebased", typed::rebased(), [](const Call& c) { return expect_lengths(c, lists(c)); }));
  for (int query = 3; query <= 8; ++query) {
    all.push_back(op_of("adl" + std::to_string(query), typed::adl_query(query),
                        [query](const Call& c) { return expect_histograms(query, c); }));
  }
}

}  // namespace bench
