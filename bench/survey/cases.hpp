#pragma once

// The survey's workloads: an op, and one value of each dimension of shape that it has.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/survey/variants.hpp"

namespace bench::survey {

enum class Lengths : std::uint8_t { ones, poisson_3, poisson_30, to_127, log_normal, mostly_empty, one_huge, sorted };
enum class Layout : std::uint8_t { right, left, column };
enum class Size : std::uint8_t { second_cache, last_cache, memory };

// In the order of the enums.
inline const std::vector<std::string> kLengthNames = {"ones",       "poisson_3",    "poisson_30", "to_127",
                                                      "log_normal", "mostly_empty", "one_huge",   "sorted"};
inline const std::vector<std::string> kLayoutNames = {"right", "left", "column"};
inline const std::vector<std::string> kSizeNames = {"l2", "l3", "memory"};
inline const Integers kColumns = {1, 2, 3, 4, 7, 16, 64, 100, 512};  // 1 gives 1-D values
inline const std::vector<Type> kTypes = {Type::f16, Type::f32, Type::f64, Type::i32, Type::i64};

// A dimension that the op does not have is empty.
struct Case {
  std::string op;
  Variant variant;
  std::optional<Lengths> lengths;
  std::optional<std::int64_t> columns;
  std::optional<Layout> layout;
  std::optional<Type> type;
  std::optional<Type> index_type;  // of the offsets and indices
  Size size = Size::second_cache;

  // Such as jagged_sum/poisson_3/3/left/double/index32/l2.
  std::string name() const;
};

// Each op is as likely as any other, and so is each value of a dimension that the op takes.
std::vector<Case> drawn_cases(std::int64_t count, std::uint64_t seed, const std::vector<Op>& among);

// Throws unless drawn_cases could give that name.
Case case_named(const std::string& name, const std::vector<Op>& among);

inline constexpr std::int64_t kSecondCacheBytes = 256 << 10;

// The case's call, with arguments of about that many bytes in all. Its arrays are abridged.
Call call_of(const Case& of, std::int64_t bytes);

}  // namespace bench::survey
