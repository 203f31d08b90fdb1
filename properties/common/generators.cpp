#include "properties/common/generators.hpp"

#include <utility>

namespace properties {
namespace {

namespace gen = rc::gen;
using Integer = std::int64_t;

Gen<Layouts> layouts() {
  const auto in_place = at_size(kSmallSize, gen::just(false), once_in(3));
  return build<Layouts>(set(&Layouts::column_major, one_of<bool>({false, false, false, true, true})),
                        set(&Layouts::in_place, in_place),
                        set(&Layouts::placements, gen::container<std::array<Placement, 5>>(placements())));
}

Gen<Integer> near_one_of(const std::vector<Integer>& sizes) {
  return gen::apply([](Integer size, Integer step) { return size + step; }, one_of(sizes), between(-1, 2));
}

// Each ends just before or after a batch of some kernel. They shrink towards 0.
Gen<Integer> many_lists_or(const Gen<Integer>& otherwise) {
  const auto many = weighted({{2, near_one_of({256, 512, 1024, 2048, 4096})}, {1, between(1025, 3000)}});
  return at_size(kManyListsSize, many, at_size(kMostListsSize, weighted({{1, between(65'537, 67'000)}}), otherwise));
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
  return build<Columns>(set(&Columns::extents, shapes_of_ranks(ranks)), set(&Columns::few, once_in(2)));
}

Gen<Integer> list_counts() { return many_lists_or(extents()); }

Gen<Lists> lists() {
  const auto outside = at_size(kTightSize, exactly(0), rarely(2, 3));
  const auto level = build<Level>(set(&Level::type, offset_types()), set(&Level::rows_before, outside),
                                  set(&Level::rows_after, outside), set(&Level::is_made, once_in(5)),
                                  set(&Level::far, weighted({{2, exactly(0)}, {1, gen::map(seeds(), far_row)}})));
  const auto long_lengths = weighted({{8, extra_rows()}, {1, near_one_of({64, 128, 256, 512, 1024, 2048, 4096})}});
  return build<Lists>(set(&Lists::lengths, lengths()), set(&Lists::many, many_lists_or(exactly(0))),
                      set(&Lists::long_list, between(0, 70'000)), set(&Lists::extra_rows, long_lengths),
                      set(&Lists::levels, gen::container<std::array<Level, 5>>(level)));
}

Gen<Basics> basics(const std::vector<Type>& types, const Gen<Values>& values) {
  static const auto any_layouts = layouts();
  // As many as a large node has threads.
  static const auto chunks =
      weighted({{14, exactly(0)}, {12, between(1, 7)}, {1, between(8, 64)}, {1, between(65, 600)}});
  static const auto schedules =
      build<Schedule>(set(&Schedule::chunks, gen::cast<int>(chunks)),
                      set(&Schedule::in_turn, one_of<bool>({true, true, true, true, true, false})),
                      set(&Schedule::stream, at_size(kLargeSize, gen::just(false), once_in(3))));
  // With many lists, the budget limits only their rows' width.
  static const auto any_budgets = at_size(kManyListsSize, one_of<Integer>({32, 64, 300}),
                                          at_size(kMostListsSize, one_of<Integer>({8, 8, 32}), budgets()));
  return build<Basics>(set(&Basics::budget, any_budgets), set(&Basics::schedule, schedules),
                       set(&Basics::layouts, any_layouts), set(&Basics::type, one_of(types)),
                       set(&Basics::values, values));
}

Gen<Call> small_cases(const Gen<Call>& calls) { return gen::resize(kSmallSize, calls); }

Gen<Call> changed(const Gen<Call>& calls, const std::function<void(Call&, Random&)>& change) {
  const auto apply_change = [change](Call call, std::uint64_t seed) {
    Random random(seed);
    change(call, random);
    return call;
  };
  return gen::apply(apply_change, calls, seeds());
}

}  // namespace properties
