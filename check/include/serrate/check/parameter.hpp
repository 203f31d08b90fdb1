#pragma once

// A kernel and its parameters with their types as data, so that all the work is compiled once.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <serrate/check/extent.hpp>
#include <serrate/check/memory_space.hpp>
#include <serrate/check/options.hpp>
#include <serrate/check/region.hpp>
#include <serrate/check/result.hpp>

namespace serrate::check::detail {

// What a parameter's C++ type says.
struct Form {
  enum class Layouts : std::uint8_t { right, left, any };

  Type type;
  MemorySpace space = host_memory();
  Layouts layouts = Layouts::right;
  std::size_t run_time_rank = 0;
  Shape compile_time_extents = {};  // they follow the others
  bool is_aligned = true;           // to 64 bytes
};

enum class Role : std::uint8_t { input, output, updated, row_map, indices, size };

struct Parameter {
  std::string name;
  Role role;
  Form form;
  std::vector<Extent> extents = {};  // the run-time ones
  Extent target = 0;                 // a row map's entries, what indices point into, or a size's value
  Domain domain = {};
  Tolerance tolerance = {};
  Order order = Order::any;

  bool is_compared() const { return role == Role::output || role == Role::updated; }
};

// Calls a function with one argument in each region, and waits for its work.
using Function = std::function<void(const std::vector<Region>&)>;

struct Subject {
  Function kernel, reference;
  std::vector<Parameter> parameters;
};

Result search_for_disagreement(const Subject& subject, const Settings& settings);

}  // namespace serrate::check::detail
