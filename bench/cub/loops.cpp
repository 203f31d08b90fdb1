#include "bench/cub/loops.hpp"

#include <limits>

#include "testing/runtime.hpp"

namespace bench::beside_cub {
namespace loops {

using Member = Kokkos::TeamPolicy<Exec>::member_type;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

// One column of one list, which the lanes of a thread share.
struct Column {
  const Member& member;
  Index list, column, begin, end;

  KOKKOS_FUNCTION auto rows() const { return Kokkos::ThreadVectorRange(member, begin, end); }

  template <class Term>
  KOKKOS_FUNCTION float sum(const Term& term) const {
    float total = 0;
    Kokkos::parallel_reduce(rows(), [&](Index row, float& part) { part += term(row); }, total);
    return total;
  }

  KOKKOS_FUNCTION float largest(const Matrix<float>& x) const {
    float most = 0;
    const auto see = [&](Index row, float& part) { part = Kokkos::max(part, x(row, column)); };
    Kokkos::parallel_reduce(rows(), see, Kokkos::Max<float>(most));
    return most;
  }

  template <class T>
  KOKKOS_FUNCTION void put(const Matrix<T>& out, T result) const {
    Kokkos::single(Kokkos::PerThread(member), [&] { out(list, column) = result; });
  }
};

// Neighbouring threads take neighbouring memory.
template <class Body>
void each_column(const Arguments& a, Index columns, int lanes, const Body& body) {
  const auto offsets = a.lists.view<Index, Exec::memory_space>();
  const Index lists = a.size;
  const bool is_left = a.is_layout_left;
  const int threads = testbed::on_device() ? 256 / lanes : 1;
  const Kokkos::TeamPolicy<Exec> teams(static_cast<int>((lists * columns + threads - 1) / threads), threads, lanes);
  Kokkos::parallel_for(
      teams, KOKKOS_LAMBDA(const Member& member) {
        const Index i = Index{member.league_rank()} * threads + member.team_rank();
        if (i >= lists * columns) return;
        const Index list = is_left ? i % lists : i / columns, column = is_left ? i / lists : i % columns;
        body(Column{member, list, column, offsets[list], offsets[list + 1]});
      });
}

void sum(const Arguments& a, int lanes) {
  const Matrix<float> x = a.values, out = a.per_list;
  each_column(
      a, a.columns, lanes,
      KOKKOS_LAMBDA(const Column& c) { c.put(out, c.sum([&](Index row) { return x(row, c.column); })); });
}

void max(const Arguments& a, int lanes) {
  const Matrix<float> x = a.values, out = a.per_list;
  const float empty = -std::numeric_limits<float>::infinity();
  each_column(
      a, a.columns, lanes, KOKKOS_LAMBDA(const Column& c) { c.put(out, c.begin < c.end ? c.largest(x) : empty); });
}

void argmax(const Arguments& a, int lanes) {
  using First = Kokkos::MaxFirstLoc<float, Index>;
  const Matrix<float> x = a.values;
  const Matrix<Index> out = a.best;
  each_column(
      a, a.columns, lanes, KOKKOS_LAMBDA(const Column& c) {
        First::value_type best;
        const auto see = [&](Index row, First::value_type& part) {
          if (x(row, c.column) > part.val) part = {x(row, c.column), row - c.begin};
        };
        Kokkos::parallel_reduce(c.rows(), see, First(best));
        c.put<Index>(out, c.begin < c.end ? best.loc : -1);
      });
}

void pool(const Arguments& a, int lanes) {
  const Matrix<float> x = a.values, out = a.per_list;
  const View<float*> weights = a.weights;
  each_column(
      a, a.columns, lanes, KOKKOS_LAMBDA(const Column& c) {
        c.put(out, c.sum([&](Index row) { return weights[row] * x(row, c.column); }));
      });
}

void embedding_bag(const Arguments& a, int lanes) {
  const Matrix<float> x = a.values, out = a.per_list;
  const View<Index*> ids = a.indices;
  each_column(
      a, a.columns, lanes,
      KOKKOS_LAMBDA(const Column& c) { c.put(out, c.sum([&](Index row) { return x(ids[row], c.column); })); });
}

void cumsum(const Arguments& a, int lanes) {
  const Matrix<float> x = a.values, out = a.per_row;
  each_column(
      a, a.columns, lanes, KOKKOS_LAMBDA(const Column& c) {
        const auto add = [&](Index position, float& total, bool is_final) {
          total += x(c.begin + position, c.column);
          if (is_final) out(c.begin + position, c.column) = total;
        };
        Kokkos::parallel_scan(Kokkos::ThreadVectorRange(c.member, c.end - c.begin), add);
      });
}

template <bool kLog>
void any_softmax(const Arguments& a, int lanes) {
  const Matrix<float> x = a.values, out = a.per_row;
  each_column(
      a, a.columns, lanes, KOKKOS_LAMBDA(const Column& c) {
        const float largest = c.largest(x);
        const float total = c.sum([&](Index row) { return Kokkos::exp(x(row, c.column) - largest); });
        const float scale = kLog ? Kokkos::log(total) : 1 / total;
        Kokkos::parallel_for(c.rows(), [&](Index row) {
          const float shifted = x(row, c.column) - largest;
          out(row, c.column) = kLog ? shifted - scale : Kokkos::exp(shifted) * scale;
        });
      });
}

void softmax(const Arguments& a, int lanes) { any_softmax<false>(a, lanes); }
void log_softmax(const Arguments& a, int lanes) { any_softmax<true>(a, lanes); }

void softmax_backward(const Arguments& a, int lanes) {
  const Matrix<float> y = a.values, gradient = a.second, out = a.per_row;
  each_column(
      a, a.columns, lanes, KOKKOS_LAMBDA(const Column& c) {
        const float dot = c.sum([&](Index row) { return y(row, c.column) * gradient(row, c.column); });
        Kokkos::parallel_for(
            c.rows(), [&](Index row) { out(row, c.column) = y(row, c.column) * (gradient(row, c.column) - dot); });
      });
}

void dot(const Arguments& a, int lanes) {
  const Matrix<float> x = a.values, vectors = a.per_list;
  const View<float*> out = a.one_per_row;
  const Index columns = a.columns;
  each_column(
      a, 1, lanes, KOKKOS_LAMBDA(const Column& c) {
        Kokkos::parallel_for(c.rows(), [&](Index row) {
          float total = 0;
          for (Index column = 0; column < columns; ++column) total += x(row, column) * vectors(c.list, column);
          out[row] = total;
        });
      });
}

void add_up(const View<Index*>& entries, const View<Index*>& lengths) {
  Index total = 0;
  const auto add = KOKKOS_LAMBDA(Index list, Index & end, bool is_final) {
    end += lengths[list];
    if (is_final) entries[list + 1] = end;
  };
  Kokkos::parallel_scan(Range(0, lengths.size()), add, total);
}

void filter(const Arguments& a, int lanes) {
  const Matrix<float> x = a.values, out = a.per_row;
  const View<bool*> mask = a.mask;
  const View<Index*> entries = a.entries, lengths(a.best_rows.data(), a.size);
  each_column(
      a, 1, lanes, KOKKOS_LAMBDA(const Column& c) {
        Index kept = 0;
        Kokkos::parallel_reduce(c.rows(), [&](Index row, Index& part) { part += mask[row]; }, kept);
        Kokkos::single(Kokkos::PerThread(c.member), [&] { lengths[c.list] = kept; });
      });
  add_up(entries, lengths);
  each_column(
      a, a.columns, lanes, KOKKOS_LAMBDA(const Column& c) {
        const auto keep = [&](Index position, Index& kept, bool is_final) {
          if (!mask[c.begin + position]) return;
          if (is_final) out(entries[c.list] + kept, c.column) = x(c.begin + position, c.column);
          ++kept;
        };
        Kokkos::parallel_scan(Kokkos::ThreadVectorRange(c.member, c.end - c.begin), keep);
      });
}

// Its sums differ from run to run.
void index_add(const Arguments& a, const View<Index*>& indices) {
  const Matrix<float> x = a.values, out = a.per_row;
  const Index rows = a.rows, columns = a.columns;
  const bool is_left = a.is_layout_left;
  Kokkos::parallel_for(
      Range(0, rows * columns), KOKKOS_LAMBDA(Index i) {
        const Index row = is_left ? i % rows : i / columns, column = is_left ? i / rows : i % columns;
        Kokkos::atomic_add(&out(indices[row], column), x(row, column));
      });
}

void bincount(const Arguments& a, const View<Index*>& keys) {
  const View<Index*> counts = a.counts;
  Kokkos::deep_copy(Exec(), counts, 0);
  Kokkos::parallel_for(Range(0, keys.size()), KOKKOS_LAMBDA(Index i) { Kokkos::atomic_add(&counts[keys[i]], 1); });
}

// Runs both from an output of zeros. `slack` is for the roundings of a long sum.
template <class T>
bool agree(const View<T*>& out, double slack, const std::function<void()>& ours, const std::function<void()>& theirs) {
  const View<T*> expected("expected", out.size());
  Kokkos::deep_copy(out, 0);
  ours();
  Kokkos::deep_copy(expected, out);
  Kokkos::deep_copy(out, 0);
  theirs();
  const double share = std::is_integral_v<T> ? 0 : 1e-3;
  Index differing = 0;
  const auto compare = KOKKOS_LAMBDA(Index i, Index & count) {
    const auto a = static_cast<double>(expected[i]), b = static_cast<double>(out[i]);
    if (a != b && !(Kokkos::abs(a - b) <= share * Kokkos::abs(a) + slack)) ++count;
  };
  Kokkos::parallel_reduce(Range(0, out.size()), compare, differing);
  return differing == 0;
}

}  // namespace loops

std::vector<Peer> hand_loops(const HandLoop& loop, const std::function<void()>& ours,
                             const std::shared_ptr<Arguments>& a) {
  constexpr Index kLongest = 1 << 20;
  constexpr double kSlackPerTerm = 1e-6;
  const double slack = kSlackPerTerm * static_cast<double>(loop.terms);
  std::vector<Peer> peers;
  const auto add = [&](const std::string& name, const std::function<void()>& run) {
    const auto agrees_in = [=](const auto& out) { return loops::agree(out, slack, ours, run); };
    peers.push_back({name, run, [=] { return std::visit(agrees_in, loop.out); }});
  };
  if (loop.by_lists && a->lists.max_length() <= kLongest) {
    add("loop by threads", [=] { loop.by_lists(*a, 1); });
    if (testbed::on_device()) add("loop by warps", [=] { loop.by_lists(*a, 32); });
  }
  if (loop.with_atomics) add("loop with atomics", [=] { loop.with_atomics(*a, loop.keys); });
  return peers;
}

}  // namespace bench::beside_cub
