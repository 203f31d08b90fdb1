// Reductions along an axis and over each list.

#include "properties/reduction_cases.hpp"

namespace properties::reduce {
namespace {

using namespace reductions;

// What an op's output holds.
enum class Result : std::uint8_t { element, sum, position, mask };

struct Reduction {
  std::string name;
  Result result;

  bool needs_elements() const { return result == Result::element || result == Result::position; }
};

struct Case {
  Basics basics;
  Dense dense;
  PerList per_list;
  Type mask_type = Type::boolean;
  bool writes_float = false;     // for a sum of a 16-bit type
  bool is_unsigned_sum = false;  // of integers: their own type if that is unsigned, and otherwise uint64
  bool is_undecided = false;     // no element decides `any` or `all`, which few drawn masks of a whole View manage
};

Gen<Case> cases(const std::vector<Type>& types, const Gen<Shape>& x_shapes = shapes()) {
  return build<Case>(set(&Case::basics, basics(types, values_to_fold())), set(&Case::dense, dense_cases(x_shapes)),
                     set(&Case::per_list, per_list_cases()), set(&Case::mask_type, mask_types()),
                     set(&Case::writes_float, once_in(3)), set(&Case::is_unsigned_sum, once_in(2)),
                     set(&Case::is_undecided, once_in(4)));
}

Type output_type(Result result, const Case& c) {
  const Type type = c.basics.type;
  switch (result) {
  case Result::element: return type;
  case Result::sum:
    if (is_floating(type)) return same_or_float(type, c.writes_float);
    return !c.is_unsigned_sum ? Type::i64 : is_unsigned(type) ? type : Type::u64;
  case Result::position: return Type::i64;
  case Result::mask: break;
  }
  return c.mask_type;
}

Array values_for(const Reduction& op, const Basics& basics, const std::string& name, const Shape& shape) {
  return op.result == Result::mask || basics.type == Type::boolean ? basics.values.mask(name, basics.type, shape)
                                                                   : basics.values.array(name, basics.type, shape);
}

Call finished(Call call, const Reduction& op, const Case& c) {
  call.repeats_on_overflow = op.result == Result::sum && is_floating(call.type);
  call.most_scratch = usual_scratch(call) + (op.result == Result::sum ? widening_scratch(call) : 0);
  return c.basics.laid_out(std::move(call));
}

Call dense_call(const Reduction& op, const Case& c) {
  const bool is_undecided = op.result == Result::mask && c.is_undecided;
  const Dense dense = is_undecided ? Dense{.shape = c.dense.shape, .axis = {}, .over_all_axes = true} : c.dense;
  const DenseShapes shapes = shapes_of(dense, c.basics.budget, op.needs_elements());
  Call call = c.basics.start(record_of(op.name));
  Array x = is_undecided ? filled(c.basics.type, shapes.x, op.name == "all" ? 1 : 0)
                         : values_for(op, c.basics, "x", shapes.x);
  add_dense(call, shapes, std::move(x), output_type(op.result, c));
  return finished(std::move(call), op, c);
}

Call sum_at_rank_8(const Reduction& sum, Case c) {
  c.dense.keeps_dims = false;
  c.dense.table_columns = 0;
  Call call = dense_call(sum, c);
  call.run = untyped([](const auto& exec, Arguments& in) {
    serrate::sum(exec, view<Floats8>(exec, in["x"]), view<float>(exec, in["out"]), {.axis = in.call.options.axis});
  });
  return call;
}

// No integer type holds the result of an empty list.
void empty_outside(Call& call, Random& random) {
  call.argument("empty").array = array_of(Type::f64, {}, {random.below(2) == 0 ? 0.5 : 1e20});
}

Call jagged_call(const Reduction& op, const Case& c) {
  const Jagged jagged = c.per_list.within(c.basics.budget);
  const Type out = output_type(op.result, c);
  Call call = c.basics.start(record_of("jagged_" + op.name));
  add_per_list(call, jagged, values_for(op, c.basics, "values", jagged.per_row()), out);
  if (c.per_list.gives_empty) {
    const Array empty = c.basics.values.mixed("empty", op.result == Result::mask ? Type::boolean : out, {});
    call.add_scalar("empty", {out, {}, empty.bits});
    if (!is_floating(out)) call.faults.emplace_back(empty_outside);
  }
  return finished(std::move(call), op, c);
}

std::vector<Op> ops() {
  using enum Result;
  const std::vector<Reduction> table = {{"sum", sum},         {"mean", sum},        {"min", element}, {"max", element},
                                        {"argmin", position}, {"argmax", position}, {"any", mask},    {"all", mask}};
  std::vector<Op> all;
  for (const Reduction& row : table) {
    for (const auto& [prefix, call_of] : {std::pair("", &dense_call), std::pair("jagged_", &jagged_call)}) {
      Op& op = all.emplace_back(op_of(record_of(prefix + row.name), row.name == "sum" ? 2 : 4));
      const auto calls = calls_from(cases(op.types), [row, make = call_of](const Case& c) { return make(row, c); });
      op.add_common_laws(calls);
      op.add_bounds_scratch(calls);
      // An exact op owes the reference every bit already.
      if (row.result == sum) op.add_ignores_threads(calls);
    }
  }
  all.front().add_agrees_at_rank_8(calls_from(cases({Type::f32}, shapes_of_rank(8)),
                                              [row = table.front()](const Case& c) { return sum_at_rank_8(row, c); }));
  return all;
}

}  // namespace
}  // namespace properties::reduce

std::vector<properties::Op> properties::reduce_ops() { return reduce::ops(); }
