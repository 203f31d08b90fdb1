#pragma once

// The ops that have workloads: how to run each, and what the reference expects of it.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/operands.hpp"
#include "testing/compare.hpp"

namespace bench {

struct Op {
  std::string name;
  std::string family;  // ops that take the same arguments. The peers choose their calls by these names.
  std::function<void(const Operands&)> run;
  std::function<Expected(const Call&)> expect;
  double low = -100, high = 100;  // typical arguments
  double ulp = 0;                 // of a unary op that is not exact
  bool updates = false;           // the output's elements are inputs too
  bool is_floating_only = false;
  void (*by_hand)(const Operands&) = nullptr;  // if bench/loops does not have it
  bool checks_hand_loop = true;                // unless it gives its result in another form

  // A math library's function has an error bound of its own.
  bool has_comparable_loop() const { return checks_hand_loop && ulp == 0; }
};

// The files of ops/ each add their own.
void add_elementwise_ops(std::vector<Op>& all);
void add_indexing_ops(std::vector<Op>& all);
void add_padding_ops(std::vector<Op>& all);
void add_reduce_ops(std::vector<Op>& all);
void add_scan_ops(std::vector<Op>& all);
void add_product_ops(std::vector<Op>& all);
void add_sort_ops(std::vector<Op>& all);
void add_selection_ops(std::vector<Op>& all);
void add_statistics(std::vector<Op>& all);
void add_per_list_ops(std::vector<Op>& all);
void add_keyed_ops(std::vector<Op>& all);
void add_training_ops(std::vector<Op>& all);
void add_jobs(std::vector<Op>& all);
void add_typed_ops(std::vector<Op>& all);

const std::vector<Op>& ops();
// Throws if there is none.
const Op& op_named(const std::string& name);

// The rows that a call of the family "plan" selects, or the number of pairs of one of the family "pairs".
std::int64_t planned_rows(const Call& call);

// The examples' whole jobs.
Call attention_call(std::int64_t users, std::int64_t items);
Call dimuon_call(std::int64_t events);

}  // namespace bench
