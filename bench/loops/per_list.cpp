#include <algorithm>
#include <utility>
#include <vector>

#include "bench/loops/blocks.hpp"

namespace bench::loops {

// kOp is one of + - * /.
template <char kOp>
struct WithPerList {
  template <class C>
  static SERRATE_INLINE C apply(C a, C b) {
    return kOp == '+' ? a + b : kOp == '-' ? a - b : kOp == '*' ? a * b : a / b;
  }

  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    // Of one column in a table, only the values are strided.
    using Packed = std::conditional_t<F::kOrder == Order::strided, Form<1, Order::right>, F>;
    const Table<const T, F> x(p.in[0]);
    const Table<const T, Packed> rows(p.in[1]);
    const Table<T, Packed> out(p.out);
    const Vector<const T> values(p.in[1]);
    const bool has_values = p.in[1].rank == 1;
    each_list<F, Empty::skip>(
        p, x.width, LOOP_BODY(const Block<F>& block) {
          if (F::kColumns == 1 || has_values) {
            const C value = C(values(block.list));
            block.along_memory(block.begin, block.end,
                               [&](Index row, Index column) { out(row, column) = T(apply(C(x(row, column)), value)); });
          } else {
            const RowOfList<T, Packed> own(rows, block.list, block.first);
            block.pass(
                [&](Index row, Index column, Index c) { out(row, column) = T(apply(C(x(row, column)), own[c])); });
          }
        });
  }
};

struct Reverse {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    each_list<F, Empty::skip>(
        p, x.width, LOOP_BODY(const Block<F>& block) {
          const Index mirror = block.begin + block.end - 1;
          block.pass([&](Index row, Index column, Index /*c*/) { out(row, column) = x(mirror - row, column); });
        });
  }
};

// A binary search whose steps depend on the list's length alone.
struct Search {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    const Vector<const T> queries(p.in[1]);
    const Vector<Index> out(p.out);
    const Numbers offsets(p.lists.level[0]);
    each(
        p.lists.level[0].size, LOOP_BODY(Index list) {
          for (Index begin = offsets[list], end = offsets[list + 1], row = begin; row < end; ++row) {
            const auto query = Computed<T>(queries(row));
            Index low = begin;
            for (Index left = end - begin; left > 1; left -= left / 2)
              low += blend(Computed<T>(x(low + left / 2 - 1)) < query, left / 2, Index{0});
            out(row) = low - begin + static_cast<Index>(Computed<T>(x(low)) < query);
          }
        });
  }
};

// Down the columns, the threads share the blocks of them. Along the rows, they share those.
struct DenseCumsum {
  template <class T, class F>
  static void run(const Operands& p) {
    using C = Computed<T>;
    const Table<const T, F> x(p.in[0]);
    const Table<T, F> out(p.out);
    const Index rows = p.in[0].extent[0];
    if (p.call.options.axis.value_or(0) == 0) {
      return each((x.width + F::kBlock - 1) / F::kBlock, LOOP_BODY(Index block) {
        const Index first = block * F::kBlock, width = F::block(x.width - first);
        C sum[F::kBlock] = {};
        for (Index row = 0; row < rows; ++row) {
          for (Index c = 0; c < width; ++c) out(row, first + c) = T(sum[c] += C(x(row, first + c)));
        }
      });
    }
    constexpr Index kRows = F::kByColumns ? 256 : 1;  // at a time
    each_range(
        rows, LOOP_BODY(Index begin, Index end) {
          for (Index first = begin; first < end; first += kRows) {
            const Index count = kRows == 1 || end - first > kRows ? kRows : end - first;
            C sum[kRows] = {};
            for (Index column = 0; column < x.columns(); ++column) {
              for (Index i = 0; i < count; ++i) out(first + i, column) = T(sum[i] += C(x(first + i, column)));
            }
          }
        });
  }
};

// On one thread, by std::sort.
struct Unique {
  template <class T, class F>
  static void run(const Operands& p) {
    const Table<const T, F> x(p.in[0]);
    const Vector<Index> inverse(p.out);
    std::vector<std::pair<Computed<T>, Index>> sorted(p.in[0].extent[0]);
    for (Index row = 0; row < std::ssize(sorted); ++row) sorted[row] = {Computed<T>(x(row)), row};
    std::ranges::sort(sorted);
    std::vector<Computed<T>> values;
    std::vector<Index> counts;
    for (const auto& [value, row] : sorted) {
      if (values.empty() || values.back() != value) {
        values.push_back(value);
        counts.push_back(0);
      }
      ++counts.back();
      inverse(row) = std::ssize(values) - 1;
    }
  }
};

// It does not find the longest list, as an Offsets must.
void flatten(const Operands& p) {
  const Numbers outer(p.lists.level[0]), inner(p.lists.level[1]);
  const Vector<Index> merged(p.out);
  each(p.out.extent[0], LOOP_BODY(Index i) { merged(i) = inner[outer[i]]; });
}

namespace {

template <class Loop>
HandLoop of_numbers(const Call& call) {
  return with_surveyed_numbers(*call.out,
                               [&]<class T>(T) { return in_form<Loop, T>(columns_of(*call.out), order_of(call)); });
}

template <class Loop>
HandLoop of_one_column(const Call& call) {
  return with_surveyed_numbers(call.inputs[0], [&]<class T>(T) { return in_one_column<Loop, T>(order_of(call)); });
}

}  // namespace

Loops per_list() {
  return {{"jagged_add_per_list", of_numbers<WithPerList<'+'>>},
          {"jagged_sub_per_list", of_numbers<WithPerList<'-'>>},
          {"jagged_mul_per_list", of_numbers<WithPerList<'*'>>},
          {"jagged_div_per_list", for_surveyed_floats<WithPerList<'/'>>},
          {"jagged_reverse", for_words<Reverse>},
          {"jagged_searchsorted", of_one_column<Search>},
          {"cumsum", of_numbers<DenseCumsum>},
          {"jagged_flatten", always<flatten>},
          {"unique", on_host<of_one_column<Unique>>}};
}

}  // namespace bench::loops
