#pragma once

// The steps from a Call's arguments to a public function.

#include <string>

#include <serrate/serrate.hpp>

#include "testing/arguments.hpp"
#include "testing/lists.hpp"
#include "testing/views.hpp"

namespace testbed {

// Objects that call an op's public function and its definition, whatever the overload.
#define SERRATE_FUNCTION(name) [](auto&&... arguments) { return serrate::name(arguments...); }
#define SERRATE_REFERENCE(name) [](const auto&... arguments) { return reference::name(arguments...); }
// Three arguments: the op's name, and those two.
#define SERRATE_OP(name) #name, SERRATE_FUNCTION(name), SERRATE_REFERENCE(name)

// A Run that calls f(exec, T{}, arguments), where T is the call's type.
template <class TypeSet, class F>
Run for_types(F f) {
  return [f](Arguments& arguments) {
    with_exec([&](const auto& exec) {
      with_type(TypeSet{}, arguments.call.type, [&](auto element) { f(exec, element, arguments); });
    });
  };
}

// A Run that calls f(exec, arguments).
template <class F>
Run untyped(F f) {
  return [f](Arguments& arguments) { with_exec([&](const auto& exec) { f(exec, arguments); }); };
}

template <class T>
T scalar_of(const Arguments& arguments, const std::string& name) {
  return from_bits<T>(arguments.call[name].bits.at(0));
}

// With the option `empty`, if the call has a scalar of that name.
inline serrate::ListReduceOptions list_options_of(const Arguments& in) {
  serrate::ListReduceOptions options{.skip_nan = in.call.options.skip_nan, .correction = in.call.options.correction};
  if (in.call.has("empty"))
    with_type(AnyType{}, in.call["empty"].type, [&]<class T>(T) { options.empty = scalar_of<T>(in, "empty"); });
  return options;
}

template <class Exec>
serrate::Offsets lists_of(const Exec& exec, const Arguments& in, const std::string& name = "lists") {
  switch (in.call.argument(name).origin) {
  case Origin::wrapped: return offsets(exec, in[name]);
  case Origin::made: return offsets(exec, in[name]).rebased(exec);
  case Origin::wrapped_too_early: break;
  }
  serrate::Offsets lists;
  with_type(OffsetTypes{}, in[name].type,
            [&]<class T>(T) { lists = wrapped_too_early(exec, view<T*>(exec, in[name])); });
  return lists;
}

// Each of the call's Offsets, in the order of the inputs.
template <class Exec>
std::vector<serrate::Offsets> levels_of(const Exec& exec, const Arguments& in) {
  std::vector<serrate::Offsets> levels;
  for (const Argument& input : in.call.inputs) {
    if (input.role == Role::offsets) levels.push_back(lists_of(exec, in, input.name));
  }
  return levels;
}

// Calls f with the argument, as a scalar or as a View.
template <class T, class Exec, class F>
void with_operand(const Exec& exec, const Arguments& arguments, const std::string& name, const F& f) {
  if (arguments.call.argument(name).is_scalar) {
    f(scalar_of<T>(arguments, name));
  } else {
    f(view<T>(exec, arguments[name]));
  }
}

// Calls f with a View of indices of one of the types that may stand beside T. To spare the compiler, only floats go
// with every type.
template <class T, class Exec, class F>
void with_indices(const Exec& exec, const Region& region, const F& f) {
  with_view(std::conditional_t<std::is_same_v<T, float>, IntegerTypes, Indices>{}, exec, region, f);
}

template <class T>
inline constexpr bool kIsShortFloat = type_of<T> == Type::f16 || type_of<T> == Type::bf16;

// Calls f with a View of T or, as some ops allow beside a 16-bit T, of float.
template <class T, class Exec, class F>
void with_same_or_float(const Exec& exec, const Region& region, const F& f) {
  if constexpr (kIsShortFloat<T>) {
    with_view(Types<T, float>{}, exec, region, f);
  } else {
    f(view<T>(exec, region));
  }
}

}  // namespace testbed
