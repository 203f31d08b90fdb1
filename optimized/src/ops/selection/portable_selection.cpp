// Measures lists, with a thread for each.

#include "engine/core/kokkos.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/device/launch.hpp"
#include "engine/offsets/levels.hpp"
#include "ops/selection/measure.hpp"

namespace serrate::detail {

template <Measure::Kind kKind>
struct MeasureLists : Measure {
  std::int64_t* lengths;
  std::int64_t count;

  std::int64_t threads() const { return count; }

  SERRATE_INLINE void operator()(std::int64_t i) const { lengths[i] = measured<kKind>(*this, a, b, i); }
};

Level measured_level(Exec exec, const char* op, const Measure& measure, std::int64_t count, std::int64_t* entries) {
  constexpr std::int64_t kCost = 64;
  if (!use_teams(exec)) {
    if (const std::optional<Level> level = host_measured_level(exec, op, measure, count, entries)) return *level;
  }
  Scratch scratch(exec, op);
  auto* lengths = scratch.take<std::int64_t>(count);
  with_kind(measure.kind,
            [&]<class Kind>(Kind) { launch(exec, op, MeasureLists<Kind::value>{measure, lengths, count}, kCost); });
  return scanned_level_as(exec, op, vector_tensor(lengths, count), entries);
}

}  // namespace serrate::detail
