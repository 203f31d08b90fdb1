#pragma once

// The descriptions of a kernel's arguments. `Data` is a View type, or a data type such as const double*[3], which
// stands for Kokkos::View<Data>. `extents` are the run-time ones, as in a View's constructor.

#include <string>
#include <type_traits>
#include <vector>

#include <serrate/check/passing.hpp>

namespace serrate::check {

/// A View that is drawn with any strides: permuted, padded, stepped and, for an input, repeated or overlapping.
template <class Data>
using AnyLayout = Kokkos::View<Data, Kokkos::LayoutStride>;

/// Values that the kernel must leave as they are.
template <class Data>
detail::AsView<Data> in(const std::string& name, const std::vector<Extent>& extents, const Domain& domain = {}) {
  return {{.name = name,
           .role = detail::Role::input,
           .form = detail::AsView<Data>::form(),
           .extents = extents,
           .domain = domain}};
}

/// It starts as poison. The kernel must write the elements that the reference writes, and no others.
template <class Data>
detail::AsView<Data> out(const std::string& name, const std::vector<Extent>& extents, const Tolerance& tolerance = {}) {
  static_assert(!std::is_const_v<typename detail::AsView<Data>::Element>, "serrate::check: an output cannot be const");
  return {{.name = name,
           .role = detail::Role::output,
           .form = detail::AsView<Data>::form(),
           .extents = extents,
           .tolerance = tolerance}};
}

/// An output that starts with drawn values, as y does in y += a * x.
template <class Data>
detail::AsView<Data> in_out(const std::string& name, const std::vector<Extent>& extents,
                            const Tolerance& tolerance = {}, const Domain& domain = {}) {
  detail::AsView<Data> updated = out<Data>(name, extents, tolerance);
  updated.parameter.role = detail::Role::updated;
  updated.parameter.domain = domain;
  return updated;
}

/// `lists + 1` offsets that rise from 0. It decides the extent `entries`, which is the last of them.
template <class Data>
detail::AsView<Data> row_map(const std::string& name, const Extent& lists, const Extent& entries) {
  static_assert(std::is_integral_v<typename detail::AsView<Data>::Element>, "serrate::check: a row map has integers");
  return {{.name = name,
           .role = detail::Role::row_map,
           .form = detail::AsView<Data>::form(),
           .extents = {lists + 1},
           .target = entries}};
}

/// Integers in [0, into), such as the columns of a CSR matrix.
template <class Data>
detail::AsView<Data> indices(const std::string& name, const std::vector<Extent>& extents, const Extent& into,
                             Order order = Order::any) {
  static_assert(std::is_integral_v<typename detail::AsView<Data>::Element>, "serrate::check: indices are integers");
  return {{.name = name,
           .role = detail::Role::indices,
           .form = detail::AsView<Data>::form(),
           .extents = extents,
           .target = into,
           .order = order}};
}

/// A drawn number.
template <class T>
detail::AsNumber<const T> scalar(const std::string& name, const Domain& domain = {}) {
  return {{.name = name, .role = detail::Role::input, .form = detail::AsNumber<T>::form(), .domain = domain}};
}

/// An extent as a number.
template <class T>
detail::AsNumber<const T> size(const std::string& name, const Extent& extent) {
  static_assert(std::is_integral_v<T>, "serrate::check: a size is an integer");
  return {{.name = name, .role = detail::Role::size, .form = detail::AsNumber<T>::form(), .target = extent}};
}

/// A `T&` on the host for the kernel to set, as parallel_reduce does.
template <class T>
detail::AsNumber<T> result(const std::string& name, const Tolerance& tolerance = {}) {
  return {{.name = name, .role = detail::Role::output, .form = detail::AsNumber<T>::form(), .tolerance = tolerance}};
}

}  // namespace serrate::check
