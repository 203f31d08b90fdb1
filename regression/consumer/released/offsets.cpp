#include <serrate/offsets.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  using serrate::Offsets;
  const auto entries = vector_of({1, 3, 3, 4});
  const Offsets lists(exec, entries);
  expect("the totals",
         lists.size() == 3 && lists.first() == 1 && lists.last() == 4 && lists.total() == 3 && lists.max_length() == 2);
  expect("view", lists.view<int, Kokkos::HostSpace>(), {1, 3, 3, 4});
  expect("slice", lists.slice(exec, 1, 3).view<int, Kokkos::HostSpace>(), {3, 3, 4});
  expect("from_lengths",
         Offsets::from_lengths(exec, vector_of<std::uint8_t>({2, 0, 1})).view<std::int64_t, Kokkos::HostSpace>(),
         {0, 2, 2, 3});
  expect("trusted", Offsets::trusted(entries, Offsets::Totals{.first = 1, .last = 4, .max_length = 2}).total() == 3);
  [[maybe_unused]] const serrate::Nesting nesting(lists);
  try {
    const Offsets falling(exec, vector_of({2, 1}));
    expect("an Error for falling offsets", false);
  } catch (const serrate::Error& error) {
    expect("an Error's message", *error.what() != '\0');
  }
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
