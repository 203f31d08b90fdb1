#pragma once

// rc::check takes its seed and its number of cases from the environment, once for the whole program. Each search here
// has its own, so this file walks RapidCheck's generators and their trees of shrinks itself.

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include <rapidcheck.h>

#include <serrate/check/simpler.hpp>

namespace serrate::check {

// Looks for a small case in which a property does not hold. The last case that did not hold was the smallest.
template <class Case>
struct Search {
  std::function<bool(const Case&)> holds;
  // What a case costs to try.
  std::function<std::int64_t(const Case&)> elements;
  // The arrays whose elements could be any others.
  std::function<std::vector<Array*>(Case&)> free_values;

  // Draws `count` cases until one does not hold, and shrinks that. Returns the number that passed.
  int run(const rc::Gen<Case>& cases, std::uint64_t seed, int count) const {
    rc::Random random(seed);
    for (int passed = 0; passed < count; ++passed) {
      const rc::Shrinkable<Case> drawn = cases(random.split(), rc::kNominalSize);
      if (holds(drawn.value())) continue;
      shrink(drawn);
      return passed;
    }
    return count;
  }

  // First as its generator says, and then its values one by one.
  Case shrink(const rc::Shrinkable<Case>& failing) const {
    const auto simpler = [this](const Case& whole) { return with_simpler_values(whole); };
    return smallest(rc::shrinkable::shrinkRecur(smallest(failing), simpler));
  }

  // After a step it goes on from the same place among the new shrinks, as those before it have only just been tried.
  Case smallest(rc::Shrinkable<Case> failing) const {
    // In elements. A fault that needs a large case could otherwise shrink for many minutes, and gain nothing.
    constexpr std::int64_t kWork = 30'000'000;
    constexpr std::int64_t kWorkPerCase = 3000;
    std::int64_t work_left = kWork;
    for (bool shrank = true; shrank;) {
      shrank = false;
      rc::Seq<rc::Shrinkable<Case>> shrinks = failing.shrinks();
      for (std::size_t tried = 0; work_left > 0;) {
        const rc::Maybe<rc::Shrinkable<Case>> next = shrinks.next();
        if (!next) break;
        const Case smaller = next->value();
        work_left -= elements(smaller) + kWorkPerCase;
        if (holds(smaller)) {
          ++tried;
        } else {
          failing = *next;
          shrinks = rc::seq::drop(tried, failing.shrinks());
          shrank = true;
        }
      }
    }
    return failing.value();
  }

  rc::Seq<Case> with_simpler_values(Case whole) const {
    auto changes = rc::seq::fromContainer(simplifications(free_values(whole)));
    return rc::seq::map(std::move(changes), [this, whole](const Simplification& change) {
      Case simpler = whole;
      change.apply(free_values(simpler));
      return simpler;
    });
  }
};

}  // namespace serrate::check
