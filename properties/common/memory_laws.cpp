#include "properties/common/memory_laws.hpp"

#include <algorithm>
#include <vector>

#include <serrate/check/elements.hpp>

#include "properties/common/parts.hpp"
#include "testing/guarded.hpp"

namespace properties {
namespace {

// Makes it an Offsets that refers to its entries, and gives the arguments that have its rows their hidden ones.
void hide_rows_of(Call& call, Argument& offsets, Random& random) {
  std::vector<Argument*> with_rows = call.arguments();
  std::erase_if(with_rows, [&](const Argument* argument) { return argument->rows_of != offsets.name; });
  // The rows of an outer level are the next one's lists.
  if (std::ranges::count(with_rows, Role::offsets, &Argument::role) > 0) return;
  const auto last = static_cast<std::int64_t>(offsets.array.bits.back());
  HiddenRows hidden{.before = shift_within(offsets.array.type, last, random.below(4) == 0 ? 3 : far_row(random.bits())),
                    .after = random.below(3),
                    .flush = random.below(2) == 0 ? HiddenRows::Flush::first_element : HiddenRows::Flush::last_element};
  const auto can_hide = [&](const Argument* argument) {
    return !on_device() && can_hide_rows(argument->array, {.strides = argument->layout.strides, .hidden = hidden});
  };
  // Wide rows would need too much address space.
  if (call.stays_near || !std::ranges::all_of(with_rows, can_hide)) hidden.before = 3;
  if (!std::ranges::all_of(with_rows, can_hide)) return;
  offsets.origin = Origin::wrapped;
  offsets.shift = hidden.before;
  for (Argument* argument : with_rows) argument->layout.hidden = hidden;
}

// How often the argument covers each byte of its memory.
std::vector<int> coverage_of(const Argument& argument, std::int64_t bytes) {
  std::vector<int> times(static_cast<std::size_t>(bytes));
  const int size = size_of(argument.array.type);
  for (const std::int64_t place : places_of(argument.array.shape, argument.layout)) {
    for (int i = 0; i < size; ++i) ++times[static_cast<std::size_t>(place * size + i)];
  }
  return times;
}

}  // namespace

bool may_share(const Call& call, const Argument& input) {
  const bool holds_output = call.out && call.out->inside == input.name;
  return input.role <= Role::lookup && !input.is_scalar && !input.keeps_layout && !holds_output;
}

void share_memory(Call& call, Random& random) {
  Argument* earlier = nullptr;
  for (Argument& input : call.inputs) {
    if (!may_share(call, input)) continue;
    const bool is_alike = earlier != nullptr && earlier->array.type == input.array.type &&
                          earlier->role == Role::values && input.role == Role::values;
    if (is_alike && random.below(2) == 0) {
      // Often they start at the same element.
      input.inside = earlier->name;
      input.layout.offset = earlier->layout.offset + random.below(2) * random.below(1 + count(earlier->array.shape));
      earlier = nullptr;
      continue;
    }
    earlier = &input;
    if (random.below(4) == 0) continue;
    const auto kind =
        random.below(2) == 0 && input.array.shape.size() > 1 ? Placement::Kind::overlapping : Placement::Kind::repeated;
    input.layout = layout_of(input.array.shape, {kind, random.bits(), input.layout.offset}, random.below(2) == 0,
                             Sharing::allowed);
  }
  call.shares_memory = true;
  call = settled(std::move(call));
  if (call.refit) call.refit(call);
}

Call settled(Call call) {
  if (!call.shares_memory) return call;
  for (Argument& input : call.inputs) {
    if (!may_share(call, input)) continue;
    input.array = serrate::check::settled(input.array, input.layout);
    if (input.inside.empty()) continue;
    Argument& earlier = call.argument(input.inside);
    settle_together(earlier.array, earlier.layout, input.array, input.layout);
  }
  return call;
}

void hide_other_rows(Call& call, Random& random) {
  for (Argument& input : call.inputs) {
    if (input.role == Role::offsets && !call.results_are_rows) hide_rows_of(call, input, random);
  }
}

void move_output_into_an_input(Call& call, Random& random) {
  std::vector<Argument*> choices;
  for (Argument& input : call.inputs) {
    const std::size_t weight = input.role == Role::offsets ? 1 : 4;
    if (!input.is_scalar && !input.is_unseen && input.origin == Origin::wrapped)
      choices.insert(choices.end(), weight, &input);
  }
  if (choices.empty()) return;
  Argument& input = *choices[static_cast<std::size_t>(random.below(std::ssize(choices)))];
  Argument& out = *call.out;
  call.out->inside = input.name;
  const std::int64_t spread = 1 + random.below(4);
  for (Argument* argument : {&input, &out}) {
    argument->layout = {.strides = strides_of(argument->array.shape, argument->layout), .offset = random.below(6)};
    for (std::int64_t& stride : argument->layout.strides) stride *= spread;
  }
  Shape& strides = out.layout.strides;
  if (!strides.empty() && random.below(2) == 0) {
    const auto axis = static_cast<std::size_t>(random.below(std::ssize(strides)));
    strides[axis] = random.below(24);
  }
  if (random.below(4) == 0) out.layout.offset += random.below(1 + spread * count(input.array.shape));

  const bool is_allowed = std::ranges::count(call.may_be_out, input.name) > 0 && input.array.shape == out.array.shape &&
                          size_of(input.array.type) == size_of(out.array.type) &&
                          places_of(input.array.shape, input.layout) == places_of(out.array.shape, out.layout);
  const std::int64_t bytes = std::max(bytes_reached(input.array, input.layout), bytes_reached(out.array, out.layout));
  const std::vector<int> written = coverage_of(out, bytes);
  const std::vector<int> read = coverage_of(input, bytes);
  for (std::size_t byte = 0; byte < written.size(); ++byte)
    call.must_throw |= written[byte] > 1 || (written[byte] > 0 && read[byte] > 0 && !is_allowed);
}

}  // namespace properties
