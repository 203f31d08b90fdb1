#include "engine/lists/pieces.hpp"

#include "engine/core/branches.hpp"
#include "engine/core/scratch.hpp"

namespace serrate::detail {
namespace {

enum class Visit : std::uint8_t { each_piece, first_pieces };

// One thread takes all steps of a list that is only part of its share, so that the last finds it in the cache.
std::int64_t longest_in_turn(Exec exec, const Lists& lists, std::int64_t strips, const ListFolder& folder) {
  const double rows = static_cast<double>(lists.total()) * static_cast<double>(strips);
  const std::int64_t chunks = chunk_count(exec, rows * static_cast<double>(folder.row_cost));
  // Sharing costs a second pass over the rows if they are to be finished.
  const std::int64_t parts_of_a_share = folder.finishes ? 2 : 16;
  return chunks == 1 ? lists.max_length : static_cast<std::int64_t>(rows) / (parts_of_a_share * chunks);
}

// The lists that start in the stretch, but for those longer than `longest`, which the threads share.
void fold_own_lists(const Lists& lists, const Strip& strip, const Stretch& stretch, const ListFolder& folder,
                    std::int64_t longest, std::byte* partials) {
  std::int64_t first = stretch.first;
  if (Lists::is_long(lists.max_length, folder.piece_shift)) {
    for (std::int64_t list = first; list < stretch.last; ++list) {
      if (!Lists::is_long(lists.length(list), folder.piece_shift)) continue;
      if (first < list) folder.whole(strip, first, list);
      if (lists.length(list) <= longest) {
        reach(Branch::pieces_in_turn);
        const std::int64_t slot = (lists[list] - lists.first) >> folder.piece_shift;
        folder.in_turn(lists, strip, list, partials + slot * folder.partial_bytes);
      }
      first = list + 1;
    }
  }
  if (first < stretch.last) folder.whole(strip, first, stretch.last);
}

}  // namespace

void ListFolder::in_turn(const Lists& lists, const Strip& strip, std::int64_t list, std::byte* partials) const {
  const std::int64_t count = lists.length(list) >> piece_shift;
  for (std::int64_t i = 0; i < count; ++i)
    fold(strip, lists.piece_of(list, i, piece_shift), partials + i * partial_bytes);
  join(strip, lists.piece_of(list, 0, piece_shift), partials);
  for (std::int64_t i = 0; i < count && finishes; ++i)
    finish(strip, lists.piece_of(list, i, piece_shift), partials + i * partial_bytes);
}

void fold_lists(Exec exec, const char* op, const Lists& lists, const Strips& strips, const ListFolder& folder) {
  const int shift = folder.piece_shift;
  const std::int64_t slots = lists.slots(shift);
  Scratch scratch(exec, op);
  std::byte* partials = scratch.take<std::byte>(strips.size() * slots * folder.partial_bytes);
  const std::int64_t in_turn = slots == 0 ? lists.max_length : longest_in_turn(exec, lists, strips.size(), folder);
  const auto for_pieces = [&](std::int64_t strip, std::int64_t first, std::int64_t last, Visit visit, auto f) {
    for (std::int64_t slot = first; slot < std::min(last, slots) && lists.max_length > in_turn;) {
      const Piece piece = lists.piece_in(slot, shift);
      const std::int64_t pieces = std::max<std::int64_t>(piece.count - piece.index, 1);
      const bool is_shared = piece.count > 0 && lists.length(piece.list) > in_turn;
      const std::int64_t visited = visit == Visit::each_piece ? std::min(pieces, last - slot)
                                   : piece.index == 0         ? 1
                                                              : 0;
      for (std::int64_t i = 0; i < visited && is_shared; ++i)
        f(lists.piece_of(piece.list, piece.index + i, shift),
          partials + (strip * slots + slot + i) * folder.partial_bytes);
      slot += pieces;
    }
  };

  for_each_stretch(exec, op, lists, strips.size(), folder.row_cost, [&](std::int64_t index, const Stretch& part) {
    const Strip strip = strips[index];
    fold_own_lists(lists, strip, part, folder, in_turn, partials + index * slots * folder.partial_bytes);
    for_pieces(index, (part.begin - lists.first) >> shift, (part.end - lists.first) >> shift, Visit::each_piece,
               [&](const Piece& piece, std::byte* partial) { folder.fold(strip, piece, partial); });
  });

  if (lists.max_length <= in_turn) return;

  const auto for_all_pieces = [&](Visit visit, std::int64_t cost, auto f) {
    for_each_chunk(exec, op, strips.size() * slots, cost, [&](std::int64_t begin, std::int64_t end) {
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
