// Each kind of argument reaches the kernel as it is described.

#include <algorithm>
#include <cmath>
#include <set>

#include "kernels.hpp"

namespace check_tests {
namespace {

constexpr check::Settings kBrief = {.cases = 100};

using Points = Kokkos::View<const double* [3], Kokkos::LayoutLeft>;
using Moved = check::AnyLayout<double* [3]>;
using Flags = Kokkos::View<bool*, Kokkos::MemoryTraits<Kokkos::Aligned>>;

// Two outputs, of which one is updated, and a sum on the host.
struct Advance {
  void operator()(double step, const Points& speeds, const Moved& places, const Flags& is_above,
                  long long& above) const {
    const double own_scale = scale;
    Kokkos::parallel_reduce(
        places.extent(0),
        KOKKOS_LAMBDA(int i, long long& count) {
          for (int axis = 0; axis < 3; ++axis) places(i, axis) = own_scale * places(i, axis) + step * speeds(i, axis);
          is_above(i) = speeds(i, 2) > 0;
          count += is_above(i) ? 1 : 0;
        },
        above);
  }

  double scale;
};

check::Result advance(double scale) {
  const auto plainly = [](double step, const auto& speeds, const auto& places, const auto& is_above, long long& above) {
    above = 0;
    for (int i = 0; i < places.extent_int(0); ++i) {
      for (int axis = 0; axis < 3; ++axis) places(i, axis) += step * speeds(i, axis);
      is_above(i) = speeds(i, 2) > 0;
      above += is_above(i) ? 1 : 0;
    }
  };
  const check::Extent n("n");
  return check::agrees(kBrief, Advance{scale}, plainly, check::scalar<double>("step"), check::in<Points>("speeds", {n}),
                       check::in_out<Moved>("places", {n}, {.of_magnitudes = 1e-15}),
                       check::out<Flags>("is_above", {n}), check::result<long long>("above"));
}

TEST(Arguments, of_every_kind_in_one_kernel) {
  EXPECT_TRUE(advance(1));
  EXPECT_THAT(failure_of(advance(0)), HasSubstr("The kernel gave places(0, 2) = 0, but the reference gave 1"));
}

TEST(Arguments, have_all_layouts_that_their_type_allows) {
  std::set<std::string> seen;
  const auto copy = [](const auto& x, const auto& y) {
    for (int i = 0; i < x.extent_int(0); ++i) {
      for (int j = 0; j < x.extent_int(1); ++j) y(j, i) = x(i, j);
    }
  };
  const auto look_and_copy = [&](const auto& x, const auto& y) {
    copy(x, y);
    if (x.extent(0) < 2 || x.extent(1) < 2) return;
    seen.insert(x.stride(0) < x.stride(1) ? "by columns" : "by rows");
    const std::size_t span = (x.extent(0) - 1) * x.stride(0) + (x.extent(1) - 1) * x.stride(1) + 1;
    if (span > x.size()) seen.insert("gaps");
    if (span < x.size()) seen.insert(x.stride(0) * x.stride(1) == 0 ? "repeated" : "overlapping");
  };
  const check::Extent m("m", {.most = 20}), n("n", {.least = 1, .most = 9});
  EXPECT_TRUE(check::agrees(look_and_copy, copy,
                            check::in<OnHost<const serrate::half**, Kokkos::LayoutStride>>("x", {m, n}),
                            check::out<OnHost<serrate::half**, Kokkos::LayoutLeft>>("y", {n, m})));
  EXPECT_THAT(seen, testing::UnorderedElementsAre("by columns", "by rows", "gaps", "repeated", "overlapping"));
}

// The kernel says whether its arguments are as they should be, and the reference that they are.
template <class Predicate, class... Descriptions>
check::Result always(const Predicate& holds, const Descriptions&... arguments) {
  return check::agrees(
      kBrief, [&](bool& answer, const auto&... given) { answer = holds(given...); },
      [](bool& answer, const auto&... /*given*/) { answer = true; }, check::result<bool>("holds"), arguments...);
}

template <class RowMap>
bool rises_to(const RowMap& map, std::size_t entries) {
  return map(0) == 0 && std::is_sorted(map.data(), map.data() + map.size()) &&
         static_cast<std::size_t>(map(map.size() - 1)) == entries;
}

TEST(Arguments, nested_row_maps_of_narrow_types_and_ascending_columns) {
  const auto is_csr = [](const auto& outer, const auto& inner, const auto& columns, int width) {
    bool ascends = true;
    for (std::size_t row = 0; row + 1 < inner.size(); ++row) {
      for (int entry = inner(row); entry < inner(row + 1); ++entry)
        ascends &= columns(entry) < width && (entry == inner(row) || columns(entry - 1) < columns(entry));
    }
    return ascends && rises_to(outer, inner.size() - 1) && rises_to(inner, columns.size());
  };
  const check::Extent blocks("blocks"), rows("rows"), entries("entries"), width("width");
  EXPECT_TRUE(always(is_csr, check::row_map<OnHost<const std::int8_t*>>("outer", blocks, rows),
                     check::row_map<OnHost<const std::uint16_t*>>("inner", rows, entries),
                     check::indices<OnHost<std::uint8_t*>>("columns", {entries}, width, check::Order::ascending),
                     check::size<int>("width", width)));
}

TEST(Arguments, indices_that_point_at_each_other_and_derived_extents) {
  const auto is_valid = [](const auto& corners, const auto& owners, const auto& twice) {
    const auto is_below = [](const auto& view, std::size_t end) {
      return std::all_of(view.data(), view.data() + view.size(), [&](std::size_t index) { return index < end; });
    };
    return is_below(corners, owners.size()) && is_below(owners, corners.extent(0)) &&
           std::set(owners.data(), owners.data() + owners.size()).size() == owners.size() &&
           twice.size() == 2 * owners.size() + 1;
  };
  const check::Extent cells("cells", {.most = 300}), nodes("nodes");
  EXPECT_TRUE(always(is_valid, check::indices<OnHost<std::size_t**>>("corners", {cells, 4}, nodes),
                     check::indices<OnHost<std::size_t*>>("owners", {nodes}, cells, check::Order::distinct),
                     check::in<OnHost<char*>>("twice", {nodes * 2 + 1})));
}

TEST(Arguments, keep_to_their_domains) {
  const auto in_range = [](float x, unsigned small, std::int64_t wide) {
    return x >= 0.25F && x <= 0.5F && small <= 100 && wide >= 7;
  };
  EXPECT_TRUE(always(in_range, check::scalar<float>("x", {.low = 0.25, .high = 0.5, .special = check::Special::none}),
                     check::scalar<unsigned>("small"), check::scalar<std::int64_t>("wide", {.low = 7, .high = 1e300})));

  const auto has_no_subnormal = [](const auto& x) {
    return std::none_of(x.data(), x.data() + x.size(), [](float own) { return std::fpclassify(own) == FP_SUBNORMAL; });
  };
  const check::Extent n("n");
  EXPECT_TRUE(always(has_no_subnormal, check::in<OnHost<float*>>("x", {n})));
  EXPECT_FALSE(always(has_no_subnormal, check::in<OnHost<float*>>("x", {n}, {.special = check::Special::any_bits})));
}

}  // namespace
}  // namespace check_tests
