#pragma once

// A Folder says what a reduction or scan computes, for the teams' walk and for the plain loops. It has
//   Element, Term, term(element)          the input's type, and what is kept of an element
//   Partial, Carried                      the result of some rows of one tile, and of rows in any tiles
//   carried(partial, first_row)           from the one to the other, given the tile's first row
//   identity<V>(), join(earlier, later)   for both
//   of_row(x, second, row)                the Partial of one row, which counts within its tile
//   rows, has_even_rows()                 where the input's rows lie
//   kRows                                 how many of them a lane takes
//   kSecond, kYields                      and the functions that kYields asks for
//
// A softmax sums terms that depend on the largest element. In place of of_row it has shifted(x, largest) and
// is_logarithm. Its Partial is {largest, rest}, where the rest leaves out the 1 of the first largest element.

#include <cstdint>

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

enum class Yields : std::uint8_t {
  one_per_list,  // finish(to, carried, first row, length), or finish_empty(to)
  from_whole,    // result(settled(whole), x, second) for each row
  running,       // each row's prefix, after held(prefix, its part in the tile, the tile's total, the last prefix)
};

// What operand 2 is. A weight multiplies its row's terms.
enum class Second : std::uint8_t { nothing, weight_if_any, like_the_first };

template <class Folder>
concept ShiftsByLargest = requires(Folder folder, typename Folder::Term x) { folder.shifted(x, x); };

// Its join is chosen(is_beaten(earlier, later), earlier, later), so a lane can start a new list by the same choice.
template <class Folder>
concept ChoosesOne =
    requires(Folder folder, typename Folder::Partial partial) { folder.chosen(true, partial, partial); };

// Where the rows of an operand lie, in two steps, so that the loads of several keys can be under way together.
struct EvenRows {
  std::int64_t per_row;

  static SERRATE_INLINE std::int64_t key(std::int64_t row) { return row; }
  SERRATE_INLINE std::int64_t offset(std::int64_t key) const { return key * per_row; }
};

// What lies before some rows in their list, in levels, the nearest first. Joined in this order, the value at the last
// row is exactly what the next rows start from, so a running sum of terms that are not negative never falls.
template <class Value, int kLevels = 2>
struct Before {
  Value level[kLevels];

  template <class Folder>
  static SERRATE_INLINE Before nothing(const Folder& folder) {
    Before before;
    SERRATE_UNROLL
    for (int i = 0; i < kLevels; ++i) before.level[i] = folder.template identity<Value>();
    return before;
  }

  template <class Folder>
  SERRATE_INLINE Value joined_with(const Folder& folder, Value own) const {
    SERRATE_UNROLL
    for (int i = 0; i < kLevels; ++i) own = folder.join(level[i], own);
    return own;
  }

  // Takes in part `number`, from 1 on. A level passes on 64 at a time, which keeps the error of a long sum small.
  template <class Folder>
  SERRATE_INLINE void append(const Folder& folder, const Value& part, std::int64_t number) {
    level[0] = folder.join(level[0], part);
    SERRATE_UNROLL
    for (int i = 1; i < kLevels; ++i, number >>= 6) {
      if ((number & 63) != 0) return;
      level[i] = folder.join(level[i], level[i - 1]);
      level[i - 1] = folder.template identity<Value>();
    }
  }
};

}  // namespace serrate::detail
