#pragma once

// The steps from a Recipe to a Call that the families share, and the registry of properties.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "properties/harness/checks.hpp"
#include "properties/harness/values.hpp"
#include "properties/recipe.hpp"

namespace properties {

using namespace harness;

// A call, and the check that it must pass. The name is the check's, for the test that a failure prints.
struct Case {
  Call call;
  std::string (*check)(const Call&);
  const char* check_name;
};
#define SERRATE_CASE(check, call) (::properties::Case{call, check, #check})

struct Property {
  std::string op;
  std::string law;
  std::function<Case(const Recipe&)> derive;
  int share = 1;  // it gets one in this many of the cases
};

std::vector<Property>& registry();

// At namespace scope, adds the properties of each op in a family.
struct Family {
  Family(const char* name, void (*add)(const Op&), int share = 1);
};
void add_families();

// Which input the output may be exactly, or else:
inline constexpr int kNoInput = -1;
inline constexpr int kAnyInput = -2;

// The three properties that every op has. `valid` derives a good call, and `spoil` makes it a bad one.
void add_basic_properties(const Op& op, const std::function<Call(const Recipe&)>& valid,
                          const std::function<void(Call&, int)>& spoil, int in_place_input);

void add_thread_independence(const Op& op, const std::function<Call(const Recipe&)>& valid);

class Deriver {
 public:
  Deriver(const Op& op, const Recipe& recipe);

  // Halves the longest extents until the shape has no more than `limit` elements, counting empty axes as 1.
  static Shape fitted(Shape shape, std::int64_t limit);
  // Sets some extents to 1, by the recipe's bits from `shift` on.
  Shape broadcast_from(Shape shape, int shift) const;
  Type index_type(int which) const;

  // The recipe's extents, within the budget and with at least `least_rank` axes.
  Shape shape(std::size_t least_rank = 0) const;
  // Chooses the call's axis and bounds, and returns the axis counted from the front.
  std::size_t choose_axis(const Shape& shape);
  // One level of `lists` lists, with at most about `room` children.
  Shape offsets(int level, std::int64_t lists, std::int64_t first, std::int64_t room) const;

  Array values(const Shape& shape);
  // With few special values or none, as one NaN hides the rest of a sum. Often with many ties.
  Array values_to_fold(const Shape& shape);
  // From all false to all true.
  Array mask(Type mask_type, const Shape& shape);
  // In range under Bounds::check. Otherwise also just outside it, and anywhere in the type.
  Array indices(const Shape& shape, std::int64_t extent);
  Argument laid_out(Array array, std::size_t slot) const;
  void add_input(Array array);
  // Ends the call. The output is exactly that input if the recipe wants that, and there is one.
  Call with_output(const Shape& shape, int in_place_input = kNoInput);
  Call with_output_of(Array array);

  const Op& op;
  const Recipe& recipe;
  const Type type;
  const std::int64_t budget;
  Random random;
  Call call;
};

Type mask_type(int choice);
// The type of a reduction's result, by the op's name.
Type reduced_type(const Deriver& d);

// Ways to spoil a call.
void put_index_outside(Call& call, Array& indices, std::size_t at, std::int64_t extent, int fault);
void change_shape(Argument& argument, int fault);
void replace(Argument& argument, const Shape& shape, Bits bits = 0);

}  // namespace properties
