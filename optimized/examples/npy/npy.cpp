#include "npy.hpp"

#if __has_include(<xtensor/io/xnpy.hpp>)  // moved in xtensor 0.26
#include <xtensor/io/xnpy.hpp>
#else
#include <xtensor/xnpy.hpp>
#endif

#include <algorithm>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

namespace npy {
namespace {

using File = xt::detail::npy_file;

[[noreturn]] void fail(const std::filesystem::path& path, const std::string& cause) {
  throw std::runtime_error(path.string() + " " + cause);
}

File load(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream || std::filesystem::is_directory(path)) fail(path, "is not a file that can be opened");
  stream.exceptions(std::ios::failbit);
  try {
    return xt::detail::load_npy_file(stream);
  } catch (const std::ios::failure&) {
    fail(path, "is not a whole .npy file: it ends too early");
  } catch (const std::exception& error) {
    fail(path, std::string("is not a .npy file of plain numbers, as numpy.save writes them (") + error.what() + ")");
  }
}

template <class Stored, class T>
bool read_as(File& file, const char* code, std::vector<T>& result) {
  if (file.m_typestring.substr(1) != code) return false;
  for (std::size_t i = 0; i < file.m_shape[0]; ++i) {
    char* bytes = file.ptr() + i * sizeof(Stored);
    if (file.m_typestring[0] == '>') std::reverse(bytes, bytes + sizeof(Stored));
    Stored value;
    std::memcpy(&value, bytes, sizeof value);
    result.push_back(static_cast<T>(value));
  }
  return true;
}

File load_column(const std::filesystem::path& path) {
  File file = load(path);
  if (file.m_shape.size() != 1)
    fail(path, "has " + std::to_string(file.m_shape.size()) + " dimensions, but must have 1");
  return file;
}

}  // namespace

std::vector<std::int64_t> read_integers(const std::filesystem::path& path) {
  File file = load_column(path);
  std::vector<std::int64_t> result;
  if (read_as<std::uint64_t>(file, "u8", result)) {
    if (std::ranges::any_of(result, [](std::int64_t n) { return n < 0; })) fail(path, "holds a number beyond int64");
  } else if (!(read_as<std::int8_t>(file, "i1", result) || read_as<std::uint8_t>(file, "u1", result) ||
               read_as<std::int16_t>(file, "i2", result) || read_as<std::uint16_t>(file, "u2", result) ||
               read_as<std::int32_t>(file, "i4", result) || read_as<std::uint32_t>(file, "u4", result) ||
               read_as<std::int64_t>(file, "i8", result))) {
    fail(path, "has dtype '" + file.m_typestring + "', but must hold integers");
  }
  return result;
}

std::vector<float> read_floats(const std::filesystem::path& path) {
  File file = load_column(path);
  std::vector<float> result;
  if (!read_as<float>(file, "f4", result) && !read_as<double>(file, "f8", result)) {
    fail(path, "has dtype '" + file.m_typestring + "', but must hold float32 or float64");
  }
  return result;
}

}  // namespace npy
