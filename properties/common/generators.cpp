#include "properties/common/generators.hpp"

#include <algorithm>
#include <utility>

namespace properties {
namespace {

namespace gen = rc::gen;
using Integer = std::int64_t;

// RapidCheck's size says which kind of case is wanted. Any other value draws all kinds.
constexpr int kSmallSize = 0;
constexpr int kLargeSize = 2 * rc::kNominalSize;
constexpr Integer kSmallBudget = 64;
constexpr Integer kLargeBudget = 70000;

template <class T>
Gen<T> at_size(int size, const Gen<T>& then, const Gen<T>& otherwise) {
  return [=](const rc::Random& random, int wanted) { return (wanted == size ? then : otherwise)(random, wanted); };
}

// Without all of its elements, either half, each quarter and so on.
rc::Seq<Integers> without_parts(const Integers& whole) {
  std::vector<Integers> shorter;
  for (Integer length = std::ssize(whole); length > 0; length /= 2) {
    for (Integer first = 0; first < std::ssize(whole); first += length) {
      Integers& rest = shorter.emplace_back(whole);
      rest.erase(rest.begin() + first, rest.begin() + std::min(first + length, std::ssize(whole)));
    }
  }
  return rc::seq::fromContainer(std::move(shorter));
}

rc::Seq<Integers> with_smaller_elements(const Integers& whole) {
  return rc::shrink::eachElement(whole, [](Integer n) { return rc::shrink::towards<Integer>(n, 0); });
}

rc::Seq<Integers> shorter_or_smaller(const Integers& whole) {
  return rc::seq::concat(without_parts(whole), with_smaller_elements(whole));
}

Gen<Shape> extents_for(const Gen<Integer>& ranks) {
  return gen::mapcat(
      ranks, [each = extents()](Integer rank) { return gen::container<Shape>(static_cast<std::size_t>(rank), each); });
}

Gen<Integer> budgets() {
  const auto any = one_of<Integer>({kSmallBudget, 1200, 1200, 1200, 1200, 1200, 1200, 1200,  //
                                    9000, 9000, 9000, 9000, 9000, 9000, 9000, kLargeBudget});
  return at_size(kSmallSize, exactly(kSmallBudget), at_size(kLargeSize, exactly(kLargeBudget), any));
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

Gen<Values> values_in(const std::vector<Values::Style>& styles) {
  const auto drawn = build<Values>(set(&Values::style, one_of(styles)), set(&Values::seed, seeds()));
  return shrunk_by(simpler, drawn);
}

Gen<Layouts> layouts() {
  const auto placement = build<Placement>(set(&Placement::kind, gen::cast<Placement::Kind>(rarely(3, 5))),
                                          set(&Placement::seed, seeds()), set(&Placement::offset, rarely(1, 40)));
  const auto in_place = at_size(kSmallSize, gen::just(false), once_in(3));
  return build<Layouts>(set(&Layouts::column_major, one_of<bool>({false, false, false, true, true})),
                        set(&Layouts::in_place, in_place),
                        set(&Layouts::placements, gen::container<std::array<Placement, 5>>(placement)));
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

}  // namespace

Gen<Type> index_types() { return one_of<Type>({Type::i64, Type::i32}); }
Gen<Type> offset_types() { return one_of<Type>({Type::i64, Type::i32, Type::u64, Type::u32}); }
Gen<Type> integer_types() {
  return one_of<Type>({Type::i64, Type::i32, Type::u64, Type::u32, Type::i16, Type::u16, Type::i8, Type::u8});
}
Gen<Type> mask_types() { return one_of<Type>({Type::boolean, Type::u8}); }
Gen<Bounds> bounds() {
  return one_of<Bounds>(
      {Bounds::check, Bounds::check, Bounds::wrap, Bounds::wrap, Bounds::clip, Bounds::clip, Bounds::trusted});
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

Gen<Shape> shapes() {
  return shrunk_by(shorter_or_smaller,
                   extents_for(weighted({{1, exactly(0)}, {9, between(1, 3)}, {2, between(4, 7)}})));
}

Gen<Shape> shapes_of_rank(std::size_t rank) {
  return shrunk_by(with_smaller_elements, extents_for(exactly(static_cast<Integer>(rank))));
}

Gen<Axis> axes() {
  constexpr int kMultipleOfEachRank = 840;
  return build<Axis>(set(&Axis::place, gen::cast<int>(between(0, kMultipleOfEachRank - 1))),
                     set(&Axis::from_the_end, once_in(2)));
}

Gen<Broadcast> broadcasts() {
  const auto one_bit_in_four = gen::apply([](Integer a, Integer b) { return a & b; }, between(0, 255), between(0, 255));
  return build<Broadcast>(set(&Broadcast::unit_axes, gen::cast<int>(weighted({{1, exactly(0)}, {1, one_bit_in_four}}))),
                          set(&Broadcast::missing_axes, gen::cast<int>(rarely(6, 3))));
}

Gen<Columns> columns() {
  const auto ranks = weighted({{4, exactly(0)}, {6, between(1, 2)}, {2, between(3, 6)}});
  return build<Columns>(set(&Columns::extents, shrunk_by(shorter_or_smaller, extents_for(ranks))),
                        set(&Columns::few, once_in(2)));
}

Gen<Integer> extra_rows() { return at_size(kLargeSize, between(0, kLargeBudget), rarely(4, 30000)); }

Gen<Lists> lists() {
  const auto level = build<Level>(set(&Level::type, offset_types()), set(&Level::rows_before, rarely(2, 3)),
                                  set(&Level::rows_after, rarely(2, 3)), set(&Level::is_made, once_in(5)));
  return build<Lists>(set(&Lists::lengths, lengths()), set(&Lists::long_list, between(0, 1000)),
                      set(&Lists::extra_rows, extra_rows()),
                      set(&Lists::levels, gen::container<std::array<Level, 5>>(level)));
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

Gen<Basics> basics(const std::vector<Type>& types, const Gen<Values>& values) {
  static const auto any_layouts = layouts();
  static const auto schedules =
      build<Schedule>(set(&Schedule::chunks, gen::cast<int>(rarely(1, 7))),
                      set(&Schedule::stream, at_size(kLargeSize, gen::just(false), once_in(3))));
  return build<Basics>(set(&Basics::budget, budgets()), set(&Basics::schedule, schedules),
                       set(&Basics::layouts, any_layouts), set(&Basics::type, one_of(types)),
                       set(&Basics::values, values));
}

Gen<Call> small_cases(const Gen<Call>& calls) { return gen::resize(kSmallSize, calls); }

Gen<Call> large_cases(const Gen<Call>& calls) { return gen::resize(kLargeSize, calls); }

Gen<Call> changed(const Gen<Call>& calls, const std::function<void(Call&, Random&)>& change) {
  const auto apply_change = [change](Call call, std::uint64_t seed) {
    Random random(seed);
    change(call, random);
    return call;
  };
  return gen::apply(apply_change, calls, seeds());
}

}  // namespace properties
