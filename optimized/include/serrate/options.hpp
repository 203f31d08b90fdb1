#pragma once

#include <cstdint>
#include <optional>

namespace serrate {

/// What an index outside [0, n) means.
enum class Bounds : std::uint8_t {
  check,    ///< Negative indices count from the end, and others throw. Blocks on a device.
  wrap,     ///< The index modulo n.
  clip,     ///< The nearest of 0 and n - 1.
  trusted,  ///< As `check`, but it checks nothing and never blocks. An index out of range is undefined behaviour.
};

struct TakeOptions {
  int axis = 0;  ///< Negative axes count from the last.
  Bounds bounds = Bounds::check;
};

struct ReduceOptions {
  std::optional<int> axis = {};  ///< Without one, all axes. Negative axes count from the last.
  bool skip_nan = false;         ///< Leaves NaNs out, as if they were not there. Positions still count them.
  double correction = 0;         ///< `var` and `stddev` divide by the number of elements less this. Others refuse it.
};

/// The same for a reduction over each list.
struct ListReduceOptions {
  bool skip_nan = false;
  double correction = 0;
};

struct ScanOptions {
  int axis = 0;  ///< Negative axes count from the last.
};

struct BagOptions {
  bool mean = false;  ///< Divides each sum by its list's length.
  Bounds bounds = Bounds::check;
  bool max = false;  ///< The largest of each column in place of the sum. It goes with neither `mean` nor weights.
  /// A row of the table that counts for nothing, not even in a mean's length. A negative one counts from the end. The
  /// call then blocks.
  std::optional<std::int64_t> padding_index = {};
};

struct AttentionOptions {
  double scale = 1;  ///< Multiplies each score before the softmax.
  Bounds bounds = Bounds::check;
};

struct SortOptions {
  bool descending = false;
};

struct TopKOptions {
  bool largest = true;
};

/// Where the padding goes in a list that is shorter than the dense extent, or a query among elements that equal it.
enum class Side : std::uint8_t { right, left };

struct SearchOptions {
  Side side = Side::left;
};

/// What stays of a list that is longer than the dense extent.
enum class Keep : std::uint8_t { head, tail };

/// Applies to every level of nested lists.
struct PadOptions {
  Side side = Side::right;
  Keep keep = Keep::head;
};

}  // namespace serrate
