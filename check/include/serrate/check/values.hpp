#pragma once

// The elements of a case, as a few numbers from which they all follow.

#include <cstdint>
#include <string>

#include <serrate/check/array.hpp>
#include <serrate/check/random.hpp>
#include <serrate/options.hpp>

namespace serrate::check {

struct Range {
  double low = -100, high = 100;
};

// The elements of a case's arguments. Each argument, by its name, has an endless stream of them, and repeats a window
// of that. Halving the window finds the few elements that a failure needs.
struct Values {
  enum class Style : std::uint8_t {
    zeros,
    counting,
    typical,         // uniform in the op's range
    ties,            // both zeros, and 1 or -1
    few,             // four mixed values
    rarely_special,  // typical but for a few, as one NaN hides the rest of a sum
    mixed,           // typical, raw bit patterns, halves, and special values with their neighbours
  };
  static constexpr std::int64_t kWholeStream = 1 << 20;

  Style style = Style::zeros;
  std::uint64_t seed = 0;
  std::int64_t first = 0;
  std::int64_t period = kWholeStream;

  // The source of chance for one element of one stream.
  Random at(const std::string& stream, std::int64_t element) const;

  Array array(const std::string& stream, Type type, const Shape& shape, Range range = {}) const;
  // Mixed, unless the style is zeros.
  Array mixed(const std::string& stream, Type type, const Shape& shape, Range range = {}) const;
  // From all false to all true.
  Array mask(const std::string& stream, Type type, const Shape& shape) const;
  // In [0, extent) under Bounds::check and trusted. Otherwise also negative, just outside, and anywhere in the type.
  Array indices(Type type, const Shape& shape, std::int64_t extent, Bounds bounds) const;
  // In [0, count), as far as the type allows.
  Array keys(Type type, std::int64_t size, std::int64_t count) const;
};

}  // namespace serrate::check
