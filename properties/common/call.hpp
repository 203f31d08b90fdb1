#pragma once

// One call of one public function, with the element types and ranks of its arguments as data. A family makes it from a
// case, and the laws take it from there.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "testing/array.hpp"
#include "testing/compare.hpp"
#include "testing/guarded.hpp"
#include "testing/layout.hpp"
#include "testing/random.hpp"
#include "testing/tuning.hpp"

namespace properties {

using namespace testbed;

enum class Role : std::uint8_t {
  values,   // any others would do, so they shrink one by one
  choice,   // such as indices: the call's validity or its shapes depend on them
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
};

// Integers that a call must return, such as new offsets.
struct Returned {
  std::string source;  // the C++ that reads them
  Integers integers;
};

struct Call;

// A Call's arguments in the execution space's memory.
class Arguments {
 public:
  explicit Arguments(const Call& call);

  const Region& operator[](std::string_view name) const;
  // Runs the call on the current path, after it has undone any earlier run.
  void run();

  const Call& call;
  Guarded memory;
  std::vector<Integers> returned;

 private:
  std::vector<std::pair<std::string_view, Region>> regions_;
  bool has_run_ = false;
};

// Calls the public function.
using Run = std::function<void(Arguments&)>;
// Asks the reference. `out` is the output before the call.
using Expect = std::function<Expected(const Call&, const Array& out)>;
// Makes a valid call invalid.
using Fault = std::function<void(Call&, Random&)>;

struct Call {
  std::string op;
  Type type;              // the one of the op's types that the tally counts
  std::string form = {};  // which overload, where the op has several
  Schedule schedule = {};
  bool moves_structs = false;  // its elements of uint64 are given as TwoWords

  std::vector<Argument> inputs = {};
  std::optional<Argument> out = {};          // it starts as poison, unless it has bits
  std::string out_inside = {};               // the input whose memory the output's layout applies to
  std::vector<std::string> may_be_out = {};  // the inputs that the output may be exactly

  Run run = {};
  std::string source = {};  // the same as C++, on variables named as the arguments are
  Expect expect = {};
  std::vector<Returned> expected_returned = {};
  bool must_throw = false;
  std::int64_t most_scratch = 0;     // in bytes, beyond what every call may have
  bool repeats_on_overflow = false;  // on a scaled copy of an input, into a second output

  std::vector<Fault> faults = {};                 // one that is listed twice is drawn twice as often
  std::function<Call(const Call&)> inverse = {};  // a call that undoes this one

  Argument& add(const std::string& name, Array array, Role role = Role::values);
  void add_scalar(const std::string& name, Array array, Role role = Role::values);
  void add_output(Array array) { out = {.name = "out", .array = std::move(array)}; }
  // Sets `source` to a call of the op on the inputs in their order, the output, and then `rest`.
  void set_source(const std::string& rest = "");

  bool has(std::string_view name) const;
  Argument& argument(std::string_view name);
  const Argument& argument(std::string_view name) const;
  const Array& operator[](std::string_view name) const { return argument(name).array; }
  // What the memory of this input needs beyond its last element.
  std::int64_t spare_bytes(const Argument& input) const;
  // Of all arguments.
  std::int64_t elements() const;
  std::int64_t bytes() const;
};

// The call that the library is in, for the report of a crash.
extern const Call* running_call;

}  // namespace properties
