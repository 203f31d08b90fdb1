#include "run.hpp"

#include <algorithm>
#include <exception>

#include <serrate/check/guarded.hpp>

#include "report.hpp"

namespace serrate::check::detail {
namespace {

// The reference gets the plainest layout that its type allows.
Layout plain_layout(const Form& form, const Shape& shape) {
  return {.strides = form.layouts == Form::Layouts::left ? column_major_strides(shape) : Shape{}};
}

// A huge number in the wide types, so that no tolerance hides an element that was not written or should not be read.
std::byte poison_for(Role role, bool is_negative) {
  // An index that is read past the end would lead far astray.
  if (role == Role::row_map || role == Role::indices) return std::byte{0};
  // An output's has the other sign, so that a copy of an input's poison shows as a write.
  return is_negative == (role == Role::output) ? std::byte{0x5a} : std::byte{0xda};
}

// With room for one more slice at either end, so that a loop that runs one too far can be shrunk and does not crash.
Region add_with_room(GuardedMemory& memory, const Array& array, Layout layout) {
  constexpr std::int64_t kKeepsAlignment = 64;
  std::int64_t room = 0;
  for (const std::int64_t stride : strides_of(array.shape, layout)) room = std::max(room, stride);
  layout.offset += room / kKeepsAlignment * kKeepsAlignment;
  const Region region = memory.add_input(array, layout, room * size_of(array.type) + GuardedMemory::kGuardBytes);
  // As the output, its elements are told apart from the bytes around them.
  return memory.add_output_inside(region.data, array, layout);
}

std::string exception_of(const Function& function, const std::vector<Region>& regions) {
  try {
    function(regions);
    return "";
  } catch (const std::exception& error) {
    return std::string("threw: ") + error.what();
  } catch (...) {
    return "threw";
  }
}

std::string forbidden_change(const Parameter& parameter, const Array& before, const GuardedMemory::Outcome& outcome) {
  if (outcome.others_changed) return "wrote outside the elements of " + parameter.name;
  if (!outcome.output_changed || parameter.is_compared()) return "";
  const std::vector<Bits>& after = outcome.output.bits;
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(after, before.bits).in1 - after.begin());
  return "changed its input " + element_text(parameter.name, before.shape, at) + " from " +
         number_text(before.type, before.bits[at]) + " to " + number_text(before.type, after[at]);
}

}  // namespace

Run run_guarded(const Subject& subject, Side side, const Case& given) {
  const bool is_kernel = side == Side::kernel;
  Run run;
  std::vector<GuardedMemory> memories;
  std::vector<Region> regions;
  for (std::size_t i = 0; i < given.arguments.size(); ++i) {
    const Parameter& parameter = subject.parameters[i];
    const Argument& argument = given.arguments[i];
    const MemorySpace space = is_kernel ? parameter.form.space : host_memory();
    GuardedMemory& memory = memories.emplace_back(space, poison_for(parameter.role, given.negative_poison));
    const Layout layout = is_kernel ? argument.layout : plain_layout(parameter.form, argument.array.shape);
    regions.push_back(add_with_room(memory, argument.as_held(), layout));
    run.before.push_back(memory.initial_output());
  }
  run.fault = exception_of(is_kernel ? subject.kernel : subject.reference, regions);
  for (std::size_t i = 0; i < memories.size(); ++i) {
    GuardedMemory::Outcome outcome = memories[i].read();
    if (run.fault.empty()) run.fault = forbidden_change(subject.parameters[i], run.before[i], outcome);
    run.after.push_back(std::move(outcome.output));
  }
  if (!run.fault.empty()) run.fault.insert(0, is_kernel ? "The kernel " : "The reference ");
  return run;
}

}  // namespace serrate::check::detail
