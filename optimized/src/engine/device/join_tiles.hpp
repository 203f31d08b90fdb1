#pragma once

// The second launch of a reduction or scan. The team of the tile in which a list ends joins the list's earlier tiles.

#include <cstdint>

#include "engine/device/tile_walk.hpp"

namespace serrate::detail {

template <class Folder>
struct JoinTiles : TileWalk<Folder> {
  using Walk = TileWalk<Folder>;
  using Carried = typename Walk::Carried;
  using Walk::crossings;
  using Walk::folder;
  using Walk::tiling;
  using Shared = GroupJoin<Carried>;
  using Lane = Carried;  // the join of its share of the tails

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    const TeamStrip strip = tiling.strip_of(team.rank);
    const std::int64_t list = crossings.head_lists[strip.tile];
    if (list < 0) return;
    const std::int64_t first_tile = tiling.tiles.first_tile_of(list);
    const auto tails = static_cast<int>(strip.tile - first_tile);
    if (tails > kInFlight) return join_many(team, strip, list, first_tile, tails);
    team.phase(strip.columns, [&](int column) {
      Carried earlier = folder.template identity<Carried>();
      std::int64_t slot = tiling.slot(strip, first_tile) + column;
      SERRATE_NO_UNROLL
      for (int i = 0; i < tails; ++i, slot += this->width()) {
        earlier = folder.join(earlier, crossings.tails[slot]);
        if constexpr (Folder::kYields == Yields::running) crossings.joined[slot] = earlier;
      }
      if constexpr (Folder::kYields != Yields::running) finish(strip, list, column, earlier);
    });
  }

 private:
  static constexpr int kInFlight = sizeof(Carried) > 32 ? 2 : 4;  // more would spill

  // Each group takes a share of the tails.
  template <class Team>
  SERRATE_INLINE void join_many(const Team& team, const TeamStrip& strip, std::int64_t list, std::int64_t first_tile,
                                int tails) const {
    reach(Branch::many_tails_joined);
    const int groups = lesser(parts_of(tails, +kInFlight), tiling.shape.groups.value());
    const int each = parts_of(tails, groups);

    // f(slot, the share's join up to there)
    const auto through_share = [&](int lane, const auto& f) {
      const auto [group, column] = tiling.shape.across(lane);
      const int count = column < strip.columns ? lesser(each, tails - group * each) : 0;
      return join_tails(tiling.slot(strip, first_tile + group * each) + column, count, f);
    };
    Shared& join = team.shared;
    const int lanes = groups * this->width();
    team.phase(greater(lanes, +Shared::kWords), [&](int lane) {
      if (lane < Shared::kWords) join.has_end[lane] = 0;
      if (lane < lanes) join.of_lane[lane] = team.own(lane) = through_share(lane, [](std::int64_t, const Carried&) {});
    });
    join.run(team, folder, tiling.shape, groups);

    team.phase(lanes, [&](int lane) {
      const Before<Carried> before = join.before(folder, tiling.shape, lane);
      if constexpr (Folder::kYields == Yields::running) {
        through_share(lane, [&](std::int64_t slot, const Carried& own) {
          crossings.joined[slot] = before.joined_with(folder, own);
        });
      } else if (const auto [group, column] = tiling.shape.across(lane); group == groups - 1) {
        if (column < strip.columns) finish(strip, list, column, before.joined_with(folder, team.own(lane)));
      }
    });
  }

  template <class F>
  SERRATE_INLINE Carried join_tails(std::int64_t first_slot, int count, const F& f) const {
    constexpr int kPerPart = 64;
    const auto nothing = folder.template identity<Carried>();
    auto before = Before<Carried>::nothing(folder);
    Carried own = nothing;
    const auto slot = [&](int i) { return first_slot + std::int64_t{lesser(i, count - 1)} * this->width(); };
    SERRATE_NO_UNROLL
    for (int done = 0; done < count; done += kInFlight) {
      if (done > 0 && done % kPerPart == 0) {
        before.append(folder, own, done / kPerPart);
        own = nothing;
      }
      Carried held[kInFlight];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) held[i] = crossings.tails[slot(done + i)];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) {
        own = folder.join(own, done + i < count ? held[i] : nothing);
        if (done + i < count) f(slot(done + i), before.joined_with(folder, own));
      }
    }
    return before.joined_with(folder, own);
  }

  SERRATE_INLINE void finish(const TeamStrip& strip, std::int64_t list, int column, const Carried& earlier) const {
    const std::int64_t slot = tiling.slot(strip, strip.tile) + column;
    const Carried whole = folder.join(earlier, crossings.heads[slot]);
    if constexpr (Folder::kYields == Yields::one_per_list) {
      const TileOperand& out = this->out;
      const Lists& lists = tiling.tiles.lists();
      std::byte* to = out.data + (strip.at[0] + column * out.per_column + list * out.per_row);
      folder.finish(to, whole, lists[list], lists.length(list));
    } else {
      crossings.joined[slot] = whole;
    }
  }
};

}  // namespace serrate::detail
