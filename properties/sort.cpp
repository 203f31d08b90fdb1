// The sorts of each list, and the search in sorted ones.

#include "reference/sort.hpp"

#include "properties/common/family.hpp"

namespace properties::sort {
namespace {

constexpr std::int64_t kScratchPerElement = 32;

struct Case {
  Basics basics;
  Lists lists;
  bool descending = false;  // in a search, Side::right
  bool lists_of_queries = false;
  Type position_type = Type::i64;
};

Gen<Case> cases() {
  return build<Case>(set(&Case::basics, basics(Sortable::list(), values_to_fold())), set(&Case::lists, lists()),
                     set(&Case::descending, once_in(2)), set(&Case::lists_of_queries, once_in(2)),
                     set(&Case::position_type, index_types()));
}

Call sort_call(const Record& record, const Case& c) {
  Call call = c.basics.start(record);
  const Jagged jagged(c.lists, {}, c.basics.budget);
  jagged.add_rows(call, "values", c.basics.values.array("values", call.type, jagged.per_row()));
  jagged.add_offsets(call);
  jagged.add_rows_out(call, {record["out"].type ? c.position_type : call.type, jagged.per_row()});
  call.options.descending = c.descending;
  add_list_faults(call);
  add_rows_to_spare(call);
  call.most_scratch = kScratchPerElement * jagged.rows;
  return c.basics.laid_out(std::move(call));
}

// Half of the queries are elements of their lists.
Call search_call(const Case& c) {
  Call call = c.basics.start(record_of("jagged_searchsorted"));
  call.form = c.lists_of_queries ? "with lists of queries" : "with a query per list";
  const Jagged jagged(c.lists, {}, c.basics.budget);
  const Jagged asked = c.lists_of_queries ? jagged.second(c.lists, "query_lists") : jagged.of_single_rows();
  Array values = c.basics.values.array("values", call.type, jagged.per_row());
  Array queries = c.basics.values.array("queries", call.type, asked.per_row());
  for (std::int64_t list = 0; list < jagged.lists; ++list) {
    const auto first = values.bits.begin() + jagged.entries[list],
               last = values.bits.begin() + jagged.entries[list + 1];
    std::stable_sort(first, last, [&](Bits a, Bits b) {
      return reference::sorts_before(value_of(call.type, a), value_of(call.type, b));
    });
    for (std::int64_t i = asked.entries[list]; i < asked.entries[list + 1] && first < last; ++i) {
      Random chance = c.basics.values.at("chosen", i);
      if (chance.below(2) == 0) queries.bits[i] = first[chance.below(last - first)];
    }
  }
  jagged.add_rows(call, "values", values, Role::choice);
  jagged.add_offsets(call);
  asked.add_rows(call, "queries", queries);
  if (c.lists_of_queries) asked.add_offsets(call);
  asked.add_rows_out(call, {c.position_type, asked.per_row()});
  call.options.descending = c.descending;
  add_list_faults(call);
  add_rows_to_spare(call);
  if (c.lists_of_queries) add_rows_to_spare(call, asked.name);
  call.faults.emplace_back(one_more_list);
  return c.basics.laid_out(std::move(call));
}

Op sort_op(const Record& record) {
  Op op = op_of(record, 4);
  const auto calls = calls_from(cases(), [&record](const Case& c) { return sort_call(record, c); });
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  return op;
}

std::vector<Op> ops() {
  Op search = op_of(record_of("jagged_searchsorted"), 4, {"with a query per list", "with lists of queries"});
  search.add_common_laws(calls_from(cases(), search_call));
  return {sort_op(record_of("jagged_sort")), sort_op(record_of("jagged_argsort")), search};
}

}  // namespace
}  // namespace properties::sort

std::vector<properties::Op> properties::sort_ops() { return sort::ops(); }
