#pragma once

// What every file of records includes, and the parameters that many ops have.

#include <string>
#include <vector>

#include "testing/expecting.hpp"
#include "testing/record.hpp"
#include "testing/runs.hpp"
#include "testing/source.hpp"

namespace testbed::ops {

using enum Counts;
using Records = std::vector<Record>;

// Each is in the file of its name.
Records elementwise_records();
Records grouping_records();
Records indexing_records();
Records keyed_records();
Records offsets_records();
Records padding_records();
Records per_list_records();
Records products_records();
Records reduce_records();
Records scan_records();
Records selection_records();
Records sort_records();
Records training_records();

inline const Parameter kLists = {"lists", {}, Holds::offsets};

// A row of values for each row, and for each list.
inline Parameter per_row(const std::string& name, double low = -100, double high = 100) {
  return {name, {rows, columns}, Holds::values, low, high};
}
inline Parameter per_list(const std::string& name) { return {name, {lists, columns}}; }

inline Parameter mask_of(const std::string& name, const std::vector<Extent>& shape) {
  return {name, shape, Holds::mask, 0, 2};
}

inline Parameter indices_of(const std::string& name, const std::vector<Extent>& shape, Extent below) {
  return {.name = name, .shape = shape, .holds = Holds::indices, .below = below};
}

// An output of positions, rows or counts.
inline Parameter integers_out(const std::vector<Extent>& shape) {
  return {.name = "out", .shape = shape, .type = Type::i64};
}

inline Parameter scalar_near(const std::string& name, double value) {
  return {.name = name, .low = value, .high = value, .is_scalar = true};
}

inline Parameter updated(Parameter out) {
  out.is_updated = true;
  return out;
}

inline Parameter read_in_part(Parameter input) {
  input.is_read_in_part = true;
  return input;
}

// Of an op that is called as function(exec, values, lists, out), with values and an output of one type.
template <class TypeSet, class Function>
Run on_lists(Function function, const std::string& values = "values") {
  return for_types<TypeSet>([=]<class T>(const auto& exec, T, Arguments& in) {
    in.invoke(function, exec, view<T>(exec, in[values]), lists_of(exec, in), view<T>(exec, in["out"]));
  });
}

}  // namespace testbed::ops
