// A plan from a bit per row. The kept rows before any row are a look-up and a count of bits.

#include "engine/core/kokkos.hpp"
#include "engine/core/tensors.hpp"
#include "engine/device/launch.hpp"
#include "engine/offsets/levels.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {

struct CountAnswers {
  const std::uint64_t* words;
  std::int32_t* counts;
  std::int64_t count;

  std::int64_t threads() const { return count; }
  SERRATE_INLINE void operator()(std::int64_t word) const {
    counts[word] = Kokkos::Experimental::popcount_builtin(words[word]);
  }
};

struct RowBits {
  Lists lists;
  const std::uint64_t* words;
  const std::int64_t* before_word;
  std::int64_t* out;

  // Both count the row from the first of the lists.
  SERRATE_INLINE bool is_kept(std::uint64_t row) const { return (words[row / 64] >> row % 64 & 1) != 0; }
  SERRATE_INLINE std::int64_t kept_before(std::uint64_t row) const {
    const std::uint64_t earlier = words[row / 64] & ((std::uint64_t{1} << row % 64) - 1);
    return before_word[row / 64] + Kokkos::Experimental::popcount_builtin(earlier);
  }
};

struct WriteKeptOffsets : RowBits {
  std::int64_t threads() const { return lists.size + 1; }
  SERRATE_INLINE void operator()(std::int64_t list) const { out[list] = kept_before(lists[list] - lists.first); }
};

struct WriteKeptSources : RowBits {
  std::int64_t threads() const { return lists.total(); }
  SERRATE_INLINE void operator()(std::int64_t row) const {
    if (is_kept(row)) out[kept_before(row)] = lists.first + row;
  }
};

PlanData portable_plan_of_answers(Exec exec, const char* op, const Lists& lists, Answers answers,
                                  const Allocate& allocate) {
  static_assert(Answers::kWordRows == 64);
  constexpr std::int64_t kCost = 16;
  const std::int64_t words = words_for(lists);
  Scratch scratch(exec, op);
  auto* counts = scratch.take<std::int32_t>(words);
  auto* before_word = scratch.take<std::int64_t>(words + 1);
  launch(exec, op, CountAnswers{.words = answers.words, .counts = counts, .count = words}, kCost);
  const std::int64_t kept = scanned_level_as(exec, op, vector_tensor(counts, DType::i32, words), before_word).last;
  std::int64_t* entries = allocate(lists.size + 1);
  std::int64_t* sources = allocate(kept);
  launch(exec, op,
         Both<WriteKeptOffsets, WriteKeptSources>{{{lists, answers.words, before_word, entries}},
                                                  {{lists, answers.words, before_word, sources}}},
         kCost);
  return plan_of_rows(lists.size > 0 ? summed_level(exec, op, entries, lists.size) : made_level(exec, entries, 0, 0, 0),
                      sources, lists);
}

}  // namespace serrate::detail
