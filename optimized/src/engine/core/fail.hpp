#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <serrate/error.hpp>

namespace serrate::detail {

using Shape = std::span<const std::int64_t>;

inline std::string text(std::string words) { return words; }
std::string text(Shape shape);
std::string text(std::integral auto number) { return std::to_string(number); }

// An entry that was read as int64, as its own type has it.
inline std::string text_of_entry(std::int64_t entry, bool is_unsigned) {
  return is_unsigned ? text(static_cast<std::uint64_t>(entry)) : text(entry);
}

// Kept out of line, so that a check costs its caller one branch.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const char* op, Parts... parts) {
  throw Error(((std::string("serrate::") + op + ": ") + ... + text(std::move(parts))));
}

}  // namespace serrate::detail
