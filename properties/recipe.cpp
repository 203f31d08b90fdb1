#include "properties/recipe.hpp"

#include <algorithm>

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

namespace properties {
namespace {

namespace gen = rc::gen;

// inRange narrows with RapidCheck's size, which would keep the early cases from most choices.
rc::Gen<int> between(int low, int high) { return gen::resize(rc::kNominalSize, gen::inRange(low, high + 1)); }

// Whatever drew a number, it may shrink all the way to 0.
rc::Gen<int> shrinking(rc::Gen<int> numbers) {
  return gen::shrink(gen::noShrink(std::move(numbers)), [](int n) { return rc::shrink::towards(n, 0); });
}

// 0 with a chance of `zeros` to one.
rc::Gen<int> rarely(std::size_t zeros, int high) {
  return shrinking(gen::weightedOneOf<int>({{zeros, gen::just(0)}, {1, between(1, high)}}));
}

// Around the widths of vectors, packets and tiles, and now and then far beyond.
rc::Gen<int> extent() {
  const auto near = gen::apply([](int width, int step) { return width + step; },
                               gen::element(8, 16, 32, 64, 128, 256, 1024, 2048), between(-1, 1));
  return shrinking(gen::weightedOneOf<int>({{1, gen::just(0)},
                                            {6, gen::just(1)},
                                            {16, between(2, 7)},
                                            {10, near},
                                            {8, between(8, 80)},
                                            {2, between(81, 9000)}}));
}

// Shrinks by losing elements, too.
rc::Gen<std::vector<int>> vector_of(rc::Gen<int> size, const rc::Gen<int>& element) {
  const auto sized = gen::mapcat(
      std::move(size), [=](int n) { return gen::container<std::vector<int>>(static_cast<std::size_t>(n), element); });
  return gen::shrink(gen::noShrink(sized), [](const std::vector<int>& v) {
    return rc::seq::concat(rc::shrink::removeChunks(v),
                           rc::shrink::eachElement(v, [](int n) { return rc::shrink::towards(n, 0); }));
  });
}

rc::Gen<Recipe> recipes() {
  const auto rank = gen::weightedOneOf<int>({{1, gen::just(0)}, {9, between(1, 3)}, {2, between(4, 8)}});
  const auto lists = gen::weightedOneOf<int>({{3, between(0, 6)}, {3, between(7, 70)}, {1, between(71, 400)}});
  const auto layout = gen::build<LayoutRecipe>(gen::set(&LayoutRecipe::kind, rarely(3, 5)),
                                               gen::set(&LayoutRecipe::detail, between(0, 1 << 24)),
                                               gen::set(&LayoutRecipe::offset, rarely(1, 40)));
  return gen::build<Recipe>(
      gen::set(&Recipe::type, between(0, 311)), gen::set(&Recipe::extents, vector_of(rank, extent())),
      gen::set(&Recipe::other_extents, vector_of(rank, extent())), gen::set(&Recipe::budget, between(0, 15)),
      gen::set(&Recipe::layout, between(0, 4)),
      gen::set(&Recipe::layouts, gen::container<std::array<LayoutRecipe, 5>>(layout)),
      gen::set(&Recipe::values, between(0, 3)), gen::set(&Recipe::seed, gen::cast<std::uint32_t>(between(0, 1 << 30))),
      gen::set(&Recipe::broadcast, rarely(1, 1 << 20)), gen::set(&Recipe::axis, between(0, 1679)),
      gen::set(&Recipe::bounds, between(0, 2)), gen::set(&Recipe::index_types, between(0, 31)),
      gen::set(&Recipe::in_place, rarely(2, 1)), gen::set(&Recipe::depth, rarely(2, 4)),
      gen::set(&Recipe::lengths, vector_of(lists, between(0, 1000))), gen::set(&Recipe::length_scale, between(0, 5)),
      gen::set(&Recipe::skew, rarely(4, 30000)), gen::set(&Recipe::outside, rarely(1, 1 << 20)),
      gen::set(&Recipe::chunks, rarely(1, 7)), gen::set(&Recipe::stream, rarely(2, 1)),
      gen::set(&Recipe::fault, between(0, 1 << 20)));
}

}  // namespace

int search(std::uint64_t seed, int cases, const std::function<std::string(const Recipe&)>& problem_with) {
  static const rc::Gen<Recipe> generator = recipes();
  rc::detail::TestParams params;
  params.seed = seed;
  params.maxSuccess = cases;
  rc::detail::TestListenerAdapter silent;
  // A fault that needs a large case could otherwise shrink for many minutes, and gain nothing.
  constexpr int kMostShrinks = 2000;
  int shrinks = -1;
  const auto property = rc::detail::toProperty([&] {
    const Recipe recipe = *generator;
    if (shrinks >= 0) ++shrinks;
    if (shrinks > kMostShrinks) return;
    const bool holds = problem_with(recipe).empty();
    if (!holds) shrinks = std::max(shrinks, 0);
    RC_ASSERT(holds);
  });
  const rc::detail::TestResult result = rc::detail::checkProperty(property, {}, params, silent, {});
  rc::detail::SuccessResult success;
  rc::detail::FailureResult failure;
  return result.match(success) ? success.numSuccess : result.match(failure) ? failure.numSuccess : 0;
}

}  // namespace properties
