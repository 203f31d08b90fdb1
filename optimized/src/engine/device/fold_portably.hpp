#pragma once

#include "engine/device/fold_tiles.hpp"
#include "engine/device/join_tiles.hpp"
#include "engine/device/plain_loops.hpp"
#include "engine/device/scan_tiles.hpp"

namespace serrate::detail {

// In bytes, within the documented bound. Empty lists and looked-up rows make tiles that no argument's size pays for.
inline double scratch_budget(const ListJob& job, bool looks_rows_up) {
  const auto rows = static_cast<double>(job.lists.total()), lists = static_cast<double>(job.lists.size);
  const auto columns = static_cast<double>(job.columns.size);
  const double input = looks_rows_up ? 0 : rows * columns * size_of(job.operand[1].dtype);
  const double output = (job.operand[0].per_row != 0 ? rows : lists) * columns * size_of(job.operand[0].dtype);
  return (input + output + 24 * (rows + lists) + (32 << 10)) / static_cast<double>(tuned_limit(1, 256));
}

// Runs a reduction or scan that has lists and columns. folder.hpp describes the Folder.
template <class Folder>
void fold_portably(Exec exec, const ListJob& job, const Folder& folder) {
  if (!use_teams(exec)) {
    if (job.runs_across()) return PlainLoops<Folder, 64>::run(exec, job, folder);
    return PlainLoops<Folder, 1>::run(exec, job, folder);
  }
  constexpr bool kScans = Folder::kYields != Yields::one_per_list;
  Scratch scratch(exec, job.name);
  TileWalk<Folder> walk(job, folder);
  const bool looks_rows_up = !folder.has_even_rows() && job.lists.entries.data != nullptr;
  const std::int64_t at_once = walk.take_crossings(scratch, scratch_budget(job, looks_rows_up));
  const bool may_cut_lists = walk.tiling.tiles.may_cut_lists();
  for (std::int64_t first = 0; first < walk.tiling.strips(); first += at_once) {
    if (first > 0) reach(Branch::strips_in_batches);
    walk.tiling.choose_strips(first, std::min(at_once, walk.tiling.strips() - first));
    if (may_cut_lists || !kScans) launch_teams(exec, job.name, FoldTiles<Folder>{walk});
    if (may_cut_lists) launch_teams(exec, job.name, JoinTiles<Folder>{walk});
    if constexpr (kScans) launch_teams(exec, job.name, ScanTiles<Folder>{walk});
  }
}

}  // namespace serrate::detail
