#pragma once

// The ops that have workloads: the library's records, some modes of those, and the users' own code of typed/.

#include <functional>
#include <string>
#include <vector>

#include "bench/operands.hpp"
#include "testing/recipe.hpp"

namespace bench {

// Its Offsets come after its other inputs, which the hand loops and the peers take by their places.
struct Op : Record {
  Op(Record record);

  std::function<void(Call&, Random&)> edit = {};  // of the typical inputs
  HandLoop by_hand = nullptr;                     // if bench/loops does not have it
  bool is_typed = false;                          // it has fixed types, and runs on the default execution space
  bool checks_hand_loop = true;                   // unless it gives its result in another form

  // A math library's function has an error bound of its own.
  bool has_comparable_loop() const { return checks_hand_loop && ulp == 0; }

  // `size` is the number of rows, or the lengths of the lists.
  template <class Size>
  Recipe recipe(Type type, const Size& size, const Shape& columns = {}) const {
    Recipe made(*this, type, size, columns);
    made.edit = edit;
    return made;
  }
};

const std::vector<Op>& ops();
// Throws if there is none.
const Op& op_named(const std::string& name);

// Some take the place of a record, with the fixed types of their hand loop.
std::vector<Op> typed_ops();

}  // namespace bench
