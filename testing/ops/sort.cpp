// The sorts of each list, and the search in sorted ones. The sorts are stable, so all results are exact.

#include "reference/sort.hpp"

#include "testing/ops/family.hpp"

namespace testbed::ops::sort {
namespace {

std::string sort_options(const Call& call) { return "{.descending = " + source_of(call.options.descending) + "}"; }

// A NaN keeps its payload, which a number cannot carry through the reference. Its place in the order says which it is.
Expected expect_sorted(const Call& call, const Array& out) {
  const Integers entries = lists_in(call);
  const Array& values = call["values"];
  const Tensor<Real> sorted = reference::jagged_sort(reals(values), entries, call.options.descending);
  Array result = to_array(out.type, sorted);
  if (std::any_of(sorted.data(), sorted.data() + sorted.size(), [](Real x) { return std::isnan(x); })) {
    const reference::Indices order = reference::jagged_argsort(reals(values), entries, call.options.descending);
    reference::jagged_for_each(entries, [&](Integer list, Integer /*position*/, Integer row) {
      if (std::isnan(sorted.flat(row))) result.bits[row] = values.bits[entries[list] + order.flat(row)];
    });
  }
  return in_lists(out, entries, {.array = result});
}

Record jagged_sort() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    in.invoke(SERRATE_FUNCTION(jagged_sort), exec, view<T>(exec, in["values"]), lists_of(exec, in),
              view<T>(exec, in["out"]), serrate::SortOptions{in.call.options.descending});
  };
  return {.name = "jagged_sort",
          .types = Sortable::list(),
          .inputs = {{"values", {rows}}, kLists},
          .out = Parameter{"out", {rows}},
          .run = for_types<Sortable>(run),
          .expect = expect_sorted,
          .source = statement("jagged_sort", sort_options)};
}

Record jagged_argsort() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_view(Indices{}, exec, in["out"], [&](const auto& out) {
      in.invoke(SERRATE_FUNCTION(jagged_argsort), exec, view<T>(exec, in["values"]), lists_of(exec, in), out,
                serrate::SortOptions{in.call.options.descending});
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    const auto order = reference::jagged_argsort(reals(call["values"]), lists_in(call), call.options.descending);
    return in_lists(out, lists_in(call), computed(out.type, order));
  };
  return {.name = "jagged_argsort",
          .types = Sortable::list(),
          .inputs = {{"values", {rows}}, kLists},
          .out = integers_out({rows}),
          .run = for_types<Sortable>(run),
          .expect = expect,
          .source = statement("jagged_argsort", sort_options)};
}

// The other overload has a query per list, and no "query_lists".
Record jagged_searchsorted() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    const serrate::SearchOptions options{in.call.options.descending ? serrate::Side::right : serrate::Side::left};
    const auto values = view<T>(exec, in["values"]), queries = view<T>(exec, in["queries"]);
    const auto search = SERRATE_FUNCTION(jagged_searchsorted);
    with_view(Indices{}, exec, in["out"], [&](const auto& out) {
      if (!in.call.has("query_lists"))
        return in.invoke(search, exec, values, lists_of(exec, in), queries, out, options);
      in.invoke(search, exec, values, lists_of(exec, in), queries, lists_of(exec, in, "query_lists"), out, options);
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    const Integers asked =
        call.has("query_lists") ? lists_in(call, "query_lists") : reference::uniform(out.shape[0], 1);
    const auto found = reference::jagged_searchsorted(reals(call["values"]), lists_in(call), reals(call["queries"]),
                                                      asked, call.options.descending);
    return in_lists(out, asked, computed(out.type, found));
  };
  const auto options = [](const Call& call) { return call.options.descending ? "{.side = serrate::Side::right}" : ""; };
  return {
      .name = "jagged_searchsorted",
      .types = Sortable::list(),
      .inputs = {{"values", {rows}, Holds::sorted}, kLists, {"queries", {rows}}, {"query_lists", {}, Holds::offsets}},
      .out = integers_out({rows}),
      .run = for_types<Sortable>(run),
      .expect = expect,
      .source = statement("jagged_searchsorted", options)};
}

}  // namespace
}  // namespace testbed::ops::sort

testbed::ops::Records testbed::ops::sort_records() {
  return {sort::jagged_sort(), sort::jagged_argsort(), sort::jagged_searchsorted()};
}
