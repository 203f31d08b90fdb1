// The rows of each pair.

#include "engine/device/each_row.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {

// For each position in one list, the number of the first pair that starts with it.
struct FirstPairs {
  std::int64_t others;  // the length of the second list
  bool within;

  SERRATE_INLINE std::int64_t operator[](std::int64_t i) const { return i * others - (within ? i * (i + 1) >> 1 : 0); }
};

struct PairRows : Pairing {
  SERRATE_INLINE void operator()(std::int64_t list, std::int64_t pair) const {
    const FirstPairs first_pairs{.others = b.length(list), .within = within};
    const std::int64_t number = pair - pairs[list];
    const std::int64_t position = last_at_most(first_pairs, 0, a.length(list), number);
    const std::int64_t row = a[list] + position;
    first[pair] = row;
    second[pair] = (within ? row + 1 : b[list]) + (number - first_pairs[position]);
  }
};

void portable_pair_rows(Exec exec, const Pairing& job) {
  if (use_teams(exec)) return launch_teams(exec, job.name, EachRow(job.pairs, PairRows{job}));
  for_each_row(exec, job.name, job.a, 1024, [job](std::int64_t list, std::int64_t row) {
    const FirstPairs first_pairs{.others = job.b.length(list), .within = job.within};
    std::int64_t pair = job.pairs[list] + first_pairs[row - job.a[list]];
    for (std::int64_t other = job.within ? row + 1 : job.b[list]; other < job.b[list + 1]; ++other, ++pair) {
      job.first[pair] = row;
      job.second[pair] = other;
    }
  });
}

}  // namespace serrate::detail
