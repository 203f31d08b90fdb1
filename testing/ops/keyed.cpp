// The plans over keys and samples, the dense filter, and distinct values. All are exact.

#include "reference/keyed.hpp"

#include "testing/ops/plans.hpp"

namespace testbed::ops::keyed {
namespace {

constexpr Integer kKeys = 8;

// The indices choose among `extent(lists, key_count)`.
template <class Function, class Definition>
Record choosing(const std::string& name, Function function, Definition definition,
                Integer (*extent)(const Integers&, Integer), Extent typical) {
  const auto bind = [function](const auto& exec, const Arguments& in, MakePlan& make) {
    with_view(IntegerTypes{}, exec, in["indices"], [&](const auto& indices) {
      make = later(function, exec, lists_of(exec, in), in.call.options.length, indices, in.call.options.bounds);
    });
  };
  const auto plan_of = [=](const Call& call) {
    const Integers entries = lists_in(call);
    const CallOptions& options = call.options;
    return definition(entries, options.length,
                      indices(call["indices"], extent(entries, options.length), options.bounds),
                      for_reference(options.bounds));
  };
  const auto arguments = [](const Call& call) {
    return with_length("lists")(call) + ", indices, " + source_of(call.options.bounds);
  };
  return plan_record(
      {.name = name,
       .inputs = {per_row("values"),
                  kLists,
                  {.name = "indices", .shape = {typical}, .holds = Holds::permutation, .below = typical}},
       .options = {.length = kKeys},
       .bind = binding(bind),
       .definition = plan_of,
       .arguments = arguments});
}

Record filter() {
  const auto bind = [](const auto& exec, const Arguments& in, MakePlan& make) {
    with_view(Masks{}, exec, in["mask"], [&](const auto& mask) { make = later(SERRATE_FUNCTION(filter), exec, mask); });
  };
  return plan_record({.name = "filter",
                      .inputs = {per_row("values"), mask_of("mask", {rows})},
                      .bind = binding(bind),
                      .definition = [](const Call& call) { return reference::filter(mask(call["mask"])); },
                      .arguments = text("mask")});
}

Record unique() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    const auto values = view<T>(exec, in["values"]);
    const auto distinct = in.last_result([&] { return serrate::unique(exec, values); });
    exec.fence();
    in.returned = {bits_in(distinct.values), integers_in(distinct.first), integers_in(distinct.counts),
                   integers_in(distinct.inverse)};
  };
  const auto returned = [](const Call& call) -> std::vector<Returned> {
    const reference::Unique found = reference::unique(reals(call["values"]));
    Integers bits;
    for (const Integer row : found.first) bits.push_back(static_cast<Integer>(call["values"].bits[row]));
    return {{"bits_in(distinct.values)", bits},
            {"integers_in(distinct.first)", found.first},
            {"integers_in(distinct.counts)", found.counts},
            {"integers_in(distinct.inverse)", found.inverse}};
  };
  return {.name = "unique",
          .types = Sortable::list(),
          .inputs = {{"values", {rows}}},
          .run = for_types<Sortable>(run),
          .expect_returned = returned,
          .source = text("const auto distinct = serrate::unique(exec, values);")};
}

Records all() {
  return {choosing(
              SERRATE_OP(permute_keys), [](const Integers&, Integer key_count) { return key_count; }, kKeys),
          choosing(SERRATE_OP(select_samples), reference::sample_count, samples), filter(), unique()};
}

}  // namespace
}  // namespace testbed::ops::keyed

testbed::ops::Records testbed::ops::keyed_records() { return keyed::all(); }
