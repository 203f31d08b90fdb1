#pragma once

// Kernels with a switch for each planted fault, and their plain loops.

#include <cstdint>

#include <gmock/gmock.h>

#include <serrate/check.hpp>

namespace check_tests {

namespace check = serrate::check;
using testing::HasSubstr;

enum class Fault : std::uint8_t {
  none,
  reads_one_more,
  writes_past_the_end,
  assumes_stride_one,
  assumes_a_stride,
  drops_nan,
  skips_empty_lists,
  changes_its_input,
  stops_at_65536_lists,
  stops_at_1000_entries,
};

// The sum of each list, backwards, so that it rounds otherwise than the plain loop.
struct SumLists {
  using RowMap = Kokkos::View<const int*>;
  using Values = check::AnyLayout<float*>;
  using Sums = Kokkos::View<float*>;

  void operator()(const RowMap& row_map, const Values& values, const Sums& sums) const {
    const Fault own = fault;
    const int lists = sums.extent_int(0);
    Kokkos::parallel_for(
        lists, KOKKOS_LAMBDA(int list) {
          const int begin = row_map(list);
          int end = row_map(list + 1);
          if (own == Fault::skips_empty_lists && begin == end) return;
          if (own == Fault::stops_at_65536_lists && list >= 65536) return;
          if (own == Fault::stops_at_1000_entries && end > begin + 1000) end = begin + 1000;
          float sum = own == Fault::reads_one_more ? values.data()[end * values.stride(0)] : 0;
          for (int entry = end - 1; entry >= begin; --entry) {
            const bool is_adjacent =
                own == (values.stride(0) == 0 ? Fault::assumes_a_stride : Fault::assumes_stride_one);
            const float value = is_adjacent ? values.data()[entry] : values(entry);
            if (own != Fault::drops_nan || !Kokkos::isnan(value)) sum += value;
            if (own == Fault::changes_its_input) values(entry) = 0;
          }
          sums(list) = sum;
          if (own == Fault::writes_past_the_end && list == lists - 1) sums.data()[lists] = 0;
        });
  }

  Fault fault = Fault::none;
};

inline constexpr auto kSumListsPlainly = [](const auto& row_map, const auto& values, const auto& sums) {
  for (int list = 0; list < sums.extent_int(0); ++list) {
    sums(list) = 0;
    for (auto entry = row_map(list); entry < row_map(list + 1); ++entry) sums(list) += values(entry);
  }
};

inline check::Result sum_lists(Fault fault, const check::Tolerance& tolerance = {.of_magnitudes = 1e-3},
                               const check::Domain& domain = {}, const check::Settings& settings = {}) {
  const check::Extent lists("lists"), entries("entries");
  return check::agrees(
      settings, SumLists{fault}, kSumListsPlainly, check::row_map<SumLists::RowMap>("row_map", lists, entries),
      check::in<SumLists::Values>("values", {entries}, domain), check::out<SumLists::Sums>("sums", {lists}, tolerance));
}

// The report of a check that must not pass.
inline std::string failure_of(const check::Result& result) { return result ? "it passed" : result.report; }

// For tests of what is drawn, in which the kernel is a loop on the host too.
template <class Data, class Layout = Kokkos::LayoutRight>
using OnHost = Kokkos::View<Data, Layout, Kokkos::HostSpace>;

}  // namespace check_tests
