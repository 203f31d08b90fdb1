// What a formula does to its values: operators, math, and reading and storing each type.

#include "testing/formula_values.hpp"

#include <cmath>

#include "properties/common/family.hpp"
#include "reference/elementwise.hpp"
#include "reference/formulas.hpp"

namespace properties::formula_values {
namespace {

struct Case {
  Basics basics;
  std::int64_t count = 0, table_rows = 0;
  std::int64_t choice = 0;  // of the operation, function or read, modulo their number

  std::int64_t size() const { return fitted({count}, basics.budget)[0] + 4; }
};

Gen<Case> cases(const std::vector<Type>& types) {
  return build<Case>(set(&Case::basics, basics(types, any_values())), set(&Case::count, extents()),
                     set(&Case::table_rows, between(0, 40)), set(&Case::choice, between(0, 9999)));
}

// Sets the call's form to the chosen one of the names, and returns that as the enumerator.
template <class Enum>
Enum choose(Call& call, const Case& c, const std::vector<std::string>& names) {
  const std::size_t chosen = static_cast<std::size_t>(c.choice) % names.size();
  call.form = names[chosen];
  return static_cast<Enum>(chosen);
}

Call with_output(Call call, const Case& c, Type type, const Shape& shape) {
  call.add_output({type, shape});
  call.out->has_fixed_rank = true;
  for (Argument& input : call.inputs) input.has_fixed_rank = true;
  return c.basics.laid_out(std::move(call));
}

#define PROPERTIES_ROW(name, ...) #name,
const std::vector<std::string> kOperations = {TESTBED_OPERATIONS(PROPERTIES_ROW)};
const std::vector<std::string> kAllOperations = {TESTBED_OPERATIONS(PROPERTIES_ROW)
                                                     TESTBED_INTEGER_OPERATIONS(PROPERTIES_ROW)};
#undef PROPERTIES_ROW
const std::vector<std::string> kReads = {"in_turn", "gathered", "guarded"};

// The call's type is that of a. Each has a type for b with which C++ promotes in another way.
using OperandTypes = Types<float, double, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
template <class A>
auto partner_of() {
  if constexpr (std::is_same_v<A, float>) return std::int64_t();
  if constexpr (std::is_same_v<A, double>) return float();
  if constexpr (std::is_same_v<A, std::int32_t>) return std::int16_t();
  if constexpr (std::is_same_v<A, std::uint32_t> || std::is_same_v<A, std::uint64_t>) return std::int32_t();
  if constexpr (std::is_same_v<A, std::int64_t>) return std::uint32_t();
}
template <class A>
using Partner = decltype(partner_of<A>());
template <class A>
using ResultOf = std::conditional_t<std::is_integral_v<A>, std::int64_t, double>;

template <class T>
ResultOf<T> in_plain_code(Operation operation, T a, T b) {
#define PROPERTIES_ROW(name, expression, plain) \
  if (operation == Operation::name) return static_cast<ResultOf<T>>(plain);
  TESTBED_OPERATIONS(PROPERTIES_ROW)
  if constexpr (std::is_integral_v<T>) {
    TESTBED_INTEGER_OPERATIONS(PROPERTIES_ROW)
  }
#undef PROPERTIES_ROW
  throw std::logic_error("no such operation");
}

// Signed arithmetic must not overflow, so its operands are small.
Array operand(const Case& c, const std::string& name, Type type) {
  Array array = c.basics.values.mixed(name, type, {c.size()});
  if (is_floating(c.basics.type) || is_unsigned(c.basics.type)) return array;
  std::vector<Real> values = values_of(array);
  for (Real& value : values) value = std::fmod(value, c.basics.type == Type::i32 ? 1 << 14 : 1 << 30);
  return array_of(type, array.shape, values);
}

Call operation_call(const Case& c) {
  Call call = c.basics.start("operators");
  const auto operation = choose<Operation>(call, c, is_floating(call.type) ? kOperations : kAllOperations);
  with_type(OperandTypes{}, call.type, [&]<class A>(A) {
    using B = Partner<A>;
    call.add("a", operand(c, "a", type_of<A>), Role::choice);
    call.add("b", operand(c, "b", type_of<B>), Role::choice);
    call.expect = [operation](const Call& made, const Array& out) {
      const auto formula = [&](Integer i) -> Real {
        return in_plain_code<decltype(A() + B())>(operation, from_bits<A>(made["a"].bits[i]),
                                                  from_bits<B>(made["b"].bits[i]));
      };
      return Expected{.array = array_of(out.type, out.shape, reference::transform(out.shape[0], formula)),
                      .any_nan = true};
    };
  });
  call.run = for_types<OperandTypes>([operation]<class A>(const auto& exec, A, Arguments& in) {
    operate(exec, operation, view<A*>(exec, in["a"]), view<Partner<A>*>(exec, in["b"]),
            view<ResultOf<A>*>(exec, in["out"]));
  });
  call.source = text("operate(exec, Operation::" + call.form + ", a, b, out);");
  return with_output(std::move(call), c, is_floating(c.basics.type) ? Type::f64 : Type::i64, {c.size()});
}

using MathTypes = Types<float, double>;

Call math_call(const Case& c) {
  Call call = c.basics.start("math");
  const auto function = choose<Function>(call, c, function_names());
  const auto [low, high] = usual_range(call.form);
  call.add("x", c.basics.values.array("x", call.type, {c.size()}, {low, high}));
  call.add("y", c.basics.values.array("y", call.type, {c.size()}, {-30, 30}));
  call.run = for_types<MathTypes>([function]<class T>(const auto& exec, T, Arguments& in) {
    evaluate(exec, function, view<T*>(exec, in["x"]), view<T*>(exec, in["y"]), view<T*>(exec, in["out"]));
  });
  call.source = text("evaluate(exec, Function::" + call.form + ", x, y, out);");
  call.expect = [](const Call& made, const Array&) { return expect_of_function(made.form, made["x"], made["y"]); };
  return with_output(std::move(call), c, c.basics.type, {c.size()});
}

// `row` is the shape of one of the table's rows.
Call read_call(const Case& c, Call call, Read read, const Shape& row, Type index_type, bool is_column_major) {
  const std::int64_t rows = read == Read::in_turn ? c.size() : c.table_rows + (read == Read::gathered ? 1 : 0);
  call.add("table", c.basics.values.array("table", call.type, with_rows(rows, row))).keeps_layout = true;
  const Bounds bounds = read == Read::guarded ? Bounds::clip : Bounds::trusted;
  call.add("indices", c.basics.values.indices(index_type, {c.size()}, rows, bounds), Role::choice);
  call.expect = [read, rows, width = count(row)](const Call& made, const Array& out) {
    const std::vector<Real> table = values_of(made["table"]), indices = values_of(made["indices"]);
    const auto formula = [&](Integer i) {
      const Integer own = i / width;
      const Real index = read == Read::in_turn ? own : indices[own];
      return index >= 0 && index < rows ? table[static_cast<Integer>(index) * width + i % width] : 0;
    };
    return Expected{.array = array_of(out.type, out.shape, reference::transform(count(out.shape), formula)),
                    .any_nan = true};
  };
  call = with_output(std::move(call), c, c.basics.type, with_rows(c.size(), row));
  call.argument("table").layout = {.strides = is_column_major ? column_major_strides(call["table"].shape) : Shape()};
  return call;
}

Call numbers_call(const Case& c) {
  Call call = c.basics.start("at");
  const auto read = choose<Read>(call, c, kReads);
  call.run = for_types<AnyType>([read]<class T>(const auto& exec, T, Arguments& in) {
    read_rows<const T*, Kokkos::LayoutRight>(exec, read, view<T*>(exec, in["table"]), view<int*>(exec, in["indices"]),
                                             laid_out_as<T*, Kokkos::LayoutRight>(view<T*>(exec, in["out"])));
  });
  call.source =
      text("using T = typename decltype(out)::value_type;\nread_rows<const T*, Kokkos::LayoutRight>(exec, Read::" +
           call.form + ", table, indices, laid_out_as<T*, Kokkos::LayoutRight>(out));");
  call = read_call(c, std::move(call), read, {}, Type::i32, false);
  call.out->layout.strides = {};
  return call;
}

// Each type has rows of one width, one layout, and one type of index.
using RowTypes = Types<float, double, std::int32_t, std::int64_t, serrate::bfloat16>;
template <class T>
struct RowsOf {
  static constexpr int kWidth = std::is_same_v<T, std::int32_t> ? 4 : 3;
  static constexpr bool kIsLeft = std::is_same_v<T, std::int64_t>;
  using Layout = std::conditional_t<kIsLeft, Kokkos::LayoutLeft, Kokkos::LayoutRight>;
  using Index = std::conditional_t<std::is_integral_v<T>, std::uint64_t,
                                   std::conditional_t<sizeof(T) == 4, std::uint16_t, std::int64_t>>;
};

Call vecs_call(const Case& c) {
  Call call = c.basics.start("at");
  const auto read = choose<Read>(call, c, kReads);
  call.run = for_types<RowTypes>([read]<class T>(const auto& exec, T, Arguments& in) {
    using Rows = RowsOf<T>;
    read_rows<T * [Rows::kWidth], typename Rows::Layout>(exec, read, view<T**>(exec, in["table"]),
                                                         view<typename Rows::Index*>(exec, in["indices"]),
                                                         view<T**>(exec, in["out"]));
  });
  with_type(RowTypes{}, call.type, [&]<class T>(T) {
    using Rows = RowsOf<T>;
    call.source =
        text("read_rows<typename decltype(out)::value_type* [" + std::to_string(Rows::kWidth) + "], Kokkos::Layout" +
             (Rows::kIsLeft ? "Left" : "Right") + ">(exec, Read::" + call.form + ", table, indices, out);");
    call = read_call(c, call, read, {Rows::kWidth}, type_of<typename Rows::Index>, Rows::kIsLeft);
  });
  return call;
}

Op with_agrees(const std::string& name, const std::vector<Type>& types, const std::vector<std::string>& forms,
               Call (*call_of)(const Case&)) {
  Op op{.name = name, .types = types, .forms = forms};
  op.add_agrees(calls_from(cases(types), call_of));
  return op;
}

std::vector<Op> ops() {
  Op at = with_agrees("at", AnyType::list(), kReads, numbers_call);
  at.add("reads_vecs", calls_from(cases(RowTypes::list()), vecs_call));
  Op operators = with_agrees("operators", OperandTypes::list(), kAllOperations, operation_call);
  // Only here may b be a NaN, an infinity or -0.
  operators.add("agrees_on_floats", calls_from(cases({Type::f64}), operation_call));
  return {operators, with_agrees("math", MathTypes::list(), function_names(), math_call), at};
}

}  // namespace
}  // namespace properties::formula_values

std::vector<properties::Op> properties::formula_values_ops() { return formula_values::ops(); }
