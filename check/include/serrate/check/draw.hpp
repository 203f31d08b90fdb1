#pragma once

// Generators of numbers and of structs, on which all others are built. None depends on RapidCheck's size.

#include <any>
#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <utility>
#include <vector>

#include <rapidcheck.h>

namespace serrate::check {

using rc::Gen;

// The shrinks of a number that is not negative, least first.
rc::Seq<std::int64_t> towards_zero(const std::int64_t& n);

// Both ends included. It shrinks towards `low`.
Gen<std::int64_t> between(std::int64_t low, std::int64_t high);
inline Gen<std::int64_t> exactly(std::int64_t n) { return between(n, n); }
// One of the choices, by their weights. Whichever drew a number, it may shrink all the way to 0.
Gen<std::int64_t> weighted(std::initializer_list<std::pair<std::size_t, Gen<std::int64_t>>> choices);
// 0 with a chance of `zeros` to one, and otherwise up to `high`.
Gen<std::int64_t> rarely(std::size_t zeros, std::int64_t high);
// True once in that many draws. It shrinks to false.
Gen<bool> once_in(int draws);
Gen<std::uint64_t> seeds();

// It shrinks towards the first.
template <class T>
Gen<T> one_of(const std::vector<T>& choices) {
  return rc::gen::map(between(0, std::ssize(choices) - 1),
                      [choices](std::int64_t i) -> T { return choices[static_cast<std::size_t>(i)]; });
}

// What `drawn` draws, with these shrinks in place of its own.
template <class T>
Gen<T> shrunk_by(rc::Seq<T> (*shrinks)(const T&), const Gen<T>& drawn) {
  return [=](const rc::Random& random, int size) {
    return rc::shrinkable::shrinkRecur(drawn(random, size).value(), shrinks);
  };
}

// What follows is rc::gen::build and rc::gen::set with the types of the fields erased. The originals instantiate some
// two hundred functions for each field, which takes longer to compile than the calls under test do.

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

extern template Gen<std::any> erased(const Gen<std::int64_t>&);
extern template Gen<std::any> erased(const Gen<std::uint64_t>&);
extern template Gen<std::any> erased(const Gen<bool>&);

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

}  // namespace serrate::check
