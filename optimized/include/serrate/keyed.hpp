#pragma once

// Batches of features, as recommenders keep them. There are `key_count` keys with one list for each of S samples, and
// list k * S + s is that of key k and sample s. Each call here allocates and blocks.

#include <cstdint>

#include <serrate/detail/allocations.hpp>
#include <serrate/detail/erase.hpp>
#include <serrate/detail/plan.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>
#include <serrate/selection.hpp>

namespace serrate {
namespace detail {

template <class Exec, class Indices>
Plan select_keyed(const Exec& exec, const char* op, Keyed chosen, const Offsets& lists, std::int64_t key_count,
                  const Indices& indices, Bounds bounds) {
  const Region region(op);
  Allocations<Exec> memory{exec, op};
  return {keyed_plan(erase_exec(exec), chosen, level_of(lists), key_count, index_input<Exec>(indices), bounds,
                     memory.allocate()),
          memory, level_of(lists).rows};
}

}  // namespace detail

/// New key t has the lists of key keys[t]. Keys may repeat or be left out.
template <detail::Instance Exec, detail::AnyView Keys>
Plan permute_keys(const Exec& exec, const Offsets& lists, std::int64_t key_count, const Keys& keys,
                  Bounds bounds = Bounds::check) {
  return detail::select_keyed(exec, "permute_keys", detail::Keyed::keys, lists, key_count, keys, bounds);
}

/// Under every key, new sample t has the list of sample samples[t]. Samples may repeat or be left out.
template <detail::Instance Exec, detail::AnyView Samples>
Plan select_samples(const Exec& exec, const Offsets& lists, std::int64_t key_count, const Samples& samples,
                    Bounds bounds = Bounds::check) {
  return detail::select_keyed(exec, "select_samples", detail::Keyed::samples, lists, key_count, samples, bounds);
}

template <class T, class MemorySpace>
struct Unique {
  Kokkos::View<const T*, MemorySpace> values;              ///< The distinct ones, ascending.
  Kokkos::View<const std::int64_t*, MemorySpace> first;    ///< The first row that has each.
  Kokkos::View<const std::int64_t*, MemorySpace> counts;   ///< How many rows have each.
  Kokkos::View<const std::int64_t*, MemorySpace> inverse;  ///< For each row, the place of its value in `values`.
};

/// The distinct values of [N]: [7, 2, 7] gives the values [2, 7], the counts [1, 2] and the inverse [1, 0, 1]. Both
/// zeros are one value, and so are all NaNs.
template <detail::Instance Exec, detail::AnyView Values>
Unique<typename Values::non_const_value_type, typename Exec::memory_space> unique(const Exec& exec,
                                                                                  const Values& values) {
  detail::require_Sortable<Values>();
  const detail::Region region("unique");
  detail::Allocations<Exec> memory{exec, "unique"};
  const detail::Tensor given = detail::input<Exec>(values);
  const std::int64_t size = detail::unique_rows(detail::erase_exec(exec), given, memory.allocate());
  const auto distinct = detail::new_view<typename Values::non_const_value_type>(exec, "unique", size);
  detail::unique_values(detail::erase_exec(exec), given, memory.views[0].data(), detail::erase_view(distinct));
  return {distinct, memory.views[0], memory.views[1], memory.views[2]};
}

}  // namespace serrate
