// rc::check takes its seed and its number of cases from the environment, once for the whole program. Each property here
// has its own, so this file walks RapidCheck's generators and their trees of shrinks itself.

#include "properties/common/search.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <rapidcheck.h>

namespace properties {
namespace {

// Each leaves alone what it or an earlier one made, so shrinking ends.
enum class Simpler : std::uint8_t { zero, one, whole_number };

Bits simplified(Type type, Bits bits, Simpler how) {
  if (bits == 0 || how == Simpler::zero) return 0;
  if (how == Simpler::one) return bits_of(type, 1);
  const long double value = value_of(type, bits);
  return bits_of(type, std::isnan(value) ? NAN : std::trunc(value));
}

struct Edit {
  std::string argument;
  std::size_t begin, end;
  Simpler how;
};

// All of its elements, either half, each quarter and so on.
void add_edits(const Argument& argument, std::vector<Edit>& edits) {
  constexpr std::size_t kMostParts = 256;
  const Array& array = argument.array;
  const std::size_t size = array.bits.size();
  for (std::size_t length = size; length > 0 && length * kMostParts >= size; length /= 2) {
    for (std::size_t begin = 0; begin < size; begin += length) {
      for (const Simpler how : {Simpler::zero, Simpler::one, Simpler::whole_number}) {
        const Edit edit{.argument = argument.name, .begin = begin, .end = std::min(begin + length, size), .how = how};
        const auto changes = [&](Bits bits) { return simplified(array.type, bits, how) != bits; };
        if (std::any_of(&array.bits[begin], array.bits.data() + edit.end, changes)) edits.push_back(edit);
      }
    }
  }
}

rc::Seq<Call> with_simpler_values(const Call& call) {
  std::vector<Edit> edits;
  for (const Argument& input : call.inputs) {
    if (input.role == Role::values) add_edits(input, edits);
  }
  if (call.out) add_edits(*call.out, edits);
  return rc::seq::map(rc::seq::fromContainer(std::move(edits)), [call](const Edit& edit) {
    Call simpler = call;
    Array& array = simpler.argument(edit.argument).array;
    for (std::size_t i = edit.begin; i < edit.end; ++i) array.bits[i] = simplified(array.type, array.bits[i], edit.how);
    return simpler;
  });
}

class Shrinker {
 public:
  explicit Shrinker(const std::function<bool(const Call&)>& holds) : holds_(holds) {}

  // After a step it goes on from the same place among the new shrinks, as those before it have only just been tried.
  rc::Shrinkable<Call> smallest(rc::Shrinkable<Call> failing) {
    for (bool shrank = true; shrank;) {
      shrank = false;
      rc::Seq<rc::Shrinkable<Call>> shrinks = failing.shrinks();
      for (std::size_t tried = 0; work_left_ > 0;) {
        const rc::Maybe<rc::Shrinkable<Call>> next = shrinks.next();
        if (!next) break;
        const Call call = next->value();
        work_left_ -= call.elements() + kWorkPerCall;
        if (holds_(call)) {
          ++tried;
        } else {
          failing = *next;
          shrinks = rc::seq::drop(tried, failing.shrinks());
          shrank = true;
        }
      }
    }
    return failing;
  }

 private:
  // In elements. A fault that needs a large case could otherwise shrink for many minutes, and gain nothing.
  static constexpr std::int64_t kWork = 30'000'000;
  static constexpr std::int64_t kWorkPerCall = 3000;

  const std::function<bool(const Call&)>& holds_;
  std::int64_t work_left_ = kWork;
};

}  // namespace

int search(const rc::Gen<Call>& calls, std::uint64_t seed, int cases, const std::function<bool(const Call&)>& holds) {
  rc::Random random(seed);
  for (int passed = 0; passed < cases; ++passed) {
    const rc::Shrinkable<Call> drawn = calls(random.split(), rc::kNominalSize);
    if (holds(drawn.value())) continue;
    const Call from_smallest_case = Shrinker(holds).smallest(drawn).value();
    Shrinker(holds).smallest(rc::shrinkable::shrinkRecur(from_smallest_case, &with_simpler_values));
    return passed;
  }
  return cases;
}

}  // namespace properties
