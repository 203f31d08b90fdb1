#include "bench/survey/cases.hpp"

#include <algorithm>
#include <cmath>

namespace bench::survey {
namespace {

constexpr std::int64_t kTableColumns = 4;  // of the table that a layout of `column` takes one from

// About `units` rows and lists together.
Shape lengths_of(Lengths kind, std::int64_t units) {
  const auto lists = [&](double mean) {
    return std::max<std::int64_t>(std::llround(static_cast<double>(units) / (mean + 1)), 2);
  };
  Shape lengths;
  Random random(3);
  switch (kind) {
  case Lengths::ones: lengths.assign(lists(1), 1); break;
  case Lengths::poisson_3: lengths = poisson_lengths(lists(3), 3); break;
  case Lengths::poisson_30: lengths = poisson_lengths(lists(30), 30); break;
  case Lengths::to_127: lengths = uniform_lengths(lists(63.5), 128); break;
  case Lengths::log_normal: lengths = heavy_tailed_lengths(lists(144)); break;
  case Lengths::mostly_empty:
    lengths.resize(lists(0.03 * 8.5));
    for (std::int64_t& length : lengths) length = random.below(100) < 3 ? 1 + random.below(16) : 0;
    break;
  case Lengths::one_huge:
    lengths = poisson_lengths(lists(60) + 1, 5);
    lengths[lengths.size() / 3] = 54 * std::ssize(lengths);
    break;
  case Lengths::sorted:
    lengths = uniform_lengths(lists(31.5), 64);
    std::ranges::sort(lengths);
    break;
  }
  if (kind != Lengths::ones)
    lengths.back() = std::max<std::int64_t>(lengths.back(), 2);  // so that every op has something to do
  return lengths;
}

// With about `units` rows and lists. The column of a table is the first argument that has a row for each row.
Call call_in_units(const Case& of, std::int64_t units) {
  const Op& op = op_named(of.op);
  const Type type = of.type.value_or(op.is_typed ? Type::f32 : Type::boolean);
  const Shape columns = of.columns > 1 ? Shape{*of.columns} : Shape{};
  Recipe recipe =
      of.lengths ? op.recipe(type, lengths_of(*of.lengths, units), columns) : op.recipe(type, units, columns);
  recipe.index_type = of.index_type.value_or(Type::i64);
  recipe.is_abridged = !op.is_typed;
  of.variant.change(recipe);
  Call call = recipe.call();
  const Parameter& first = op.inputs.front();
  const bool writes_rows = first.is_offsets() || first.has(Counts::lists) || first.has(Counts::padded);
  if (of.layout == Layout::column) (writes_rows ? *call.out : call.inputs.front()).layout.strides = {kTableColumns};
  if (of.layout == Layout::left) lay_out_by_columns(call);
  return call;
}

// The memory of the arguments. Eight multiply-adds of a matrix product count as a byte, so that its loop ends in time.
double size_in_bytes(const Call& call) {
  double bytes = 0;
  for (const Argument* argument : call.arguments()) {
    if (argument->inside.empty()) bytes += static_cast<double>(bytes_reached(argument->array, argument->layout));
  }
  if (!op_named(call.op).has_matrices()) return bytes;
  const Shape& rows = call.inputs[0].array.shape;
  return std::max(bytes, static_cast<double>(count(rows) * rows[1]) / 8);
}

}  // namespace

Call call_of(const Case& of, std::int64_t bytes) {
  // The pairs of one huge list grow with the square of its length. In a cross it meets a short one.
  const Op& op = op_named(of.op);
  const double power = op.makes_pairs && op.inputs.size() == 1 && of.lengths == Lengths::one_huge ? 0.5 : 1;
  constexpr double kTrialUnits = 8192;
  const double scale = static_cast<double>(bytes) / size_in_bytes(call_in_units(of, kTrialUnits));
  return call_in_units(of, std::max<std::int64_t>(std::llround(kTrialUnits * std::pow(scale, power)), 4));
}

}  // namespace bench::survey
