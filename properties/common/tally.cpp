#include "properties/common/tally.hpp"

#include "testing/tensors.hpp"

namespace properties {
namespace {

std::string name_of_form(const std::string& op, const std::string& form) { return op + " " + form; }

std::vector<std::string> missing(const std::set<std::string>& seen, const std::string& what, const std::string& op,
                                 const std::vector<std::string>& forms) {
  std::vector<std::string> missed;
  for (const std::string& form : forms) {
    if (!seen.contains(name_of_form(op, form))) missed.push_back(what + name_of_form(op, form));
  }
  return missed;
}

}  // namespace

bool Tally::count_elements(const Call& call, const Expected& expected) {
  const std::int64_t unbounded = unbounded_elements(expected);
  const std::int64_t checked = std::ssize(expected.array.bits) - unbounded;
  elements[call.op].checked += checked;
  elements[call.op].unbounded += unbounded;
  return checked > 0 || !call.out;
}

void Tally::run(GuardedArguments& arguments, bool checks_something) {
  const Call& call = arguments.call;
  const Path path = current_path();
  if (checks_something) {
    ++cases[call.op][name_of(call.type)][path];
    checked_forms_.insert(name_of_form(call.op, call.form));
  }
  struct Watching {
    explicit Watching(Branches& branches) { branches.watch(); }
    ~Watching() { Branches::stop_watching(); }
  };
  const Watching watching(branches_[path]);
  arguments.run();
}

void Tally::count_refusal(const Call& call) { refused_forms_.insert(name_of_form(call.op, call.form)); }

std::vector<std::string> Tally::missed_types(const std::string& op, const std::vector<Type>& types) const {
  std::vector<std::string> missed;
  auto counts = cases.contains(op) ? cases.at(op) : decltype(cases)::mapped_type{};
  for (const Type type : types) {
    for (const Path& path : paths()) {
      if (counts[name_of(type)][path] > 0) continue;
      missed.push_back("no case for " + op);
      missed.back().append(" in ").append(name_of(type)).append(" on the ").append(path).append(" path");
    }
  }
  return missed;
}

std::vector<std::string> Tally::missed_forms(const std::string& op, const std::vector<std::string>& forms) const {
  return missing(checked_forms_, "no case for ", op, forms);
}

std::vector<std::string> Tally::missed_refusals(const std::string& op, const std::vector<std::string>& forms) const {
  return missing(refused_forms_, "no refusal of ", op, forms);
}

std::vector<std::string> Tally::missed_elements(const std::string& op) const {
  // A few large cases hold most of the elements, so a short run's share is a matter of chance.
  constexpr std::int64_t kEnough = 1'000'000;
  const auto [checked, unbounded] = elements.contains(op) ? elements.at(op) : Elements{};
  if (checked + unbounded < kEnough || 4 * unbounded <= checked) return {};
  return {"no bound for " + std::to_string(100 * unbounded / (checked + unbounded)) + "% of the elements of " + op};
}

// Device code cannot report its branches. The host runs the same code and can.
std::vector<std::string> Tally::missed_branches() const {
  std::vector<std::string> missed;
  if (on_device()) return missed;
  for (const auto& [path, branches] : branches_) {
    for (const std::string& name : branches.missed(path)) {
      missed.push_back("no case reached " + name);
      missed.back().append(" on the ").append(path).append(" path");
    }
  }
  return missed;
}

}  // namespace properties
