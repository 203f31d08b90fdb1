#pragma once

// The properties of an op, and the laws that several families share.

#include <functional>
#include <string>
#include <vector>

#include "properties/common/generators.hpp"
#include "properties/common/report.hpp"
#include "properties/common/tally.hpp"

namespace properties {

// The body of a test that holds the call to a law.
using Test = std::function<std::string(const Call&)>;

// What a call breaks, if anything.
struct Finding {
  std::string problem = {};
  Test test = {};  // if it can be more precise than the property's
};

using Check = std::function<Finding(const Call&, Tally&)>;

// The call gives what the reference expects and changes no other byte, or it throws and changes none if it must.
// Unless its result has slack, every path gives the same bits.
Finding check_outcome(const Call& call, Tally& tally);
// Runs the call, and returns what it does wrong on the way.
using Watch = std::function<std::string(const std::function<void()>& run)>;
// The same for a call that must not throw.
Finding check_agreement(const Call& call, Tally& tally, const Watch& watch = {});
// The first finding of `check` on any path, with that schedule in force.
Finding first_on_any_path(Schedule schedule, const std::function<Finding()>& check);

struct Property {
  std::string law;
  int share;  // it gets one in this many of its op's cases
  Gen<Call> calls;
  Check check = check_outcome;
  Test test = outcome_test;     // or null, if only a replay can show a failure
  int size = rc::kNominalSize;  // which says what kind of cases it draws
};

struct Op {
  std::string name;
  std::vector<Type> types;
  int share = 1;                        // it gets one in this many of the cases: fewer where ops share their kernels
  std::vector<std::string> forms = {};  // its overloads, each of which the cases must reach
  bool takes_lists = false;
  std::vector<Property> properties = {};

  // Further cases for check_outcome.
  void add(const std::string& law, const Gen<Call>& calls);
  // agrees and agrees_on_shared_memory. With lists, also agrees_on_many_lists and agrees_on_65537_lists.
  void add_agrees(const Gen<Call>& calls);
  // add_agrees() adds it, unless the results are numbers of rows.
  void add_stays_in_its_lists(const Gen<Call>& calls);
  // With the most lists. For an op without a record, as op_of() adds it otherwise.
  void add_is_split(const Gen<Call>& calls);
  void add_agrees_at_rank_8(const Gen<Call>& calls);
  // Also with another split between threads. The calls fill their large budget with terms of a few indices.
  void add_agrees_on_hot_indices(const Gen<Call>& calls);
  // Draws one of each call's faults.
  void add_refuses(const Gen<Call>& calls);
  // Those of add_agrees(), and refuses, overlaps, raises_no_flags and ignores_rounding_mode.
  void add_common_laws(const Gen<Call>& calls);
  // refuses_out and overlaps, for a form whose output the op can check where its others have none.
  void add_checks_output(const Gen<Call>& calls);
  // For an op that uses scratch memory. Its calls state how much.
  void add_bounds_scratch(const Gen<Call>& calls);
  // Row-major arguments and one thread give the same bits.
  void add_ignores_layout(const Gen<Call>& calls);
  // Another split between threads gives the same bits.
  void add_ignores_threads(const Gen<Call>& calls);
  // The op leaves its own output as it is, given as that input.
  void add_is_idempotent(const Gen<Call>& calls, const std::string& input);
  // The call's inverse, given the output as its input `fed`, gives back the call's input `restored`.
  void add_round_trips(const Gen<Call>& calls, const std::string& fed, const std::string& restored);
};

// With the law is_split.
Op op_of(const Record& record, int share, const std::vector<std::string>& forms = {});
// With every law, for a record that no family's file has cases for.
Op plain_op(const Record& record);

// Each is in the file of its name in properties/. The larger families have several.
std::vector<Op> complex_ops();
std::vector<Op> elementwise_ops();
std::vector<Op> formula_values_ops();
std::vector<Op> formulas_ops();
std::vector<Op> grouping_ops();
std::vector<Op> indexing_ops();
std::vector<Op> keyed_ops();
std::vector<Op> offsets_ops();
std::vector<Op> padding_ops();
std::vector<Op> patterns_ops();
std::vector<Op> per_list_ops();
std::vector<Op> products_ops();
std::vector<Op> reduce_ops();
std::vector<Op> scan_ops();
std::vector<Op> selection_ops();
std::vector<Op> sort_ops();
std::vector<Op> statistics_ops();
std::vector<Op> training_ops();

}  // namespace properties
