#include "lengths.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

#include "npy.hpp"

namespace npy {
namespace {

using Integers = std::vector<std::int64_t>;
using std::to_string;
using std::filesystem::path;

[[noreturn]] void fail_at(const path& file, const Integers& entries, Integers::const_iterator entry,
                          const std::string& rule) {
  throw std::runtime_error(file.string() + ": entry " + to_string(entry - entries.begin()) + " is " +
                           to_string(*entry) + ", but " + rule);
}

Integers lengths_from_offsets(const path& file, Integers offsets) {
  if (offsets.empty()) return {};
  const std::string way_out = ". If these are lengths, do not pass them with --offsets";
  if (offsets.front() != 0) fail_at(file, offsets, offsets.begin(), "offsets must start at 0" + way_out);
  const auto fall = std::ranges::is_sorted_until(offsets);
  if (fall != offsets.end()) fail_at(file, offsets, fall, "offsets must never fall" + way_out);
  std::adjacent_difference(offsets.begin(), offsets.end(), offsets.begin());
  offsets.erase(offsets.begin());
  return offsets;
}

// Whether the entries add up to `rows`, and would not also end there as offsets.
bool has_rows_only_as_lengths(const Integers& entries, std::int64_t rows) {
  std::int64_t total = 0;
  for (const std::int64_t entry : entries) {
    if (__builtin_add_overflow(total, entry, &total)) return false;
  }
  return total == rows && entries.back() != rows;
}

bool may_be_offsets(const Integers& entries, Expected expected) {
  if (entries.empty() || entries.front() != 0 || !std::ranges::is_sorted(entries)) return false;
  if (expected.lists == std::ssize(entries)) return false;
  return !expected.rows || !has_rows_only_as_lengths(entries, *expected.rows);
}

}  // namespace

Integers read_lengths(const path& file, Holds holds, Expected expected) {
  Integers entries = read_integers(file);
  if (holds == Holds::offsets) return lengths_from_offsets(file, std::move(entries));
  const auto negative = std::ranges::find_if(entries, [](std::int64_t length) { return length < 0; });
  if (negative != entries.end()) fail_at(file, entries, negative, "a length cannot be negative");
  if (may_be_offsets(entries, expected)) {
    throw std::runtime_error(file.string() +
                             " starts at 0 and never falls, so it seems to hold offsets and not lengths. If it does, "
                             "pass --offsets. If these are lengths, save numpy.cumsum([0, *lengths]) in their place, "
                             "and pass --offsets");
  }
  return entries;
}

}  // namespace npy
