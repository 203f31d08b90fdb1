#pragma once

// Further reductions, each defined on one column: the elements along the axis, or down one column of a list.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "reference/reduce.hpp"

namespace reference {

using Column = std::vector<Real>;
using OfColumn = std::function<Real(const Column&)>;

template <class T>
Tensor<T> each_column(const Tensor<T>& x, Axis axis, const OfColumn& f) {
  const Tensor<T> rows = axis_first(x, axis);
  Tensor<T> out = full(Extents(rows.shape().begin() + 1, rows.shape().end()), T{});
  Column column(rows.shape(0));
  for (std::size_t c = 0; c < out.size(); ++c) {
    for (std::size_t row = 0; row < column.size(); ++row) column[row] = rows.flat(row * out.size() + c);
    out.flat(c) = f(column);
  }
  return out;
}

template <class T>
Tensor<T> each_list_column(const Tensor<T>& values, const Offsets& lists, Like<T> empty, const OfColumn& f) {
  Tensor<T> out = rows_like(values, list_count(lists), empty);
  for (Integer list = 0; list < list_count(lists); ++list) {
    if (length_of(lists, list) > 0) set_row(out, list, each_column(rows_of(values, lists, list), 0, f));
  }
  return out;
}

// The exponent is kept apart, as a few doubles would take a partial product out of even Real's range.
inline Real product_in(const Column& x) {
  Real fraction = 1;
  Integer exponent = 0;
  for (const Real factor : x) {
    int octaves = 0;
    fraction = std::frexp(fraction * factor, &octaves);
    exponent += octaves;
  }
  return std::scalbln(fraction, exponent);
}

template <class T>
Tensor<T> prod(const Tensor<T>& x, Axis axis = {}) {
  if constexpr (std::is_floating_point_v<T>) {
    return each_column(x, axis, product_in);
  } else {
    return fold(x, axis, T{1}, [](T a, T b) { return a * b; });
  }
}

template <class T>
Tensor<T> jagged_prod(const Tensor<T>& values, const Offsets& lists, Like<T> empty = 1) {
  return per_list(values, lists, empty, reference::prod<T>);
}

// Distances are taken from the first element, which loses nothing, so that even a double's large mean does no harm.
inline Column distances_from_mean(Column x) {
  const Real first = x.empty() ? 0 : x.front();
  for (Real& element : x) element -= first;
  const Real mean = std::accumulate(x.begin(), x.end(), Real{0}) / static_cast<Real>(x.size());
  for (Real& element : x) element -= mean;
  return x;
}

inline OfColumn variance_with(Real correction) {
  return [=](const Column& x) {
    const Column distances = distances_from_mean(x);
    const Real freedom = static_cast<Real>(x.size()) - correction;
    return freedom > 0 ? std::inner_product(distances.begin(), distances.end(), distances.begin(), Real{0}) / freedom
                       : kNaN;
  };
}

inline OfColumn deviation_with(Real correction) {
  return [=](const Column& x) { return std::sqrt(variance_with(correction)(x)); };
}

// max - x, for each element but one largest.
inline Column distances_below_largest(Column x) {
  const auto place = std::ranges::max_element(x);
  const Real largest = *place;
  x.erase(place);
  for (Real& element : x) element = largest - element;
  return x;
}

// The largest element's power is the 1 of log1p, so that a result near 0 keeps its digits.
inline Real log_of_powers(const Column& x) {
  const Real largest = std::accumulate(x.begin(), x.end(), kLowest<Real>, larger<Real>);
  if (!std::isfinite(largest)) return largest;
  Real rest = 0;
  for (const Real distance : distances_below_largest(x)) rest += std::exp(-distance);
  return largest + std::log1p(rest);
}

inline Real nonzeros_in(const Column& x) { return static_cast<Real>(std::ssize(x) - std::ranges::count(x, 0)); }

template <class T>
Tensor<T> var(const Tensor<T>& x, Axis axis = {}, Real correction = 0) {
  return each_column(x, axis, variance_with(correction));
}

template <class T>
Tensor<T> jagged_var(const Tensor<T>& values, const Offsets& lists, Like<T> empty = kNaN, Real correction = 0) {
  return each_list_column(values, lists, empty, variance_with(correction));
}

template <class T>
Tensor<T> stddev(const Tensor<T>& x, Axis axis = {}, Real correction = 0) {
  return each_column(x, axis, deviation_with(correction));
}

template <class T>
Tensor<T> jagged_stddev(const Tensor<T>& values, const Offsets& lists, Like<T> empty = kNaN, Real correction = 0) {
  return each_list_column(values, lists, empty, deviation_with(correction));
}

template <class T>
Tensor<T> logsumexp(const Tensor<T>& x, Axis axis = {}) {
  return each_column(x, axis, log_of_powers);
}

template <class T>
Tensor<T> jagged_logsumexp(const Tensor<T>& values, const Offsets& lists, Like<T> empty = kLowest<T>) {
  return each_list_column(values, lists, empty, log_of_powers);
}

template <class T>
Tensor<T> count_nonzero(const Tensor<T>& x, Axis axis = {}) {
  return each_column(x, axis, nonzeros_in);
}

template <class T>
Tensor<T> jagged_count_nonzero(const Tensor<T>& values, const Offsets& lists, Like<T> empty = 0) {
  return each_list_column(values, lists, empty, nonzeros_in);
}

// The reduction of the elements that are not NaN, or `empty` if there are none.
inline OfColumn skipping_nan(const OfColumn& reduction, Real empty) {
  return [=](Column x) {
    std::erase_if(x, [](Real element) { return std::isnan(element); });
    return x.empty() ? empty : reduction(x);
  };
}

// The same for a position, which still counts the NaNs.
inline OfColumn position_skipping_nan(const OfColumn& position, Real empty) {
  return [=](const Column& x) {
    Column places;
    for (std::size_t place = 0; place < x.size(); ++place) {
      if (!std::isnan(x[place])) places.push_back(static_cast<Real>(place));
    }
    return places.empty() ? empty : places[static_cast<std::size_t>(skipping_nan(position, empty)(x))];
  };
}

REFERENCE_FOR(Real, each_column);
REFERENCE_FOR(Real, each_list_column);
REFERENCE_FOR_REDUCTION(Real, prod);
REFERENCE_FOR_REDUCTION(Integer, prod);
REFERENCE_FOR_REDUCTION(Real, var);
REFERENCE_FOR_REDUCTION(Real, stddev);
REFERENCE_FOR_REDUCTION(Real, logsumexp);
REFERENCE_FOR_REDUCTION(Real, count_nonzero);

}  // namespace reference
