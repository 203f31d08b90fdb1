// The properties trust the reference. These hold the reference itself to results from NumPy and MPFR.

#include <algorithm>
#include <functional>
#include <map>

#include <gtest/gtest.h>

#include "reference/gradients.hpp"
#include "reference/padding.hpp"
#include "reference/products.hpp"
#include "reference/scan.hpp"
#include "reference/selection.hpp"
#include "reference/statistics.hpp"
#include "regression/pinned_values.hpp"
#include "testing/for_reference.hpp"
#include "testing/tensors.hpp"
#include "testing/unary.hpp"

namespace regression {
namespace {

using namespace testbed;
namespace ref = reference;

using Definitions = std::map<std::string, std::function<Array(const Pinned&)>>;

template <class T>
Tensor<T> in(const Pinned& p, std::size_t i) {
  return to_tensor<T>(p.inputs.at(i));
}

ref::Offsets lists(const Pinned& p, std::size_t i = 0) { return integers_of(p.offsets.at(i)); }

ref::Nesting levels(const Pinned& p) {
  ref::Nesting all;
  for (const Array& level : p.offsets) all.push_back(integers_of(level));
  return all;
}

Pattern fill(const Pinned& p) { return bits_of(p.result.type, p.fill); }

// The reference's result as the pinned type has it. Inside, T is the type that the op computes in.
#define DEFINITION(tensor) [](const Pinned& p) { return to_array(p.result.type, tensor); }
#define ARITHMETIC(tensor)                                                                               \
  [](const Pinned& p) {                                                                                  \
    return in_arithmetic_of(p.result.type, [&]<class T>(T) { return to_array(p.result.type, tensor); }); \
  }

Array quotient(const Pinned& p) {
  if (p.result.type == Type::f64) return to_array(Type::f64, ref::div(in<double>(p, 0), in<double>(p, 1)));
  return to_array(p.result.type, ref::div(in<float>(p, 0), in<float>(p, 1)));
}

Definitions elementwise() {
  return {
#define REGRESSION_ROW(name, ...) {#name, [](const Pinned& p) { return unary_op(p.op).expect(p.inputs[0]).array; }},
      TESTBED_UNARY_OPS(REGRESSION_ROW)
#undef REGRESSION_ROW
      // Of several operands.
      {"add", ARITHMETIC(ref::add(in<T>(p, 0), in<T>(p, 1)))},
      {"sub", ARITHMETIC(ref::sub(in<T>(p, 0), in<T>(p, 1)))},
      {"mul", ARITHMETIC(ref::mul(in<T>(p, 0), in<T>(p, 1)))},
      {"div", quotient},
      {"minimum", DEFINITION(ref::minimum(in<Real>(p, 0), in<Real>(p, 1)))},
      {"maximum", DEFINITION(ref::maximum(in<Real>(p, 0), in<Real>(p, 1)))},
      {"clamp", DEFINITION(ref::clamp(in<Real>(p, 0), in<Real>(p, 1), in<Real>(p, 2)))},
      {"equal", DEFINITION(ref::equal(in<Real>(p, 0), in<Real>(p, 1)))},
      {"not_equal", DEFINITION(ref::not_equal(in<Real>(p, 0), in<Real>(p, 1)))},
      {"less", DEFINITION(ref::less(in<Real>(p, 0), in<Real>(p, 1)))},
      {"less_equal", DEFINITION(ref::less_equal(in<Real>(p, 0), in<Real>(p, 1)))},
      {"greater", DEFINITION(ref::greater(in<Real>(p, 0), in<Real>(p, 1)))},
      {"greater_equal", DEFINITION(ref::greater_equal(in<Real>(p, 0), in<Real>(p, 1)))},
      {"logical_and", DEFINITION(ref::logical_and(in<bool>(p, 0), in<bool>(p, 1)))},
      {"logical_or", DEFINITION(ref::logical_or(in<bool>(p, 0), in<bool>(p, 1)))},
      {"logical_not", DEFINITION(ref::logical_not(in<bool>(p, 0)))},
      {"where", DEFINITION(ref::where(in<bool>(p, 0), in<Pattern>(p, 1), in<Pattern>(p, 2)))},
      {"masked_fill", DEFINITION(ref::masked_fill(in<Pattern>(p, 0), in<bool>(p, 1), fill(p)))},
      {"cast", DEFINITION(ref::cast(in<Real>(p, 0), for_reference(p.inputs[0].type), for_reference(p.result.type)))},
  };
}

Tensor<Pattern> taken_from_lists(const Pinned& p) {
  if (p.offsets.size() == 1) return ref::jagged_take(in<Pattern>(p, 0), lists(p), in<Integer>(p, 1));
  return ref::jagged_take(in<Pattern>(p, 0), lists(p), in<Integer>(p, 1), lists(p, 1));
}

Definitions indexing() {
  return {
      {"take", DEFINITION(ref::take(in<Pattern>(p, 0), in<Integer>(p, 1), *p.axis, for_reference(p.bounds)))},
      {"take_along_axis",
       DEFINITION(ref::take_along_axis(in<Pattern>(p, 0), in<Integer>(p, 1), *p.axis, for_reference(p.bounds)))},
      {"put_along_axis", DEFINITION(ref::put_along_axis(in<Pattern>(p, 0), in<Integer>(p, 1),
                                                        to_tensor<Pattern>(p.out_before), *p.axis))},
      {"index_add",
       DEFINITION(ref::index_add(in<Integer>(p, 0), in<Integer>(p, 1), to_tensor<Integer>(p.out_before), *p.axis))},
      {"jagged_take", DEFINITION(taken_from_lists(p))},
      {"jagged_broadcast", DEFINITION(ref::jagged_broadcast(in<Pattern>(p, 0), lists(p)))},
      {"jagged_list_index", DEFINITION(ref::jagged_list_index(lists(p)))},
      {"jagged_local_index", DEFINITION(ref::jagged_local_index(lists(p)))},
  };
}

Tensor<Pattern> padded(const Pinned& p) {
  const auto first_length = p.result.shape.begin() + 1;
  const Integers lengths(first_length, first_length + std::ssize(p.offsets));
  return ref::jagged_to_dense(in<Pattern>(p, 0), levels(p), lengths, fill(p), for_reference(p.padding));
}

template <class T>
Tensor<T> jagged_plus_dense(const Pinned& p) {
  if (p.inputs.size() == 2) return ref::jagged_add(in<T>(p, 0), levels(p), in<T>(p, 1), for_reference(p.padding));
  return ref::jagged_add(in<T>(p, 0), levels(p), in<T>(p, 1), in<T>(p, 2), for_reference(p.padding));
}

Definitions padding() {
  return {
      {"jagged_to_dense", DEFINITION(padded(p))},
      {"dense_to_jagged", DEFINITION(ref::dense_to_jagged(in<Pattern>(p, 0), levels(p), for_reference(p.padding)))},
      {"jagged_add", ARITHMETIC(jagged_plus_dense<T>(p))},
      {"jagged_mul", ARITHMETIC(ref::jagged_mul(in<T>(p, 0), levels(p), in<T>(p, 1), for_reference(p.padding)))},
      {"jagged_add_to_dense",
       ARITHMETIC(ref::jagged_add_to_dense(in<T>(p, 0), levels(p), in<T>(p, 1), for_reference(p.padding)))},
  };
}

Array dense_sum(const Pinned& p) {
  if (is_floating(p.result.type)) return to_array(p.result.type, ref::sum(in<Real>(p, 0), p.axis));
  return to_array(p.result.type, ref::sum(in<Integer>(p, 0), p.axis));
}

Definitions reductions() {
  return {
      {"sum", dense_sum},
      {"mean", DEFINITION(ref::mean(in<Real>(p, 0), p.axis))},
      {"min", DEFINITION(ref::min(in<Real>(p, 0), p.axis))},
      {"max", DEFINITION(ref::max(in<Real>(p, 0), p.axis))},
      {"argmin", DEFINITION(ref::argmin(in<Real>(p, 0), p.axis))},
      {"argmax", DEFINITION(ref::argmax(in<Real>(p, 0), p.axis))},
      {"any", DEFINITION(ref::any(in<bool>(p, 0), p.axis))},
      {"all", DEFINITION(ref::all(in<bool>(p, 0), p.axis))},
      {"jagged_sum", DEFINITION(ref::jagged_sum(in<Real>(p, 0), lists(p)))},
      {"jagged_mean", DEFINITION(ref::jagged_mean(in<Real>(p, 0), lists(p)))},
      {"jagged_min", DEFINITION(ref::jagged_min(in<Real>(p, 0), lists(p)))},
      {"jagged_max", DEFINITION(ref::jagged_max(in<Real>(p, 0), lists(p)))},
      {"jagged_argmin", DEFINITION(ref::jagged_argmin(in<Real>(p, 0), lists(p)))},
      {"jagged_argmax", DEFINITION(ref::jagged_argmax(in<Real>(p, 0), lists(p)))},
      {"jagged_any", DEFINITION(ref::jagged_any(in<bool>(p, 0), lists(p)))},
      {"jagged_all", DEFINITION(ref::jagged_all(in<bool>(p, 0), lists(p)))},
  };
}

Definitions statistics() {
  return {
      {"prod", DEFINITION(ref::prod(in<Real>(p, 0), p.axis))},
      {"var", DEFINITION(ref::var(in<Real>(p, 0), p.axis))},
      {"stddev", DEFINITION(ref::stddev(in<Real>(p, 0), p.axis))},
      {"logsumexp", DEFINITION(ref::logsumexp(in<Real>(p, 0), p.axis))},
      {"jagged_prod", DEFINITION(ref::jagged_prod(in<Real>(p, 0), lists(p)))},
      {"jagged_var", DEFINITION(ref::jagged_var(in<Real>(p, 0), lists(p)))},
      {"jagged_stddev", DEFINITION(ref::jagged_stddev(in<Real>(p, 0), lists(p)))},
      {"jagged_logsumexp", DEFINITION(ref::jagged_logsumexp(in<Real>(p, 0), lists(p)))},
  };
}

Tensor<Real> bag(const Pinned& p) {
  const ref::Bag options = for_reference(p.bag());
  if (p.inputs.size() == 2) return ref::embedding_bag(in<Real>(p, 0), in<Integer>(p, 1), lists(p), options);
  return ref::embedding_bag(in<Real>(p, 0), in<Integer>(p, 1), lists(p), in<Real>(p, 2), options);
}

Definitions scans_products_and_sorts() {
  return {
      {"jagged_cumsum", DEFINITION(ref::jagged_cumsum(in<Real>(p, 0), lists(p)))},
      {"jagged_softmax", DEFINITION(ref::jagged_softmax(in<Real>(p, 0), lists(p)))},
      {"jagged_log_softmax", DEFINITION(ref::jagged_log_softmax(in<Real>(p, 0), lists(p)))},
      {"jagged_softmax_backward", DEFINITION(ref::jagged_softmax_backward(in<Real>(p, 0), in<Real>(p, 1), lists(p)))},
      {"jagged_pool", DEFINITION(ref::jagged_pool(in<Real>(p, 0), lists(p), in<Real>(p, 1)))},
      {"embedding_bag", DEFINITION(bag(p))},
      {"embedding_bag_weights_backward",
       DEFINITION(ref::embedding_bag_weights_backward(in<Real>(p, 0), in<Integer>(p, 1), lists(p), in<Real>(p, 2),
                                                      for_reference(p.bag())))},
      {"jagged_dot", DEFINITION(ref::jagged_dot(in<Real>(p, 0), lists(p), in<Real>(p, 1)))},
      {"embedding_dot", DEFINITION(ref::embedding_dot(in<Real>(p, 0), in<Integer>(p, 1), lists(p), in<Real>(p, 2)))},
      {"jagged_dense_bmm", DEFINITION(ref::jagged_dense_bmm(in<Real>(p, 0), lists(p), in<Real>(p, 1)))},
      {"jagged_jagged_bmm", DEFINITION(ref::jagged_jagged_bmm(in<Real>(p, 0), in<Real>(p, 1), lists(p)))},
      {"jagged_sort", DEFINITION(ref::jagged_sort(in<Real>(p, 0), lists(p), p.descending))},
      {"jagged_argsort", DEFINITION(ref::jagged_argsort(in<Real>(p, 0), lists(p), p.descending))},
  };
}

Tensor<Pattern> applied(const Pinned& p, const ref::Plan& plan) {
  EXPECT_EQ(plan.offsets, p.new_offsets);
  return ref::jagged_apply(plan, in<Pattern>(p, 0));
}

ref::Plan selected(const Pinned& p) {
  if (p.inputs[1].type == Type::boolean) return ref::jagged_select(lists(p), in<bool>(p, 1));
  return ref::jagged_select(lists(p), in<Integer>(p, 1));
}

Tensor<Pattern> concatenated(const Pinned& p) {
  const ref::Concatenation plan = ref::jagged_concat(lists(p), lists(p, 1));
  EXPECT_EQ(plan.offsets, p.new_offsets);
  return ref::jagged_apply(plan, in<Pattern>(p, 0), in<Pattern>(p, 1));
}

Array both_sides(const Pinned& p, const ref::Pairs& pairs) {
  EXPECT_EQ(pairs.lists, p.new_offsets);
  Array rows{Type::i64, {2, std::ssize(pairs.first)}, {pairs.first.begin(), pairs.first.end()}};
  rows.bits.insert(rows.bits.end(), pairs.second.begin(), pairs.second.end());
  return rows;
}

Definitions selections() {
  return {
      {"jagged_filter", DEFINITION(applied(p, ref::jagged_filter(lists(p), in<bool>(p, 1))))},
      {"jagged_select", DEFINITION(applied(p, selected(p)))},
      {"jagged_window", DEFINITION(applied(p, ref::jagged_window(lists(p), in<Integer>(p, 1), p.length)))},
      {"jagged_head", DEFINITION(applied(p, ref::jagged_head(lists(p), p.length)))},
      {"jagged_tail", DEFINITION(applied(p, ref::jagged_tail(lists(p), p.length)))},
      {"jagged_top_k", DEFINITION(applied(p, ref::jagged_top_k(in<Real>(p, 0), lists(p), p.length, p.descending)))},
      {"jagged_index_add",
       DEFINITION(ref::jagged_index_add(selected(p), in<Integer>(p, 0), to_tensor<Integer>(p.out_before)))},
      {"jagged_concat", DEFINITION(concatenated(p))},
      {"jagged_pairs", [](const Pinned& p) { return both_sides(p, ref::jagged_pairs(lists(p))); }},
      {"jagged_cross", [](const Pinned& p) { return both_sides(p, ref::jagged_cross(lists(p), lists(p, 1))); }},
  };
}

Array fields_of(const ref::Totals& totals) {
  return vector_of(Type::i64, {totals.first, totals.last, totals.max_length});
}

Array sliced(const Pinned& p) {
  const Integers ends = integers_of(p.inputs[0]);
  return vector_of(Type::i64, ref::slice(lists(p), ends[0], ends[1]));
}

Array parts(const Pinned& p) {
  Array rows{Type::i64, {p.length, 4}};
  for (const ref::Part& part : ref::jagged_partition(lists(p), p.length)) {
    for (const Integer field : {part.first_list, part.last_list, part.first_row, part.last_row})
      rows.bits.push_back(field);
  }
  return rows;
}

Array visits(const Pinned& p) {
  Array rows = filled(Type::i64, {lists(p).back(), 3});
  ref::jagged_for_each(lists(p), [&](Integer list, Integer position, Integer row) {
    rows.bits[3 * row] += 1;
    rows.bits[3 * row + 1] += list;
    rows.bits[3 * row + 2] += position;
  });
  return rows;
}

Definitions offsets_and_patterns() {
  return {
      {"offsets", [](const Pinned& p) { return fields_of(ref::offsets(lists(p)).value()); }},
      {"trusted", [](const Pinned& p) { return fields_of(ref::trusted(lists(p))); }},
      {"from_lengths",
       [](const Pinned& p) { return vector_of(Type::i64, ref::from_lengths(integers_of(p.inputs[0]))); }},
      {"slice", sliced},
      {"jagged_partition", parts},
      {"jagged_for_each", visits},
  };
}

Definitions definitions() {
  Definitions all;
  for (const auto family : {elementwise, indexing, padding, reductions, statistics, scans_products_and_sorts,
                            selections, offsets_and_patterns}) {
    all.merge(family());
  }
  return all;
}

TEST(Pinned, TheReferenceGivesTheSameBits) {
  const Definitions all = definitions();
  for (const Pinned& pinned : pinned_values()) {
    SCOPED_TRACE(place_of(pinned));
    EXPECT_EQ(difference(all.at(pinned.op)(pinned), {.array = pinned.result, .any_nan = true}), "");
  }
}

TEST(Pinned, EveryOpHasAValue) {
  for (const auto& [op, definition] : definitions())
    EXPECT_GT(std::ranges::count(pinned_values(), op, &Pinned::op), 0) << op << " needs a line in pin_values.py";
}

// An Array is rounded again on its way from the reference, which would hide a cast that does not round.
TEST(Pinned, CastsGiveNumbersOfTheirType) {
  for (const Pinned& p : pinned_values()) {
    if (p.op != "cast") continue;
    const Tensor<Real> cast = ref::cast(in<Real>(p, 0), for_reference(p.inputs[0].type), for_reference(p.result.type));
    EXPECT_EQ(std::vector(cast.data(), cast.data() + cast.size()), values_of(p.result)) << place_of(p);
  }
}

TEST(Pinned, UlpErrors) {
  EXPECT_EQ(ulp_error(Type::f32, 0x3f800001, 1), 1);
  EXPECT_EQ(ulp_error(Type::f32, 0x3f800000, 1 - 0x1p-25L), 0.5);
  EXPECT_EQ(ulp_error(Type::f16, 0x0002, 0x1p-26L), 1.75);
  EXPECT_EQ(ulp_error(Type::f64, 0x3ff0000000000000, 1 - 0x1p-60L), 0x1p-7);
  EXPECT_EQ(ulp_error(Type::f16, 0x7c00, 65520), 0.5);
  EXPECT_GT(ulp_error(Type::f16, 0x7bff, 1e6), 1);
  EXPECT_GT(ulp_error(Type::f32, 0, -0.0L), 1);
  EXPECT_GT(ulp_error(Type::f32, 0x7fc00000, 1), 1);
}

}  // namespace
}  // namespace regression
