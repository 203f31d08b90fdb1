#pragma once

#include "engine/tiles/fold_tiles.hpp"
#include "engine/tiles/join_tiles.hpp"
#include "engine/tiles/plain_loops.hpp"
#include "engine/tiles/scan_tiles.hpp"

namespace serrate::detail {

// Runs a reduction or scan that has lists and columns. folder.hpp describes the Folder.
template <class Folder>
void fold_portably(Exec exec, const ListJob& job, const Folder& folder) {
  if (!use_teams(exec)) {
    if (job.runs_across()) return PlainLoops<Folder, 64>::run(exec, job, folder);
    return PlainLoops<Folder, 1>::run(exec, job, folder);
  }
  constexpr bool kScans = Folder::kYields != Yields::one_per_list;
  Scratch scratch(exec, job.name);
  const TileWalk<Folder> walk(job, folder, scratch);
  const bool lists_may_cross = walk.tiling.tiles.cut_lists();
  if (lists_may_cross || !kScans) launch_teams(exec, job.name, FoldTiles<Folder>{walk});
  if (lists_may_cross) launch_teams(exec, job.name, JoinTiles<Folder>{walk});
  if constexpr (kScans) launch_teams(exec, job.name, ScanTiles<Folder>{walk});
}

}  // namespace serrate::detail
