#include "testing/record.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace testbed {

bool Parameter::has(Counts extent) const { return std::ranges::count(shape, Extent(extent)) > 0; }

Type Parameter::type_in(Type of_call, Type of_indices) const {
  if (type) return *type;
  if (holds == Holds::mask) return of_call == Type::u8 ? Type::u8 : Type::boolean;
  if (holds == Holds::sums) return is_floating(of_call) ? of_call : Type::i64;
  return holds == Holds::values || holds == Holds::sorted ? of_call : of_indices;
}

Call Record::start(Type type) const {
  return {.op = name, .type = type, .run = run, .expect = expect, .expect_returned = expect_returned, .source = source};
}

const Parameter& Record::operator[](std::string_view parameter) const {
  if (out && out->name == parameter) return *out;
  const auto found = std::ranges::find(inputs, parameter, &Parameter::name);
  if (found == inputs.end()) throw std::logic_error(name + " has no parameter named " + std::string(parameter));
  return *found;
}

Parameter& Record::operator[](std::string_view parameter) {
  return const_cast<Parameter&>(std::as_const(*this)[parameter]);
}

bool Record::has(Counts extent) const {
  return (out && out->has(extent)) ||
         std::ranges::any_of(inputs, [&](const Parameter& input) { return input.has(extent); });
}

bool Record::has_matrices() const {
  const auto is_matrix = [](const Parameter& parameter) {
    return std::ranges::count(parameter.shape, Extent(Counts::width)) > 1;
  };
  return (out && is_matrix(*out)) || std::ranges::any_of(inputs, is_matrix);
}

bool Record::takes_lists() const {
  return std::ranges::any_of(inputs, [](const Parameter& input) { return input.holds >= Holds::lengths; });
}

}  // namespace testbed
