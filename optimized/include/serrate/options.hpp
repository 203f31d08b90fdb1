#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <variant>

namespace serrate {

/// What an index outside [0, n) means.
enum class Bounds : std::uint8_t {
  check,    ///< It throws, and so does a negative one. Blocks on a device.
  wrap,     ///< The index modulo n, so a negative one counts from the end.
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

/// A number of any type, held exactly.
struct Scalar {
  template <class Number>
    requires std::is_arithmetic_v<Number> || (sizeof(Number) == 2 && std::is_constructible_v<float, Number>)
  Scalar(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      value = static_cast<long double>(number);
    } else if constexpr (!std::is_integral_v<Number>) {
      value = static_cast<long double>(static_cast<float>(number));
    } else {
      value = static_cast<std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>>(number);
    }
  }

  std::variant<std::int64_t, std::uint64_t, long double> value;
};

/// ReduceOptions for a reduction over each list.
struct ListReduceOptions {
  bool skip_nan = false;
  double correction = 0;
  std::optional<Scalar> empty = {};  ///< The result of an empty list, in place of the op's own.
};

struct ScanOptions {
  int axis = 0;  ///< Negative axes count from the last.
};

struct BagOptions {
  bool mean = false;  ///< Divides each sum by its list's length.
  Bounds bounds = Bounds::check;
  bool max = false;  ///< The largest of each column in place of the sum. It goes with neither `mean` nor weights.
  /// An index that counts for nothing, not even in a mean's length. It need not be a row of the table, so it may be -1.
  /// The call then blocks.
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

/// What stays of a list that is longer than the dense extent. With `all`, such a list throws.
enum class Keep : std::uint8_t { head, tail, all };

/// Applies to every level of nested lists.
struct PadOptions {
  Side side = Side::right;
  Keep keep = Keep::all;
};

}  // namespace serrate
