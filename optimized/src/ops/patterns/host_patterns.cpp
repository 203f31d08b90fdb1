// Gives each thread an even share of the units, of which a list has one for each tuple and one for itself.

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "engine/core/branches.hpp"
#include "engine/core/chunks.hpp"
#include "engine/core/scratch.hpp"
#include "engine/lists/split.hpp"
#include "ops/patterns/host_threads.hpp"
#include "ops/patterns/tuple_lists.hpp"

namespace serrate::detail::patterns {
namespace {

// The units before each list. For tuples only those before each block of lists are stored.
class Units {
 public:
  Units(Exec exec, const char* op, const TupleLists& lists) : lists_(lists), block_((lists.a.size - 1) / kBlocks + 1) {
    if (lists.tuples == Tuples::elements) return;
    before_block_[0] = 0;
    for_each_chunk(exec, op, kBlocks, 16 * block_, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t block = first; block < last; ++block) before_block_[block + 1] = units_in(block);
    });
    std::partial_sum(before_block_, before_block_ + kBlocks + 1, before_block_);
  }

  std::int64_t total() const { return lists_.tuples == Tuples::elements ? lists_.a.units() : before_block_[kBlocks]; }

  // Returns the unit's list, and leaves its place there.
  std::int64_t find(std::int64_t& unit) const {
    if (lists_.tuples == Tuples::elements) {
      const std::int64_t list = list_of_unit(lists_.a, unit);
      unit -= lists_.a.units_before(list);
      return list;
    }
    const std::int64_t block = last_at_most(before_block_, 0, kBlocks, unit);
    std::int64_t list = block * block_;
    for (unit -= before_block_[block]; unit > lists_.tuples_in(list); ++list) unit -= lists_.tuples_in(list) + 1;
    return list;
  }

 private:
  static constexpr std::int64_t kBlocks = 1024;

  std::int64_t units_in(std::int64_t block) const {
    constexpr std::int64_t kAtOnce = Batch::kMostLists;
    std::int64_t entries[2][kAtOnce + 1];
    const std::int64_t end = std::min((block + 1) * block_, lists_.a.size);
    std::int64_t units = 0;
    for (std::int64_t first = block * block_; first < end; first += kAtOnce) {
      const std::int64_t count = std::min(kAtOnce, end - first);
      const std::int64_t* a = plain_entries(lists_.a, first, count, entries[0]);
      const std::int64_t* b = plain_entries(lists_.b, first, count, entries[1]);
      units += with_tuples(lists_.tuples, [=]<class Of>(Of) {
        std::int64_t sum = count;
        for (std::int64_t i = 0; i < count; ++i) sum += Of::count({a[i], a[i + 1]}, {b[i], b[i + 1]});
        return sum;
      });
    }
    return units;
  }

  const TupleLists& lists_;
  std::int64_t block_;
  std::int64_t before_block_[kBlocks + 1];
};

// Where a chunk starts. If that is inside a list, the chunks that share it keep its partial results in one place.
struct Cut {
  std::int64_t list, piece;
  std::byte* partials;
};

Cut cut_at(const TupleLists& lists, const Units& units, std::int64_t unit) {
  const std::int64_t list = units.find(unit);
  const std::int64_t count = lists.tuples_in(list);
  if (!lists.is_long(count)) return {.list = lists.batch_start(list), .piece = 0, .partials = nullptr};
  const std::int64_t piece = (unit + lists.piece_size(count) / 2) / lists.piece_size(count);
  if (piece >= lists.pieces(count)) return {.list = list + 1, .piece = 0, .partials = nullptr};
  return {.list = list, .piece = piece, .partials = nullptr};
}

class Walk {
 public:
  Walk(const Job& job, const TupleLists& lists, const HostLoops& loops) : job_(job), lists_(lists), loops_(loops) {}

  // The room for one list's partial results, in whole cache lines.
  std::int64_t room() const { return (lists_.most_pieces() * job_.value_bytes + 63) / 64 * 64; }

  void whole_lists(std::int64_t first, std::int64_t last, std::byte* partials) const {
    for (std::int64_t list = first; room() > 0 && (list = next_long(list, last)) < last; first = ++list) {
      run_short_lists(lists_, first, list, loops_);
      const std::int64_t pieces = pieces_of(list);
      // A scan finishes each piece while it is in the cache.
      for (std::int64_t i = 0; i < pieces; ++i) {
        take_pieces(Step::fold, list, i, i + 1, partials);
        if (job_.kind == Kind::scan) take_pieces(Step::finish, list, i, i + 1, partials);
        join_piece(list, i, pieces, partials);
      }
    }
    run_short_lists(lists_, first, last, loops_);
  }

  enum class Step : std::uint8_t { fold, finish };

  // The chunk's pieces of the lists that it shares.
  void shared_pieces(Step step, const Cut& from, const Cut& to) const {
    const bool is_inside_one = from.piece > 0 && from.list == to.list;
    if (from.piece > 0)
      take_pieces(step, from.list, from.piece, is_inside_one ? to.piece : pieces_of(from.list), from.partials);
    if (!is_inside_one) take_pieces(step, to.list, 0, to.piece, to.partials);
  }

  void join(std::int64_t list, std::byte* partials) const {
    for (std::int64_t i = 0, pieces = pieces_of(list); i < pieces; ++i) join_piece(list, i, pieces, partials);
  }

 private:
  std::int64_t pieces_of(std::int64_t list) const { return lists_.pieces(lists_.tuples_in(list)); }

  void join_piece(std::int64_t list, std::int64_t i, std::int64_t pieces, std::byte* partials) const {
    std::byte* partial = partials + i * job_.value_bytes;
    if (i > 0) loops_.join(partial - job_.value_bytes, partial);
    if (i + 1 == pieces) loops_.report(list, partial);
  }

  // A run of lists that would not be long as one list has no long list.
  std::int64_t next_long(std::int64_t list, std::int64_t last) const {
    constexpr std::int64_t kRun = 16;
    while (list < last) {
      const std::int64_t end = std::min(list + kRun, last);
      const Rows a{lists_.a[list], std::min(lists_.a[end], lists_.a[list] + lists_.a.max_length)};
      const Rows b{lists_.b[list], std::min(lists_.b[end], lists_.b[list] + lists_.b.max_length)};
      if (!lists_.is_long(count_tuples(lists_.tuples, a, b))) list = end;
      for (; list < end; ++list) {
        if (lists_.is_long(lists_.tuples_in(list))) return list;
      }
    }
    return last;
  }

  void take_pieces(Step step, std::int64_t list, std::int64_t first, std::int64_t last, std::byte* partials) const {
    for (std::int64_t i = first; i < last; ++i) {
      if (step == Step::fold) {
        loops_.fold(lists_.piece(list, i), partials + i * job_.value_bytes);
      } else {
        loops_.finish(lists_.piece(list, i), i > 0 ? partials + (i - 1) * job_.value_bytes : nullptr);
      }
    }
  }

  const Job& job_;
  const TupleLists& lists_;
  const HostLoops& loops_;
};

void run_in_chunks(Exec exec, const Job& job, const TupleLists& lists, const Walk& walk, Threads& threads) {
  const Units units(exec, job.op, lists);
  const std::int64_t chunks = threads.chunks(static_cast<double>(units.total()));
  Scratch scratch(exec, job.op);
  // Room for each chunk's own long lists, and for the one that it starts in.
  auto* partials = scratch.take<std::byte>(2 * chunks * walk.room());
  Cut* cuts = scratch.take<Cut>(chunks + 1);
  cuts[0] = {.list = 0, .piece = 0, .partials = nullptr};
  cuts[chunks] = {.list = job.a.size, .piece = 0, .partials = nullptr};
  const auto starts_sharing = [&](std::int64_t i) {
    return cuts[i].piece > 0 && (cuts[i - 1].piece == 0 || cuts[i - 1].list != cuts[i].list);
  };
  for (std::int64_t i = 1; i < chunks; ++i) {
    cuts[i] = cut_at(lists, units, units.total() / chunks * i);
    // The start of a batch may lie before the cut in a long list.
    if (std::pair(cuts[i].list, cuts[i].piece) < std::pair(cuts[i - 1].list, cuts[i - 1].piece)) cuts[i] = cuts[i - 1];
    cuts[i].partials = starts_sharing(i) ? partials + (chunks + i) * walk.room() : cuts[i - 1].partials;
  }

  threads.in_each_chunk([&](std::int64_t i) {
    walk.shared_pieces(Walk::Step::fold, cuts[i], cuts[i + 1]);
    walk.whole_lists(cuts[i].list + (cuts[i].piece > 0 ? 1 : 0), cuts[i + 1].list, partials + i * walk.room());
  });
  bool shares = false;
  for (std::int64_t i = 1; i < chunks; ++i) {
    if (!starts_sharing(i)) continue;
    reach(Branch::pattern_list_shared);
    shares = true;
    walk.join(cuts[i].list, cuts[i].partials);
  }
  if (!shares || job.kind != Kind::scan) return;
  threads.in_each_chunk([&](std::int64_t i) { walk.shared_pieces(Walk::Step::finish, cuts[i], cuts[i + 1]); });
}

// Counting the tuples would cost a pass over the offsets. Without long lists, threads may take blocks in turn instead.
void run_in_turns(const Job& job, const TupleLists& lists, const Walk& walk, Threads& threads, std::int64_t chunks) {
  constexpr std::int64_t kBlocksPerChunk = 32;
  const std::int64_t block = job.a.size / (kBlocksPerChunk * chunks) + 1;
  std::atomic<std::int64_t> next = 0;
  threads.in_each_chunk([&](std::int64_t /*chunk*/) {
    for (std::int64_t first = next.fetch_add(block); first < job.a.size; first = next.fetch_add(block))
      walk.whole_lists(lists.batch_start(first), lists.batch_start(first + block), nullptr);
  });
}

}  // namespace

void run_on_host(Exec exec, const Job& job, const HostLoops& loops, Pace& pace) {
  if (job.a.size == 0) return;
  const TupleLists lists(job);
  const Walk walk(job, lists, loops);
  // Tuples are counted only if there may be enough of them to share.
  const auto size = static_cast<double>(job.a.size);
  const double most = job.tuples == Tuples::elements ? static_cast<double>(lists.a.total())
                                                     : size * static_cast<double>(lists.most_tuples());
  Threads threads(exec, job, pace);
  if (const std::int64_t chunks = threads.chunks(size + most); chunks > 1) {
    if (job.tuples != Tuples::elements && !lists.is_long(lists.most_tuples()))
      return run_in_turns(job, lists, walk, threads, chunks);
    return run_in_chunks(exec, job, lists, walk, threads);
  }
  Scratch scratch(exec, job.op);
  auto* partials = scratch.take<std::byte>(walk.room());
  threads.in_each_chunk([&](std::int64_t /*chunk*/) { walk.whole_lists(0, job.a.size, partials); });
}

}  // namespace serrate::detail::patterns
