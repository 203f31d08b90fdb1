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
    if (batch.visits != nullptr) {
      return in_tiles(starts[0], starts[batch.count], [&](std::int64_t begin, std::int64_t end, Tile tile) {
        const std::uint8_t* visits = batch.visits + (begin - starts[0]);
        for (std::int64_t row = begin; row < end; ++row) {
          const std::int64_t i = visits[row - begin];
          tile[row - begin] = answer(batch.first + i, starts[i], row);
        }
      });
    }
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
  const Job job = checked_job({"jagged_filter", label}, Kind::for_each, exec, lists, sizeof(Nothing));
  return answered_plan(erase_exec(exec), job.a, allocate, [&](Answers answers) {
    if constexpr (fits_filter<Keeps>())
      run_job<OfElements, AskingLoops<Keeps>>(exec, job,
                                              Asking<Keeps>{.reducer = {}, .f = {keeps, answers}, .finish = {}});
  });
}

}  // namespace serrate::detail::patterns
