#include "properties/common/call.hpp"

#include <algorithm>
#include <stdexcept>

namespace properties {

const Call* running_call = nullptr;

Arguments::Arguments(const Call& source) : call(source) {
  for (const Argument& input : call.inputs) {
    if (!input.is_scalar)
      regions_.emplace_back(input.name, memory.add_input(input.array, input.layout, call.spare_bytes(input)));
  }
  if (!call.out) return;
  const Argument& out = *call.out;
  const Region region = call.out_inside.empty()
                            ? memory.add_output(out.array, out.layout)
                            : memory.add_output_inside((*this)[call.out_inside].data, out.array, out.layout);
  regions_.emplace_back(out.name, region);
}

const Region& Arguments::operator[](std::string_view name) const {
  for (const auto& [own_name, region] : regions_) {
    if (own_name == name) return region;
  }
  throw std::logic_error(call.op + " has no View named " + std::string(name));
}

void Arguments::run() {
  struct Running {
    explicit Running(const Call& call) { running_call = &call; }
    ~Running() { running_call = nullptr; }
  };
  if (std::exchange(has_run_, true)) memory.reset();
  const Running running(call);
  // New offsets would often land where the last path left the right ones.
  std::optional<PoisonedHeap> poisoned;
  if (!call.expected_returned.empty()) poisoned.emplace();
  returned.clear();
  call.run(*this);
}

Argument& Call::add(const std::string& name, Array array, Role role) {
  inputs.push_back({.name = name, .array = std::move(array), .role = role});
  return inputs.back();
}

void Call::add_scalar(const std::string& name, Array array, Role role) {
  add(name, std::move(array), role).is_scalar = true;
}

void Call::set_source(const std::string& rest) {
  source = "serrate::" + op + "(exec";
  for (const Argument& input : inputs) source += ", " + input.name;
  if (out) source += ", " + out->name;
  source += (rest.empty() ? "" : ", " + rest) + ");";
}

bool Call::has(std::string_view name) const { return std::ranges::count(inputs, name, &Argument::name) > 0; }

const Argument& Call::argument(std::string_view name) const {
  if (out && out->name == name) return *out;
  const auto found = std::ranges::find(inputs, name, &Argument::name);
  if (found == inputs.end()) throw std::logic_error(op + " has no argument named " + std::string(name));
  return *found;
}

Argument& Call::argument(std::string_view name) { return const_cast<Argument&>(std::as_const(*this).argument(name)); }

std::int64_t Call::spare_bytes(const Argument& input) const {
  if (input.name != out_inside) return 0;
  const std::int64_t guarded_end = bytes_reached(out->array, out->layout) + Guarded::kGuardBytes;
  return std::max<std::int64_t>(guarded_end - bytes_reached(input.array, input.layout), 0);
}

std::int64_t Call::elements() const {
  std::int64_t total = out ? count(out->array.shape) : 0;
  for (const Argument& input : inputs) total += count(input.array.shape);
  return total;
}

std::int64_t Call::bytes() const {
  std::int64_t total = out ? count(out->array.shape) * size_of(out->array.type) : 0;
  for (const Argument& input : inputs) total += count(input.array.shape) * size_of(input.array.type);
  return total;
}

}  // namespace properties
