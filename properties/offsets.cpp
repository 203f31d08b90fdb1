// The ways to make an Offsets, and to cut one into parts.

#include "reference/offsets.hpp"

#include <algorithm>
#include <cmath>

#include "properties/common/family.hpp"

namespace properties::making_lists {
namespace {

struct LengthsCase {
  Basics basics;
  std::int64_t lists = 0;
  bool are_long = false;  // up to 2^40, or the most that the type holds
};

Gen<LengthsCase> lengths_cases(const std::vector<Type>& types) {
  using C = LengthsCase;
  return build<C>(set(&C::basics, basics(types, any_values())), set(&C::lists, extents()),
                  set(&C::are_long, one_of<bool>({false, true, true})));
}

Call from_lengths_call(const LengthsCase& c) {
  Call call = c.basics.start("from_lengths");
  const bool is_signed = value_of(call.type, all_bits(call.type)) < 0;
  const double longest = std::ldexp(1.0, std::min(8 * size_of(call.type) - (is_signed ? 1 : 0), 40));
  Values values = c.basics.values;
  values.style = std::min(values.style, Values::Style::typical);
  call.add("lengths", values.array("lengths", call.type, {c.lists}, {0, c.are_long ? longest : 3}), Role::choice);
  call.run = for_types<IntegerTypes>([]<class T>(const auto& exec, T, Arguments& in) {
    in.returned = {entries_of(exec, serrate::Offsets::from_lengths(exec, view<T*>(exec, in["lengths"])))};
  });
  call.inputs[0].has_fixed_rank = true;
  call.source = "const auto lists = serrate::Offsets::from_lengths(exec, lengths);";
  call.expected_returned = {{"entries_of(exec, lists)", reference::from_lengths(integers_of(call["lengths"]))}};
  // A negative length, or a sum past 64 bits.
  call.faults = {[](Call& spoiled, Random& random) {
    Array& lengths = spoiled.argument("lengths").array;
    const bool overflows = size_of(lengths.type) == 8 && random.below(2) == 0;
    const auto later = static_cast<std::size_t>(1 + random.below(std::ssize(lengths.bits) - 1));
    lengths.bits[later] = overflows ? Bits{1} << 62 : all_bits(lengths.type);
    if (overflows) lengths.bits[0] = Bits{1} << 62;
  }};
  return c.basics.laid_out(std::move(call));
}

struct Case {
  Basics basics;  // its type is that of the entries
  Lists lists;
  std::int64_t first = 0,
               dropped = 0;  // a slice lacks that many lists at its start and at its end, modulo what is there
  std::int64_t parts = 1;
  bool has_no_entries = false;  // where they are only wrapped
};

Gen<Case> cases() {
  return build<Case>(
      set(&Case::basics, basics(OffsetTypes::list(), any_values())), set(&Case::lists, lists()),
      set(&Case::first, between(0, 1000)), set(&Case::dropped, between(0, 1000)),
      set(&Case::has_no_entries, once_in(16)),
      set(&Case::parts, rc::gen::weightedOneOf<std::int64_t>({{2, between(1, 8)}, {1, between(1, 100)}})));
}

Jagged jagged_of(const Case& c) {
  Jagged jagged(c.lists, {}, c.basics.budget);
  jagged.entry_type = c.basics.type;
  return jagged;
}

// `make` gives Offsets named `made` with the wanted entries. They show those through the list of each row.
template <class Make>
void show_entries(Call& call, const std::string& source, const Integers& wanted, reference::Totals totals, Make make) {
  call.add_output({Type::i64, {wanted.back()}});
  call.run = for_types<OffsetTypes>([make]<class T>(const auto& exec, T, Arguments& in) {
    const serrate::Offsets made = make(exec, view<T*>(exec, in["entries"]));
    in.returned = {totals_of(made)};
    serrate::jagged_list_index(exec, made, view<std::int64_t>(exec, in["out"]));
  });
  call.source = "const serrate::Offsets made = " + source + ";\nserrate::jagged_list_index(exec, made, out);";
  call.expect = [wanted](const Call&, const Array& out) {
    return in_lists(out, wanted, computed(out.type, reference::jagged_list_index(wanted)));
  };
  const auto [first, last, max_length] = totals;
  call.expected_returned = {
      {"totals_of(made)", {reference::list_count(wanted), first, last, last - first, max_length}}};
}

Call with_entries(const std::string& op, const Case& c, const Integers& entries) {
  Call call = c.basics.start(op);
  call.add("entries", vector_of(call.type, entries), Role::choice).has_fixed_rank = true;
  return call;
}

// An entry that falls by 1, or a negative one.
void spoil_entries(Call& call, Random& random) {
  Argument& entries = call.argument("entries");
  if (entries.array.bits.empty()) reshape(entries, {1});
  std::vector<Bits>& bits = entries.array.bits;
  const auto i = static_cast<std::size_t>(random.below(std::ssize(bits)));
  if (random.below(3) == 0 || i == 0) {
    bits[i] = all_bits(call.type);
  } else {
    bits[i - 1] = bits[i] + 1;
  }
  // The largest uint32 is a good entry, unless a smaller one follows.
  if (call.type == Type::u32 && bits.back() == all_bits(call.type)) {
    entries.array = vector_of(call.type, {UINT32_MAX, 0});
    entries.layout = {};
  }
  Array as_int64 = entries.array;
  if (call.type == Type::u64) as_int64.type = Type::i64;
  if (reference::offsets(integers_of(as_int64))) throw std::logic_error("the reference takes the spoiled entries");
}

Call constructor_call(const Case& c) {
  const Integers entries = c.has_no_entries ? Integers{} : jagged_of(c).entries;
  Call call = with_entries("Offsets", c, entries);
  show_entries(call, "serrate::Offsets(exec, entries)", c.has_no_entries ? Integers{0} : entries,
               reference::offsets(entries).value(),
               [](const auto& exec, const auto& wrapped) { return serrate::Offsets(exec, wrapped); });
  call.faults = {spoil_entries};
  return c.basics.laid_out(std::move(call));
}

Call trusted_call(const Case& c) {
  const Integers lists = c.has_no_entries ? Integers{0} : jagged_of(c).entries;
  const reference::Totals totals = reference::trusted(lists);
  Call call = with_entries("trusted", c, c.has_no_entries ? Integers{} : lists);
  const std::string source =
      "serrate::Offsets::trusted(entries, " + text_of({totals.first, totals.last, totals.max_length}) + ")";
  show_entries(call, source, lists, totals, [totals](const auto& /*exec*/, const auto& entries) {
    return serrate::Offsets::trusted(entries,
                                     {.first = totals.first, .last = totals.last, .max_length = totals.max_length});
  });
  return c.basics.laid_out(std::move(call));
}

void set_slice(Call& call, const Integers& wanted, std::int64_t first, std::int64_t last) {
  const std::string source =
      "serrate::Offsets(exec, entries).slice(exec, " + std::to_string(first) + ", " + std::to_string(last) + ")";
  show_entries(call, source, wanted, reference::trusted(wanted), [=](const auto& exec, const auto& entries) {
    return serrate::Offsets(exec, entries).slice(exec, first, last);
  });
}

Call slice_call(const Case& c) {
  const Jagged jagged = jagged_of(c);
  const std::int64_t first = c.first % (jagged.lists + 1);
  const std::int64_t last = jagged.lists - c.dropped % (jagged.lists - first + 1);
  const Integers wanted = reference::slice(jagged.entries, first, last);
  Call call = with_entries("slice", c, jagged.entries);
  set_slice(call, wanted, first, last);
  for (const auto& range : {Integers{-1, last}, Integers{first, jagged.lists + 1}, Integers{last + 1, last}})
    call.faults.emplace_back([=](Call& spoiled, Random&) { set_slice(spoiled, wanted, range[0], range[1]); });
  return c.basics.laid_out(std::move(call));
}

Call rebased_call(const Case& c) {
  const Jagged jagged = jagged_of(c);
  Call call = c.basics.start("rebased");
  jagged.add_offsets(call);
  call.run = untyped(
      [](const auto& exec, Arguments& in) { in.returned = {entries_of(exec, lists_of(exec, in).rebased(exec))}; });
  call.expected_returned = {{"entries_of(exec, lists.rebased(exec))", reference::rebased(jagged.entries)}};
  return c.basics.laid_out(std::move(call));
}

void set_uniform(Call& call, std::int64_t count, std::int64_t length) {
  call.run = untyped([=](const auto& exec, Arguments& in) {
    in.returned = {entries_of(exec, serrate::Offsets::uniform(exec, count, length))};
  });
  call.source = "const auto lists = serrate::Offsets::uniform(exec, " + std::to_string(count) + ", " +
                std::to_string(length) + ");";
}

Call uniform_call(const LengthsCase& c) {
  const std::int64_t length = c.basics.values.at("length", 0).below(c.are_long ? std::int64_t{1} << 40 : 3);
  Call call = c.basics.start("uniform");
  set_uniform(call, c.lists, length);
  call.expected_returned = {{"entries_of(exec, lists)", reference::uniform(c.lists, length)}};
  for (const auto& bad : {Integers{-1, length}, Integers{c.lists, -1}, Integers{2, INT64_MAX}, Integers{INT64_MAX, 0}})
    call.faults.emplace_back([=](Call& spoiled, Random&) { set_uniform(spoiled, bad[0], bad[1]); });
  return call;
}

Call from_runs_call(const LengthsCase& c) {
  Call call = c.basics.start("from_runs");
  const Values& values = c.basics.values;
  // Keys that differ only in their top bit too.
  Array keys = values.keys(call.type, c.lists, 3);
  for (Bits& key : keys.bits) key = key == 1 && c.are_long ? all_bits(call.type) / 2 + 1 : key;
  call.add("keys", keys, Role::choice);
  call.run = for_types<IntegerTypes>([]<class T>(const auto& exec, T, Arguments& in) {
    in.returned = {entries_of(exec, serrate::Offsets::from_runs(exec, view<T>(exec, in["keys"])))};
  });
  call.source = "const auto lists = serrate::Offsets::from_runs(exec, keys);";
  call.expected_returned = {{"entries_of(exec, lists)", reference::from_runs(keys.bits)}};
  call.faults = {
      [](Call& spoiled, Random& random) { reshape(spoiled.argument("keys"), Shape(2 * random.below(2), 1)); }};
  return c.basics.laid_out(std::move(call));
}

Call lengths_call(const Case& c) {
  const Jagged jagged(c.lists, {}, c.basics.budget);
  Call call = c.basics.start("jagged_lengths");
  jagged.add_offsets(call);
  call.add_output({call.type, {jagged.lists}});
  call.run = for_types<OffsetTypes>([]<class T>(const auto& exec, T, Arguments& in) {
    serrate::jagged_lengths(exec, lists_of(exec, in), view<T>(exec, in["out"]));
  });
  call.set_source();
  call.expect = [lists = jagged.entries](const Call&, const Array& out) {
    return Expected{.array = vector_of(out.type, reference::jagged_lengths(lists))};
  };
  call.faults = {wrong_shape("out")};
  add_changed_offsets(call);
  return c.basics.laid_out(std::move(call));
}

void set_parts(Call& call, std::int64_t parts) {
  call.run = untyped([parts](const auto& exec, Arguments& in) {
    in.returned = {fields_of(serrate::jagged_partition(exec, lists_of(exec, in), parts))};
  });
  call.set_source(std::to_string(parts));
  call.source.insert(0, "const auto parts = ");
}

Call partition_call(const Case& c) {
  const Jagged jagged = jagged_of(c);
  Call call = c.basics.start("jagged_partition");
  jagged.add_offsets(call);
  set_parts(call, c.parts);
  Integers fields;
  for (const reference::Part& part : reference::jagged_partition(jagged.entries, c.parts))
    fields.insert(fields.end(), {part.first_list, part.last_list, part.first_row, part.last_row});
  call.expected_returned = {{"fields_of(parts)", fields}};
  call.faults = {[](Call& spoiled, Random& random) { set_parts(spoiled, -random.below(2)); }};
  add_changed_offsets(call);
  return c.basics.laid_out(std::move(call));
}

Op op_of(const std::string& name, Call (*call_of)(const Case&), int share, bool refuses = true) {
  Op op{.name = name, .types = OffsetTypes::list(), .share = share};
  op.add_agrees(calls_from(cases(), call_of));
  if (refuses) op.add_refuses(calls_from(cases(), call_of));
  return op;
}

std::vector<Op> ops() {
  Op from_lengths{.name = "from_lengths", .types = IntegerTypes::list()};
  from_lengths.add_agrees(calls_from(lengths_cases(from_lengths.types), from_lengths_call));
  const auto can_be_wrong = lengths_cases({Type::i64, Type::i32, Type::i8, Type::i16, Type::u64});
  from_lengths.add_refuses(calls_from(can_be_wrong, [](LengthsCase c) {
    c.lists += 2;
    return from_lengths_call(c);
  }));
  Op uniform{.name = "uniform", .types = {Type::i64}, .share = 16};
  Op from_runs{.name = "from_runs", .types = IntegerTypes::list(), .share = 4};
  for (const auto& [op, call_of] : {std::pair(&uniform, &uniform_call), std::pair(&from_runs, &from_runs_call)}) {
    op->add_agrees(calls_from(lengths_cases(op->types), call_of));
    op->add_refuses(calls_from(lengths_cases(op->types), call_of));
  }
  Op lengths{.name = "jagged_lengths", .types = OffsetTypes::list(), .share = 8};
  lengths.add_common_laws(calls_from(cases(), lengths_call));
  return {uniform,
          from_runs,
          lengths,
          op_of("rebased", rebased_call, 16, false),
          op_of("Offsets", constructor_call, 2),
          from_lengths,
          op_of("trusted", trusted_call, 16, false),
          op_of("slice", slice_call, 8),
          op_of("jagged_partition", partition_call, 8)};
}

}  // namespace
}  // namespace properties::making_lists

std::vector<properties::Op> properties::offsets_ops() { return making_lists::ops(); }
