#pragma once

// One call of one public function, with the element types and ranks of its arguments as data. The properties draw
// calls, and the benchmarks make them from shapes.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <serrate/options.hpp>

#include "testing/compare.hpp"
#include "testing/random.hpp"
#include "testing/testbed.hpp"
#include "testing/tuning.hpp"

namespace testbed {

using serrate::Bounds;

enum class Role : std::uint8_t {
  values,   // any others would do, so they shrink one by one
  lookup,   // such as indices: any of them would do in the place of another
  choice,   // the call's validity or its shapes depend on them
  offsets,  // the entries of an Offsets
};

// How an Offsets comes from its entries.
enum class Origin : std::uint8_t {
  wrapped,
  made,               // by Serrate, with the same lengths, so that it knows its rows
  wrapped_too_early,  // before the entries had their ends
};

struct Argument {
  std::string name;  // the parameter's
  Array array;
  Role role = Role::values;
  Layout layout = {};
  Origin origin = Origin::wrapped;
  bool is_scalar = false;       // a plain number, and not a View of rank 0
  bool has_fixed_rank = false;  // a View, and not a DynRankView
  bool is_unseen = false;       // the call that writes the output never sees it
  bool keeps_layout = false;    // no law may choose another
  std::string rows_of = {};     // the Offsets that count along its first axis
  std::string inside = {};      // the earlier input whose memory its layout applies to
  std::int64_t shift = 0;       // of an Offsets' entries in memory, past as many hidden rows

  Array in_memory() const;
};

// Those of all ops. Each reads its own.
struct CallOptions {
  std::optional<int> axis = {};
  Bounds bounds = Bounds::check;
  std::int64_t length = 0;  // of a window, or k, or the number of keys or parts
  bool descending = false;  // also the largest k, and a search from the right
  bool skip_nan = false;
  double correction = 0;
  serrate::PadOptions padding = {};
  bool mean = false, max = false;  // of a bag
  std::optional<std::int64_t> padding_index = {};
  double scale = 1;
  bool adds = false;         // a plan serves jagged_index_add, and not jagged_apply
  bool shows_other = false;  // of two gradients, the output is not that of the values
};

// Integers that a call must return, such as new offsets.
struct Returned {
  std::string source;  // the C++ that reads them
  Integers integers;
};

struct Call;
class Arguments;

// Builds the Views and calls the public function.
using Run = std::function<void(Arguments&)>;
// These ask the reference. `out` is the output before the call.
using Expect = std::function<Expected(const Call&, const Array& out)>;
using ExpectReturned = std::function<std::vector<Returned>(const Call&)>;
// What a Run does, as C++ on variables that are named as the arguments are.
using Source = std::function<std::string(const Call&)>;
// Makes a valid call invalid.
using Fault = std::function<void(Call&, Random&)>;

struct Call {
  std::string op;
  Type type;  // the one of the op's types that the call is in
  std::vector<Argument> inputs = {};
  std::optional<Argument> out = {};  // it starts as poison, unless it has bits
  CallOptions options = {};

  Run run = {};
  Expect expect = {};
  ExpectReturned expect_returned = {};
  Source source = {};

  // Only the properties use the rest.
  std::string form = {};  // which overload, where the op has several
  Schedule schedule = {};
  bool moves_structs = false;                // its elements of uint64 are given as TwoWords
  std::vector<std::string> may_be_out = {};  // the inputs that the output may be exactly
  bool shares_memory = false;                // between elements of its inputs
  bool must_throw = false;
  std::string error_says = {};                    // among other things
  std::int64_t most_scratch = 0;                  // in bytes, beyond what every call may have
  bool repeats_on_overflow = false;               // on a scaled copy of an input, into a second output
  std::vector<Fault> faults = {};                 // one that is listed twice is drawn twice as often
  std::function<Call(const Call&)> inverse = {};  // a call that undoes this one
  std::function<void(Call&)> refit = {};          // mends the output's shape, where the inputs' elements decide it
  bool results_are_rows = false;                  // so they would change with a shift of the Offsets
  bool stays_near = false;                        // to row 0, as its Run allocates a View with all of the rows

  Argument& add(const std::string& name, Array array, Role role = Role::values);
  void add_scalar(const std::string& name, Array array, Role role = Role::values);
  void add_output(Array array) { out = {.name = "out", .array = std::move(array)}; }

  bool has(std::string_view name) const;
  Argument& argument(std::string_view name);
  const Argument& argument(std::string_view name) const;
  const Array& operator[](std::string_view name) const { return argument(name).array; }
  // The inputs, and then any output.
  std::vector<Argument*> arguments();
  std::vector<const Argument*> arguments() const;
  // The entries of each Offsets, in the order of the inputs.
  std::vector<Integers> levels() const;
  // What the memory of this input needs beyond its last element.
  std::int64_t spare_bytes(const Argument& input) const;
  // Of all arguments.
  std::int64_t elements() const;
  std::int64_t bytes() const;
};

}  // namespace testbed
