#pragma once

// The lengths of lists, from a .npy file of lengths or of offsets.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace npy {

enum class Holds : std::uint8_t { lengths, offsets };

// What other files say of the lists.
struct Expected {
  std::optional<std::int64_t> lists = {}, rows = {};
};

// Lengths that start at 0 and never fall are refused as offsets, unless `expected` shows that they are lengths.
std::vector<std::int64_t> read_lengths(const std::filesystem::path& file, Holds holds, Expected expected = {});

}  // namespace npy
