// The elementwise ops, gathers, scatters and padding ops.

#include "bench/ops/bounds.hpp"
#include "bench/ops/records.hpp"
#include "reference/elementwise.hpp"
#include "reference/indexing.hpp"
#include "reference/padding.hpp"
#include "testing/unary.hpp"

namespace bench {
namespace {

using library::Binary;

// Some workloads have lists that are longer than their padded length.
constexpr serrate::PadOptions kCut = {.keep = serrate::Keep::head};
constexpr ref::Padding kReferenceCut = {.keep = ref::Keep::head};

Op unary(const UnaryOp& op, library::Unary code) {
  return {.name = op.name,
          .family = "unary",
          .run = [code](const Operands& p) { library::unary(exec(), code, p.in[0], p.out); },
          .expect = [&op](const Call& c) { return op.expect(array(c, 0)); },
          .low = op.low,
          .high = op.high,
          .ulp = op.ulp};
}

Op binary(const char* name, const char* family, Binary code, std::function<Expected(const Call&)> expect) {
  return {name, family, [code](const Operands& p) { library::binary(exec(), code, p.in[0], p.in[1], p.out); },
          std::move(expect)};
}

template <class T, class Result>
auto of_two(Tensor<Result> (*definition)(const Tensor<T>&, const Tensor<T>&)) {
  return [=](const Call& c) { return exactly(c, definition(in<T>(c, 0), in<T>(c, 1))); };
}

Expected expect_add(const Call& c) {
  return computed(c, [&]<class T>(T) { return ref::add(in<T>(c, 0), in<T>(c, 1)); });
}

Expected expect_sub(const Call& c) {
  return computed(c, [&]<class T>(T) { return ref::sub(in<T>(c, 0), in<T>(c, 1)); });
}

Expected expect_mul(const Call& c) {
  return computed(c, [&]<class T>(T) { return ref::mul(in<T>(c, 0), in<T>(c, 1)); });
}

Expected expect_div(const Call& c) {
  return type(c) == Type::f64 ? of_two(ref::div<double>)(c) : of_two(ref::div<float>)(c);
}

Expected expect_cast(const Call& c) {
  return exactly(c, ref::cast(in<Real>(c, 0), for_reference(array(c, 0).type), for_reference(c.output.array.type)));
}

serrate::TakeOptions take_options(const Operands& p) { return {p.call.axis, p.call.bounds}; }

Expected expect_put(const Call& c) {
  return exactly(c, ref::put_along_axis(in<Pattern>(c, 0), in<Integer>(c, 1), to_tensor<Pattern>(c.output.array),
                                        c.axis, for_reference(c.bounds)));
}

Expected expect_padded(const Call& c) {
  const auto first_length = c.output.array.shape.begin() + 1;
  const Integers lengths(first_length, first_length + std::ssize(c.offsets));
  return exactly(c, ref::jagged_to_dense(in<Pattern>(c, 0), c.offsets, lengths, c.fill, kReferenceCut));
}

}  // namespace

void add_elementwise_ops(std::vector<Op>& all) {
#define BENCH_ROW(name, ...) all.push_back(unary(unary_op(#name), library::Unary::name));
  TESTBED_UNARY_OPS(BENCH_ROW)
#undef BENCH_ROW
  all.push_back(binary("add", "arithmetic", Binary::add, expect_add));
  all.push_back(binary("sub", "arithmetic", Binary::sub, expect_sub));
  all.push_back(binary("mul", "arithmetic", Binary::mul, expect_mul));
  all.push_back(binary("div", "arithmetic", Binary::div, expect_div));
  all.back().is_floating_only = true;
  all.push_back(binary("minimum", "arithmetic", Binary::minimum, of_two(ref::minimum<Real>)));
  all.push_back(binary("maximum", "arithmetic", Binary::maximum, of_two(ref::maximum<Real>)));
  all.push_back(binary("equal", "predicate", Binary::equal, of_two(ref::equal<Real>)));
  all.push_back(binary("not_equal", "predicate", Binary::not_equal, of_two(ref::not_equal<Real>)));
  all.push_back(binary("less", "predicate", Binary::less, of_two(ref::less<Real>)));
  all.push_back(binary("less_equal", "predicate", Binary::less_equal, of_two(ref::less_equal<Real>)));
  all.push_back(binary("greater", "predicate", Binary::greater, of_two(ref::greater<Real>)));
  all.push_back(binary("greater_equal", "predicate", Binary::greater_equal, of_two(ref::greater_equal<Real>)));
  all.push_back(binary("logical_and", "predicate", Binary::logical_and, of_two(ref::logical_and<bool>)));
  all.push_back(binary("logical_or", "predicate", Binary::logical_or, of_two(ref::logical_or<bool>)));
  all.push_back({"logical_not", "predicate", [](const Operands& p) { library::logical_not(exec(), p.in[0], p.out); },
                 [](const Call& c) { return exactly(c, ref::logical_not(in<bool>(c, 0))); }});
  // The mask comes last, as the peers take the type from the first input.
  all.push_back(
      {"where", "arithmetic", [](const Operands& p) { library::where(exec(), p.in[2], p.in[0], p.in[1], p.out); },
       [](const Call& c) { return exactly(c, ref::where(in<bool>(c, 2), in<Pattern>(c, 0), in<Pattern>(c, 1))); }});
  all.push_back({"clamp", "arithmetic",
                 [](const Operands& p) { library::clamp(exec(), p.in[0], p.in[1], p.in[2], p.out); },
                 [](const Call& c) { return exactly(c, ref::clamp(in<Real>(c, 0), in<Real>(c, 1), in<Real>(c, 2))); }});
  all.push_back({"cast", "cast", [](const Operands& p) { library::cast(exec(), p.in[0], p.out); }, expect_cast});
  all.push_back(
      {"masked_fill", "masking",
       [](const Operands& p) { library::masked_fill(exec(), p.in[0], p.in[1], p.call.fill, p.out); },
       [](const Call& c) { return exactly(c, ref::masked_fill(in<Pattern>(c, 0), in<bool>(c, 1), c.fill)); }});
}

void add_indexing_ops(std::vector<Op>& all) {
  all.push_back({"take", "indexing",
                 [](const Operands& p) { library::take(exec(), p.in[0], p.in[1], p.out, take_options(p)); },
                 [](const Call& c) {
                   return exactly(c, ref::take(in<Pattern>(c, 0), in<Integer>(c, 1), c.axis, for_reference(c.bounds)));
                 }});
  all.push_back({"take_along_axis", "indexing",
                 [](const Operands& p) { library::take_along_axis(exec(), p.in[0], p.in[1], p.out, take_options(p)); },
                 [](const Call& c) {
                   return exactly(
                       c, ref::take_along_axis(in<Pattern>(c, 0), in<Integer>(c, 1), c.axis, for_reference(c.bounds)));
                 }});
  all.push_back(
      {.name = "put_along_axis",
       .family = "scatter",
       .run = [](const Operands& p) { library::put_along_axis(exec(), p.in[0], p.in[1], p.out, take_options(p)); },
       .expect = expect_put,
       .updates = true});
  all.push_back({.name = "index_add",
                 .family = "scatter",
                 .run = [](const Operands& p) { library::index_add(exec(), p.in[0], p.in[1], p.out, take_options(p)); },
                 .expect = expect_index_add,
                 .updates = true});
  all.push_back({"jagged_broadcast", "elements",
                 [](const Operands& p) { library::jagged_broadcast(exec(), p.in[0], level(p), p.out); },
                 [](const Call& c) { return exactly(c, ref::jagged_broadcast(in<Pattern>(c, 0), lists(c))); }});
  all.push_back(
      {"jagged_take", "elements",
       [](const Operands& p) { library::jagged_take(exec(), p.in[0], level(p), p.in[1], nullptr, p.out, p.call.fill); },
       [](const Call& c) {
         return exactly(c, ref::jagged_take(in<Pattern>(c, 0), lists(c), in<Integer>(c, 1), c.fill));
       }});
  all.push_back({"jagged_list_index", "numbering",
                 [](const Operands& p) { library::jagged_list_index(exec(), level(p), p.out); },
                 [](const Call& c) { return exactly(c, ref::jagged_list_index(lists(c))); }});
  all.push_back({"jagged_local_index", "numbering",
                 [](const Operands& p) { library::jagged_local_index(exec(), level(p), p.out); },
                 [](const Call& c) { return exactly(c, ref::jagged_local_index(lists(c))); }});
}

void add_padding_ops(std::vector<Op>& all) {
  all.push_back(
      {"jagged_to_dense", "jagged",
       [](const Operands& p) { library::jagged_to_dense(exec(), p.in[0], p.lists, p.out, p.call.fill, kCut); },
       expect_padded});
  all.push_back(
      {"dense_to_jagged", "jagged",
       [](const Operands& p) { library::dense_to_jagged(exec(), p.in[0], p.lists, p.out, kCut); },
       [](const Call& c) { return exactly(c, ref::dense_to_jagged(in<Pattern>(c, 0), c.offsets, kReferenceCut)); }});
  all.push_back({"jagged_add", "jagged",
                 [](const Operands& p) { library::jagged_add(exec(), p.in[0], p.lists, p.in[1], p.out, kCut); },
                 [](const Call& c) {
                   return computed(c, [&]<class T>(T) {
                     return ref::jagged_add(in<T>(c, 0), c.offsets, in<T>(c, 1), kReferenceCut);
                   });
                 }});
  all.push_back(
      {"jagged_add_two", "jagged",
       [](const Operands& p) { library::jagged_add(exec(), p.in[0], p.lists, p.in[1], p.in[2], p.out, kCut); },
       [](const Call& c) {
         return computed(c, [&]<class T>(T) {
           return ref::jagged_add(in<T>(c, 0), c.offsets, in<T>(c, 1), in<T>(c, 2), kReferenceCut);
         });
       }});
  all.push_back(
      {"jagged_add_to_dense", "jagged",
       [](const Operands& p) { library::jagged_add_to_dense(exec(), p.in[0], p.lists, p.in[1], p.out, kCut); },
       [](const Call& c) {
         return computed(c, [&]<class T>(T) {
           return ref::jagged_add_to_dense(in<T>(c, 0), c.offsets, in<T>(c, 1), kReferenceCut);
         });
       }});
  all.push_back({"jagged_mul", "jagged",
                 [](const Operands& p) { library::jagged_mul(exec(), p.in[0], p.lists, p.in[1], p.out, kCut); },
                 [](const Call& c) {
                   return computed(c, [&]<class T>(T) {
                     return ref::jagged_mul(in<T>(c, 0), c.offsets, in<T>(c, 1), kReferenceCut);
                   });
                 }});
}

}  // namespace bench
