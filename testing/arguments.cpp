#include "testing/arguments.hpp"

#include <stdexcept>
#include <string>

#include "testing/runtime.hpp"

namespace testbed {

const Call* running_call = nullptr;

const Region& Arguments::operator[](std::string_view name) const {
  for (const auto& [own_name, region] : regions_) {
    if (own_name == name) return region;
  }
  throw std::logic_error(call.op + " has no View named " + std::string(name));
}

void Arguments::run(const Run& contender, const Driver& driver) {
  driver_ = driver;
  returned.clear();
  contender(*this);
}

void Arguments::drive(BoundCall bound) { driver_ ? driver_(bound) : bound(); }

GuardedArguments::GuardedArguments(const Call& of) : Arguments(of) {
  for (const Argument& input : call.inputs) {
    if (input.is_scalar) continue;
    if (!input.inside.empty()) {
      add(input.name, memory.add_input_inside((*this)[input.inside].data, input.array, input.layout));
    } else {
      add(input.name,
          memory.add_input(input.shift == 0 ? input.array : input.in_memory(), input.layout, call.spare_bytes(input)));
    }
  }
  if (!call.out) return;
  const Argument& out = *call.out;
  add(out.name, out.inside.empty() ? memory.add_output(out.array, out.layout)
                                   : memory.add_output_inside((*this)[out.inside].data, out.array, out.layout));
}

void GuardedArguments::run(const Run& contender, const Driver& driver) {
  struct Running {
    explicit Running(const Call& call) { running_call = &call; }
    ~Running() { running_call = nullptr; }
  };
  if (std::exchange(has_run_, true)) memory.reset();
  const Running running(call);
  // New offsets would often land where the last path left the right ones.
  std::optional<PoisonedHeap> poisoned;
  if (call.expect_returned) poisoned.emplace();
  Arguments::run(contender, driver);
}

Expected GuardedArguments::expected() const {
  return call.out ? call.expect(call, memory.initial_output()) : Expected{};
}

}  // namespace testbed
