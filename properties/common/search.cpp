#include "properties/common/search.hpp"

#include <vector>

#include <serrate/check/search.hpp>

namespace properties {
namespace {

std::vector<Array*> free_values_of(Call& call) {
  std::vector<Array*> arrays;
  for (Argument& input : call.inputs) {
    if (input.role == Role::values) arrays.push_back(&input.array);
  }
  if (call.out) arrays.push_back(&call.out->array);
  return arrays;
}

}  // namespace

int search(const rc::Gen<Call>& calls, std::uint64_t seed, int cases, const std::function<bool(const Call&)>& holds) {
  const Search<Call> searcher{.holds = holds, .elements = &Call::elements, .free_values = free_values_of};
  return searcher.run(calls, seed, cases);
}

}  // namespace properties
