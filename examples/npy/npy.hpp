#pragma once

// .npy files of one row or one column, for the examples and benchmarks. Errors name the file and the cause.

#include <cstdint>
#include <filesystem>
#include <vector>

namespace npy {

std::vector<std::int64_t> read_integers(const std::filesystem::path& path);  // of any integer type, or whole floats
std::vector<float> read_floats(const std::filesystem::path& path);           // float32, or float64 rounded

}  // namespace npy
