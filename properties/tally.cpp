#include "properties/tally.hpp"

#include "engine/core/branches.hpp"
#include "properties/harness/checks.hpp"

namespace properties {

using serrate::detail::Path;

Tally::Tally() {
  for (const Path path : harness::paths()) branches_[path];
  harness::on_checked_run = [this](const harness::Call& call, Path path) {
    serrate::detail::reached_branches = branches_[path].data();
    if (reference::count(call.output.array.shape) > 0)
      ++cases[call.op][harness::name_of((call.inputs.empty() ? call.output : call.inputs[0]).array.type)]
             [name_of(path)];
  };
}

Tally::~Tally() {
  pause();
  harness::on_checked_run = nullptr;
}

void Tally::pause() { serrate::detail::reached_branches = nullptr; }

std::vector<std::string> Tally::missed_cases(const std::vector<const harness::Op*>& ops) const {
  std::vector<std::string> missed;
  auto counts = cases;
  for (const harness::Op* op : ops) {
    for (const harness::Type type : op->types) {
      for (const Path path : harness::paths()) {
        if (counts[op->name][harness::name_of(type)][name_of(path)] > 0) continue;
        missed.push_back("no case for " + op->name + " in " + harness::name_of(type) + " on the " + name_of(path) +
                         " path");
      }
    }
  }
  return missed;
}

// Device code cannot report its branches. The host runs the same code and can.
std::vector<std::string> Tally::missed_branches() const {
  std::vector<std::string> missed;
  if (harness::on_device()) return missed;
  for (const auto& [path, reached] : branches_) {
    const bool portable = path == Path::portable;
    const bool simd = !portable;
    const bool any = true;
#define SERRATE_ROW(name, where)                                                                  \
  if ((where) && !reached[static_cast<std::size_t>(serrate::detail::Branch::name)]) {             \
    missed.push_back(std::string("no case reached " #name " on the ") + name_of(path) + " path"); \
  }
    SERRATE_BRANCHES(SERRATE_ROW)
#undef SERRATE_ROW
  }
  return missed;
}

}  // namespace properties
