#pragma once

// What the user's View types would tell the compiler. A loop is a class with `template <class T, class F> run`, for
// elements T in the Form F.

#include <algorithm>
#include <cstdint>

#include "bench/loops/elements.hpp"
#include "bench/loops/launch.hpp"
#include "bench/loops/loops.hpp"

namespace bench::loops {

using library::Tensor;

enum class Order : std::uint8_t { right, left, strided };

// A count of 0 stands for one that is known only at run time.
template <int kCount, Order kOrderOf>
struct Form {
  static constexpr int kColumns = kCount;
  static constexpr Order kOrder = kOrderOf;
  // Many columns in LayoutLeft are taken one by one, so that the inner loop runs along memory.
  static constexpr bool kByColumns = kCount == 0 && kOrder == Order::left;
  static constexpr bool kIsWide = kCount == 0 && kOrder == Order::right;
  // The columns whose results a loop holds at once.
  static constexpr int kBlock = kCount > 0 ? kCount : kByColumns ? 1 : 512;

  static SERRATE_INLINE Index columns(Index count) { return kCount > 0 ? kCount : count; }
  static SERRATE_INLINE Index block(Index left) { return kCount > 0 || left > kBlock || kByColumns ? kBlock : left; }
};

template <class T, class F>
struct Table {
  T* data;
  Index row_step, column_step, width;

  // The axes from `row_axis` on.
  explicit Table(const Tensor& tensor, int row_axis = 0)
      : data(reinterpret_cast<T*>(tensor.data)),
        row_step(tensor.stride[row_axis]),
        column_step(row_axis + 1 < tensor.rank ? tensor.stride[row_axis + 1] : 0),
        width(row_axis + 1 < tensor.rank ? tensor.extent[row_axis + 1] : 1) {}

  SERRATE_INLINE Index columns() const { return F::columns(width); }

  SERRATE_INLINE T& operator()(Index row, Index column = 0) const {
    if constexpr (F::kOrder == Order::right) return data[row * columns() + column];
    if constexpr (F::kOrder == Order::left) return data[row + column * column_step];
    return data[row * row_step];
  }
};

template <class T>
using Vector = Table<T, Form<1, Order::right>>;

// The matrix of each list, in a View [B, rows, columns]. In LayoutLeft the lists are what lies together.
template <class T, class F>
struct Matrices {
  Table<T, F> first;
  Index list_step;

  explicit Matrices(const Tensor& tensor) : first(tensor, 1), list_step(tensor.stride[0]) {}

  SERRATE_INLINE T& operator()(Index list, Index row, Index column) const {
    if constexpr (F::kOrder == Order::right) return (&first(row, column))[list * list_step];
    return first.data[list * list_step + row * first.row_step + column * first.column_step];
  }
};

// Offsets or indices below 2^32. Reading the low half of a wide one touches the same memory, and halves the build.
struct Numbers {
  const std::uint32_t* low;
  Index step;

  explicit Numbers(const Tensor& tensor)
      : low(reinterpret_cast<const std::uint32_t*>(tensor.data)), step(size_of(tensor.dtype) / 4) {}
  explicit Numbers(const library::Level& lists)
      : low(reinterpret_cast<const std::uint32_t*>(lists.entries.data)), step(lists.entries.step / 4) {}

  SERRATE_INLINE Index operator[](Index i) const { return low[i * step]; }

  // For the index of a row to add. GCC would otherwise merge the loops of several rows, and gather by elements.
  SERRATE_INLINE Index once(Index i) const {
    return SERRATE_DEVICE_PASS ? low[i * step] : static_cast<const volatile std::uint32_t*>(low)[i * step];
  }
};

// Calls f(row, column) in parallel.
template <class F, class Body>
void each_element(Index rows, Index columns, const Body& f) {
  each_range(
      rows, LOOP_BODY(Index begin, Index end) {
        const Index passes = F::kByColumns ? columns : 1, width = F::kByColumns ? 1 : F::columns(columns);
        for (Index first = 0; first < passes; ++first) {
          for (Index row = begin; row < end; ++row) {
            for (Index c = 0; c < width; ++c) f(row, first + c);
          }
        }
      });
}

Order order_of(const Call& call);

// Of a View whose rows are its axis `row_axis`.
inline Index columns_of(const Argument& argument, std::size_t row_axis = 0) {
  const Shape& shape = argument.array.shape;
  return shape.size() > row_axis + 1 ? shape.back() : 1;
}

// For loops that see only one column.
template <class Loop, class T>
HandLoop in_one_column(Order order) {
  if (order == Order::right) return &Loop::template run<T, Form<1, Order::right>>;
  return &Loop::template run<T, Form<1, Order::strided>>;
}

template <class Loop, class T, Order kOrder>
HandLoop in_columns(Index columns) {
  // Only the standard workloads have bfloat16, and in wide rows.
  if constexpr (!std::is_same_v<T, bfloat16>) {
    if (columns == 2) return &Loop::template run<T, Form<2, kOrder>>;
    if (columns == 3) return &Loop::template run<T, Form<3, kOrder>>;
    if (columns == 4) return &Loop::template run<T, Form<4, kOrder>>;
  }
  return &Loop::template run<T, Form<0, kOrder>>;
}

template <class Loop, class T>
HandLoop in_several_columns(Index columns, Order order) {
  if (order == Order::right) return in_columns<Loop, T, Order::right>(columns);
  return in_columns<Loop, T, Order::left>(columns);
}

template <class Loop, class T>
HandLoop in_form(Index columns, Order order) {
  return columns == 1 ? in_one_column<Loop, T>(order) : in_several_columns<Loop, T>(columns, order);
}

// Each of these chooses by the type and the columns of the output, or of the first input.
enum class By : std::uint8_t { output, input };

inline const Argument& chosen(By by, const Call& call) { return by == By::input ? call.inputs[0] : *call.out; }

template <class Loop, By kBy = By::output>
HandLoop for_floats(const Call& call) {
  const Argument& values = chosen(kBy, call);
  return with_floats(values, [&]<class T>(T) { return in_form<Loop, T>(columns_of(values), order_of(call)); });
}

template <class Loop, By kBy = By::output>
HandLoop for_numbers(const Call& call) {
  const Argument& values = chosen(kBy, call);
  return with_numbers(values, [&]<class T>(T) { return in_form<Loop, T>(columns_of(values), order_of(call)); });
}

template <class Loop>
HandLoop for_surveyed_floats(const Call& call) {
  const Argument& values = call.inputs[0];
  return with_surveyed_floats(values, [&]<class T>(T) { return in_form<Loop, T>(columns_of(values), order_of(call)); });
}

// For loops that only move elements.
template <class Loop, By kBy = By::output>
HandLoop for_words(const Call& call) {
  const Argument& values = chosen(kBy, call);
  return with_words(values, [&]<class T>(T) { return in_form<Loop, T>(columns_of(values), order_of(call)); });
}

// A pass of its own, as Serrate writes nothing if an index is bad. Throws for one outside [0, extent).
void check_indices(const Tensor& indices, Index extent);

}  // namespace bench::loops
