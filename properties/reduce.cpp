// Reductions along an axis and over each list. A new one is a row of ops(), and a tolerance if it rounds.

#include "reference/reduce.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "properties/common/family.hpp"

namespace properties::reduce {
namespace {

// What an op's output holds.
enum class Result : std::uint8_t { element, sum, position, mask };

// The slack of one floating result that has at least one term.
using Tolerance = Real (*)(const Terms&, Real exact);

Real exactly(const Terms& /*terms*/, Real /*exact*/) { return kNoSlack; }
Real as_a_mean(const Terms& terms, Real /*exact*/) { return terms.slack_of_mean(); }
// The exact sum is -0 only if every term is.
Real as_a_sum(const Terms& terms, Real exact) {
  return exact == 0 && std::signbit(exact) ? kNoSlack : terms.slack_of_sum();
}

struct Reduction {
  std::string name;
  std::vector<Type> types;
  Result result;
  Tolerance tolerance;
  Run (*run_dense)(serrate::ReduceOptions);
  Run run_jagged;
  // The reference's results. Real holds every type's.
  std::function<Tensor<Real>(const Array& x, reference::Axis)> dense;
  std::function<Tensor<Real>(const Array& values, const Integers& lists, std::optional<Real> empty)> jagged;

  bool needs_elements() const { return result == Result::element || result == Result::position; }
};

struct OutputChoice {
  Type mask_type = Type::boolean;
  bool is_float = false;         // for a sum of a 16-bit type
  bool is_unsigned_sum = false;  // of integers: their own type if that is unsigned, and otherwise uint64

  Type type_for(Result result, Type type) const {
    switch (result) {
    case Result::element: return type;
    case Result::sum:
      if (is_floating(type)) return same_or_float(type, is_float);
      return !is_unsigned_sum ? Type::i64 : is_unsigned(type) ? type : Type::u64;
    case Result::position: return Type::i64;
    case Result::mask: break;
    }
    return mask_type;
  }
};

Gen<OutputChoice> output_choices() {
  return build<OutputChoice>(set(&OutputChoice::mask_type, mask_types()), set(&OutputChoice::is_float, once_in(3)),
                             set(&OutputChoice::is_unsigned_sum, once_in(2)));
}

template <Result kResult, class T, class Exec, class F>
void with_output(const Exec& exec, const Region& out, const F& f) {
  if constexpr (kResult == Result::mask) {
    with_view(Masks{}, exec, out, f);
  } else if constexpr (kResult == Result::element) {
    f(view<T>(exec, out));
  } else if constexpr (kResult == Result::position) {
    f(view<std::int64_t>(exec, out));
  } else if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::conditional_t<std::is_unsigned_v<T> && !std::is_same_v<T, bool>, T, std::uint64_t>;
    with_view(Types<std::int64_t, Unsigned>{}, exec, out, f);
  } else {
    with_same_or_float<T>(exec, out, f);
  }
}

Array values_for(const Reduction& op, const Basics& basics, const std::string& name, const Shape& shape) {
  return op.result == Result::mask || basics.type == Type::boolean ? basics.values.mask(name, basics.type, shape)
                                                                   : basics.values.array(name, basics.type, shape);
}

struct DenseCase {
  Basics basics;
  Shape shape;
  Axis axis;
  std::int64_t extra_length = 0;  // of the axis
  bool over_all_axes = false;
  bool keeps_dims = false;
  OutputChoice output;
};

Gen<DenseCase> dense_cases(const std::vector<Type>& types, const Gen<Shape>& x_shapes = shapes()) {
  using C = DenseCase;
  return build<C>(set(&C::basics, basics(types, values_to_fold())), set(&C::shape, x_shapes), set(&C::axis, axes()),
                  set(&C::extra_length, extra_rows()), set(&C::over_all_axes, once_in(4)),
                  set(&C::keeps_dims, once_in(3)), set(&C::output, output_choices()));
}

Expected expect_dense(const Reduction& op, const Array& x, reference::Axis axis, const Array& out) {
  const Tensor<Real> exact = op.dense(x, axis);
  Expected expected = computed(out.type, exact);
  if (is_floating(out.type) && op.result == Result::element && !axis) {
    // Over all axes, which of two zeros comes first depends on the layout.
    expected = within(out.type, exact, [](std::size_t) { return 0; });
  } else if (is_floating(out.type) && op.tolerance != exactly && !x.bits.empty()) {
    const Tensor<Real> magnitudes = reference::sum(magnitudes_of(x), axis);
    const Precision precision(out.type);
    const std::int64_t terms = count(x.shape) / count(out.shape);
    expected = within(out.type, exact, [&](std::size_t i) {
      return op.tolerance({precision, static_cast<Real>(terms), magnitudes.data()[i]}, exact.data()[i]);
    });
  }
  expected.array.shape = out.shape;
  return expected;
}

void set_axis(Call& call, const Reduction& op, reference::Axis axis) {
  call.run = op.run_dense({.axis = axis});
  call.set_source(axis ? "{.axis = " + std::to_string(*axis) + "}" : "");
  call.expect = [&op, axis](const Call& made, const Array& out) { return expect_dense(op, made["x"], axis, out); };
}

Call dense_call(const Reduction& op, const DenseCase& c) {
  Shape shape = fitted(c.shape, c.basics.budget);
  const bool over_all_axes = c.over_all_axes || shape.empty();
  const std::size_t axis = shape.empty() ? 0 : c.axis.in(shape);
  Shape out;
  for (std::size_t a = 0; a < shape.size(); ++a) {
    const bool is_reduced = over_all_axes || a == axis;
    if (is_reduced && op.needs_elements()) shape[a] = std::max<std::int64_t>(shape[a], 1);
    if (!is_reduced) out.push_back(shape[a]);
    if (is_reduced && c.keeps_dims) out.push_back(1);
  }
  if (!shape.empty() && count(shape) > 0)
    shape[axis] += std::min(2 * c.extra_length, c.basics.budget * shape[axis] / count(shape));

  Call call = c.basics.start(op.name);
  call.add("x", values_for(op, c.basics, "x", shape));
  call.add_output({c.output.type_for(op.result, call.type), out});
  set_axis(call, op, over_all_axes ? reference::Axis() : c.axis.number(shape));
  call.faults.emplace_back(
      [&op, shape](Call& spoiled, Random& random) { set_axis(spoiled, op, axis_outside(shape, random)); });
  call.faults.emplace_back([out](Call& spoiled, Random& random) {
    Shape longer = out.empty() ? Shape{0} : out;
    longer[static_cast<std::size_t>(random.below(std::ssize(longer)))] += 2;
    reshape(*spoiled.out, longer);
  });
  if (op.needs_elements() && !shape.empty()) {
    shape[axis] = 0;
    call.faults.emplace_back([shape](Call& spoiled, Random&) { reshape(spoiled.argument("x"), shape); });
  }
  call.repeats_on_overflow = op.result == Result::sum && is_floating(call.type);
  call.most_scratch = usual_scratch(call) + (op.result == Result::sum ? widening_scratch(call) : 0);
  return c.basics.laid_out(std::move(call));
}

Call sum_at_rank_8(const Reduction& sum, DenseCase c) {
  c.keeps_dims = false;
  Call call = dense_call(sum, c);
  const serrate::ReduceOptions options{.axis = c.over_all_axes ? reference::Axis() : c.axis.number(c.shape)};
  call.run = untyped([options](const auto& exec, Arguments& in) {
    serrate::sum(exec, view<Floats8>(exec, in["x"]), view<float>(exec, in["out"]), options);
  });
  return call;
}

struct JaggedCase {
  Basics basics;
  Lists lists;
  Columns columns;
  bool gives_empty = false;  // the result of an empty list
  OutputChoice output;
};

Gen<JaggedCase> jagged_cases(const std::vector<Type>& types) {
  using C = JaggedCase;
  return build<C>(set(&C::basics, basics(types, values_to_fold())), set(&C::lists, lists()),
                  set(&C::columns, columns()), set(&C::gives_empty, once_in(2)), set(&C::output, output_choices()));
}

Expected expect_jagged(const Reduction& op, const Call& call, const Array& out) {
  const Integers lists = integers_of(call["lists"]);
  std::optional<Real> empty;
  // The reference adds all integers as int64.
  if (call.has("empty")) empty = value_of(out.type == Type::u64 ? Type::i64 : out.type, call["empty"].bits[0]);
  Tensor<Real> exact = op.jagged(call["values"], lists, empty);
  if (!is_floating(out.type) && op.result == Result::element) {
    // The identity of an integer type is its own largest or least number.
    const Real largest = value_of(out.type, all_bits(out.type) / 2);
    for (Real& result : exact.storage()) result = std::clamp(result, -largest - 1, largest);
  }
  if (!is_floating(out.type) || op.tolerance == exactly) return computed(out.type, exact);
  const Tensor<Real> magnitudes = reference::jagged_sum(magnitudes_of(call["values"]), lists);
  const Precision precision(out.type);
  return within_per_list(out.type, exact, lists, [&](std::size_t i, Real length) {
    return op.tolerance({precision, length, magnitudes.data()[i]}, exact.data()[i]);
  });
}

// No integer type holds the result of an empty list.
void empty_outside(Call& call, Random& random) {
  call.argument("empty").array = array_of(Type::f64, {}, {random.below(2) == 0 ? 0.5 : 1e20});
}

Call jagged_call(const Reduction& op, const JaggedCase& c) {
  Call call = c.basics.start("jagged_" + op.name);
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  const Type out = c.output.type_for(op.result, call.type);
  call.add("values", values_for(op, c.basics, "values", jagged.per_row()));
  jagged.add_offsets(call);
  call.add_output({out, jagged.per_list()});
  call.set_source(c.gives_empty ? "{.empty = empty}" : "");
  if (c.gives_empty) {
    const Array empty = c.basics.values.mixed("empty", op.result == Result::mask ? Type::boolean : out, {});
    call.add_scalar("empty", {out, {}, empty.bits});
    if (!is_floating(out)) call.faults.emplace_back(empty_outside);
  }
  call.run = op.run_jagged;
  call.expect = [&op](const Call& made, const Array& before) { return expect_jagged(op, made, before); };
  add_list_faults(call);
  add_rows_to_spare(call);
  call.faults.emplace_back(one_more_list);
  call.repeats_on_overflow = op.result == Result::sum && is_floating(call.type);
  call.most_scratch = usual_scratch(call) + (op.result == Result::sum ? widening_scratch(call) : 0);
  return c.basics.laid_out(std::move(call));
}

// Calls f with x as the tensor that the reference takes it as. Integer sums wrap, so they cannot be done in Real.
template <class TypeSet, Result kResult, class F>
Tensor<Real> by_reference(const Array& x, const F& f) {
  if constexpr (kResult == Result::mask) {
    return reals(to_array(Type::boolean, f(mask(x))));
  } else if constexpr (kResult == Result::position) {
    return reals(to_array(Type::i64, f(reals(x))));
  } else {
    if constexpr (kResult == Result::sum && !std::is_same_v<TypeSet, Floating>) {
      if (!is_floating(x.type)) return reals(to_array(Type::i64, f(to_tensor<Integer>(x))));
    }
    return f(reals(x));
  }
}

template <class TypeSet, Result kResult, class Dense, class PerList, class DenseDefinition, class JaggedDefinition>
Reduction reduction(const std::string& name, Tolerance tolerance, Dense, PerList, DenseDefinition, JaggedDefinition) {
  const auto run_dense = [](serrate::ReduceOptions options) {
    return for_types<TypeSet>([options]<class T>(const auto& exec, T, Arguments& in) {
      with_output<kResult, T>(exec, in["out"],
                              [&](const auto& out) { Dense()(exec, view<T>(exec, in["x"]), out, options); });
    });
  };
  const auto run_jagged = []<class T>(const auto& exec, T, Arguments& in) {
    with_output<kResult, T>(exec, in["out"], [&](const auto& out) {
      PerList()(exec, view<T>(exec, in["values"]), lists_of(exec, in), out,
                serrate::ListReduceOptions{.empty = empty_of(in)});
    });
  };
  const auto dense = [](const Array& x, reference::Axis axis) {
    return by_reference<TypeSet, kResult>(x, [&](const auto& tensor) { return DenseDefinition()(tensor, axis); });
  };
  const auto jagged = [](const Array& values, const Integers& lists, std::optional<Real> empty) {
    return by_reference<TypeSet, kResult>(values, [&](const auto& tensor) {
      using Element = typename decltype(JaggedDefinition()(tensor, lists))::value_type;
      return empty ? JaggedDefinition()(tensor, lists, static_cast<Element>(*empty))
                   : JaggedDefinition()(tensor, lists);
    });
  };
  return {.name = name,
          .types = TypeSet::list(),
          .result = kResult,
          .tolerance = tolerance,
          .run_dense = run_dense,
          .run_jagged = for_types<TypeSet>(run_jagged),
          .dense = dense,
          .jagged = jagged};
}

#define REDUCTION(name, types, result, tolerance)                                                             \
  reduction<types, Result::result>(#name, tolerance, SERRATE_FUNCTION(name), SERRATE_FUNCTION(jagged_##name), \
                                   SERRATE_REFERENCE(name), SERRATE_REFERENCE(jagged_##name))

std::vector<Op> ops() {
  static const std::vector<Reduction> reductions = {
      REDUCTION(sum, AnyType, sum, as_a_sum),
      REDUCTION(mean, Floating, sum, as_a_mean),
      REDUCTION(min, Arithmetic, element, exactly),
      REDUCTION(max, Arithmetic, element, exactly),
      REDUCTION(argmin, Arithmetic, position, exactly),
      REDUCTION(argmax, Arithmetic, position, exactly),
      REDUCTION(any, Masks, mask, exactly),
      REDUCTION(all, Masks, mask, exactly),
  };
  std::vector<Op> all;
  for (const Reduction& row : reductions) {
    const auto add = [&](const std::string& name, const Gen<Call>& calls) {
      Op op{.name = name, .types = row.types, .share = row.name == "sum" ? 2 : 4};
      op.add_common_laws(calls);
      op.add_bounds_scratch(calls);
      // An exact op owes the reference every bit already.
      if (row.tolerance != exactly) op.add_ignores_threads(calls);
      all.push_back(op);
    };
    add(row.name, calls_from(dense_cases(row.types), [&row](const DenseCase& c) { return dense_call(row, c); }));
    if (row.name == "sum") {
      const auto of_rank_8 = dense_cases({Type::f32}, shapes_of_rank(8));
      all.back().add_agrees_at_rank_8(
          calls_from(of_rank_8, [&row](const DenseCase& c) { return sum_at_rank_8(row, c); }));
    }
    add("jagged_" + row.name,
        calls_from(jagged_cases(row.types), [&row](const JaggedCase& c) { return jagged_call(row, c); }));
  }
  return all;
}

}  // namespace
}  // namespace properties::reduce

std::vector<properties::Op> properties::reduce_ops() { return reduce::ops(); }
