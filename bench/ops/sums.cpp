// The reductions, scans and products.

#include "bench/ops/bounds.hpp"
#include "bench/ops/records.hpp"
#include "reference/reduce.hpp"

namespace bench {
namespace {

using library::Reduce;
using library::Scan;
using Expect = std::function<Expected(const Call&)>;

Op dense(const char* name, Reduce code, Expect expect) {
  const auto run = [code](const Operands& p) { library::reduce_axis(exec(), code, p.in[0], p.out, {axis(p.call)}); };
  return {.name = name,
          .family = "reduction",
          .run = run,
          .expect = std::move(expect),
          .is_floating_only = code == Reduce::mean};
}

template <class T, class Result>
Expect along_axis(Tensor<Result> (*definition)(const Tensor<T>&, ref::Axis)) {
  return [=](const Call& c) { return exactly(c, definition(in<T>(c, 0), axis(c))); };
}

Op per_list(const char* name, Reduce code, Expect expect) {
  const auto run = [code](const Operands& p) { library::reduce_lists(exec(), code, p.in[0], level(p), p.out); };
  return {.name = name,
          .family = "list_reduction",
          .run = run,
          .expect = std::move(expect),
          .is_floating_only = code == Reduce::mean};
}

Expected expect_list_minima(const Call& c) {
  const Real highest = is_floating(type(c)) ? ref::kHighest<Real> : for_reference(type(c)).highest;
  return exactly(c, ref::jagged_min(in<Real>(c, 0), lists(c), highest));
}

Expected expect_list_maxima(const Call& c) {
  const Real lowest = is_floating(type(c)) ? ref::kLowest<Real> : for_reference(type(c)).lowest;
  return exactly(c, ref::jagged_max(in<Real>(c, 0), lists(c), lowest));
}

Op scan(const char* name, Scan code, Expect expect) {
  return {.name = name,
          .family = "scan",
          .run = [code](const Operands& p) { library::scan_lists(exec(), code, p.in[0], level(p), p.out); },
          .expect = std::move(expect),
          .low = -8,
          .high = 8,
          .is_floating_only = code != Scan::cumsum};
}

Op product(const char* name, const char* family, std::function<void(const Operands&)> run, Expect expect) {
  return {.name = name,
          .family = family,
          .run = std::move(run),
          .expect = std::move(expect),
          .low = -2,
          .high = 2,
          .is_floating_only = true};
}

}  // namespace

void add_reduce_ops(std::vector<Op>& all) {
  all.push_back(dense("sum", Reduce::sum, expect_sum));
  all.push_back(dense("mean", Reduce::mean, expect_mean));
  all.push_back(dense("min", Reduce::min, along_axis(ref::min<Real>)));
  all.push_back(dense("max", Reduce::max, along_axis(ref::max<Real>)));
  all.push_back(dense("argmin", Reduce::argmin, along_axis(ref::argmin<Real>)));
  all.push_back(dense("argmax", Reduce::argmax, along_axis(ref::argmax<Real>)));
  all.push_back(dense("any", Reduce::any, along_axis(ref::any<bool>)));
  all.push_back(dense("all", Reduce::all, along_axis(ref::all<bool>)));

  all.push_back(per_list("jagged_sum", Reduce::sum, expect_jagged_sum));
  all.push_back(per_list("jagged_mean", Reduce::mean, expect_jagged_mean));
  all.push_back(per_list("jagged_min", Reduce::min, expect_list_minima));
  all.push_back(per_list("jagged_max", Reduce::max, expect_list_maxima));
  all.push_back(per_list("jagged_argmin", Reduce::argmin,
                         [](const Call& c) { return exactly(c, ref::jagged_argmin(in<Real>(c, 0), lists(c))); }));
  all.push_back(per_list("jagged_argmax", Reduce::argmax,
                         [](const Call& c) { return exactly(c, ref::jagged_argmax(in<Real>(c, 0), lists(c))); }));
  all.push_back(per_list("jagged_any", Reduce::any,
                         [](const Call& c) { return exactly(c, ref::jagged_any(in<bool>(c, 0), lists(c))); }));
  all.push_back(per_list("jagged_all", Reduce::all,
                         [](const Call& c) { return exactly(c, ref::jagged_all(in<bool>(c, 0), lists(c))); }));
}

void add_scan_ops(std::vector<Op>& all) {
  all.push_back(scan("jagged_cumsum", Scan::cumsum, expect_jagged_cumsum));
  all.push_back(scan("jagged_softmax", Scan::softmax, expect_jagged_softmax));
  all.push_back(scan("jagged_log_softmax", Scan::log_softmax, expect_jagged_log_softmax));
  all.push_back({.name = "jagged_softmax_backward",
                 .family = "scan",
                 .run = [](const Operands& p) { library::softmax_gradient(exec(), p.in[0], p.in[1], level(p), p.out); },
                 .expect = expect_jagged_softmax_backward,
                 .low = -1,
                 .high = 1,
                 .is_floating_only = true});
}

void add_product_ops(std::vector<Op>& all) {
  all.push_back(product(
      "jagged_pool", "pooling",
      [](const Operands& p) { library::pool(exec(), p.in[0], nullptr, level(p), &p.in[1], p.out, {}); },
      expect_jagged_pool));
  all.push_back(product(
      "embedding_bag", "pooling",
      [](const Operands& p) { library::pool(exec(), p.in[0], &p.in[1], level(p), nullptr, p.out, {}); },
      expect_embedding_bag));
  all.push_back(product(
      "jagged_dot", "product",
      [](const Operands& p) { library::jagged_dot(exec(), p.in[0], nullptr, level(p), p.in[1], p.out, Bounds::check); },
      expect_jagged_dot));
  all.push_back(product(
      "embedding_dot", "product",
      [](const Operands& p) {
        library::jagged_dot(exec(), p.in[0], &p.in[1], level(p), p.in[2], p.out, Bounds::check);
      },
      expect_embedding_dot));
  all.push_back(product(
      "jagged_dense_bmm", "product",
      [](const Operands& p) { library::jagged_dense_bmm(exec(), p.in[0], level(p), p.in[1], p.out); },
      expect_jagged_dense_bmm));
  all.push_back(product(
      "jagged_jagged_bmm", "product",
      [](const Operands& p) { library::jagged_jagged_bmm(exec(), p.in[0], p.in[1], level(p), p.out); },
      expect_jagged_jagged_bmm));
}

}  // namespace bench
