// Arithmetic with a value or row per list, reversal, search, and the dense cumulative sum.

#include "reference/per_list.hpp"

#include "bench/ops/records.hpp"
#include "reference/scan.hpp"
#include "reference/sort.hpp"

namespace bench {
namespace {

template <class Definition>
Op arithmetic(const char* name, library::Binary code, Definition definition) {
  return {
      .name = name,
      .family = "per_list",
      .run =
          [=](const Operands& p) { library::combine_per_list(exec(), name, code, p.in[0], level(p), p.in[1], p.out); },
      .expect =
          [=](const Call& c) {
            const ref::Extents shape(c.output.array.shape.begin(), c.output.array.shape.end());
            return computed(c, [&]<class T>(T) { return definition(in<T>(c, 0), lists(c), in<T>(c, 1), shape); });
          },
      .low = 1,
      .is_floating_only = code == library::Binary::div};
}

Expected expect_cumsum(const Call& c) {
  if (!is_floating(type(c))) return exactly(c, ref::cumsum(in<Integer>(c, 0), c.axis));
  const Tensor<Real> magnitudes = ref::cumsum(magnitudes_of(array(c, 0)), c.axis);
  return within(type(c), ref::cumsum(in<Real>(c, 0), c.axis), [&](std::size_t i) {
    return Terms{Precision(type(c)), static_cast<Real>(array(c, 0).shape[c.axis]), magnitudes.flat(i)}.slack_of_sum();
  });
}

}  // namespace

void add_per_list_ops(std::vector<Op>& all) {
#define ARITHMETIC(op)                                       \
  arithmetic("jagged_" #op "_per_list", library::Binary::op, \
             [](const auto&... given) { return ref::jagged_##op##_per_list(given...); })
  all.insert(all.end(), {ARITHMETIC(add), ARITHMETIC(sub), ARITHMETIC(mul), ARITHMETIC(div)});
#undef ARITHMETIC
  all.push_back({"jagged_reverse", "per_list",
                 [](const Operands& p) { library::jagged_reverse(exec(), p.in[0], level(p), p.out); },
                 [](const Call& c) { return exactly(c, ref::jagged_reverse(in<Pattern>(c, 0), lists(c))); }});
  all.push_back({"jagged_searchsorted", "per_list",
                 [](const Operands& p) {
                   library::jagged_searchsorted(exec(), p.in[0], level(p), p.in[1], &level(p), p.out, {});
                 },
                 [](const Call& c) {
                   return exactly(c, ref::jagged_searchsorted(in<Real>(c, 0), lists(c), in<Real>(c, 1), lists(c)));
                 }});
  all.push_back({.name = "cumsum",
                 .family = "dense_rows",
                 .run = [](const Operands& p) { library::cumsum(exec(), p.in[0], p.out, {p.call.axis}); },
                 .expect = expect_cumsum,
                 .low = -8,
                 .high = 8});
}

}  // namespace bench
