#include "engine/portable/launch.hpp"
#include "engine/walk/numbering.hpp"

namespace serrate::detail {

struct NumberRows : Numbering {
  std::int64_t threads() const { return lists.total(); }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t row = lists.first + thread;
    const std::int64_t list = lists.list_of(row);
    out.put_index(row, base(list) + per_position * (row - lists[list]));
  }
};

void portable_number_rows(Exec exec, const Numbering& job) { launch(exec, job.name, NumberRows{job}); }

}  // namespace serrate::detail
