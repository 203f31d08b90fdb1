// Layouts whose elements share memory, and rows that no memory backs.

#include <unistd.h>

#include <set>

#include <gtest/gtest.h>

#include <serrate/check/guarded.hpp>
#include <serrate/check/lengths.hpp>
#include <serrate/check/placement.hpp>
#include <serrate/check/values.hpp>

namespace serrate::check {
namespace {

using Kind = Placement::Kind;

Array counting(const Shape& shape) { return Values{.style = Values::Style::counting}.array("x", Type::i32, shape); }

std::int32_t* element_of(const Region& region, std::int64_t place) {
  return reinterpret_cast<std::int32_t*>(region.data) + place;
}

// The rows from `first_row` on, as a kernel would read them.
Array seen_in(const Region& region, const Shape& shape, std::int64_t first_row = 0) {
  Array array{region.type, shape};
  for (const std::int64_t place : places_of(shape, {region.strides, first_row * region.strides[0]}))
    array.bits.push_back(static_cast<std::uint32_t>(*element_of(region, place)));
  return array;
}

// A system call reports what a load would crash on.
bool is_readable(const void* address) {
  int ends[2];
  if (pipe(ends) != 0) throw std::runtime_error("there is no pipe");
  const bool was_read = write(ends[1], address, 1) == 1;
  close(ends[0]);
  close(ends[1]);
  return was_read;
}

bool shares_memory(const Shape& shape, const Layout& layout) {
  const Integers places = places_of(shape, layout);
  return std::set(places.begin(), places.end()).size() < places.size();
}

TEST(Sharing, happens_only_where_allowed_and_settles_to_what_the_memory_holds) {
  const Array array = counting({3, 4, 2});
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Placement placement{.kind = seed % 2 == 0 ? Kind::repeated : Kind::overlapping, .seed = seed, .offset = 3};
    EXPECT_FALSE(shares_memory(array.shape, layout_of(array.shape, placement, seed % 3 == 0)));
    const Layout layout = layout_of(array.shape, placement, seed % 3 == 0, Sharing::allowed);
    EXPECT_TRUE(shares_memory(array.shape, layout));
    GuardedMemory memory(host_memory());
    EXPECT_EQ(seen_in(memory.add_input(array, layout), array.shape), settled(array, layout));
  }
}

TEST(Sharing, two_inputs_lie_in_one_buffer) {
  Array first = vector_of(Type::i32, {1, 2, 3}), second = vector_of(Type::i32, {7, 8, 9});
  const Layout shifted{.strides = {2}, .offset = 1};
  settle_together(first, {}, second, shifted);
  EXPECT_EQ(integers_of(first), (Integers{1, 7, 3}));

  GuardedMemory memory(host_memory());
  EXPECT_THROW(memory.add_input_inside(memory.add_input(first).data, second, shifted), std::logic_error);
  const Region outer = memory.add_input(first, {}, spare_bytes_for(first, {}, second, shifted));
  const Region inner = memory.add_input_inside(outer.data, second, shifted);
  EXPECT_EQ(inner.data, outer.data + 4);
  EXPECT_EQ(seen_in(outer, first.shape), first);
  EXPECT_EQ(seen_in(inner, second.shape), second);
  EXPECT_FALSE(memory.read().others_changed);
}

TEST(HiddenRows, leave_the_real_rows_as_they_are_in_every_layout) {
  for (const Shape& shape : {Shape{5}, {1, 3}, {0, 3}, {4, 0}, {1100, 3}, {4, 2, 3}}) {
    for (std::uint64_t seed = 0; seed < 36; ++seed) {
      Layout layout = layout_of(shape, {.kind = static_cast<Kind>(seed % 6), .seed = seed}, seed % 5 < 2);
      const std::int64_t before = static_cast<std::int64_t>(seed / 6 % 3) * ((std::int64_t{1} << 31) + 1);
      layout.hidden = {.before = before, .after = 2, .flush = static_cast<HiddenRows::Flush>(seed / 18)};
      GuardedMemory memory(host_memory());
      const Array array = counting(shape);
      const Region region = memory.add_output(array, layout);
      EXPECT_EQ(region.shape[0], before + shape[0] + 2);
      EXPECT_EQ(seen_in(region, shape, before), array);
      if (array.bits.empty()) continue;

      *element_of(region, before * region.strides[0]) = 77;
      const GuardedMemory::Outcome outcome = memory.read();
      EXPECT_EQ(outcome.output.shape, shape);
      EXPECT_EQ(outcome.output.bits[0], 77U);
      EXPECT_FALSE(outcome.others_changed);
      memory.reset();
      EXPECT_EQ(memory.read().output, array);
    }
  }
}

TEST(HiddenRows, trap_at_the_flush_end_of_each_column_and_are_guarded_at_the_other) {
  constexpr std::int64_t kBefore = std::int64_t{1} << 32;
  const Array array = counting({5, 3});
  for (const auto flush : {HiddenRows::Flush::first_element, HiddenRows::Flush::last_element}) {
    GuardedMemory memory(host_memory());
    const Region region = memory.add_input(array, {.strides = {1, 5}, .hidden = HiddenRows{kBefore, 1, flush}});
    const bool ends_flush = flush == HiddenRows::Flush::last_element;
    for (std::int64_t column = 0; column < 3; ++column) {
      EXPECT_FALSE(is_readable(element_of(region, column * region.strides[1] + kBefore + (ends_flush ? 5 : -1))));
      EXPECT_FALSE(is_readable(element_of(region, column * region.strides[1] + kBefore / 2)));
    }
    *element_of(region, region.strides[1] + kBefore + (ends_flush ? -1 : 5)) = 0;
    EXPECT_TRUE(memory.read().others_changed);
  }
}

TEST(HiddenRows, allow_work_in_place_and_have_limits) {
  const Array array = counting({5, 3});
  const Layout layout{.hidden = HiddenRows{.before = std::int64_t{1} << 32}};
  GuardedMemory memory(host_memory());
  const Region input = memory.add_input(array, layout);
  EXPECT_EQ(memory.add_output_inside(input.data, array, layout).data, input.data);
  EXPECT_THROW(memory.add_output_inside(input.data, array), std::logic_error);
  EXPECT_FALSE(can_hide_rows({Type::f64, {5, 9000}}, layout));
  EXPECT_THROW(memory.add_input({Type::f64, {5, 9000}}, layout), std::logic_error);
}

TEST(ShortLists, follow_from_their_pattern) {
  EXPECT_EQ(short_lists({9, 2}, 5), (Integers{9, 2, 1, 2, 1}));
  EXPECT_EQ(short_lists({}, 2), (Integers{0, 0}));
}

}  // namespace
}  // namespace serrate::check
