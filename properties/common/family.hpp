#pragma once

// What every family's file includes, and the steps from a Call to a public function.

#include <optional>
#include <string>

#include <serrate/serrate.hpp>

#include "properties/common/faults.hpp"
#include "properties/common/generators.hpp"
#include "properties/common/laws.hpp"
#include "testing/for_reference.hpp"
#include "testing/lists.hpp"
#include "testing/tensors.hpp"
#include "testing/views.hpp"

namespace properties {

// Objects that call an op's public function and its definition, whatever the overload.
#define SERRATE_FUNCTION(name) [](auto&&... arguments) { return serrate::name(arguments...); }
#define SERRATE_REFERENCE(name) [](const auto&... arguments) { return reference::name(arguments...); }
// Two arguments: the op's name, and its public function.
#define SERRATE_PUBLIC(name) #name, SERRATE_FUNCTION(name)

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

// The option `empty`, if the call has a scalar of that name.
inline std::optional<serrate::Scalar> empty_of(const Arguments& in) {
  std::optional<serrate::Scalar> empty;
  if (in.call.has("empty"))
    with_type(AnyType{}, in.call["empty"].type, [&]<class T>(T) { empty = scalar_of<T>(in, "empty"); });
  return empty;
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

// A plan shows itself by its offsets and its rows. The call has values only after the fault applied_to_more_rows.
template <class Exec>
void show_plan(const Exec& exec, const serrate::Plan& plan, Arguments& in) {
  const auto out = view<std::int64_t>(exec, in["out"]);
  if (in.call.has("values")) return serrate::jagged_apply(exec, plan, view<std::int64_t>(exec, in["values"]), out);
  plan.rows(exec, out);
  in.returned = {entries_of(exec, plan.offsets())};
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

// Calls f with a View of indices of one of the types that Basics::index_type allows beside T.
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

inline Type same_or_float(Type type, bool wants_float) {
  return wants_float && is_short_float(type) ? Type::f32 : type;
}

// What the sums of integers other than int32, int64 and uint64 may take beyond the usual scratch.
inline std::int64_t widening_scratch(const Call& call) {
  const bool is_narrow = call.type != Type::boolean && (size_of(call.type) < 4 || call.type == Type::u32);
  return is_narrow && !is_floating(call.type) ? 8 * (count(call.inputs[0].array.shape) + count(call["out"].shape)) : 0;
}

// A DynRankView stops at rank 7, so the law agrees_at_rank_8 takes Views of these.
using Floats8 = float********;
using Indices8 = std::int64_t********;
using Mask8 = bool********;

// The reference's forms of a call's arguments.
inline Tensor<Pattern> patterns(const Array& array) { return to_tensor<Pattern>(array); }
inline Tensor<Real> reals(const Array& array) { return to_tensor<Real>(array); }
inline reference::Indices indices(const Array& array) { return to_tensor<Integer>(array); }
inline reference::Mask mask(const Array& array) { return to_tensor<bool>(array); }

// Of an op that only moves elements: these very bits.
inline Expected moved(Type type, const Tensor<Pattern>& result) { return {.array = to_array(type, result)}; }

// Of an op with an exact result: that, rounded once.
template <class T>
Expected computed(Type type, const Tensor<T>& result) {
  return {.array = to_array(type, result), .any_nan = true};
}

// Of a jagged result: the rows outside the lists stay as they are.
inline Expected in_lists(const Array& out, const Integers& lists, Expected result) {
  return in_rows(out, lists.front(), lists.back(), std::move(result));
}

}  // namespace properties
