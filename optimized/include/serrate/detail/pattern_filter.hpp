#pragma once

// A filter by the user's own test. It is asked once about each row, and the library makes the plan from the answers.

#include <algorithm>
#include <cstdint>

#include <serrate/detail/allocations.hpp>
#include <serrate/detail/pattern_calls.hpp>
#include <serrate/detail/plan.hpp>

namespace serrate::detail::patterns {

// What a team's thread does for a row.
template <class Keeps>
struct Ask {
  Keeps keeps;
  Answers answers;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t list, std::int64_t position, std::int64_t row) const {
    const auto bit = static_cast<std::uint64_t>(row - answers.first_row);
    if (keeps(list, position, row))
      Kokkos::atomic_or(answers.words + bit / Answers::kWordRows, std::uint64_t{1} << bit % Answers::kWordRows);
  }
};

template <class Keeps>
using Asking = Body<Kind::for_each, Nothing, Ask<Keeps>, Nothing>;

// The host gathers answers in a tile of bytes, in loops that have no branch and that the compiler can vectorise.
template <class Keeps>
class AskingLoops final : public HostLoops {
 public:
  explicit AskingLoops(const Asking<Keeps>& body) : ask_(body.f) {}

  [[gnu::flatten, gnu::noinline]] void whole(const Batch& batch) const override {
    const std::int64_t* starts = batch.a;
    if (batch.is_uneven) return by_visits(batch);
    std::int64_t i = 0;
    in_tiles(starts[0], starts[batch.count], [&](std::int64_t begin, std::int64_t end, Tile tile) {
      for (std::int64_t row = begin; row < end; i += row == starts[i + 1] ? 1 : 0) {
        const std::int64_t list = batch.first + i, start = starts[i], stop = std::min(starts[i + 1], end);
        for (; row < stop; ++row) tile[row - begin] = answer(list, start, row);
      }
    });
  }

  [[gnu::flatten, gnu::noinline]] void fold(const TupleRange& piece, void* /*partial*/) const override {
    const std::int64_t list = piece.list, start = piece.a.begin;
    in_tiles(start + piece.from, start + piece.to, [&](std::int64_t begin, std::int64_t end, Tile tile) {
      for (std::int64_t row = begin; row < end; ++row) tile[row - begin] = answer(list, start, row);
    });
  }

  // As for any for_each, there are no results to join.
  void join(const void* /*before*/, void* /*partial*/) const override {}
  void report(std::int64_t /*list*/, const void* /*total*/) const override {}
  void finish(const TupleRange& /*piece*/, const void* /*before*/) const override {}

 private:
  static constexpr std::int64_t kTileRows = 4096;
  using Tile = bool (&)[kTileRows];

  bool answer(std::int64_t list, std::int64_t start, std::int64_t row) const {
    return static_cast<bool>(ask_.keeps(list, row - start, row));
  }

  void by_visits(const Batch& batch) const {
    for (std::int64_t first_list = 0; first_list < batch.count;) {
      const ListedRows rows(batch, first_list);
      ListNumbers lists;
      number_lists_by<kListedAtOnce>(batch.a, first_list, rows.last_list, lists);
      bool tile[kMostListed];
      for (std::int64_t i = 0; i < rows.count; ++i)
        tile[i] = answer(batch.first + lists[i], batch.a[lists[i]], rows.first_row + i);
      if (rows.count > 0) record_answers(ask_.answers, rows.first_row, tile, rows.count);
      first_list = rows.last_list;
    }
  }

  template <class Fill>
  void in_tiles(std::int64_t begin, std::int64_t end, const Fill& fill) const {
    bool tile[kTileRows];
    for (; begin < end; begin += kTileRows) {
      const std::int64_t count = std::min(end - begin, +kTileRows);
      fill(begin, begin + count, tile);
      record_answers(ask_.answers, begin, tile, count);
    }
  }

  const Ask<Keeps>& ask_;
};

template <class Exec, class Keeps>
PlanData filter(const char* label, const Exec& exec, const Offsets& lists, const Keeps& keeps,
                const Allocate& allocate) {
  const Job job = checked_job<Kind::for_each, Nothing>(
      {"jagged_filter", label}, exec, lists,
      {.narrows_rows = narrows_rows<Kind::for_each, Tuples::elements, Keeps, Nothing>()});
  return answered_plan(erase_exec(exec), job.a, allocate, [&](Answers answers) {
    if constexpr (fits_filter<Keeps>())
      run_job<OfElements, AskingLoops<Keeps>>(exec, job,
                                              Asking<Keeps>{.reducer = {}, .f = {keeps, answers}, .finish = {}});
  });
}

}  // namespace serrate::detail::patterns
