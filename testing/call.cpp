#include "testing/call.hpp"

#include <algorithm>
#include <stdexcept>

#include "testing/guarded.hpp"

namespace testbed {

Array Argument::in_memory() const {
  Array shifted = array;
  for (Bits& entry : shifted.bits) entry += static_cast<Bits>(shift);
  return shifted;
}

Argument& Call::add(const std::string& name, Array array, Role role) {
  inputs.push_back({.name = name, .array = std::move(array), .role = role});
  return inputs.back();
}

void Call::add_scalar(const std::string& name, Array array, Role role) {
  add(name, std::move(array), role).is_scalar = true;
}

bool Call::has(std::string_view name) const { return std::ranges::count(inputs, name, &Argument::name) > 0; }

const Argument& Call::argument(std::string_view name) const {
  if (out && out->name == name) return *out;
  const auto found = std::ranges::find(inputs, name, &Argument::name);
  if (found == inputs.end()) throw std::logic_error(op + " has no argument named " + std::string(name));
  return *found;
}

Argument& Call::argument(std::string_view name) { return const_cast<Argument&>(std::as_const(*this).argument(name)); }

std::vector<Integers> Call::levels() const {
  std::vector<Integers> entries;
  for (const Argument& input : inputs) {
    if (input.role == Role::offsets) entries.push_back(integers_of(input.array));
  }
  return entries;
}

std::vector<Argument*> Call::arguments() {
  std::vector<Argument*> all;
  for (Argument& input : inputs) all.push_back(&input);
  if (out) all.push_back(&*out);
  return all;
}

std::vector<const Argument*> Call::arguments() const {
  const std::vector<Argument*> all = const_cast<Call*>(this)->arguments();
  return {all.begin(), all.end()};
}

std::int64_t Call::spare_bytes(const Argument& input) const {
  std::int64_t spare = 0;
  for (const Argument* other : arguments()) {
    if (other->inside != input.name || input.layout.hidden) continue;
    const std::int64_t guard = out && other == &*out ? Guarded::kGuardBytes : 0;
    spare =
        std::max(spare, bytes_reached(other->array, other->layout) + guard - bytes_reached(input.array, input.layout));
  }
  return spare;
}

std::int64_t Call::elements() const {
  std::int64_t total = 0;
  for (const Argument* argument : arguments()) total += count(argument->array.shape);
  return total;
}

std::int64_t Call::bytes() const {
  std::int64_t total = 0;
  for (const Argument* argument : arguments()) total += count(argument->array.shape) * size_of(argument->array.type);
  return total;
}

}  // namespace testbed
