#pragma once

// The steps that plans are made of. Their arguments are already checked.

#include <cstdint>

#include <serrate/detail/plan.hpp>

#include "engine/walk/lists.hpp"
#include "ops/indexing/indexing.hpp"

namespace serrate::detail {

// The length of each new list, from one or two old ones.
struct Measure {
  enum Kind : std::uint8_t { window, select, concatenate, pairs, cross, filter } kind;
  Lists a = {}, b = {};
  Entries numbers = {};  // the starts of windows, if they differ; the chosen lists; the kept rows before each row
  Axis choice = {};
  std::int64_t start = 0, length = 0;
  std::int64_t* starts = nullptr;  // if not null, gets the first source row of each list
};

// Fills `entries` with the offsets of `count` such lists.
Level measured_level(Exec exec, const char* op, const Measure& measure, std::int64_t count, std::int64_t* entries);

// The rows of each pair. Within one list, b is a.
struct Pairing {
  const char* name;
  Lists pairs, a, b;
  bool within;
  std::int64_t *first, *second;
};

void host_pair_rows(Exec exec, const Pairing& job);
void portable_pair_rows(Exec exec, const Pairing& job);

inline PlanData plan_of_rows(const Level& made, const std::int64_t* rows, const Lists& source) {
  return {.lists = made, .sources = rows, .runs = false, .source_first = source.first, .source_last = source.last};
}

// The plan that keeps the rows whose entry in the mask is true.
PlanData host_filter(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const Allocate& allocate);

}  // namespace serrate::detail
