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
};

std::vector<Property>& registry();

// At namespace scope, adds the properties of each op in a family.
struct Family {
  Family(const char* name, void (*add)(const Op&));
};
void add_families();

// The three properties that every op has. `valid` derives a good call, and `spoil` makes it a bad one.
void add_basic_properties(const Op& op, const std::function<Call(const Recipe&)>& valid,
                          const std::function<void(Call&, int)>& spoil, int in_place_input);

class Deriver {
 public:
  Deriver(const Op& op, const Recipe& recipe);

  // Halves the longest extents until the shape has no more than `limit` elements, counting empty axes as 1.
  static Shape fitted(Shape shape, std::int64_t limit);
  // Sets some extents to 1, by the recipe's bits from `shift` on.
  Shape broadcast_from(Shape shape, int shift) const;
  Type index_type(int which) const;

  Array values(const Shape& shape);
  Argument laid_out(Array array, std::size_t slot) const;
  void add_input(Array array);
  // Ends the call. The output is exactly that input if the recipe wants that, and it is not -1.
  Call with_output(const Shape& shape, int in_place_input = -1);

  const Op& op;
  const Recipe& recipe;
  const Type type;
  const std::int64_t budget;
  Random random;
  Call call;
};

// Ways to spoil a call.
void change_shape(Argument& argument, int fault);
void replace(Argument& argument, const Shape& shape, Bits bits = 0);

}  // namespace properties
