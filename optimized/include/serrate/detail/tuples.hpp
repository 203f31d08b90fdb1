#pragma once

// What a pattern visits in one list: its elements, their combinations, or their pairs with those of a second list. All
// are called tuples here, and are numbered in lexicographic order.

#include <algorithm>
#include <cstdint>
#include <utility>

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

// Each of these has kIndices indices for a tuple, and for the rows `a` and `b` of one list
//   count(a, b)
//   all(a, b, f)             which calls f with the indices of each tuple
//   one(a, b, number, f)     the same for one, on any back end
// Tuples of several rows also have
//   start_run(a, b, rows)    which goes on to the first tuple whose other rows than the last differ

struct OfElements {
  static constexpr Tuples kTuples = Tuples::elements;
  static constexpr int kIndices = 2;

  static SERRATE_INLINE std::int64_t count(Rows a, Rows /*b*/) { return a.length(); }

  template <class F>
  static void all(Rows a, Rows /*b*/, const F& f) {
    for (std::int64_t row = a.begin; row < a.end; ++row) f(row - a.begin, row);
  }

  template <class F>
  static SERRATE_INLINE void one(Rows a, Rows /*b*/, std::int64_t number, const F& f) {
    f(number, a.begin + number);
  }
};

struct OfCross {
  static constexpr Tuples kTuples = Tuples::cross;
  static constexpr int kIndices = 2;

  static SERRATE_INLINE std::int64_t count(Rows a, Rows b) { return a.length() * b.length(); }

  template <class F>
  static void all(Rows a, Rows b, const F& f) {
    for (std::int64_t i = a.begin; i < a.end; ++i) {
      for (std::int64_t j = b.begin; j < b.end; ++j) f(i, j);
    }
  }

  template <class F>
  static SERRATE_INLINE void one(Rows a, Rows b, std::int64_t number, const F& f) {
    f(a.begin + number / b.length(), b.begin + number % b.length());
  }

  static void start_run(Rows /*a*/, Rows b, std::int64_t* rows) {
    ++rows[0];
    rows[1] = b.begin;
  }
};

template <int K>
struct OfCombinations {
  static constexpr Tuples kTuples = K == 2 ? Tuples::pairs : K == 3 ? Tuples::triples : Tuples::quadruples;
  static constexpr int kIndices = K;

  static SERRATE_INLINE std::int64_t count(Rows a, Rows /*b*/) { return choose<K>(a.length()); }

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
  static SERRATE_INLINE void one(Rows a, Rows b, std::int64_t number, const F& f) {
    std::int64_t rows[K];
    find_rows<K>(a, count(a, b) - 1 - number, rows);
    if constexpr (K == 2) f(rows[0], rows[1]);
    if constexpr (K == 3) f(rows[0], rows[1], rows[2]);
    if constexpr (K == 4) f(rows[0], rows[1], rows[2], rows[3]);
  }

  static void start_run(Rows a, Rows /*b*/, std::int64_t* rows) {
    int moved = K - 2;
    while (moved > 0 && rows[moved] == a.end - K + moved) --moved;
    ++rows[moved];
    for (int i = moved + 1; i < K; ++i) rows[i] = rows[i - 1] + 1;
  }

 private:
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

// Walks tuples [from, to) of a list by runs. Within a run only the last row changes, and it counts up.
template <class Of>
class Runs {
 public:
  Runs(Rows a, Rows b, std::int64_t from, std::int64_t to) : a_(a), b_(b), left_(to - from) {
    if (!kOfElements && left_ == 0) return;
    Of::one(a, b, from, Keep{first_});
  }

  bool is_done() const { return left_ == 0; }
  std::int64_t length() const { return kOfElements ? left_ : std::min(left_, b_.end - first_[kLast]); }

  void next() {
    left_ -= length();
    if constexpr (!kOfElements) {
      if (left_ > 0) Of::start_run(a_, b_, first_);
    }
  }

  // An index of the run's tuple i. Those that count up are made into a Counting.
  template <int kIndex, class Counting = std::int64_t>
  auto index(std::int64_t i) const {
    if constexpr (kOfElements || kIndex == kLast) {
      return Counting(first_[kIndex] + i);
    } else {
      return first_[kIndex];
    }
  }

  // Calls f with the indices of the run's tuples [from, to).
  template <class F>
  void each(std::int64_t from, std::int64_t to, const F& f) const {
    each(from, to, f, std::make_integer_sequence<int, Of::kIndices>());
  }

 private:
  static constexpr bool kOfElements = Of::kTuples == Tuples::elements;
  static constexpr int kLast = Of::kIndices - 1;

  // `one` is also device code, so it takes no lambda of the host's.
  struct Keep {
    std::int64_t* kept;

    template <class... Indices>
    SERRATE_INLINE void operator()(Indices... indices) const {
      int i = 0;
      ((kept[i++] = indices), ...);
    }
  };

  template <class F, int... kIndex>
  void each(std::int64_t from, std::int64_t to, const F& f, std::integer_sequence<int, kIndex...> /*all*/) const {
    for (std::int64_t i = from; i < to; ++i) f(index<kIndex>(i)...);
  }

  Rows a_, b_;
  std::int64_t left_;
  std::int64_t first_[Of::kIndices] = {};
};

// Calls f with the indices of tuples [from, to).
template <class Of, class F>
void each_tuple(Rows a, Rows b, std::int64_t from, std::int64_t to, const F& f) {
  for (Runs<Of> run(a, b, from, to); !run.is_done(); run.next()) run.each(0, run.length(), f);
}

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
