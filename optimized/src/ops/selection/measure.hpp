#pragma once

// The length of each new list of a plan, on every path.

#include <cstdint>
#include <optional>
#include <type_traits>

#include "ops/selection/selection.hpp"

namespace serrate::detail {

// The old list that new list i comes from.
template <Measure::Kind kKind>
SERRATE_INLINE std::int64_t source_list(const Measure& measure, std::int64_t i) {
  const auto chosen = [&](std::int64_t place) { return measure.choice.offset(measure.numbers[place]); };
  if constexpr (kKind == Measure::select_keys || kKind == Measure::select_samples) {
    const std::int64_t key = measure.new_samples.split(i);
    return kKind == Measure::select_keys ? chosen(key) * measure.samples + i : key * measure.samples + chosen(i);
  } else {
    return kKind == Measure::select ? chosen(i) : i;
  }
}

// Of new list i. `a` and `b` give the offsets of the measure's lists.
template <Measure::Kind kKind, class Offsets>
SERRATE_INLINE std::int64_t measured(const Measure& measure, const Offsets& a, const Offsets& b, std::int64_t i) {
  const auto least = [](std::int64_t x, std::int64_t y) { return x < y ? x : y; };
  const std::int64_t list = source_list<kKind>(measure, i);
  std::int64_t first = a[list];
  std::int64_t n = a[list + 1] - first;
  if constexpr (kKind == Measure::window || kKind == Measure::window_per_list) {
    const std::int64_t given = kKind == Measure::window ? measure.start : measure.numbers[i];
    const bool is_unsigned = kKind == Measure::window_per_list && measure.numbers.is_unsigned;
    const std::int64_t from = given >= 0 ? least(given, n) : is_unsigned ? n : n + given;
    // A window that starts before its list loses that many positions.
    const std::int64_t lost = least(from, 0);
    first += from - lost;
    n = least(measure.length + lost, n - (from - lost));
    n = n < 0 ? 0 : n;
  }
  if constexpr (kKind == Measure::flatten) n = b[first + n] - b[first];
  if constexpr (kKind == Measure::concatenate) n += b[i + 1] - b[i];
  if constexpr (kKind == Measure::pairs) n = n * (n - 1) / 2;
  if constexpr (kKind == Measure::cross) n *= b[i + 1] - b[i];
  if (measure.starts != nullptr) measure.starts[i] = first;
  return n;
}

// Calls f with the kind as a constant.
template <class F>
auto with_kind(Measure::Kind kind, const F& f) {
  switch (kind) {
#define SERRATE_CASE(kind) \
  case Measure::kind: return f(std::integral_constant<Measure::Kind, Measure::kind>())
    SERRATE_CASE(window);
    SERRATE_CASE(window_per_list);
    SERRATE_CASE(select);
    SERRATE_CASE(select_keys);
    SERRATE_CASE(select_samples);
    SERRATE_CASE(flatten);
    SERRATE_CASE(concatenate);
    SERRATE_CASE(pairs);
    SERRATE_CASE(cross);
#undef SERRATE_CASE
  }
  unreachable();
}

// measured_level on the host. It leaves lengths whose sum may overflow to the general form.
std::optional<Level> host_measured_level(Exec exec, const char* op, const Measure& measure, std::int64_t count,
                                         std::int64_t* entries);

}  // namespace serrate::detail
