// The sums, means and cumulative sums of complex numbers. Here those are real numbers with a last axis of two parts.

#include "properties/common/family.hpp"
#include "reference/scan.hpp"

namespace properties::complex_sums {
namespace {

using Parts = Types<float, double>;

enum class Over : std::uint8_t { an_axis, each_list, all_axes };
enum class Result : std::uint8_t { sum, mean, cumsum };

struct Form {
  std::string name;
  Over over = Over::an_axis;
  Result result = Result::sum;
};

// Over all axes, the result goes into a Kokkos::complex<double>.
const std::vector<Form> kForms = {{"sum", Over::an_axis, Result::sum},
                                  {"mean", Over::an_axis, Result::mean},
                                  {"cumsum", Over::an_axis, Result::cumsum},
                                  {"jagged_sum", Over::each_list, Result::sum},
                                  {"jagged_mean", Over::each_list, Result::mean},
                                  {"jagged_cumsum", Over::each_list, Result::cumsum},
                                  {"sum", Over::all_axes, Result::sum},
                                  {"mean", Over::all_axes, Result::mean}};

std::string title_of(const Form& form) { return form.name + (form.over == Over::all_axes ? " into a variable" : ""); }

struct Case {
  Basics basics;
  Form form;
  Lists lists;  // the dense forms take the shape of their values
  Columns columns;
  Axis axis;
  bool gives_empty = false;
};

Gen<Case> cases() {
  return build<Case>(set(&Case::basics, basics(Parts::list(), values_to_fold())), set(&Case::form, one_of(kForms)),
                     set(&Case::lists, lists()), set(&Case::columns, columns()), set(&Case::axis, axes()),
                     set(&Case::gives_empty, once_in(2)));
}

template <class T, class Exec>
void run_form(const Exec& exec, const Form& form, const Arguments& in, serrate::ReduceOptions options) {
  const auto x = as_complex(view<T>(exec, in["x"]));
  const auto reduce = [&](auto& result) {
    if (form.result == Result::mean) return serrate::mean(exec, x, result, options);
    serrate::sum(exec, x, result, options);
  };
  if (form.over == Over::all_axes) {
    Kokkos::complex<double> result;
    reduce(result);
    return store(result, view<double>(exec, in["out"]));
  }
  const auto out = as_complex(view<T>(exec, in["out"]));
  if (form.over == Over::an_axis) {
    if (form.result == Result::cumsum) return serrate::cumsum(exec, x, out, {options.axis.value_or(0)});
    return reduce(out);
  }
  const serrate::Offsets lists = lists_of(exec, in);
  serrate::ListReduceOptions of_lists = list_options_of(in);
  of_lists.skip_nan = options.skip_nan;
  if (form.result == Result::cumsum) return serrate::jagged_cumsum(exec, x, lists, out);
  if (form.result == Result::mean) return serrate::jagged_mean(exec, x, lists, out, of_lists);
  serrate::jagged_sum(exec, x, lists, out, of_lists);
}

void set_options(Call& call, const Form& form, serrate::ReduceOptions options) {
  call.run =
      for_types<Parts>([=]<class T>(const auto& exec, T, Arguments& in) { run_form<T>(exec, form, in, options); });
  std::string fields = options.axis ? ".axis = " + std::to_string(*options.axis) + ", " : "";
  if (options.skip_nan) fields += ".skip_nan = true, ";
  if (call.has("empty")) fields += ".empty = empty";
  const std::string start = "serrate::" + form.name + "(exec, as_complex(x), " + (call.has("lists") ? "lists, " : "");
  const std::string end = fields.empty() ? ");" : ", {" + fields + "});";
  call.source = text(form.over == Over::all_axes
                         ? "Kokkos::complex<double> result;\n" + start + "result" + end + "\nstore(result, out);"
                         : start + "as_complex(out)" + end);
}

// The sums that the form takes of these parts.
Tensor<Real> sums_of(Tensor<Real> parts, const Form& form, const Integers& lists, int axis) {
  const bool scans = form.result == Result::cumsum;
  switch (form.over) {
  case Over::an_axis: return scans ? reference::cumsum(parts, axis) : reference::sum(parts, axis);
  case Over::each_list: return scans ? reference::jagged_cumsum(parts, lists) : reference::jagged_sum(parts, lists);
  case Over::all_axes: break;
  }
  parts.reshape(reference::Extents{parts.size() / 2, 2});
  return reference::sum(parts, 0);
}

Expected expected_of(const Call& call, const Array& out, const Form& form, const Integers& lists, int axis) {
  const Tensor<Real> counts = sums_of(reals(filled(Type::u8, call["x"].shape, 1)), form, lists, axis);
  const Tensor<Real> magnitudes = sums_of(magnitudes_of(call["x"]), form, lists, axis);
  Tensor<Real> exact = sums_of(reals(call["x"]), form, lists, axis);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    if (form.result == Result::mean) exact.flat(i) /= counts.flat(i);
    if (counts.flat(i) == 0 && call.has("empty")) exact.flat(i) = i % 2 == 0 ? values_of(call["empty"])[0] : 0;
  }
  const Expected all = within(out.type, exact, [&](std::size_t i) {
    const Terms terms{Precision(out.type), counts.flat(i), magnitudes.flat(i)};
    return terms.count == 0 ? kNoSlack : form.result == Result::mean ? terms.slack_of_mean() : terms.slack_of_sum();
  });
  return form.over == Over::each_list && form.result == Result::cumsum ? in_lists(out, lists, all) : all;
}

// Each element of the laid out argument becomes two neighbours.
void split_into_parts(Argument& argument) {
  Layout& layout = argument.layout;
  layout = {.strides = strides_of(argument.array.shape, layout), .offset = 2 * layout.offset};
  for (std::int64_t& stride : layout.strides) stride *= 2;
  layout.strides.push_back(1);
  argument.array.shape.push_back(2);
}

Shape result_shape(const Form& form, const Jagged& jagged, std::size_t axis) {
  Shape shape = jagged.per_row();
  if (form.result == Result::cumsum) return shape;
  if (form.over == Over::each_list) return jagged.per_list();
  shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
  return form.over == Over::all_axes ? Shape{} : shape;
}

Call call_of(const Case& c) {
  const Form& form = c.form;
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget / 2), c.basics.budget / 2);
  const std::size_t axis = c.axis.in(jagged.per_row());
  const bool scans = form.result == Result::cumsum;
  Call call = c.basics.start("complex_sums");
  call.form = title_of(form);
  call.add("x", {call.type, jagged.per_row()});
  if (form.over == Over::each_list) jagged.add_offsets(call);
  if (form.over == Over::each_list && !scans && c.gives_empty)
    call.add_scalar("empty", c.basics.values.mixed("empty", call.type, {}));
  call.add_output({form.over == Over::all_axes ? Type::f64 : call.type, result_shape(form, jagged, axis)});
  call = c.basics.laid_out(std::move(call), scans ? "x" : "");
  split_into_parts(call.argument("x"));
  split_into_parts(*call.out);
  call.argument("x").array = c.basics.values.array("x", call.type, call["x"].shape);

  serrate::ReduceOptions options;
  if (form.over == Over::an_axis) options.axis = c.axis.number(jagged.per_row());
  set_options(call, form, options);
  call.expect = [form, axis, lists = jagged.entries](const Call& made, const Array& out) {
    return expected_of(made, out, form, lists, static_cast<int>(axis));
  };
  if (scans) {
    call.faults.emplace_back([](Call& spoiled, Random&) { reshape(*spoiled.out, with_rows(2, spoiled["out"].shape)); });
  } else {
    options.skip_nan = true;
    call.faults.emplace_back([form, options](Call& spoiled, Random&) { set_options(spoiled, form, options); });
  }
  if (form.over == Over::each_list) add_rows_to_spare(call);
  // Its two parts stay together.
  call.argument("x").keeps_layout = true;
  return call;
}

std::vector<Op> ops() {
  Op op{.name = "complex_sums", .types = Parts::list(), .share = 2};
  for (const Form& form : kForms) op.forms.push_back(title_of(form));
  const auto calls = calls_from(cases(), call_of);
  op.add_agrees(calls);
  op.add_refuses(calls);
  op.add_ignores_threads(calls);
  return {op};
}

}  // namespace
}  // namespace properties::complex_sums

std::vector<properties::Op> properties::complex_ops() { return complex_sums::ops(); }
