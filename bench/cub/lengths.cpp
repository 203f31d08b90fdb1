#include <algorithm>

#include "bench/cub/jobs.hpp"
#include "testing/random.hpp"

namespace bench::beside_cub {
namespace {

using testbed::Shape;

// More lists than it takes to hold that many rows.
Shape many_lengths(const std::string& kind, std::int64_t rows) {
  constexpr std::int64_t kSpare = 1000;
  if (kind == "short") return testbed::poisson_lengths(rows + kSpare, 2);
  if (kind == "uniform") return testbed::uniform_lengths(rows / 32 + kSpare, 128);
  if (kind == "heavy_tailed") return testbed::heavy_tailed_lengths(rows / 32 + kSpare);
  Shape lengths = testbed::poisson_lengths(2 * rows + kSpare, 30);
  testbed::Random random(1);
  for (std::int64_t& length : lengths) length = random.below(100) < 97 ? 0 : length;
  return lengths;
}

}  // namespace

Shape lengths_of(const std::string& kind, std::int64_t rows) {
  if (kind == "one_list") return {rows};
  // Beyond so many rows the lengths repeat, as drawing them would take longer than all the timings.
  constexpr std::int64_t kMostDrawn = 1'000'000;
  const Shape drawn = many_lengths(kind, std::min(rows, kMostDrawn));
  Shape lengths;
  for (std::size_t i = 0; rows > 0; i = i + 1 < drawn.size() ? i + 1 : 0)
    rows -= lengths.emplace_back(std::min(drawn[i], rows));
  return lengths;
}

}  // namespace bench::beside_cub
