#include <algorithm>

#include "bench/cub/jobs.hpp"
#include "testing/random.hpp"

namespace bench::beside_cub {
namespace {

using testbed::Shape;

constexpr std::int64_t kSpare = 1000;

Shape mostly_empty(std::int64_t rows) {
  Shape lengths = testbed::poisson_lengths(2 * rows + kSpare, 30);
  testbed::Random random(1);
  for (std::int64_t& length : lengths) length = random.below(100) < 97 ? 0 : length;
  return lengths;
}

}  // namespace

std::vector<Kind> kinds_of_lengths() {
  return {{"uniform", [](std::int64_t rows) { return testbed::uniform_lengths(rows / 32 + kSpare, 128); }},
          {"short", [](std::int64_t rows) { return testbed::poisson_lengths(rows + kSpare, 2); }},
          {"one_list", [](std::int64_t /*rows*/) { return Shape{INT64_MAX}; }},
          {"heavy_tailed", [](std::int64_t rows) { return testbed::heavy_tailed_lengths(rows / 32 + kSpare); }},
          {"mostly_empty", mostly_empty}};
}

Shape lengths_of(const Kind& kind, std::int64_t rows) {
  // Beyond so many rows the lengths repeat, as drawing them would take longer than all the timings.
  constexpr std::int64_t kMostDrawn = 1'000'000;
  const Shape drawn = kind.draw(std::min(rows, kMostDrawn));
  Shape lengths;
  for (std::size_t i = 0; rows > 0; i = i + 1 < drawn.size() ? i + 1 : 0)
    rows -= lengths.emplace_back(std::min(drawn[i], rows));
  return lengths;
}

}  // namespace bench::beside_cub
