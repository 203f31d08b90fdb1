// The ways to make an Offsets, and to cut one into parts.

#include "reference/offsets.hpp"

#include "testing/ops/family.hpp"

namespace testbed::ops::making_lists {
namespace {

using Definition = std::function<Integers(const Call&)>;

Integer number(const Call& call, const std::string& name) { return integers_of(call[name]).at(0); }

// Of an op that makes new entries. `expression` is its call.
Record making(const std::string& name, const std::vector<Type>& types, const std::vector<Parameter>& inputs,
              const Run& run, const Definition& definition, const std::string& expression) {
  return {.name = name,
          .types = types,
          .inputs = inputs,
          .run = run,
          .expect_returned = [=](const Call& call) -> std::vector<Returned> {
            return {{"entries_of(exec, made)", definition(call)}};
          },
          .source = text("const serrate::Offsets made = " + expression + ";")};
}

template <class Exec, class Make>
void return_entries(const Exec& exec, Arguments& in, const Make& make) {
  in.returned = {entries_of(exec, in.last_result(make))};
}

Record from_lengths() {
  const auto run = [](const auto& exec, Arguments& in) {
    with_type(IntegerTypes{}, in["lengths"].type, [&]<class T>(T) {
      const auto lengths = view<T*>(exec, in["lengths"]);
      return_entries(exec, in, [&] { return serrate::Offsets::from_lengths(exec, lengths); });
    });
  };
  return making(
      "from_lengths", IntegerTypes::list(), {{"lengths", {lists}, Holds::lengths}}, untyped(run),
      [](const Call& call) { return reference::from_lengths(integers_of(call["lengths"])); },
      "serrate::Offsets::from_lengths(exec, lengths)");
}

Record from_runs() {
  const auto run = [](const auto& exec, Arguments& in) {
    with_view(IntegerTypes{}, exec, in["keys"], [&](const auto& given) {
      return_entries(exec, in, [&] { return serrate::Offsets::from_runs(exec, given); });
    });
  };
  return making(
      "from_runs", IntegerTypes::list(), {indices_of("keys", {rows}, 2)}, untyped(run),
      [](const Call& call) { return reference::from_runs(call["keys"].bits); },
      "serrate::Offsets::from_runs(exec, keys)");
}

Record uniform() {
  const auto run = [](const auto& exec, Arguments& in) {
    const Integer list_count = number(in.call, "list_count"), length = number(in.call, "length");
    return_entries(exec, in, [&] { return serrate::Offsets::uniform(exec, list_count, length); });
  };
  return making(
      "uniform", {Type::i64}, {scalar_near("list_count", 1e6), scalar_near("length", 3)}, untyped(run),
      [](const Call& call) { return reference::uniform(number(call, "list_count"), number(call, "length")); },
      "serrate::Offsets::uniform(exec, list_count, length)");
}

Record rebased() {
  const auto run = [](const auto& exec, Arguments& in) {
    const serrate::Offsets given = lists_of(exec, in);
    return_entries(exec, in, [&] { return given.rebased(exec); });
  };
  return making(
      "rebased", OffsetTypes::list(), {kLists}, untyped(run),
      [](const Call& call) { return reference::rebased(lists_in(call)); }, "lists.rebased(exec)");
}

Record jagged_flatten() {
  const auto run = [](const auto& exec, Arguments& in) {
    const serrate::Offsets outer = lists_of(exec, in, "outer"), inner = lists_of(exec, in, "inner");
    return_entries(exec, in, [&] { return serrate::jagged_flatten(exec, outer, inner); });
  };
  return making(
      "jagged_flatten", {Type::i64}, {{"outer", {}, Holds::offsets}, {"inner", {}, Holds::inner_offsets}}, untyped(run),
      [](const Call& call) { return reference::jagged_flatten(lists_in(call, "outer"), lists_in(call, "inner")); },
      "serrate::jagged_flatten(exec, outer, inner)");
}

// No entries stand for no lists.
Integers wrapped_entries(const Call& call) {
  return call["entries"].bits.empty() ? Integers{0} : integers_of(call["entries"]);
}

// Of an op that refers to the caller's "entries". make(exec, entries, call) gives the Offsets, which show their own
// entries through their totals and the list of each row.
template <class Make>
Record wrapping(const std::string& name, Make make, const Definition& definition, const Source& expression) {
  const auto run = [make](const auto& exec, Arguments& in) {
    serrate::Offsets made;
    with_type(OffsetTypes{}, in["entries"].type, [&]<class T>(T) {
      const auto given = view<T*>(exec, in["entries"]);
      made = in.last_result([&] { return make(exec, given, in.call); });
    });
    in.returned = {totals_of(made)};
    serrate::jagged_list_index(exec, made, view<std::int64_t>(exec, in["out"]));
  };
  const auto expect = [definition](const Call& call, const Array& out) {
    return in_lists(out, definition(call), computed(out.type, reference::jagged_list_index(definition(call))));
  };
  const auto returned = [definition](const Call& call) -> std::vector<Returned> {
    const Integers entries = definition(call);
    const auto [first, last, max_length] = reference::offsets(entries).value();
    return {{"totals_of(made)", {reference::list_count(entries), first, last, last - first, max_length}}};
  };
  const auto source = [expression](const Call& call) {
    return "const serrate::Offsets made = " + expression(call) + ";\nserrate::jagged_list_index(exec, made, out);";
  };
  return {.name = name,
          .types = OffsetTypes::list(),
          .inputs = {{"entries", {}, Holds::offsets}},
          .out = integers_out({rows}),
          .run = untyped(run),
          .expect = expect,
          .expect_returned = returned,
          .source = source};
}

Record constructor() {
  const auto make = [](const auto& exec, const auto& entries, const Call&) { return serrate::Offsets(exec, entries); };
  return wrapping("Offsets", make, wrapped_entries, text("serrate::Offsets(exec, entries)"));
}

Record trusted() {
  const auto make = [](const auto& /*exec*/, const auto& entries, const Call& call) {
    const auto [first, last, max_length] = reference::trusted(wrapped_entries(call));
    return serrate::Offsets::trusted(entries, {.first = first, .last = last, .max_length = max_length});
  };
  return wrapping("trusted", make, wrapped_entries, [](const Call& call) {
    const auto [first, last, max_length] = reference::trusted(wrapped_entries(call));
    return "serrate::Offsets::trusted(entries, " + text_of({first, last, max_length}) + ")";
  });
}

Record slice() {
  const auto make = [](const auto& exec, const auto& entries, const Call& call) {
    return serrate::Offsets(exec, entries).slice(exec, number(call, "first"), number(call, "last"));
  };
  const auto definition = [](const Call& call) {
    return reference::slice(wrapped_entries(call), number(call, "first"), number(call, "last"));
  };
  Record record = wrapping("slice", make, definition, text("serrate::Offsets(exec, entries).slice(exec, first, last)"));
  record.inputs.insert(record.inputs.end(), {scalar_near("first", 0), scalar_near("last", 1)});
  record.is_brief = true;
  return record;
}

Record jagged_lengths() {
  const auto run = [](const auto& exec, Arguments& in) {
    with_view(OffsetTypes{}, exec, in["out"],
              [&](const auto& out) { in.invoke(SERRATE_FUNCTION(jagged_lengths), exec, lists_of(exec, in), out); });
  };
  const auto expect = [](const Call& call, const Array& out) {
    return Expected{.array = vector_of(out.type, reference::jagged_lengths(lists_in(call)))};
  };
  return {.name = "jagged_lengths",
          .types = OffsetTypes::list(),
          .inputs = {kLists},
          .out = Parameter{"out", {lists}, Holds::lengths},
          .run = untyped(run),
          .expect = expect,
          .source = statement("jagged_lengths")};
}

Record jagged_partition() {
  const auto run = [](const auto& exec, Arguments& in) {
    const serrate::Offsets given = lists_of(exec, in);
    in.returned = {
        fields_of(in.last_result([&] { return serrate::jagged_partition(exec, given, in.call.options.length); }))};
  };
  const auto returned = [](const Call& call) -> std::vector<Returned> {
    Integers fields;
    for (const reference::Part& part : reference::jagged_partition(lists_in(call), call.options.length))
      fields.insert(fields.end(), {part.first_list, part.last_list, part.first_row, part.last_row});
    return {{"fields_of(parts)", fields}};
  };
  const auto source = [](const Call& call) {
    return "const auto parts = " + call_source("jagged_partition", call, std::to_string(call.options.length)) + ";";
  };
  return {.name = "jagged_partition",
          .types = OffsetTypes::list(),
          .inputs = {kLists},
          .options = {.length = 8},
          .run = untyped(run),
          .expect_returned = returned,
          .source = source,
          .is_brief = true};
}

Records all() {
  return {constructor(), trusted(), slice(),          from_lengths(),   from_runs(),
          uniform(),     rebased(), jagged_flatten(), jagged_lengths(), jagged_partition()};
}

}  // namespace
}  // namespace testbed::ops::making_lists

testbed::ops::Records testbed::ops::offsets_records() { return making_lists::all(); }
