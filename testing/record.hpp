#pragma once

// One record per op: what it takes, how it is called, and what the reference expects of it. The properties and the
// benchmarks supply only shapes. The records are in testing/ops/.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "testing/call.hpp"

namespace testbed {

// What an extent of a parameter counts.
enum class Counts : std::uint8_t {
  rows,       // of the lists, or along the first axis of a dense operand
  lists,      //
  entries,    // of their offsets
  columns,    // any further axes, or none
  width,      // one further axis
  padded,     // two axes: the lists, and their padded length
  table,      // the rows of a table that indices look up
  keys,       //
  samples,    // the lists of each key
  axis,       // the elements along the axis that the options name
  unreduced,  // the axes that a reduction leaves
  planned,    // the rows of the lists that the op makes
};
using Extent = std::variant<Counts, std::int64_t>;

// What a parameter's elements are.
enum class Holds : std::uint8_t {
  values,         // of the call's type
  sorted,         // the same, in order within each list
  sums,           // the same, or int64 where that is an integer
  mask,           //
  indices,        // each is below the extent `below`
  permutation,    // such indices, all different along the last axis
  positions,      // within a list, or -1
  lengths,        // of lists
  offsets,        //
  other_offsets,  // of as many lists, with other lengths
  inner_offsets,  // with a list for each row of the first
};

struct Parameter {
  std::string name;
  std::vector<Extent> shape = {};
  Holds holds = Holds::values;
  double low = -100, high = 100;  // of typical values. A mask is true where its number is at least 1.
  Extent below = Counts::rows;
  std::optional<Type> type = {};  // if that does not follow from the call's types
  bool is_scalar = false;
  bool is_updated = false;       // an output whose elements are inputs too
  bool is_read_in_part = false;  // only the rows that the output gets

  bool is_offsets() const { return holds >= Holds::offsets; }
  bool has(Counts extent) const;
  bool starts_with(Counts extent) const { return !shape.empty() && shape.front() == Extent(extent); }
  Type type_in(Type of_call, Type of_indices) const;
};

struct Record {
  std::string name;
  std::vector<Type> types;
  std::vector<Parameter> inputs;  // of its plainest overload, in their order there
  std::optional<Parameter> out = {};
  CallOptions options = {};  // typical ones
  Run run;
  Expect expect = {};
  ExpectReturned expect_returned = {};
  Source source;
  double ulp = 0;            // of a math function
  bool makes_pairs = false;  // so its work grows with the squares of the lengths
  bool is_brief = false;     // its work does not grow with its arguments, so it needs no threads

  // A call that has no arguments yet, and default options.
  Call start(Type type) const;

  const Parameter& operator[](std::string_view parameter) const;
  Parameter& operator[](std::string_view parameter);
  // Whether any parameter has that extent.
  bool has(Counts extent) const;
  bool takes_lists() const;
  // Its work then grows with the square of the width.
  bool has_matrices() const;
};

const std::vector<Record>& records();
// Throws if there is none.
const Record& record_of(std::string_view name);

}  // namespace testbed
