// The statistics, and a mean and a maximum that skip NaN.

#include "testing/statistics.hpp"

#include <cmath>

#include "bench/ops/records.hpp"

namespace bench {
namespace {

using library::Reduce;
using ref::OfColumn;

struct Statistic {
  std::string name;
  Reduce code;
  Real of_empty_list;
  OfColumn definition;
  std::function<OfColumn(Type)> slack = nullptr;

  bool skips_nan() const { return name.starts_with("nan_"); }
};

Expected expect(const Statistic& op, const Call& c) {
  const bool is_jagged = !c.offsets.empty();
  if (op.code == Reduce::prod && !is_floating(type(c)))
    return exactly(c,
                   is_jagged ? ref::jagged_prod(in<Integer>(c, 0), lists(c)) : ref::prod(in<Integer>(c, 0), axis(c)));
  const auto apply = [&](OfColumn f, Real of_empty_axis, Real of_empty_list) {
    if (op.skips_nan()) f = ref::skipping_nan(f, is_jagged ? of_empty_list : of_empty_axis);
    const Tensor<Real> x = in<Real>(c, 0);
    return is_jagged ? ref::each_list_column(x, lists(c), of_empty_list, f) : ref::each_column(x, axis(c), f);
  };
  const Tensor<Real> exact = apply(op.definition, ref::kNaN, op.of_empty_list);
  if (!op.slack) return exactly(c, exact);
  const Tensor<Real> slack = apply(op.slack(type(c)), kNoSlack, kNoSlack);
  return within(type(c), exact, [&](std::size_t i) { return slack.flat(i); });
}

void add_both_forms(std::vector<Op>& all, const Statistic& of) {
  Op op{.name = of.name,
        .family = "statistic",
        .run =
            [of](const Operands& p) {
              library::reduce_axis(exec(), of.code, p.in[0], p.out, {.axis = axis(p.call), .skip_nan = of.skips_nan()});
            },
        .expect = [of](const Call& c) { return expect(of, c); },
        .low = of.code == Reduce::prod ? 0.98 : -8,
        .high = of.code == Reduce::prod ? 1.02 : 8,
        .is_floating_only = of.code != Reduce::prod && of.code != Reduce::count_nonzero};
  all.push_back(op);
  op.name = "jagged_" + of.name;
  op.family = "list_statistic";
  op.run = [of](const Operands& p) {
    library::reduce_lists(exec(), of.code, p.in[0], level(p), p.out, {.skip_nan = of.skips_nan()});
  };
  all.push_back(op);
}

// A hand loop's log(sum) has an absolute error. The properties hold Serrate to its tighter bound near 0.
OfColumn slack_of_plain_logsumexp(Type type) {
  return [type, tight = slack_of_logsumexp(type)](const ref::Column& x) {
    return tight(x) + softmax_error(Precision(type), static_cast<Real>(x.size()), 0);
  };
}

Real product_of(const ref::Column& x) { return ref::prod(ref::tensor_of(x)).flat(0); }
Real mean_of(const ref::Column& x) { return ref::mean(ref::tensor_of(x)).flat(0); }
Real largest_of(const ref::Column& x) { return ref::max(ref::tensor_of(x)).flat(0); }

}  // namespace

void add_statistics(std::vector<Op>& all) {
  add_both_forms(all, {"prod", Reduce::prod, 1, product_of, slack_of_product});
  add_both_forms(all, {"var", Reduce::var, ref::kNaN, ref::variance_with(0),
                       [](Type type) { return slack_of_variance(type, 0); }});
  add_both_forms(all, {"stddev", Reduce::stddev, ref::kNaN, ref::deviation_with(0),
                       [](Type type) { return slack_of_deviation(type, 0); }});
  add_both_forms(all, {"logsumexp", Reduce::logsumexp, -HUGE_VALL, ref::log_of_powers, slack_of_plain_logsumexp});
  add_both_forms(all, {"count_nonzero", Reduce::count_nonzero, 0, ref::nonzeros_in});
  add_both_forms(all, {"nan_mean", Reduce::mean, ref::kNaN, mean_of, slack_of_mean});
  add_both_forms(all, {"nan_max", Reduce::max, -HUGE_VALL, largest_of,
                       [](Type) { return [](const ref::Column&) { return Real{0}; }; }});
}

}  // namespace bench
