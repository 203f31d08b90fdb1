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

Gen<Lists> lists() {
  const auto level = build<Level>(set(&Level::type, offset_types()), set(&Level::rows_before, rarely(2, 3)),
                                  set(&Level::rows_after, rarely(2, 3)), set(&Level::is_made, once_in(5)));
  return build<Lists>(set(&Lists::lengths, lengths()), set(&Lists::long_list, between(0, 1000)),
                      set(&Lists::extra_rows, extra_rows()),
                      set(&Lists::levels, gen::container<std::array<Level, 5>>(level)));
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
