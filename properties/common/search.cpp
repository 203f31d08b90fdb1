#include "properties/common/search.hpp"

#include <vector>

#include <serrate/check/search.hpp>

#include "properties/common/memory_laws.hpp"

namespace properties {
namespace {

// Whether a spoiled call must throw may depend on any of them.
std::vector<Array*> free_values_of(Call& call) {
  std::vector<Array*> arrays;
  for (Argument* argument : call.arguments()) {
    if (argument->role == Role::values && !call.must_throw) arrays.push_back(&argument->array);
  }
  return arrays;
}

}  // namespace

int search(const rc::Gen<Call>& calls, std::uint64_t seed, int cases, const std::function<bool(const Call&)>& holds) {
  bool is_shrinking = false;
  const auto holds_when_mended = [&](const Call& call) {
    if (!is_shrinking) {
      is_shrinking = !holds(call);
      return !is_shrinking;
    }
    // Simpler values may contradict each other in shared memory, or plan other rows.
    Call mended = settled(call);
    if (mended.refit && !mended.must_throw && mended.out->inside.empty()) mended.refit(mended);
    return holds(mended);
  };
  const Search<Call> searcher{.holds = holds_when_mended, .elements = &Call::elements, .free_values = free_values_of};
  return searcher.run(calls, seed, cases);
}

}  // namespace properties
