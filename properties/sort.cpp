// The sorts of each list. They are stable, so all results are exact.

#include "reference/sort.hpp"

#include "properties/common/family.hpp"

namespace properties::sort {
namespace {

constexpr std::int64_t kScratchPerElement = 32;

struct Case {
  Basics basics;
  Lists lists;
  bool descending = false;
  Type position_type = Type::i64;
};

Gen<Case> cases() {
  return build<Case>(set(&Case::basics, basics(Sortable::list(), values_to_fold())), set(&Case::lists, lists()),
                     set(&Case::descending, once_in(2)), set(&Case::position_type, index_types()));
}

Call call_of(const std::string& op, const Case& c, Type out) {
  Call call = c.basics.start(op);
  const Jagged jagged(c.lists, {}, c.basics.budget);
  call.add("values", c.basics.values.array("values", call.type, jagged.per_row()));
  jagged.add_offsets(call);
  call.add_output({out, jagged.per_row()});
  call.set_source("{.descending = " + source_of(c.descending) + "}");
  add_list_faults(call);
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
    serrate::jagged_sort(exec, view<T>(exec, in["values"]), offsets(exec, in["lists"]), view<T>(exec, in["out"]),
                         options);
  });
  call.expect = [options](const Call& made, const Array& out) { return expect_sorted(made, out, options.descending); };
  return call;
}

Call argsort_call(const Case& c) {
  const serrate::SortOptions options{.descending = c.descending};
  Call call = call_of("jagged_argsort", c, c.position_type);
  call.run = for_types<Sortable>([options]<class T>(const auto& exec, T, Arguments& in) {
    with_view(Indices{}, exec, in["out"], [&](const auto& out) {
      serrate::jagged_argsort(exec, view<T>(exec, in["values"]), offsets(exec, in["lists"]), out, options);
    });
  });
  call.expect = [options](const Call& made, const Array& out) {
    const Integers lists = integers_of(made["lists"]);
    return in_lists(out, lists,
                    computed(out.type, reference::jagged_argsort(reals(made["values"]), lists, options.descending)));
  };
  return call;
}

Op op_of(const std::string& name, Call (*make)(const Case&)) {
  Op op{.name = name, .types = Sortable::list(), .share = 4};
  const auto calls = calls_from(cases(), make);
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  return op;
}

std::vector<Op> ops() { return {op_of("jagged_sort", sort_call), op_of("jagged_argsort", argsort_call)}; }

}  // namespace
}  // namespace properties::sort

std::vector<properties::Op> properties::sort_ops() { return sort::ops(); }
