#pragma once

// Offsets from a region, and back to plain numbers, through the public interface.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <utility>
#include <vector>

#include <serrate/offsets.hpp>

#include "testing/views.hpp"

namespace testbed {

template <class Exec>
serrate::Offsets offsets(const Exec& exec, const Region& entries) {
  if (entries.type == Type::i32) return {exec, view<std::int32_t*>(exec, entries)};
  if (entries.type == Type::u32) return {exec, view<std::uint32_t*>(exec, entries)};
  if (entries.type == Type::u64) return {exec, view<std::uint64_t*>(exec, entries)};
  return {exec, view<std::int64_t*>(exec, entries)};
}

// Offsets of entries on the host, whose first entry, or else whose last, was still 0 when they were wrapped.
template <class Exec, class View>
serrate::Offsets wrapped_too_early(const Exec& exec, const View& entries) {
  std::vector<typename View::value_type> late(entries(0) > 0 ? 1 : entries.extent(0));
  for (std::size_t i = 0; i < late.size(); ++i) std::swap(late[i], entries(i));
  const serrate::Offsets lists(exec, entries);
  for (std::size_t i = 0; i < late.size(); ++i) std::swap(late[i], entries(i));
  return lists;
}

// The bits of each element of a contiguous View.
template <class View>
Integers bits_in(const View& view) {
  constexpr std::size_t kSize = sizeof(typename View::value_type);
  Integers bits(view.extent(0));
  if (bits.empty()) return bits;
  const auto bytes = read_bytes(reinterpret_cast<const std::byte*>(view.data()), bits.size() * kSize);
  for (std::size_t i = 0; i < bits.size(); ++i) std::memcpy(&bits[i], &bytes[i * kSize], kSize);
  return bits;
}

template <class View>
  requires std::is_same_v<typename View::non_const_value_type, std::int64_t>
Integers integers_in(const View& view) {
  return bits_in(view);
}

inline Integers totals_of(const serrate::Offsets& lists) {
  return {lists.size(), lists.first(), lists.last(), lists.total(), lists.max_length()};
}

// What totals_of must give for Offsets with these entries.
inline Integers totals_of(const Integers& entries) {
  std::int64_t longest = 0;
  for (std::size_t i = 1; i < entries.size(); ++i) longest = std::max(longest, entries[i] - entries[i - 1]);
  return {std::ssize(entries) - 1, entries.front(), entries.back(), entries.back() - entries.front(), longest};
}

// Of Offsets that the library made. Throws if their totals say otherwise.
template <class Exec>
Integers entries_of(const Exec& /*exec*/, const serrate::Offsets& lists) {
  Integers entries = integers_in(lists.view<std::int64_t, typename Exec::memory_space>());
  if (totals_of(lists) != totals_of(entries)) throw std::logic_error("the totals of the new Offsets are wrong");
  return entries;
}

// The four fields of each part in turn.
inline Integers fields_of(const std::vector<serrate::Part>& parts) {
  Integers fields;
  for (const serrate::Part& part : parts)
    fields.insert(fields.end(), {part.first_list, part.last_list, part.first_row, part.last_row});
  return fields;
}

}  // namespace testbed
