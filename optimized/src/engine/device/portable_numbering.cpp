#include "engine/device/each_row.hpp"
#include "engine/lists/numbering.hpp"

namespace serrate::detail {

struct NumberRows : Numbering {
  SERRATE_INLINE void operator()(std::int64_t list, std::int64_t row) const {
    out.put_index(row, base(list) + per_position * (row - lists[list]));
  }
};

void portable_number_rows(Exec exec, const Numbering& job) {
  if (use_teams(exec)) return launch_teams(exec, job.name, EachRow(job.lists, NumberRows{job}));
  for_each_row(exec, job.name, job.lists, 16, NumberRows{job});
}

}  // namespace serrate::detail
