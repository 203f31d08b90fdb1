#include <serrate/check/generators.hpp>

#include <algorithm>
#include <utility>

namespace serrate::check {
namespace {

namespace gen = rc::gen;
using Integer = std::int64_t;

// Without all of its elements, either half, each quarter and so on.
rc::Seq<Integers> without_parts(const Integers& whole) {
  std::vector<std::pair<Integer, Integer>> parts;
  for (Integer length = std::ssize(whole); length > 0; length /= 2) {
    for (Integer first = 0; first < std::ssize(whole); first += length)
      parts.emplace_back(first, std::min(first + length, std::ssize(whole)));
  }
  return rc::seq::map(rc::seq::fromContainer(std::move(parts)), [whole](const std::pair<Integer, Integer>& part) {
    Integers rest = whole;
    rest.erase(rest.begin() + part.first, rest.begin() + part.second);
    return rest;
  });
}

rc::Seq<Integers> with_smaller_elements(const Integers& whole) { return rc::shrink::eachElement(whole, &towards_zero); }

rc::Seq<Integers> shorter_or_smaller(const Integers& whole) {
  return rc::seq::concat(without_parts(whole), with_smaller_elements(whole));
}

Gen<Shape> extents_for(const Gen<Integer>& ranks) {
  return gen::mapcat(
      ranks, [each = extents()](Integer rank) { return gen::container<Shape>(static_cast<std::size_t>(rank), each); });
}

// By the weights of 0, of about 1,024 and of about 65,536. A place in the table shrinks in a few steps. The number
// itself would take hundreds, each on a large case.
Gen<Integer> list_counts(std::size_t none, std::size_t thousand, std::size_t most) {
  static constexpr Integer kCounts[] = {0, 1023, 1024, 1025, 1100, 2049, 65535, 65536, 65537, 66000};
  const auto places = weighted({{none, exactly(0)}, {thousand, between(1, 5)}, {most, between(6, 9)}});
  return gen::map(places, [](Integer place) { return kCounts[place]; });
}

// Simpler styles first, and then each half of the window.
rc::Seq<Values> simpler(const Values& values) {
  std::vector<Values> choices;
  for (const Values::Style style : {Values::Style::zeros, Values::Style::counting, Values::Style::typical}) {
    if (style < values.style) choices.emplace_back(values).style = style;
  }
  if (values.style != Values::Style::zeros && values.period > 1) {
    Values half = values;
    half.period /= 2;
    choices.push_back(half);
    half.first += half.period;
    choices.push_back(half);
  }
  return rc::seq::fromContainer(std::move(choices));
}

}  // namespace

Gen<Integer> budgets() {
  const auto any = one_of<Integer>({kSmallBudget, 1200, 1200, 1200, 1200, 1200, 1200, 1200,  //
                                    9000, 9000, 9000, 9000, 9000, 9000, 9000, kLargeBudget});
  return at_size(kSmallSize, exactly(kSmallBudget), at_size(kLargeSize, exactly(kLargeBudget), any));
}

Gen<Integer> extents() {
  const auto near_a_width = gen::apply([](Integer width, Integer step) { return width + step; },
                                       one_of<Integer>({8, 16, 32, 64, 128, 256, 1024, 2048}), between(-1, 1));
  const auto usual = weighted({{1, exactly(0)},
                               {6, exactly(1)},
                               {16, between(2, 7)},
                               {10, near_a_width},
                               {8, between(8, 80)},
                               {2, between(81, 9000)}});
  return at_size(kLargeSize, weighted({{2, usual}, {1, between(0, kLargeBudget)}}), usual);
}

Gen<Shape> shapes_of_ranks(const Gen<Integer>& ranks) { return shrunk_by(shorter_or_smaller, extents_for(ranks)); }

Gen<Shape> shapes() { return shapes_of_ranks(weighted({{1, exactly(0)}, {9, between(1, 3)}, {2, between(4, 7)}})); }

Gen<Shape> shapes_of_rank(std::size_t rank) {
  return shrunk_by(with_smaller_elements, extents_for(exactly(static_cast<Integer>(rank))));
}

Gen<Integers> lengths() {
  const auto counts = weighted({{3, between(0, 6)}, {3, between(7, 70)}, {1, between(71, 400)}});
  const auto below = [](Integer count, Integer limit, std::uint64_t seed) {
    Random random(seed);
    Integers drawn(static_cast<std::size_t>(count));
    for (Integer& length : drawn) length = random.below(limit);
    return drawn;
  };
  return shrunk_by(shorter_or_smaller, gen::apply(below, counts, one_of<Integer>({2, 4, 9, 20, 70, 200}), seeds()));
}

Gen<Integer> many_lists() { return at_size(kSmallSize, exactly(0), list_counts(194, 5, 1)); }

Gen<Integer> often_many_lists() { return list_counts(2, 1, 1); }

Gen<Integer> extra_rows() { return at_size(kLargeSize, between(0, kLargeBudget), rarely(4, 30000)); }

Gen<Values> values_in(const std::vector<Values::Style>& styles) {
  const auto drawn = build<Values>(set(&Values::style, one_of(styles)), set(&Values::seed, seeds()));
  return shrunk_by(simpler, drawn);
}

Gen<Values> any_values() {
  using enum Values::Style;
  return values_in({counting, typical, mixed, mixed});
}

Gen<Values> values_to_fold() {
  using enum Values::Style;
  return values_in({counting, counting, counting, counting, typical, typical, typical, typical,  //
                    ties, ties, few, rarely_special, rarely_special, rarely_special, mixed, mixed});
}

Gen<Placement> placements() {
  using enum Placement::Kind;
  const auto kinds = [](Placement::Kind first, Placement::Kind last) {
    return between(static_cast<Integer>(first), static_cast<Integer>(last));
  };
  const auto any = weighted({{13, exactly(0)}, {5, kinds(row_major, stepped)}, {2, kinds(repeated, overlapping)}});
  return build<Placement>(set(&Placement::kind, gen::cast<Placement::Kind>(any)), set(&Placement::seed, seeds()),
                          set(&Placement::offset, rarely(1, 40)));
}

}  // namespace serrate::check
