// A file is a magic string, a version, the header's length, the header as a Python dict, and the elements. xtensor's
// reader is not used: it refuses valid headers, and believes a shape that the data does not fill.

#include "npy.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace npy {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";

struct Column {
  std::filesystem::path path;
  std::string dtype;  // as NumPy writes it: "<i4"
  std::uint64_t size = 0;
  std::string data;
};

[[noreturn]] void fail(const std::filesystem::path& path, const std::string& cause) {
  throw std::runtime_error(path.string() + " " + cause);
}

[[noreturn]] void fail_as_cut_off(const std::filesystem::path& path) {
  fail(path, "is shorter than its header says: it ends too early");
}

std::string bytes_after_magic(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream || std::filesystem::is_directory(path)) fail(path, "is not a file that can be opened");
  std::string magic(kMagic.size(), '\0');
  stream.read(magic.data(), std::ssize(magic));
  if (magic != kMagic) {
    fail(path,
         "is not a .npy file. Load it in Python (numpy.load for .npz, numpy.loadtxt for CSV, gunzip first for .gz), "
         "and write the one array with numpy.save(\"file.npy\", array)");
  }
  std::ostringstream rest;
  rest << stream.rdbuf();
  return std::move(rest).str();
}

// What stands between the quotes or brackets of the key's value.
std::string_view value_of(const std::filesystem::path& path, std::string_view header, const std::string& key,
                          std::string_view openers, std::string_view closers) {
  const std::size_t key_end = header.find(':', header.find(key));
  const std::size_t open = header.find_first_not_of(": ", key_end);
  if (open != std::string_view::npos && openers.find(header[open]) != std::string_view::npos) {
    const std::size_t close = header.find_first_of(closers, open + 1);
    if (close != std::string_view::npos) return header.substr(open + 1, close - open - 1);
  }
  fail(path, "is not a .npy file of plain numbers: its header has no simple '" + key + "'");
}

std::uint64_t only_extent(const std::filesystem::path& path, std::string_view shape) {
  std::vector<std::uint64_t> extents;
  std::istringstream words{std::string(shape)};
  for (std::string word; std::getline(words >> std::ws, word, ',');) {
    if (std::from_chars(word.data(), word.data() + word.size(), extents.emplace_back()).ec != std::errc()) {
      fail(path, "has the impossible shape (" + std::string(shape) + ")");
    }
  }
  const bool is_scalar = extents.empty();
  std::erase(extents, 1);
  if (is_scalar || extents.size() > 1)
    fail(path, "has the shape (" + std::string(shape) + "), but must be one row or one column");
  return extents.empty() ? 1 : extents[0];
}

Column load(const std::filesystem::path& path) {
  constexpr std::size_t kVersionBytes = 2;
  std::string bytes = bytes_after_magic(path);
  if (bytes.size() < kVersionBytes) fail_as_cut_off(path);
  const int version = static_cast<unsigned char>(bytes[0]);
  if (version < 1 || version > 3) fail(path, "is in version " + std::to_string(version) + " of .npy, not 1, 2 or 3");

  const std::size_t header_start = kVersionBytes + (version == 1 ? 2 : 4);
  if (bytes.size() < header_start) fail_as_cut_off(path);
  std::uint32_t header_size = 0;
  std::memcpy(&header_size, &bytes[kVersionBytes], header_start - kVersionBytes);
  if (bytes.size() - header_start < header_size) fail_as_cut_off(path);
  const std::string header = bytes.substr(header_start, header_size);
  bytes.erase(0, header_start + header_size);
  return {.path = path,
          .dtype = std::string(value_of(path, header, "descr", "'\"", "'\"")),
          .size = only_extent(path, value_of(path, header, "shape", "(", ")")),
          .data = std::move(bytes)};
}

// Fills `result` if the column holds this type, in either byte order.
template <class Stored, class T>
bool read_as(const Column& column, const std::string& code, std::vector<T>& result) {
  const bool big_endian = column.dtype == ">" + code;
  if (!big_endian && column.dtype != "<" + code && column.dtype != "|" + code && column.dtype != "=" + code)
    return false;
  if (column.size > column.data.size() / sizeof(Stored)) fail_as_cut_off(column.path);
  // Only another array may follow. A copy made as text gains bytes, which shift every element.
  const std::string_view rest = std::string_view(column.data).substr(column.size * sizeof(Stored));
  if (!rest.empty() && !rest.starts_with(kMagic)) fail(column.path, "is longer than its header says, so it is damaged");
  result.reserve(column.size);
  for (std::size_t i = 0; i < column.size; ++i) {
    char bytes[sizeof(Stored)];
    std::memcpy(bytes, &column.data[i * sizeof bytes], sizeof bytes);
    if (big_endian) std::ranges::reverse(bytes);
    result.push_back(static_cast<T>(std::bit_cast<Stored>(bytes)));
  }
  return true;
}

// The same for floats that stand for integers.
template <class Stored>
bool read_as_whole(const Column& column, const std::string& code, std::vector<std::int64_t>& result) {
  constexpr auto kFirstRounded = static_cast<Stored>(std::int64_t{1} << std::numeric_limits<Stored>::digits);
  std::vector<Stored> floats;
  if (!read_as<Stored>(column, code, floats)) return false;
  for (const Stored number : floats) {
    const bool is_whole = std::isfinite(number) && std::trunc(number) == number;
    if (!is_whole || std::abs(number) >= kFirstRounded) {
      std::ostringstream cause;
      cause << "holds " << std::setprecision(std::numeric_limits<Stored>::max_digits10) << number << " at entry "
            << result.size()
            << (is_whole ? ", which its dtype may have rounded; save it as integers" : ", but must hold whole numbers");
      fail(column.path, cause.str());
    }
    result.push_back(static_cast<std::int64_t>(number));
  }
  return true;
}

}  // namespace

std::vector<std::int64_t> read_integers(const std::filesystem::path& path) {
  const Column column = load(path);
  std::vector<std::int64_t> result;
  if (read_as<std::uint64_t>(column, "u8", result)) {
    if (std::ranges::any_of(result, [](std::int64_t n) { return n < 0; })) fail(path, "holds a number beyond int64");
  } else if (!(read_as<std::int8_t>(column, "i1", result) || read_as<std::uint8_t>(column, "u1", result) ||
               read_as<std::int16_t>(column, "i2", result) || read_as<std::uint16_t>(column, "u2", result) ||
               read_as<std::int32_t>(column, "i4", result) || read_as<std::uint32_t>(column, "u4", result) ||
               read_as<std::int64_t>(column, "i8", result) || read_as_whole<float>(column, "f4", result) ||
               read_as_whole<double>(column, "f8", result))) {
    fail(path, "has dtype '" + column.dtype + "', but must hold integers, or whole float32 or float64");
  }
  return result;
}

std::vector<float> read_floats(const std::filesystem::path& path) {
  const Column column = load(path);
  std::vector<float> result;
  if (!read_as<float>(column, "f4", result) && !read_as<double>(column, "f8", result)) {
    fail(path, "has dtype '" + column.dtype + "', but must hold float32 or float64");
  }
  return result;
}

}  // namespace npy
