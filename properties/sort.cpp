// The sorts of each list, and the search in sorted ones. The sorts are stable, so all results are exact.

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

Call call_of(const std::string& op, const Case& c, Type out) {
  Call call = c.basics.start(op);
  const Jagged jagged(c.lists, {}, c.basics.budget);
  call.add("values", c.basics.values.array("values", call.type, jagged.per_row()));
  jagged.add_offsets(call);
  call.add_output({out, jagged.per_row()});
  call.set_source("{.descending = " + source_of(c.descending) + "}");
  add_list_faults(call);
  add_rows_to_spare(call);
  call.most_scratch = kScratchPerElement * jagged.rows;
  return c.basics.laid_out(std::move(call));
}

// A NaN keeps its payload, which a number cannot carry through the reference. Its place in the order says which it is.
Expected expect_sorted(const Call& call, const Array& out, bool descending) {
  const Integers lists = integers_of(call["lists"]);
  const Array& values = call["values"];
  const Tensor<Real> sorted = reference::jagged_sort(reals(values), lists, descending);
  Array result = to_array(out.type, sorted);
  if (std::any_of(sorted.data(), sorted.data() + sorted.size(), [](Real x) { return std::isnan(x); })) {
    const reference::Indices order = reference::jagged_argsort(reals(values), lists, descending);
    reference::jagged_for_each(lists, [&](Integer list, Integer /*position*/, Integer row) {
      if (std::isnan(sorted.data()[row])) result.bits[row] = values.bits[lists[list] + order.data()[row]];
    });
  }
  return in_lists(out, lists, {.array = result});
}

Call sort_call(const Case& c) {
  const serrate::SortOptions options{.descending = c.descending};
  Call call = call_of("jagged_sort", c, c.basics.type);
  call.run = for_types<Sortable>([options]<class T>(const auto& exec, T, Arguments& in) {
    serrate::jagged_sort(exec, view<T>(exec, in["values"]), lists_of(exec, in), view<T>(exec, in["out"]), options);
  });
  call.expect = [options](const Call& made, const Array& out) { return expect_sorted(made, out, options.descending); };
  return call;
}

Call argsort_call(const Case& c) {
  const serrate::SortOptions options{.descending = c.descending};
  Call call = call_of("jagged_argsort", c, c.position_type);
  call.run = for_types<Sortable>([options]<class T>(const auto& exec, T, Arguments& in) {
    with_view(Indices{}, exec, in["out"], [&](const auto& out) {
      serrate::jagged_argsort(exec, view<T>(exec, in["values"]), lists_of(exec, in), out, options);
    });
  });
  call.expect = [options](const Call& made, const Array& out) {
    const Integers lists = integers_of(made["lists"]);
    return in_lists(out, lists,
                    computed(out.type, reference::jagged_argsort(reals(made["values"]), lists, options.descending)));
  };
  return call;
}

// Half of the queries are elements of their lists.
Call search_call(const Case& c) {
  Call call = c.basics.start("jagged_searchsorted");
  call.form = c.lists_of_queries ? "with lists of queries" : "with a query per list";
  const Jagged jagged(c.lists, {}, c.basics.budget);
  const Jagged asked = c.lists_of_queries ? jagged.second(c.lists) : jagged.of_single_rows();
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
  call.add("values", values, Role::choice);
  jagged.add_offsets(call);
  call.add("queries", queries);
  if (c.lists_of_queries) asked.add_offsets(call, "query_lists");
  call.add_output({c.position_type, asked.per_row()});
  const serrate::SearchOptions options{.side = c.descending ? serrate::Side::right : serrate::Side::left};
  call.run = for_types<Sortable>([options]<class T>(const auto& exec, T, Arguments& in) {
    const auto sorted = view<T>(exec, in["values"]), sought = view<T>(exec, in["queries"]);
    const serrate::Offsets lists = lists_of(exec, in);
    with_view(Indices{}, exec, in["out"], [&](const auto& out) {
      if (!in.call.has("query_lists")) return serrate::jagged_searchsorted(exec, sorted, lists, sought, out, options);
      serrate::jagged_searchsorted(exec, sorted, lists, sought, lists_of(exec, in, "query_lists"), out, options);
    });
  });
  call.set_source(c.descending ? "{.side = serrate::Side::right}" : "");
  call.expect = [lists = jagged.entries, query_lists = asked.entries, right = c.descending](const Call& made,
                                                                                            const Array& out) {
    return in_lists(out, query_lists,
                    computed(out.type, reference::jagged_searchsorted(reals(made["values"]), lists,
                                                                      reals(made["queries"]), query_lists, right)));
  };
  add_list_faults(call);
  add_rows_to_spare(call);
  if (c.lists_of_queries) add_rows_to_spare(call, "query_lists");
  call.faults.emplace_back(one_more_list);
  return c.basics.laid_out(std::move(call));
}

Op op_of(const std::string& name, Call (*make)(const Case&)) {
  Op op{.name = name, .types = Sortable::list(), .share = 4};
  const auto calls = calls_from(cases(), make);
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  return op;
}

std::vector<Op> ops() {
  Op search{.name = "jagged_searchsorted",
            .types = Sortable::list(),
            .share = 4,
            .forms = {"with a query per list", "with lists of queries"}};
  search.add_common_laws(calls_from(cases(), search_call));
  return {op_of("jagged_sort", sort_call), op_of("jagged_argsort", argsort_call), search};
}

}  // namespace
}  // namespace properties::sort

std::vector<properties::Op> properties::sort_ops() { return sort::ops(); }
