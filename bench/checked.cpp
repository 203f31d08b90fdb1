#include "bench/checked.hpp"

#include <algorithm>
#include <stdexcept>

#include "reference/offsets.hpp"

namespace bench {
namespace {

// It adds a list's terms one by one, and its log(sum) has an absolute error.
Expected of_a_plain_loop(Expected expected, const Call& call) {
  std::int64_t longest =
      call.levels().empty() ? call.elements() / std::max<std::int64_t>(count(call["out"].shape), 1) : 1;
  for (const Integers& level : call.levels()) longest = std::max(longest, reference::trusted(level).max_length);
  const long double absolute = softmax_error(Precision(expected.array.type), longest, 0);
  for (long double& slack : expected.slack) slack = slack < 0 ? 0 : slack * longest / growth(longest) + absolute;
  return expected;
}

}  // namespace

void Checked::check(const std::string& who, const Run& contender, bool is_plain_loop) {
  run(contender);
  if (!expected_) expected_ = expected();
  std::string problem = difference(memory.read(), *expected_);
  if (!problem.empty() && is_plain_loop) problem = difference(memory.read(), of_a_plain_loop(*expected_, call));
  if (!problem.empty()) throw std::logic_error(who + " gives a wrong result: " + problem);
}

bool Checked::is_exact() const {
  return std::ranges::all_of(expected_.value().slack, [](long double slack) { return slack <= 0; });
}

}  // namespace bench
