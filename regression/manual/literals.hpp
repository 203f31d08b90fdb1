#pragma once

// Small host Views for the manual's examples. docs/start.md explains them. Elements are float unless you name a type.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <type_traits>

#include <serrate/serrate.hpp>

namespace literals {

using Index = std::int64_t;

template <class Data>
using HostView = Kokkos::View<Data, Kokkos::LayoutRight, Kokkos::HostSpace>;

template <class T>
using List = std::initializer_list<std::type_identity_t<T>>;

template <class T = float>
HostView<T*> zeros(std::size_t rows) {
  return HostView<T*>("zeros", rows);
}

template <class T = float>
HostView<T**> zeros(std::size_t rows, std::size_t columns) {
  return HostView<T**>("zeros", rows, columns);
}

template <class T = float>
HostView<T***> zeros(std::size_t count, std::size_t rows, std::size_t columns) {
  return HostView<T***>("zeros", count, rows, columns);
}

template <class T>
std::size_t size_of_first(const std::initializer_list<T>& lists) {
  return lists.size() == 0 ? 0 : lists.begin()->size();
}

template <class T, class Items>
T* copy_nested(const Items& items, const std::size_t* extents, T* to) {
  if (items.size() != *extents) throw std::invalid_argument("the rows of a View must have one length");
  for (const auto& item : items) {
    if constexpr (std::is_same_v<typename Items::value_type, T>) {
      *to++ = item;
    } else {
      to = copy_nested(item, extents + 1, to);
    }
  }
  return to;
}

template <class View, class Items>
View filled(const View& view, const Items& items) {
  std::size_t extents[View::rank()];
  for (std::size_t axis = 0; axis < View::rank(); ++axis) extents[axis] = view.extent(axis);
  copy_nested(items, extents, view.data());
  return view;
}

template <class T = float>
HostView<T*> view1(List<T> elements) {
  return filled(zeros<T>(elements.size()), elements);
}

template <class T = float>
HostView<T**> view2(List<List<T>> rows) {
  return filled(zeros<T>(rows.size(), size_of_first(rows)), rows);
}

template <class T = float>
HostView<T***> view3(List<List<List<T>>> matrices) {
  const std::size_t columns = matrices.size() == 0 ? 0 : size_of_first(*matrices.begin());
  return filled(zeros<T>(matrices.size(), size_of_first(matrices), columns), matrices);
}

inline serrate::Offsets with_lengths(List<int> lengths) {
  return serrate::Offsets::from_lengths(Kokkos::DefaultHostExecutionSpace(), view1<int>(lengths));
}

}  // namespace literals
