#pragma once

// Small Views and their comparison. This includes nothing of Serrate, so each file here sees only the header it names.

#include <cmath>
#include <cstdint>
#include <initializer_list>

#include <Kokkos_Core.hpp>

using Exec = Kokkos::DefaultHostExecutionSpace;
template <class T>
using Host = Kokkos::View<T, Kokkos::LayoutRight, Kokkos::HostSpace>;

// Has main.cpp run a file's checks.
bool add_checks(void (*checks)(const Exec&));

void expect(const char* what, bool holds);

template <class T>
Host<T*> vector_of(std::initializer_list<T> values) {
  const Host<T*> view("values", values.size());
  for (T* next = view.data(); const T value : values) *next++ = value;
  return view;
}

inline Host<float**> matrix_of(std::size_t rows, std::initializer_list<float> values) {
  const Host<float**> view("values", rows, values.size() / rows);
  for (float* next = view.data(); const float value : values) *next++ = value;
  return view;
}

template <class View>
void expect(const char* what, const View& view, std::initializer_list<double> values) {
  Kokkos::fence();
  bool holds = view.size() == values.size();
  for (const auto* next = view.data(); const double value : values) {
    holds = holds && std::abs(static_cast<double>(*next++) - value) < 1e-5;
  }
  expect(what, holds);
}
