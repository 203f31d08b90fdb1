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
  return build<C>(set(&C::basics, basics(types, any_values())), set(&C::lists, list_counts()),
                  set(&C::are_long, one_of<bool>({false, true, true})));
}

Call from_lengths_call(const LengthsCase& c) {
  Call call = c.basics.start(record_of("from_lengths"));
  const bool is_signed = value_of(call.type, all_bits(call.type)) < 0;
  const double longest = std::ldexp(1.0, std::min(8 * size_of(call.type) - (is_signed ? 1 : 0), 40));
  Values values = c.basics.values;
  values.style = std::min(values.style, Values::Style::typical);
  call.add("lengths", values.array("lengths", call.type, {c.lists}, {0, c.are_long ? longest : 3}), Role::lookup);
  call.inputs[0].has_fixed_rank = true;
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

Gen<Case> cases(const std::vector<Type>& types) {
  return build<Case>(
      set(&Case::basics, basics(types, any_values())), set(&Case::lists, lists()), set(&Case::first, between(0, 1000)),
      set(&Case::dropped, between(0, 1000)), set(&Case::has_no_entries, once_in(16)),
      set(&Case::parts, rc::gen::weightedOneOf<std::int64_t>({{2, between(1, 8)}, {1, between(1, 100)}})));
}

Jagged jagged_of(const Case& c) {
  Jagged jagged(c.lists, {}, c.basics.budget);
  jagged.entry_type = c.basics.type;
  return jagged;
}

// The output is the list of each row up to `last`.
Call with_entries(const std::string& op, const Case& c, const Integers& entries, std::int64_t last) {
  Call call = c.basics.start(record_of(op));
  call.add("entries", vector_of(call.type, entries), Role::choice).has_fixed_rank = true;
  call.add_output({Type::i64, {last}});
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

Call wrapping_call(const std::string& op, const Case& c) {
  const Integers entries = c.has_no_entries ? Integers{} : jagged_of(c).entries;
  Call call = with_entries(op, c, entries, entries.empty() ? 0 : entries.back());
  call.faults = {spoil_entries};
  return c.basics.laid_out(std::move(call));
}

// The scalars of those names become these.
Fault with_numbers(const std::vector<std::string>& names, const Integers& numbers) {
  return [=](Call& call, Random& /*random*/) {
    for (std::size_t i = 0; i < names.size(); ++i) call.argument(names[i]).array.bits = {static_cast<Bits>(numbers[i])};
  };
}

void add_number(Call& call, const std::string& name, std::int64_t number) {
  call.add_scalar(name, filled(Type::i64, {}, static_cast<Bits>(number)), Role::choice);
}

Call slice_call(const Case& c) {
  const Jagged jagged = jagged_of(c);
  const std::int64_t first = c.first % (jagged.lists + 1);
  const std::int64_t last = jagged.lists - c.dropped % (jagged.lists - first + 1);
  Call call = with_entries("slice", c, jagged.entries, jagged.entries[last]);
  add_number(call, "first", first);
  add_number(call, "last", last);
  for (const auto& range : {Integers{-1, last}, Integers{first, jagged.lists + 1}, Integers{last + 1, last}})
    call.faults.push_back(with_numbers({"first", "last"}, range));
  return c.basics.laid_out(std::move(call));
}

Call rebased_call(const Case& c) {
  Call call = c.basics.start(record_of("rebased"));
  jagged_of(c).add_offsets(call);
  return c.basics.laid_out(std::move(call));
}

Call uniform_call(const LengthsCase& c) {
  const std::int64_t length = c.basics.values.at("length", 0).below(c.are_long ? std::int64_t{1} << 40 : 3);
  Call call = c.basics.start(record_of("uniform"));
  add_number(call, "list_count", c.lists);
  add_number(call, "length", length);
  for (const auto& bad : {Integers{-1, length}, Integers{c.lists, -1}, Integers{2, INT64_MAX}, Integers{INT64_MAX, 0}})
    call.faults.push_back(with_numbers({"list_count", "length"}, bad));
  return call;
}

Call from_runs_call(const LengthsCase& c) {
  Call call = c.basics.start(record_of("from_runs"));
  // Keys that differ only in their top bit too.
  Array keys = c.basics.values.keys(call.type, c.lists, 3);
  for (Bits& key : keys.bits) key = key == 1 && c.are_long ? all_bits(call.type) / 2 + 1 : key;
  call.add("keys", keys);
  call.faults = {
      [](Call& spoiled, Random& random) { reshape(spoiled.argument("keys"), Shape(2 * random.below(2), 1)); }};
  call.most_scratch = 8 * std::ssize(planned_lists(call)) + 3 * c.lists / 8;
  return c.basics.laid_out(std::move(call));
}

Call flatten_call(const Case& c) {
  Call call = c.basics.start(record_of("jagged_flatten"));
  const Jagged outer = Jagged(c.lists, {}, c.basics.budget / 4).named("outer");
  const Jagged inner = Jagged(c.lists, 1, outer.rows, c.basics.budget, {}).named("inner");
  outer.add_offsets(call);
  inner.far_away().add_offsets(call);
  call.faults.emplace_back(
      [lists = inner.lists](Call& spoiled, Random&) { end_at(spoiled.argument("outer"), lists + 1); });
  add_rows_to_spare(call, outer.name);
  add_changed_offsets(call);
  call.results_are_rows = true;
  return c.basics.laid_out(std::move(call));
}

Call partition_call(const Case& c) {
  Call call = c.basics.start(record_of("jagged_partition"));
  jagged_of(c).far_away().add_offsets(call);
  call.options.length = c.parts;
  call.faults = {with_length_of(0), with_length_of(-1)};
  add_changed_offsets(call);
  call.results_are_rows = true;
  return c.basics.laid_out(std::move(call));
}

Op with_laws(const std::string& name, const std::function<Call(const Case&)>& call_of, int share, bool refuses = true) {
  Op op = op_of(record_of(name), share);
  op.add_agrees(calls_from(cases(op.types), call_of));
  if (refuses) op.add_refuses(calls_from(cases(op.types), call_of));
  return op;
}

Op of_lengths(const std::string& name, Call (*call_of)(const LengthsCase&), int share) {
  Op op = op_of(record_of(name), share);
  op.takes_lists = true;
  op.add_agrees(calls_from(lengths_cases(op.types), call_of));
  return op;
}

std::vector<Op> ops() {
  Op from_lengths = of_lengths("from_lengths", from_lengths_call, 1);
  const auto can_be_wrong = lengths_cases({Type::i64, Type::i32, Type::i8, Type::i16, Type::u64});
  from_lengths.add_refuses(calls_from(can_be_wrong, [](LengthsCase c) {
    c.lists += 2;
    return from_lengths_call(c);
  }));
  Op uniform = of_lengths("uniform", uniform_call, 16), from_runs = of_lengths("from_runs", from_runs_call, 4);
  uniform.add_refuses(calls_from(lengths_cases(uniform.types), uniform_call));
  from_runs.add_refuses(calls_from(lengths_cases(from_runs.types), from_runs_call));
  from_runs.add_bounds_scratch(calls_from(lengths_cases(from_runs.types), from_runs_call));
  return {uniform,
          from_runs,
          from_lengths,
          with_laws("rebased", rebased_call, 16, false),
          with_laws(
              "Offsets", [](const Case& c) { return wrapping_call("Offsets", c); }, 2),
          with_laws(
              "trusted", [](const Case& c) { return wrapping_call("trusted", c); }, 16, false),
          with_laws("slice", slice_call, 8),
          with_laws("jagged_flatten", flatten_call, 4),
          with_laws("jagged_partition", partition_call, 8)};
}

}  // namespace
}  // namespace properties::making_lists

std::vector<properties::Op> properties::offsets_ops() { return making_lists::ops(); }
