#include "engine/walk/host_walk.hpp"

#include "engine/core/branches.hpp"
#include "engine/core/scratch.hpp"

namespace serrate::detail {
namespace {

struct Units {
  const Lists& lists;
  std::int64_t operator[](std::int64_t list) const { return lists[list] - lists.first + list; }
};

enum class Visit : std::uint8_t { each_piece, first_pieces };

struct Cut {
  std::int64_t list, row;
};

Cut cut_at(const Lists& lists, std::int64_t unit) {
  if (unit == 0) return {0, lists.first};
  if (unit == lists.total() + lists.size) return {lists.size, lists.last};
  const std::int64_t list = last_at_most(Units{lists}, 0, lists.size, unit);
  const std::int64_t into = unit - Units{lists}[list];
  return {into == 0 ? list : list + 1, lists[list] + into};
}

// One thread takes all steps of such a list, so that the last finds it in the cache. It is a small share of the work.
std::int64_t longest_in_turn(const Lists& lists, const ListFolder& folder) {
  constexpr std::int64_t kMostWork = 4 << 20;
  return folder.finishes ? std::min(kMostWork / folder.row_cost, lists.total() / 16) : 0;
}

void fold_in_turn(const Lists& lists, const Strip& strip, std::int64_t list, const ListFolder& folder,
                  std::byte* partials) {
  reach(Branch::pieces_in_turn);
  const int shift = folder.piece_shift;
  const std::int64_t count = lists.length(list) >> shift;
  std::byte* partial = partials + ((lists[list] - lists.first) >> shift) * folder.partial_bytes;
  for (std::int64_t i = 0; i < count; ++i)
    folder.fold(strip, lists.piece_of(list, i, shift), partial + i * folder.partial_bytes);
  folder.join(strip, lists.piece_of(list, 0, shift), partial);
  for (std::int64_t i = 0; i < count; ++i)
    folder.finish(strip, lists.piece_of(list, i, shift), partial + i * folder.partial_bytes);
}

// The lists that start in the stretch, but for those longer than `longest`, which the threads share.
void fold_own_lists(const Lists& lists, const Strip& strip, const Stretch& stretch, const ListFolder& folder,
                    std::int64_t longest, std::byte* partials) {
  std::int64_t first = stretch.first;
  if (Lists::is_long(lists.max_length, folder.piece_shift)) {
    for (std::int64_t list = first; list < stretch.last; ++list) {
      if (!Lists::is_long(lists.length(list), folder.piece_shift)) continue;
      if (first < list) folder.whole(strip, first, list);
      if (lists.length(list) <= longest) fold_in_turn(lists, strip, list, folder, partials);
      first = list + 1;
    }
  }
  if (first < stretch.last) folder.whole(strip, first, stretch.last);
}

}  // namespace

Strips::Strips(const Loop& columns, std::int64_t widest) : run_(columns.dim[0]), outer_(columns.outer()) {
  // Even widths, in whole vectors.
  constexpr std::int64_t kStep = 16;
  per_run_ = (run_.extent + widest - 1) / widest;
  width_ = per_run_ == 1 ? run_.extent : std::min(widest, (run_.extent / per_run_ + kStep) / kStep * kStep);
  per_run_ = (run_.extent + width_ - 1) / width_;
}

Strip Strips::operator[](std::int64_t index) const {
  const std::int64_t column = index % per_run_ * width_;
  Strip strip{outer_.offsets(index / per_run_), std::min(width_, run_.extent - column)};
  strip.at.advance(run_.stride, column);
  return strip;
}

const std::int64_t* plain_entries(const Lists& lists, std::int64_t first, std::int64_t count, std::int64_t* buffer) {
  if (const std::int64_t* plain = lists.entries.plain()) return plain + first;
  if (lists.entries.data != nullptr && lists.entries.step == sizeof(std::uint32_t)) {
    // Offsets are never negative, so the signed ones widen alike.
    std::copy_n(reinterpret_cast<const std::uint32_t*>(lists.entries.data) + first, count + 1, buffer);
    return buffer;
  }
  const Lists own = lists;  // a copy stays in registers across the stores
  for (std::int64_t i = 0; i <= count; ++i) buffer[i] = own[first + i];
  return buffer;
}

Stretch stretch_of(const Lists& lists, std::int64_t begin, std::int64_t end) {
  const Cut from = cut_at(lists, begin);
  const Cut to = cut_at(lists, end);
  return {.first = from.list, .last = to.list, .begin = from.row, .end = to.row};
}

void fold_lists(Exec exec, const ListJob& job, const Strips& strips, const ListFolder& folder) {
  const Lists& lists = job.lists;
  const int shift = folder.piece_shift;
  const std::int64_t slots = lists.slots(shift);
  Scratch scratch(exec, job.name);
  std::byte* partials = scratch.take<std::byte>(strips.size() * slots * folder.partial_bytes);
  const std::int64_t in_turn = longest_in_turn(lists, folder);
  const auto for_pieces = [&](std::int64_t strip, std::int64_t first, std::int64_t last, Visit visit, auto f) {
    for (std::int64_t slot = first; slot < std::min(last, slots);) {
      const Piece piece = lists.piece_in(slot, shift);
      const bool is_shared = piece.count > 0 && lists.length(piece.list) > in_turn;
      if (is_shared && (visit == Visit::each_piece || piece.index == 0))
        f(piece, partials + (strip * slots + slot) * folder.partial_bytes);
      slot += is_shared && visit == Visit::first_pieces ? piece.count - piece.index : 1;
    }
  };

  for_each_stretch(exec, job.name, lists, strips.size(), folder.row_cost, [&](std::int64_t index, const Stretch& part) {
    const Strip strip = strips[index];
    fold_own_lists(lists, strip, part, folder, in_turn, partials + index * slots * folder.partial_bytes);
    for_pieces(index, (part.begin - lists.first) >> shift, (part.end - lists.first) >> shift, Visit::each_piece,
               [&](const Piece& piece, std::byte* partial) { folder.fold(strip, piece, partial); });
  });

  if (lists.max_length <= in_turn) return;

  const auto for_all_pieces = [&](Visit visit, std::int64_t cost, auto f) {
    for_each_chunk(exec, job.name, strips.size() * slots, cost, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t index = begin / slots; index * slots < end; ++index) {
        const Strip strip = strips[index];
        for_pieces(index, std::max<std::int64_t>(begin - index * slots, 0), end - index * slots, visit,
                   [&](const Piece& piece, std::byte* partial) { f(strip, piece, partial); });
      }
    });
  };
  for_all_pieces(Visit::first_pieces, 4 * folder.partial_bytes,
                 [&](const Strip& strip, const Piece& piece, std::byte* partial) {
                   reach(Branch::list_in_pieces);
                   folder.join(strip, piece, partial);
                 });
  if (!folder.finishes) return;
  for_all_pieces(
      Visit::each_piece, folder.row_cost << shift,
      [&](const Strip& strip, const Piece& piece, std::byte* partial) { folder.finish(strip, piece, partial); });
}

}  // namespace serrate::detail
