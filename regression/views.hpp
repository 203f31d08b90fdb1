#pragma once

// Small Views of any layout and memory space, from and to their values in row-major order.

#include <vector>

#include <gtest/gtest.h>
#include <serrate/serrate.hpp>

#include "testing/runtime.hpp"
#include "testing/testbed.hpp"
#include "testing/tuning.hpp"

namespace regression {

using Exec = Kokkos::DefaultExecutionSpace;
using Values = std::vector<double>;

// Calls f(position, element) on a host copy of the View's memory, and copies that back.
template <class View, class F>
void visit(const View& view, F f) {
  using T = typename View::non_const_value_type;
  const Kokkos::View<T*, typename View::memory_space> memory(const_cast<T*>(view.data()), view.span());
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), memory);
  const serrate::detail::Tensor tensor = serrate::detail::erase_view(view);
  const testbed::Shape shape(tensor.extent, tensor.extent + tensor.rank);
  const testbed::Layout layout{.strides = {tensor.stride, tensor.stride + tensor.rank}};
  for (std::size_t i = 0; const std::int64_t place : places_of(shape, layout)) f(i++, copy(place));
  Kokkos::deep_copy(memory, copy);
}

template <class T>
using Through = std::conditional_t<std::is_arithmetic_v<T>, T, float>;

template <class View>
View filled(const View& view, const Values& values) {
  visit(view, [&]<class T>(std::size_t i, T& element) { element = T(static_cast<Through<T>>(values.at(i))); });
  return view;
}

template <class T>
Kokkos::View<T*> vector_of(const Values& values) {
  return filled(Kokkos::View<T*>("vector", values.size()), values);
}

template <class View>
Values values_of(const View& view) {
  Values values;
  visit(view, [&]<class T>(std::size_t, const T& element) {
    values.push_back(static_cast<double>(static_cast<Through<T>>(element)));
  });
  return values;
}

template <class T>
Kokkos::View<T**> matrix_of(std::size_t rows, std::size_t columns, const Values& values) {
  return filled(Kokkos::View<T**>("matrix", rows, columns), values);
}

inline serrate::Offsets lists_of(const Values& lengths) {
  return serrate::Offsets::from_lengths(Exec(), vector_of<int>(lengths));
}

// Runs f on each path that the default execution space has.
template <class F>
void on_each_path(F f) {
  for (const testbed::Path& path : testbed::paths()) {
    SCOPED_TRACE(path);
    const testbed::Tuned tuned(path);
    f();
  }
}

// The same, and once more with the work split among threads and every list in pieces.
template <class F>
void on_each_path_and_in_pieces(F f) {
  on_each_path(f);
  for (const testbed::Path& path : testbed::paths()) {
    SCOPED_TRACE(path + ", in pieces");
    const testbed::Tuned tuned(path, {.chunks = 3, .stream = true});
    f();
  }
}

}  // namespace regression
