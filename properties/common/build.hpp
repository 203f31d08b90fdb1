#pragma once

// rc::gen::build and rc::gen::set with the types of the fields erased. The originals instantiate some two hundred
// functions for each field, which took longer to compile than the calls that they test.

#include <any>
#include <concepts>
#include <functional>
#include <utility>
#include <vector>

#include <rapidcheck.h>

namespace properties {

using rc::Gen;

struct AnyField {
  Gen<std::any> values;
  std::function<void(std::any& whole, const std::any& value)> assign;
};

// Copies of `blank` with each field drawn. The fields shrink one at a time, and none is drawn again.
Gen<std::any> with_fields(const std::any& blank, const std::vector<AnyField>& fields);

template <class Struct>
struct Field : AnyField {};

template <class T>
Gen<std::any> erased(const Gen<T>& values) {
  return rc::gen::map(values, [](T value) { return std::any(std::move(value)); });
}

template <class Struct, class T>
Field<Struct> set(T Struct::* member, const Gen<T>& values) {
  const auto assign = [member](std::any& whole, const std::any& value) {
    std::any_cast<Struct&>(whole).*member = std::any_cast<const T&>(value);
  };
  return {{erased(values), assign}};
}

template <class Struct, std::same_as<Field<Struct>>... Fields>
Gen<Struct> build(const Fields&... fields) {
  return rc::gen::map(with_fields(Struct{}, {fields...}),
                      [](std::any whole) { return std::any_cast<Struct>(std::move(whole)); });
}

}  // namespace properties
