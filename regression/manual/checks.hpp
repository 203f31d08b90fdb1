#pragma once

// What tools/manual.py turns the comments of the manual's examples into.

#include <cmath>
#include <functional>
#include <string>
#include <type_traits>

#include <gtest/gtest.h>
#include <Kokkos_DualView.hpp>

#include "regression/manual/literals.hpp"

namespace manual {

using literals::Index;

// Whether both have the same brackets and numbers. A stated figure with decimals may be rounded to them.
bool agrees(const std::string& found, const std::string& stated);

// The message of the serrate::Error that `call` throws, or nothing.
std::string error_of(const std::function<void()>& call);
bool contains(const std::string& error, const std::string& words);

std::string text_of_number(double number);
std::string bracketed(Index first, Index last, const std::function<std::string(Index)>& text_at);

template <class View, class... Indices>
std::string text_of_part(const View& view, Indices... at);

// A number, or a View as nested lists.
template <class T>
std::string text_of(const T& value) {
  if constexpr (Kokkos::is_view_v<T>) {
    Kokkos::fence();
    return text_of_part(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return text_of_number(static_cast<double>(value));
  } else {
    return text_of_number(static_cast<float>(value));
  }
}

// The entries.
std::string text_of(const serrate::Offsets& lists);

template <class View>
std::string text_of(const View& values, const serrate::Offsets& lists) {
  if (lists.last() > static_cast<Index>(values.extent(0))) return "too few rows";
  Kokkos::fence();
  const serrate::Ranges ranges = lists.ranges();
  return bracketed(0, lists.size(), [&](Index list) {
    return bracketed(ranges.begin(list), ranges.end(list), [&](Index row) { return text_of_part(values, row); });
  });
}

template <class View, class... Indices>
std::string text_of_part(const View& view, Indices... at) {
  if constexpr (sizeof...(at) == View::rank()) {
    return text_of(view(at...));
  } else {
    return bracketed(0, view.extent_int(sizeof...(at)), [&](Index next) { return text_of_part(view, at..., next); });
  }
}

}  // namespace manual
