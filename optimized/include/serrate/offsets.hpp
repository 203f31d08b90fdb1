#pragma once

#include <any>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <serrate/detail/allocations.hpp>
#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/error.hpp>

namespace serrate {

class Offsets;

namespace detail {
const Level& level_of(const Offsets& lists);
// For entries that Serrate made. They go with inputs of that many rows, or else of level.last.
template <class View>
Offsets offsets_of(Level level, const View& entries, std::optional<std::int64_t> rows = {});
}  // namespace detail

/// The rows of each list, for your own kernels. It is small, and a KOKKOS_LAMBDA may capture it. It owns nothing, so
/// keep its Offsets for as long as it is used.
class Ranges {
 public:
  Ranges() = default;

  SERRATE_INLINE std::int64_t size() const { return size_; }  ///< The number of lists.
  SERRATE_INLINE std::int64_t begin(std::int64_t list) const { return entries_[list]; }
  SERRATE_INLINE std::int64_t end(std::int64_t list) const { return entries_[list + 1]; }
  SERRATE_INLINE std::int64_t length(std::int64_t list) const { return end(list) - begin(list); }

 private:
  friend class Offsets;
  explicit Ranges(const detail::Level& level) : entries_(level.entries), size_(level.size) {}

  detail::Entries entries_ = {};
  std::int64_t size_ = 0;
};

/// Where each list starts: list i is rows [entry i, entry i + 1). It is checked once, when it is made, and keeps its
/// View alive. The View must not change meanwhile: each call on the host checks its two ends, or without NDEBUG all of
/// it. Copies are cheap and share the entries.
///
/// Offsets that Serrate made refuse an input with more rows than theirs. Wrapped ones allow it.
class Offsets {
 public:
  struct Totals {
    std::int64_t first = 0, last = 0, max_length = 0;
  };

  /// No lists. Every execution space can use it.
  Offsets() = default;

  /// Wraps non-decreasing entries without a copy. They have 32 or 64 bits, and are signed or unsigned. A View without
  /// entries has no lists. Blocks.
  template <detail::Instance Exec, detail::AnyView View>
  Offsets(const Exec& exec, const View& offsets) : Offsets(checked(exec, offsets), offsets) {
    level_.is_checked_whole = SERRATE_DEBUG_CHECKS;
  }

  /// Moving copies, so that the original still owns the entries that it points to.
  Offsets(const Offsets&) = default;
  Offsets& operator=(const Offsets&) = default;

  /// Scans lengths of any integer type into new int64 entries that start at 0. Blocks.
  template <class Exec, class View>
  static Offsets from_lengths(const Exec& exec, const View& lengths) {
    static_assert(detail::may_have_rank<View>(1), "serrate: lengths must have rank 1");
    static_assert(!detail::is_floating(detail::dtype_of<View>), "serrate: lengths must be integers");
    const detail::Region region("Offsets::from_lengths");
    detail::Allocations<Exec> memory{exec, "Offsets::from_lengths"};
    const detail::Level level =
        detail::scanned_level(detail::erase_exec(exec), detail::input<Exec>(lengths), memory.allocate());
    return detail::offsets_of(level, memory.views[0]);
  }

  /// `count` lists of one length, with new int64 entries that start at 0. Blocks.
  template <detail::Instance Exec>
  static Offsets uniform(const Exec& exec, std::int64_t count, std::int64_t length) {
    const detail::Region region("Offsets::uniform");
    detail::Allocations<Exec> memory{exec, "Offsets::uniform"};
    const detail::Level level = detail::uniform_level(detail::erase_exec(exec), count, length, memory.allocate());
    return detail::offsets_of(level, memory.views[0]);
  }

  /// A list per run of equal integer keys [N]: [7, 7, 2, 7] gives the int64 entries [0, 2, 3, 4]. Blocks.
  template <detail::Instance Exec, detail::AnyView Keys>
  static Offsets from_runs(const Exec& exec, const Keys& keys) {
    const detail::Region region("Offsets::from_runs");
    detail::Allocations<Exec> memory{exec, "Offsets::from_runs"};
    const detail::Level level =
        detail::level_of_runs(detail::erase_exec(exec), detail::index_input<Exec>(keys), memory.allocate());
    return detail::offsets_of(level, memory.views[0]);
  }

  /// Wraps entries without reading them, so it never blocks. Wrong entries or totals are undefined behaviour, where the
  /// host's checks miss them.
  template <class View>
  static Offsets trusted(const View& offsets, Totals totals) {
    detail::Level level =
        detail::trusted_level(detail::erase_view(offsets), totals.first, totals.last, totals.max_length);
    level.is_checked_whole = SERRATE_DEBUG_CHECKS;
    return {level, offsets};
  }

  /// Lists [first, last), with the same row numbers and columns, and without a copy. Blocks.
  template <class Exec>
  Offsets slice(const Exec& exec, std::int64_t first, std::int64_t last) const {
    const detail::Region region("Offsets::slice");
    Offsets part = *this;
    part.level_ = detail::sliced_level(detail::erase_exec(exec), level_, first, last);
    return part;
  }

  /// The same lengths, with new int64 entries that start at 0. Blocks.
  template <detail::Instance Exec>
  Offsets rebased(const Exec& exec) const {
    const detail::Region region("Offsets::rebased");
    detail::Allocations<Exec> memory{exec, "Offsets::rebased"};
    const detail::Level level = detail::rebased_level(detail::erase_exec(exec), level_, memory.allocate());
    return detail::offsets_of(level, memory.views[0]);
  }

  Ranges ranges() const& { return Ranges(level_); }
  template <bool kOutlivesTheRanges = false>
  Ranges ranges() const&& {
    static_assert(kOutlivesTheRanges, "serrate: Ranges own nothing, so keep the Offsets in a variable first");
    return {};
  }

  std::int64_t size() const { return level_.size; }  ///< The number of lists.
  std::int64_t first() const { return level_.first; }
  std::int64_t last() const { return level_.last; }
  std::int64_t total() const { return level_.last - level_.first; }
  std::int64_t max_length() const { return level_.max_length; }

  /// The size() + 1 entries. Throws unless they are contiguous, of this type and in this memory space.
  template <class Index, class MemorySpace>
  Kokkos::View<const Index*, MemorySpace> view() const {
    constexpr detail::DType dtype = detail::find_dtype<Index>();
    static_assert(detail::is_index(dtype), "serrate: offsets must be 32- or 64-bit integers");
    if (level_.entries.data == nullptr) return Kokkos::View<Index*, MemorySpace>("serrate::Offsets::view", 1);
    if (level_.entries.dtype() != dtype || std::string_view(MemorySpace::memory_space::name()) != memory_space_) {
      throw Error(std::string("serrate::Offsets::view: the entries are ") + (level_.entries.is_unsigned ? "u" : "") +
                  (level_.entries.wide ? "int64" : "int32") + " in " + memory_space_ +
                  ", which is not the type and memory space asked for");
    }
    if (level_.size > 0 && level_.entries.step != sizeof(Index))
      throw Error("serrate::Offsets::view: the entries are not contiguous");
    // It cannot share the ownership if it names the same integers by another type, such as long long.
    const auto* same = std::any_cast<Stored<Index, typename MemorySpace::memory_space>>(view_.get());
    const auto* first = reinterpret_cast<const Index*>(level_.entries.data);
    if (same == nullptr || same->stride(0) != 1) {
      const Kokkos::View<Index*, MemorySpace> copy("serrate::Offsets::view", level_.size + 1);
      Kokkos::deep_copy(copy, Kokkos::View<const Index*, MemorySpace>(first, level_.size + 1));
      return copy;
    }
    const std::int64_t skipped = first - same->data();
    return Kokkos::subview(Kokkos::View<const Index*, MemorySpace>(*same),
                           std::pair(skipped, skipped + level_.size + 1));
  }

 private:
  friend const detail::Level& detail::level_of(const Offsets& lists);
  template <class View>
  friend Offsets detail::offsets_of(detail::Level level, const View& entries, std::optional<std::int64_t> rows);

  template <class Exec, class View>
  static detail::Level checked(const Exec& exec, const View& offsets) {
    const detail::Region region("Offsets");
    return detail::checked_level(detail::erase_exec(exec), detail::input<Exec>(offsets));
  }

  template <class Index, class MemorySpace>
  using Stored = Kokkos::View<const Index*, Kokkos::LayoutStride, MemorySpace>;

  template <class View>
  Offsets(const detail::Level& level, const View& offsets) : level_(level), memory_space_(View::memory_space::name()) {
    static_assert(detail::may_have_rank<View>(1), "serrate: offsets must have rank 1");
    static_assert(detail::is_index(detail::dtype_of<View>), "serrate: offsets must be 32- or 64-bit integers");
    using Kept = Stored<typename View::non_const_value_type, typename View::memory_space>;
    if constexpr (Kokkos::is_view_v<View>) {
      view_ = std::make_shared<const std::any>(Kept(offsets));
    } else {
      view_ = std::make_shared<const std::any>(
          Kept(Kokkos::subview(offsets.ConstDownCast(), Kokkos::ALL, 0, 0, 0, 0, 0, 0)));
    }
    level_.on_host = detail::can_reach<Kokkos::DefaultHostExecutionSpace, View>;
    level_.on_device = detail::can_reach<Kokkos::DefaultExecutionSpace, View>;
  }

  detail::Level level_ = detail::kNoLists;
  const char* memory_space_ = nullptr;
  std::shared_ptr<const std::any> view_;
};

inline const detail::Level& detail::level_of(const Offsets& lists) { return lists.level_; }

template <class View>
Offsets detail::offsets_of(Level level, const View& entries, std::optional<std::int64_t> rows) {
  level.rows = rows.value_or(level.last);
  return {level, entries};
}

/// The `lists` argument of a jagged op: one Offsets, or `{outer, inner, ...}` for lists of lists. It owns nothing.
class Nesting {
 public:
  Nesting(const Offsets& lists) : Nesting(std::span(&lists, 1)) {}
  Nesting(std::initializer_list<Offsets> levels) : Nesting(std::span(levels.begin(), levels.size())) {}
  Nesting(const std::vector<Offsets>& levels) : Nesting(std::span(levels)) {}
  Nesting(std::span<const Offsets> levels) {
    levels_.depth = static_cast<std::int64_t>(levels.size());
    for (std::size_t i = 0; i < levels.size() && i < detail::kMaxDepth; ++i)
      levels_.level[i] = detail::level_of(levels[i]);
  }

  operator const detail::Levels&() const { return levels_; }

 private:
  detail::Levels levels_;
};

/// out[b] = the length of list b, as a 32- or 64-bit integer.
template <detail::Instance Exec, detail::AnyView Out>
void jagged_lengths(const Exec& exec, const Offsets& lists, const Out& out) {
  const detail::Region region("jagged_lengths");
  detail::jagged_lengths(detail::erase_exec(exec), detail::level_of(lists), detail::index_output<Exec>(out));
}

/// Lists [first_list, last_list), which hold rows [first_row, last_row). Offsets::slice makes their Offsets.
using Part = detail::Part;

/// Splits the lists into `count` consecutive parts. Each cut is the start of a list that is nearest to an even share of
/// the elements, so a part may be empty. Blocks.
template <detail::Instance Exec>
std::vector<Part> jagged_partition(const Exec& exec, const Offsets& lists, std::int64_t count) {
  const detail::Region region("jagged_partition");
  std::vector<Part> parts(
      static_cast<std::size_t>(count < 0 || count > INT32_MAX ? 0 : count));  // the call refuses those
  detail::partition(detail::erase_exec(exec), detail::level_of(lists), parts.data(), count);
  return parts;
}

}  // namespace serrate
