#pragma once

// The patterns on a device. A team walks its span tile by tile, and neighbouring threads call the user's code for
// neighbouring tuples. A second launch joins the lists that cross spans, in a fixed order.

#include <cstdint>
#include <string>

#include <Kokkos_Core.hpp>

#include <serrate/detail/pattern_job.hpp>
#include <serrate/detail/team_launch.hpp>
#include <serrate/detail/team_tile.hpp>

namespace serrate::detail::patterns {

enum class Pass : std::uint8_t {
  tails,  // a scan's first: only the tuples after each span's last end
  main,
  heads,  // a reduction's last: the lists that began in an earlier span
};

template <class Of, class Body, Pass kPass>
struct TeamLoops {
  using Value = typename Body::Value;
  using Tile = TeamTile<Value>;
  // Every back end has 32 KiB of fast scratch. The second level is main memory.
  static constexpr int kScratchLevel = sizeof(Tile) + alignof(Tile) <= 32 << 10 ? 0 : 1;

  Body body;
  TeamJob job;
  Entries a, b;

  template <class Team>
  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    void* memory = team.team_scratch(int{kScratchLevel}).get_shmem_aligned(sizeof(Tile), alignof(Tile));
#ifdef __CUDA_ARCH__
    if constexpr (kScratchLevel == 0) __builtin_assume(__isShared(memory));
#endif
    Tile& tile = *static_cast<Tile*>(memory);
    const int span = team.league_rank();
    if constexpr (kPass == Pass::heads) {
      finish_head(team, tile, span);
    } else {
      walk(team, tile, span);
    }
    team.team_barrier();  // the team may take another span
  }

 private:
  static constexpr Kind kKind = Body::kKind;

  // Where a tile starts, and the first tuple of the list that is open there.
  struct Start : Cursor {
    std::int64_t first_of_list;
  };

  SERRATE_INLINE Value* tails() const { return static_cast<Value*>(job.tails); }
  SERRATE_INLINE Value* heads() const { return static_cast<Value*>(job.heads); }
  SERRATE_INLINE std::int64_t first_unit_of(std::int64_t list) const { return job.offsets[list] - job.first + list; }

  template <class Team>
  SERRATE_INLINE void walk(const Team& team, Tile& tile, int span) const {
    const std::int64_t begin = std::int64_t{span} << job.span_shift;
    const std::int64_t end = Kokkos::min(begin + (std::int64_t{1} << job.span_shift), job.units);
    const std::int64_t list = tile.ends.search(team, job, kPass == Pass::tails ? end : begin).list;
    std::int64_t unit = Kokkos::max(begin, first_unit_of(list));
    Start at{{.list = list, .tuple = job.first + unit - list}, job.offsets[list]};
    const bool began_earlier = at.first_of_list < at.tuple;
    if constexpr (kKind == Kind::scan && kPass == Pass::main) {
      find_carry(team, tile, list, span);
    } else if constexpr (kKind != Kind::for_each) {
      phase(team, 1, [&](int) { body.reducer.init(tile.carry); });
    }

    for (; unit < end; unit += Tile::kUnits) {
      const int units = static_cast<int>(Kokkos::min<std::int64_t>(end - unit, +Tile::kUnits));
      tile.ends.mark(team, job, at, units);
      const int ends = tile.ends.count();
      const int open_from = tile.ends.start_after(ends);
      visit(team, tile, at, units);
      if constexpr (kKind != Kind::for_each) {
        tile.join_in_lanes(team, body.reducer);
        tile.join_lanes(team, body.reducer);
      }
      if constexpr (kKind == Kind::reduce) finish_lists(team, tile, at, began_earlier ? list : -1, span);
      if constexpr (kKind == Kind::scan && kPass == Pass::main) finish_tuples(team, tile, at, units);
      if (ends > 0) at.first_of_list = at.tuple + open_from - ends;
      at.list += ends;
      at.tuple += units - ends;
    }

    if (team.team_rank() > 0 || job.spans == 1) return;
    if constexpr (kKind == Kind::reduce || kPass == Pass::tails) tails()[span] = tile.carry;
    if constexpr (kKind == Kind::reduce) job.head_lists[span] = began_earlier && at.list > list ? list : -1;
  }

  // Calls the user's code for the tuple at a unit.
  SERRATE_INLINE void call(const Tile& tile, const Start& at, int unit, Value& value, bool is_final) const {
    const int ends = tile.ends.before(unit);
    const std::int64_t list = at.list + ends;
    const std::int64_t tuple = at.tuple + (unit - ends);
    const std::int64_t first = ends > 0 ? at.tuple + (tile.ends.start_after(ends) - ends) : at.first_of_list;
    const auto with_indices = [&](auto... indices) {
      if constexpr (kKind == Kind::for_each) body.f(list, indices...);
      if constexpr (kKind == Kind::reduce) body.f(list, indices..., value);
      if constexpr (kKind == Kind::scan) body.f(list, indices..., value, is_final);
    };
    if constexpr (Of::kTuples == Tuples::elements) {
      with_indices(tuple - first, tuple);
    } else {
      Of::one({a[list], a[list + 1]}, {b[list], b[list + 1]}, tuple - first, with_indices);
    }
  }

  // A lane keeps its values until it has them all, so that their loads are in flight together.
  template <class Team>
  SERRATE_INLINE void visit(const Team& team, Tile& tile, const Start& at, int units) const {
    phase(team, kLanes, [&](int lane) {
      Value own[Tile::kPerLane];
      SERRATE_UNROLL
      for (int i = 0; i < Tile::kPerLane; ++i) {
        const int unit = lane + i * kLanes;
        body.reducer.init(own[i]);
        if (unit < units && !tile.ends.is_end(unit)) call(tile, at, unit, own[i], false);
      }
      if constexpr (kKind != Kind::for_each) {
        SERRATE_UNROLL
        for (int i = 0; i < Tile::kPerLane; ++i) tile.value(lane + i * kLanes) = own[i];
      }
    });
  }

  template <class Team>
  SERRATE_INLINE void finish_lists(const Team& team, Tile& tile, const Start& at, std::int64_t head_list,
                                   int span) const {
    phase(team, kLanes, [&](int lane) {
      for (int i = lane; i < tile.ends.count(); i += kLanes) {
        const Value result = tile.before(body.reducer, tile.ends.unit_of[i], tile.ends.start_after(i));
        if (at.list + i == head_list) {
          heads()[span] = result;
        } else {
          body.finish(at.list + i, result);
        }
      }
    });
  }

  template <class Team>
  SERRATE_INLINE void finish_tuples(const Team& team, Tile& tile, const Start& at, int units) const {
    phase(team, kLanes, [&](int lane) {
      for (int unit = lane; unit < units; unit += kLanes) {
        if (tile.ends.is_end(unit)) continue;
        Value value = tile.before(body.reducer, unit, tile.ends.start_after(tile.ends.before(unit)));
        call(tile, at, unit, value, true);
      }
    });
  }

  // Sets the tile's carry to the join of the list's tuples in the spans before this one.
  template <class Team>
  SERRATE_INLINE void find_carry(const Team& team, Tile& tile, std::int64_t list, int span) const {
    const int first = static_cast<int>(first_unit_of(list) >> job.span_shift);
    const auto joined = [&](int from, int to) {
      Value total;
      body.reducer.init(total);
      for (int i = from; i < to; ++i) body.reducer.join(total, tails()[i]);
      return total;
    };
    constexpr int kFewSpans = 4;
    if (span - first <= kFewSpans) return phase(team, 1, [&](int) { tile.carry = joined(first, span); });
    const int each = (span - first + kLanes - 1) / kLanes;
    phase(team, kLanes, [&](int lane) {
      tile.of_lane(lane) = joined(first + lane * each, Kokkos::min(first + (lane + 1) * each, span));
      if (lane == 0) body.reducer.init(tile.carry);
      if (lane > decltype(tile.ends)::kWords) return;
      tile.ends.bits[lane] = 0;
      tile.ends.before_word[lane] = 0;
    });
    tile.join_lanes(team, body.reducer);
  }

  template <class Team>
  SERRATE_INLINE void finish_head(const Team& team, Tile& tile, int span) const {
    const std::int64_t list = job.head_lists[span];
    if (list < 0) return;
    find_carry(team, tile, list, span);
    if (team.team_rank() > 0) return;
    Value result = tile.carry;
    body.reducer.join(result, heads()[span]);
    body.finish(list, result);
  }
};

template <class Of, Pass kPass, class Exec, class Body>
void launch_teams(const Exec& exec, const Job& call, const TeamJob& job, const Body& body) {
  using Loops = TeamLoops<Of, Body, kPass>;
  using Tile = typename Loops::Tile;
  Kokkos::TeamPolicy<Exec> teams(exec, kPass == Pass::tails ? job.spans - 1 : job.spans, job.team_size);
  teams.set_scratch_size(Loops::kScratchLevel, Kokkos::PerTeam(sizeof(Tile) + alignof(Tile)));
  launch_team_policy(call.label != nullptr ? call.label : std::string("serrate::") + call.op, call.op, teams,
                     Loops{.body = body, .job = job, .a = call.a.entries, .b = call.b.entries});
}

template <class Of, class Exec, class Body>
void launch_passes(const Exec& exec, const Job& call, const TeamJob& job, const Body& body) {
  if constexpr (Body::kKind == Kind::scan) {
    if (job.spans > 1) launch_teams<Of, Pass::tails>(exec, call, job, body);
  }
  launch_teams<Of, Pass::main>(exec, call, job, body);
  if constexpr (Body::kKind == Kind::reduce) {
    if (job.spans > 1) launch_teams<Of, Pass::heads>(exec, call, job, body);
  }
}

}  // namespace serrate::detail::patterns
