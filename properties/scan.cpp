// Cumulative sums and the softmax family.

#include "reference/scan.hpp"

#include <cmath>
#include <span>

#include "properties/common/family.hpp"
#include "testing/sum_types.hpp"

namespace properties::scan {
namespace {

Gen<Sums> sums() { return one_of<Sums>({Sums::own, Sums::own, Sums::wide, Sums::resigned}); }

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;
  Sums sums = Sums::own;
  std::int64_t shift = 0;        // added to a softmax's values
  std::int64_t lead = 0;         // and this to one row of each list
  std::int64_t masked_run = 0;   // every other run of this many of them is -infinity
  bool gradient_is_out = false;  // in place, and not the softmax
};

Gen<Case> cases(const std::vector<Type>& types) {
  const auto runs = one_of<std::int64_t>({1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048});
  return build<Case>(
      set(&Case::basics, basics(types, values_to_fold())), set(&Case::lists, lists()), set(&Case::columns, columns()),
      set(&Case::sums, sums()), set(&Case::lead, one_of<std::int64_t>({0, 0, 0, 20, 45})),
      set(&Case::shift, one_of<std::int64_t>({0, 0, 0, 0, 500, -500})),
      set(&Case::masked_run, weighted({{5, exactly(0)}, {1, runs}})), set(&Case::gradient_is_out, once_in(2)));
}

Jagged jagged_of(const Case& c) { return {c.lists, c.columns.within(c.basics.budget), c.basics.budget}; }

// Adds the lists and the output to a call that has its values.
Call finished(Call call, const Case& c, Type out, const std::string& in_place) {
  const Jagged jagged = jagged_of(c);
  for (Argument& input : call.inputs) {
    input.rows_of = jagged.name;
    call.may_be_out.push_back(input.name);
  }
  jagged.add_offsets(call);
  jagged.add_rows_out(call, {out, jagged.per_row()});
  add_list_faults(call);
  add_rows_to_spare(call);
  call.most_scratch = usual_scratch(call) + widening_scratch(call);
  const bool keeps_type = out == call.type;
  return c.basics.laid_out(std::move(call), keeps_type ? in_place : "");
}

Array terms_for(const Basics& basics, const Parameter& terms, const Shape& shape) {
  return basics.type == Type::boolean ? basics.values.mask(terms.name, basics.type, shape)
                                      : basics.array_for(terms, shape);
}

Call cumsum_call(const Record& record, const Case& c) {
  Call call = c.basics.start(record);
  call.add("values", terms_for(c.basics, record["values"], jagged_of(c).per_row()));
  call.repeats_on_overflow = is_floating(call.type);
  return finished(std::move(call), c, sums_type(c.basics.type, c.sums), "values");
}

struct DenseCase {
  Basics basics;
  Shape shape;
  Axis axis;
  std::int64_t extra_length = 0;  // of the axis
  Sums sums = Sums::own;
  bool has_wide_rows = false;
};

Gen<DenseCase> dense_cases() {
  using C = DenseCase;
  return build<C>(set(&C::basics, basics(AnyType::list(), values_to_fold())), set(&C::shape, shapes()),
                  set(&C::axis, axes()), set(&C::extra_length, extra_rows()), set(&C::sums, sums()),
                  set(&C::has_wide_rows, once_in(5)));
}

// Drawn shapes seldom have rows wider than a strip, which lie apart in every layout.
Shape with_wide_rows(const Shape& drawn, const Axis& axis) {
  Shape shape(2, 513 + count(drawn) % 100);
  shape[axis.in(shape)] = 2 + count(drawn) % 3;
  return shape;
}

Call dense_cumsum_call(const DenseCase& c) {
  Shape shape = fitted(c.shape, c.basics.budget, 1);
  if (c.has_wide_rows) shape = with_wide_rows(shape, c.axis);
  const std::size_t along = c.axis.in(shape);
  if (count(shape) > 0) shape[along] += std::min(c.extra_length, c.basics.budget * shape[along] / count(shape));
  const Record& record = record_of("cumsum");
  Call call = c.basics.start(record);
  call.add("x", terms_for(c.basics, record["x"], shape));
  call.add_output({sums_type(call.type, c.sums), shape});
  call.may_be_out = {"x"};
  call.repeats_on_overflow = is_floating(call.type);
  call.options.axis = c.axis.number(shape);
  call.faults = {wrong_shape("out"), axis_outside(shape)};
  call.most_scratch = usual_scratch(call) + widening_scratch(call);
  const bool keeps_type = call.out->array.type == call.type;
  return c.basics.laid_out(std::move(call), keeps_type ? "x" : "");
}

// A third of the terms are zero, and none is negative or NaN.
Call non_negative_call(const Case& c) {
  Call call = cumsum_call(record_of("jagged_cumsum"), c);
  Array& values = call.argument("values").array;
  const Array chance = c.basics.values.array("zeros", Type::u8, values.shape, {0, 255});
  for (std::size_t i = 0; i < values.bits.size(); ++i) {
    values.bits[i] &= all_bits(values.type) / 2;
    if (chance.bits[i] % 3 == 0 || std::isnan(value_of(values.type, values.bits[i]))) values.bits[i] = 0;
  }
  return call;
}

Finding fall_in(const Call& call, const Array& out) {
  const std::vector<Real> terms = values_of(call["values"]);
  const std::vector<Real> sums = values_of(out);
  const auto columns = static_cast<std::size_t>(count({out.shape.begin() + 1, out.shape.end()}));
  Finding finding;
  reference::jagged_for_each(integers_of(call["lists"]), [&](Integer /*list*/, Integer position, Integer row) {
    for (std::size_t i = row * columns; position > 0 && i < (row + 1) * columns && finding.problem.empty(); ++i) {
      const std::size_t before = i - columns;
      const bool is_zero = terms[i] == 0;
      if (is_zero ? sums[i] == sums[before] : sums[i] >= sums[before]) continue;
      finding.problem = "the sum goes from " + text_of(out.type, out.bits[before]) + " to " +
                        text_of(out.type, out.bits[i]) + " at row " + std::to_string(row) +
                        (is_zero ? ", whose term is zero" : "");
      finding.test = [=](const Call& failed) {
        return on_each_path(setup_source(failed) + failed.source(failed) +
                            "\nconst auto sums = values_of(memory.read().output);\n" +
                            (is_zero ? "EXPECT_EQ" : "EXPECT_GE") + "(sums[" + std::to_string(i) + "], sums[" +
                            std::to_string(before) + "]);");
      };
    }
  });
  return finding;
}

Finding check_never_falls(const Call& call, Tally& /*tally*/) {
  GuardedArguments arguments(call);
  return first_on_any_path(call.schedule, [&] {
    arguments.run();
    return fall_in(call, arguments.memory.read().output);
  });
}

// One row of each list comes to dwarf the others, so that its logarithm is near 0.
void add_lead(Array& x, const Case& c) {
  const Jagged jagged = jagged_of(c);
  const std::int64_t columns = count(jagged.columns);
  for (std::int64_t list = 0; list < jagged.lists; ++list) {
    const std::int64_t length = reference::length_of(jagged.entries, list);
    if (length == 0) continue;
    const std::int64_t row = jagged.entries[list] + c.basics.values.at("lead", list).below(length);
    for (Bits& bits : std::span(x.bits).subspan(row * columns, columns))
      bits = bits_of(x.type, value_of(x.type, bits) + static_cast<Real>(c.lead));
  }
}

Call softmax_call(const Record& record, const Case& c) {
  Call call = c.basics.start(record);
  Array x = c.basics.array_for(record["values"], jagged_of(c).per_row());
  for (std::int64_t i = 0; Bits & bits : x.bits) {
    if (c.shift != 0) bits = bits_of(x.type, value_of(x.type, bits) + static_cast<Real>(c.shift));
    if (c.masked_run > 0 && i++ / c.masked_run % 2 == 0) bits = bits_of(x.type, -HUGE_VALL);
  }
  if (c.lead != 0) add_lead(x, c);
  call.add("values", std::move(x));
  return finished(std::move(call), c, c.basics.type, "values");
}

Call backward_call(const Record& record, const Case& c) {
  Call call = c.basics.start(record);
  for (const char* name : {"softmax", "gradient"})
    call.add(name, c.basics.array_for(record[name], jagged_of(c).per_row()));
  return finished(std::move(call), c, c.basics.type, c.gradient_is_out ? "gradient" : "softmax");
}

Op with_laws(const std::string& name, int share, Call (*call_of)(const Record&, const Case&)) {
  const Record& record = record_of(name);
  Op op = op_of(record, share);
  const auto calls = calls_from(cases(op.types), [&record, call_of](const Case& c) { return call_of(record, c); });
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

std::vector<Op> ops() {
  Op cumsum = with_laws("jagged_cumsum", 2, cumsum_call);
  cumsum.properties.push_back({.law = "never_falls",
                               .share = 2,
                               .calls = calls_from(cases(Floating::list()), non_negative_call),
                               .check = check_never_falls});
  Op dense = op_of(record_of("cumsum"), 2);
  const auto dense_calls = calls_from(dense_cases(), dense_cumsum_call);
  dense.add_common_laws(dense_calls);
  dense.add_bounds_scratch(dense_calls);
  dense.add_ignores_threads(dense_calls);
  return {cumsum, dense, with_laws("jagged_softmax", 4, softmax_call), with_laws("jagged_log_softmax", 4, softmax_call),
          with_laws("jagged_softmax_backward", 4, backward_call)};
}

}  // namespace
}  // namespace properties::scan

std::vector<properties::Op> properties::scan_ops() { return scan::ops(); }
