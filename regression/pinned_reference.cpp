// The properties trust the reference. These hold its math functions, casts and patterns to results from MPFR and NumPy.

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include <gtest/gtest.h>

#include "reference/elementwise.hpp"
#include "reference/formulas.hpp"
#include "regression/pinned_values.hpp"
#include "testing/for_reference.hpp"
#include "testing/tensors.hpp"
#include "testing/unary.hpp"

namespace regression {
namespace {

using namespace testbed;
namespace ref = reference;

Tensor<Real> cast_of(const Pinned& p) {
  return ref::cast(to_tensor<Real>(p.inputs[0]), for_reference(p.inputs[0].type), for_reference(p.result.type));
}

ref::Offsets lists(const Pinned& p) { return integers_of(p.inputs[0]); }

// A second input is the size of a combination, or the lists to cross with.
ref::Tuples tuples_of(const Pinned& p) {
  if (p.inputs.size() == 1) return ref::elements(lists(p));
  const Integers second = integers_of(p.inputs[1]);
  return p.inputs[1].shape.empty() ? ref::combinations(lists(p), static_cast<int>(second[0]))
                                   : ref::cross(lists(p), second);
}

// The patterns join decimal digits, so that a result shows each visit and their order.
Integer with_digit(Integer number, Integer digit) { return 10 * number + digit; }
Integer with_digits(Integer number, const ref::Tuple& digits) {
  return std::accumulate(digits.begin(), digits.end(), number, with_digit);
}
Integer square_of(Integer i) { return i * i; }

Array visits(const Pinned& p) {
  Array rows = filled(Type::i64, {lists(p).back(), 3});
  ref::jagged_for_each(lists(p), [&](Integer list, Integer position, Integer row) {
    rows.bits[3 * row] += 1;
    rows.bits[3 * row + 1] += list;
    rows.bits[3 * row + 2] += position;
  });
  return rows;
}

Array scanned_rows(const Pinned& p) {
  Integers out(lists(p).back());
  ref::jagged_scan(lists(p), Integer{1}, [&](Integer /*list*/, Integer /*position*/, Integer row, Integer& partial) {
    out[row] = partial = with_digit(partial, row);
  });
  return vector_of(Type::i64, out);
}

Array reduced_tuples(const Pinned& p) {
  const auto add = [](Integer /*list*/, const ref::Tuple& tuple, Integer& sum) { sum = with_digits(sum, tuple); };
  return vector_of(Type::i64, ref::jagged_reduce(tuples_of(p), Integer{1}, add));
}

Array joined_tuples(const Pinned& p) {
  const auto formula = [](Integer /*list*/, const ref::Tuple& tuple) { return tuple; };
  return vector_of(Type::i64, ref::jagged_transform_reduce(tuples_of(p), Integer{1}, with_digits, formula));
}

Array transformed_rows(const Pinned& p) {
  const auto formula = [](Integer list, Integer position, Integer row) { return with_digits(list, {position, row}); };
  return vector_of(Type::i64, ref::jagged_transform(lists(p), formula, Integers(lists(p).back(), -1)));
}

Array squares(const Pinned& p) { return vector_of(Type::i64, ref::transform(integers_of(p.inputs[0])[0], square_of)); }

Array joined_squares(const Pinned& p) {
  return vector_of(Type::i64, {ref::transform_reduce(integers_of(p.inputs[0])[0], Integer{1}, with_digit, square_of)});
}

using Definitions = std::map<std::string, std::function<Array(const Pinned&)>>;

Definitions definitions() {
  Definitions all = {
      {"cast", [](const Pinned& p) { return to_array(p.result.type, cast_of(p)); }},
      {"jagged_for_each", visits},
      {"jagged_scan", scanned_rows},
      {"jagged_reduce", reduced_tuples},
      {"jagged_transform_reduce", joined_tuples},
      {"jagged_transform", transformed_rows},
      {"transform", squares},
      {"transform_reduce", joined_squares},
  };
  for (const UnaryOp& op : unary_ops()) all[op.name] = [&op](const Pinned& p) { return op.expect(p.inputs[0]).array; };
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
    const Tensor<Real> cast = cast_of(p);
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
