#pragma once

// What a pattern visits in one list: its elements, their combinations, or their pairs with those of a second list. All
// are called tuples here, and are numbered in lexicographic order.

#include <algorithm>
#include <cstdint>

#include <serrate/detail/macros.hpp>

namespace serrate::detail::patterns {

enum class Tuples : std::uint8_t { elements, pairs, triples, quadruples, cross };

struct Rows {
  std::int64_t begin, end;

  SERRATE_INLINE std::int64_t length() const { return end - begin; }
};

template <int K>
SERRATE_INLINE std::int64_t choose(std::int64_t n) {
  std::uint64_t product = 1;
  std::uint64_t orders = 1;
  SERRATE_UNROLL
  for (int i = 0; i < K; ++i) {
    product *= static_cast<std::uint64_t>(n - i);
    orders *= static_cast<std::uint64_t>(i + 1);
  }
  return static_cast<std::int64_t>(product / orders);
}

// Each of these has, for the rows `a` and `b` of one list,
//   count(a, b)
//   all(a, b, f)             which calls f with the indices of each tuple
//   some(a, b, from, to, f)  the same for the tuples with those numbers
//   one(a, b, number, f)     the same for one, on any back end
// and tuples of several rows have
//   has_any(a, b)
//   at(a, b, positions, f)   the same for the one at those positions from rows a and b

struct OfElements {
  static constexpr Tuples kTuples = Tuples::elements;

  static SERRATE_INLINE std::int64_t count(Rows a, Rows /*b*/) { return a.length(); }

  template <class F>
  static void all(Rows a, Rows b, const F& f) {
    some(a, b, 0, a.length(), f);
  }

  template <class F>
  static void some(Rows a, Rows /*b*/, std::int64_t from, std::int64_t to, const F& f) {
    for (std::int64_t row = a.begin + from; row < a.begin + to; ++row) f(row - a.begin, row);
  }

  template <class F>
  static SERRATE_INLINE void one(Rows a, Rows /*b*/, std::int64_t number, const F& f) {
    f(number, a.begin + number);
  }
};

struct OfCross {
  static constexpr Tuples kTuples = Tuples::cross;

  static SERRATE_INLINE std::int64_t count(Rows a, Rows b) { return a.length() * b.length(); }
  static bool has_any(Rows a, Rows b) { return count(a, b) > 0; }

  template <class F>
  static void all(Rows a, Rows b, const F& f) {
    for (std::int64_t i = a.begin; i < a.end; ++i) {
      for (std::int64_t j = b.begin; j < b.end; ++j) f(i, j);
    }
  }

  template <class F>
  static void some(Rows a, Rows b, std::int64_t from, std::int64_t to, const F& f) {
    std::int64_t j = b.begin + from % b.length();
    for (std::int64_t i = a.begin + from / b.length(), left = to - from; left > 0; ++i, j = b.begin) {
      const std::int64_t stop = std::min(b.end, j + left);
      for (left -= stop - j; j < stop; ++j) f(i, j);
    }
  }

  template <class F>
  static SERRATE_INLINE void one(Rows a, Rows b, std::int64_t number, const F& f) {
    f(a.begin + number / b.length(), b.begin + number % b.length());
  }

  template <class F>
  static void at(std::int64_t a, std::int64_t b, const std::uint8_t* positions, const F& f) {
    f(a + positions[0], b + positions[1]);
  }
};

template <int K>
struct OfCombinations {
  static constexpr Tuples kTuples = K == 2 ? Tuples::pairs : K == 3 ? Tuples::triples : Tuples::quadruples;

  static SERRATE_INLINE std::int64_t count(Rows a, Rows /*b*/) { return choose<K>(a.length()); }
  static bool has_any(Rows a, Rows /*b*/) { return a.length() >= K; }

  template <class F, class... Chosen>
  static void all(Rows a, Rows b, const F& f, Chosen... chosen) {
    if constexpr (sizeof...(Chosen) == K) {
      f(chosen...);
    } else {
      constexpr std::int64_t kLater = K - 1 - sizeof...(Chosen);
      for (std::int64_t row = a.begin; row < a.end - kLater; ++row) all({row + 1, a.end}, b, f, chosen..., row);
    }
  }

  template <class F>
  static void some(Rows a, Rows b, std::int64_t from, std::int64_t to, const F& f) {
    std::int64_t rows[K];
    find_rows<K>(a, count(a, b) - 1 - from, rows);
    for (std::int64_t left = to - from;;) {
      const std::int64_t stop = std::min(a.end, rows[K - 1] + left);
      for (left -= stop - rows[K - 1]; rows[K - 1] < stop; ++rows[K - 1]) call(f, rows);
      if (left == 0) return;
      int moved = K - 2;
      while (moved > 0 && rows[moved] == a.end - K + moved) --moved;
      ++rows[moved];
      for (int i = moved + 1; i < K; ++i) rows[i] = rows[i - 1] + 1;
    }
  }

  template <class F>
  static SERRATE_INLINE void one(Rows a, Rows b, std::int64_t number, const F& f) {
    std::int64_t rows[K];
    find_rows<K>(a, count(a, b) - 1 - number, rows);
    if constexpr (K == 2) f(rows[0], rows[1]);
    if constexpr (K == 3) f(rows[0], rows[1], rows[2]);
    if constexpr (K == 4) f(rows[0], rows[1], rows[2], rows[3]);
  }

  template <class F>
  static void at(std::int64_t a, std::int64_t /*b*/, const std::uint8_t* positions, const F& f) {
    const std::int64_t rows[] = {a + positions[0], a + positions[1], a + positions[2], a + positions[3]};
    call(f, rows);
  }

 private:
  template <class F>
  static void call(const F& f, const std::int64_t* rows) {
    if constexpr (K == 2) f(rows[0], rows[1]);
    if constexpr (K == 3) f(rows[0], rows[1], rows[2]);
    if constexpr (K == 4) f(rows[0], rows[1], rows[2], rows[3]);
  }

  // The combination that has `later` ones after it. If n rows follow its first, then choose(n, kLeft) of those start
  // later.
  template <int kLeft>
  static SERRATE_INLINE void find_rows(Rows a, std::int64_t later, std::int64_t* rows) {
    if constexpr (kLeft == 1) {
      *rows = a.end - 1 - later;
    } else {
      std::int64_t following = 0;
      for (std::int64_t choices = a.length(); choices > 1;) {
        const std::int64_t skipped = choices >> 1;
        following += choose<kLeft>(following + skipped) <= later ? skipped : 0;
        choices -= skipped;
      }
      *rows = a.end - 1 - following;
      find_rows<kLeft - 1>({*rows + 1, a.end}, later - choose<kLeft>(following), rows + 1);
    }
  }
};

SERRATE_INLINE std::int64_t count_tuples(Tuples tuples, Rows a, Rows b) {
  switch (tuples) {
  case Tuples::elements: break;
  case Tuples::pairs: return OfCombinations<2>::count(a, b);
  case Tuples::triples: return OfCombinations<3>::count(a, b);
  case Tuples::quadruples: return OfCombinations<4>::count(a, b);
  case Tuples::cross: return OfCross::count(a, b);
  }
  return OfElements::count(a, b);
}

}  // namespace serrate::detail::patterns
