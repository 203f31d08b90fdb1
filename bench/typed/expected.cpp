#include "bench/typed/expected.hpp"

#include <algorithm>
#include <cmath>

#include "bench/typed/typed.hpp"
#include "reference/patterns.hpp"
#include "reference/selection.hpp"
#include "testing/expecting.hpp"

namespace bench::typed {
namespace {

namespace ref = reference;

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
    Expected result{.array = array_of(out_.type, out_.shape, sums_), .exact = sums_};
    for (const Terms& terms : terms_) result.slack.push_back(terms.slack(terms.count + kRoundings));
    return result;
  }

 private:
  const Array& out_;
  std::vector<long double> sums_;
  std::vector<Terms> terms_;
};

}  // namespace

Expected expect_forces(const Call& c, const Array& out) {
  const std::vector<long double> positions = values_of(c.inputs[0].array);
  const Integers others = integers_of(c.inputs[1].array);
  Sums forces(out);
  ref::jagged_for_each(lists_in(c), [&](Integer i, Integer, Integer row) {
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

Expected expect_sparse_product(const Call& c, const Array& out) {
  const std::vector<long double> values = values_of(c.inputs[0].array), x = values_of(c.inputs[2].array);
  const Integers columns = integers_of(c.inputs[1].array);
  Sums y(out);
  ref::jagged_for_each(lists_in(c), [&](Integer i, Integer, Integer row) {
    y.add(i, values[row] * x[columns[row]], std::abs(values[row] * x[columns[row]]));
  });
  return y.expected();
}

Expected expect_running_max(const Call& c, const Array& out) {
  std::vector<long double> x = values_of(c.inputs[0].array);
  ref::jagged_for_each(lists_in(c), [&](Integer, Integer position, Integer row) {
    if (position > 0) x[row] = std::max(x[row - 1], x[row]);
  });
  return {.array = array_of(out.type, out.shape, x)};
}

Expected expect_scaled_rows(const Call& c, const Array& out) {
  std::vector<long double> x = values_of(c.inputs[0].array);
  const std::vector<long double> factors = values_of(c.inputs[1].array);
  ref::jagged_for_each(lists_in(c), [&](Integer i, Integer, Integer row) { x[row] *= factors[i]; });
  return {.array = array_of(out.type, out.shape, x)};
}

Expected expect_roots(const Call& c, const Array& out) {
  std::vector<long double> x = values_of(c.inputs[0].array);
  for (long double& value : x) value = std::sqrt(std::abs(value));
  return {.array = array_of(out.type, out.shape, x)};
}

Expected expect_sum_of_squares(const Call& c, const Array& out) {
  Sums sum(out);
  for (const long double value : values_of(c.inputs[0].array)) sum.add(0, value * value, value * value);
  return sum.expected();
}

Expected expect_positive(const Call& c, const Array& /*out*/) {
  std::vector<long double> x = values_of(c.inputs[0].array);
  std::erase_if(x, [](long double value) { return value <= 0; });
  return {.array = array_of(Type::f32, {std::ssize(x)}, x)};
}

Expected expect_transposed(const Call& c, const Array& out) {
  Integers row_of_entry;
  ref::jagged_for_each(lists_in(c), [&](Integer i, Integer, Integer) { row_of_entry.push_back(i); });
  Integers entries = ref::jagged_transpose(lists_in(c), indices(c["keys"]), c.options.length).rows;
  for (Integer& entry : entries) entry = row_of_entry[entry];
  return {.array = vector_of(out.type, entries)};
}

Expected expect_run_lengths(const Call& c, const Array& /*out*/) {
  return {.array = vector_of(Type::i32, ref::jagged_lengths(ref::from_runs(c["keys"].bits)))};
}

// A float may fall on the other side of a cut or of a bin's edge than a double does, but only for a few events.
Expected expect_histograms(int query, const Call& c) {
  constexpr long double kShareOfEvents = 2e-5, kLargestValue = 1000;
  const GuardedArguments arguments(c);
  adl_query_in_double(query, Operands(arguments));
  Expected expected{.array = arguments.memory.read().output};
  expected.exact = values_of(expected.array);
  const long double events = 1 + kShareOfEvents * static_cast<long double>(ref::list_count(c.levels()[0]));
  expected.slack.assign(kAdlResults, events);
  expected.slack[kAdlResults / 2 - 1] = kLargestValue * events;
  return expected;
}

}  // namespace bench::typed
