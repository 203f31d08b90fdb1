#pragma once

// Restructuring in two steps. Making a plan reads the lists, allocates and blocks. jagged_apply then moves any number
// of columns by it, without allocating or blocking. New offsets are int64 and start at 0.

#include <cstdint>
#include <memory>

#include <serrate/detail/allocations.hpp>
#include <serrate/detail/erase.hpp>
#include <serrate/detail/moved.hpp>
#include <serrate/detail/plan.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/detail/scalar.hpp>
#include <serrate/offsets.hpp>
#include <serrate/options.hpp>

namespace serrate {

/// New lists, and the row that each of their rows comes from. Copies are cheap and share the memory.
class Plan {
 public:
  /// No lists.
  Plan() = default;

  template <class Exec>
  Plan(const detail::PlanData& data, const detail::Allocations<Exec>& memory, std::int64_t source_rows)
      : offsets_(detail::offsets_of(data.lists, memory.views[0])),
        data_(data),
        memory_(std::make_shared<const decltype(memory.views)>(memory.views)) {
    data_.lists = detail::level_of(offsets_);
    data_.source_rows = source_rows;
  }

  /// Moving copies, so that the original still owns the memory that it points to.
  Plan(const Plan&) = default;
  Plan& operator=(const Plan&) = default;

  const Offsets& offsets() const& { return offsets_; }
  Offsets offsets() const&& { return offsets_; }

  /// Writes the source row of each new row into the first offsets().total() of `out`, as 32- or 64-bit integers.
  template <detail::Instance Exec, detail::AnyView Out>
  void rows(const Exec& exec, const Out& out) const {
    const detail::Region region("Plan::rows");
    detail::plan_rows(detail::erase_exec(exec), data_, detail::index_output<Exec>(out));
  }

  operator const detail::PlanData&() const { return data_; }

 private:
  Offsets offsets_;
  detail::PlanData data_ = {
      .lists = detail::kNoLists, .sources = nullptr, .runs = true, .source_first = 0, .source_last = 0};
  std::shared_ptr<const void> memory_;
};

/// Keeps the elements whose entry in the mask [N] is true. Lists that lose them all stay, empty.
template <detail::Instance Exec, detail::AnyView Mask>
Plan jagged_filter(const Exec& exec, const Offsets& lists, const Mask& mask) {
  const detail::Region region("jagged_filter");
  detail::Allocations<Exec> memory{exec, "jagged_filter"};
  return {detail::filter_plan(detail::erase_exec(exec), detail::level_of(lists), detail::mask_input<Exec>(mask),
                              memory.allocate()),
          memory, detail::level_of(lists).rows};
}

/// x[mask]: keeps the rows whose entry in the mask [N] is true, as one list.
template <detail::Instance Exec, detail::AnyView Mask>
Plan filter(const Exec& exec, const Mask& mask) {
  const detail::Region region("filter");
  detail::Allocations<Exec> memory{exec, "filter"};
  return {detail::dense_filter_plan(detail::erase_exec(exec), detail::mask_input<Exec>(mask), memory.allocate()),
          memory, static_cast<std::int64_t>(mask.extent(0))};
}

/// Chooses whole lists, by indices, which may repeat, or by a bool mask [B].
template <detail::Instance Exec, detail::AnyView Choice>
Plan jagged_select(const Exec& exec, const Offsets& lists, const Choice& choice, Bounds bounds = Bounds::check) {
  static_assert(!detail::is_floating(detail::dtype_of<Choice>),
                "serrate: lists are chosen by integer indices, or by a bool mask");
  static_assert(detail::dtype_of<Choice> != detail::DType::u8,
                "serrate: uint8 could be indices or a mask, so cast it to int or to bool");
  const detail::Region region("jagged_select");
  detail::Allocations<Exec> memory{exec, "jagged_select"};
  return {detail::select_plan(detail::erase_exec(exec), detail::level_of(lists), detail::input<Exec>(choice), bounds,
                              memory.allocate()),
          memory, detail::level_of(lists).rows};
}

namespace detail {

template <class Exec, class Start>
Plan window(const Exec& exec, const char* op, const Offsets& lists, const Start& start, std::int64_t length) {
  const Region region(op);
  Tensor starts;
  if constexpr (AnyView<Start>) {
    starts = index_input<Exec>(start);
  } else {
    starts = scalar_tensor(DType::i64, scalar_bits<DType::i64>(op, start));
  }
  Allocations<Exec> memory{exec, op};
  return {window_plan(erase_exec(exec), op, level_of(lists), starts, length, memory.allocate()), memory,
          level_of(lists).rows};
}

}  // namespace detail

/// Keeps what each list has of the `length` positions from `start` on. `start` is an integer or a View of one per
/// list, and a negative one counts from the list's end.
template <detail::Instance Exec, detail::ViewOrScalar Start>
Plan jagged_window(const Exec& exec, const Offsets& lists, const Start& start, std::int64_t length) {
  return detail::window(exec, "jagged_window", lists, start, length);
}

/// Keeps at most the first `length` elements of each list.
template <detail::Instance Exec>
Plan jagged_head(const Exec& exec, const Offsets& lists, std::int64_t length) {
  return detail::window(exec, "jagged_head", lists, 0, length);
}

/// Keeps at most the last `length` elements of each list.
template <detail::Instance Exec>
Plan jagged_tail(const Exec& exec, const Offsets& lists, std::int64_t length) {
  return detail::window(exec, "jagged_tail", lists, length < 0 ? 0 : -length, length);
}

/// Keeps at most the k largest or least of each list's values [N], in the order of jagged_sort.
template <detail::Instance Exec, detail::AnyView Values>
Plan jagged_top_k(const Exec& exec, const Values& values, const Offsets& lists, std::int64_t k,
                  TopKOptions options = {}) {
  detail::require_Sortable<Values>();
  const detail::Region region("jagged_top_k");
  detail::Allocations<Exec> memory{exec, "jagged_top_k"};
  return {detail::top_k_plan(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists), k, options,
                             memory.allocate()),
          memory, detail::level_of(lists).rows};
}

/// Keeps the first row with each value of each list, in ascending order of the values [N]: [[3, 1, 3], [2]] gives
/// [[1, 3], [2]]. Both zeros are one value, and so are all NaNs.
template <detail::Instance Exec, detail::AnyView Values>
Plan jagged_unique(const Exec& exec, const Values& values, const Offsets& lists) {
  detail::require_Sortable<Values>();
  const detail::Region region("jagged_unique");
  detail::Allocations<Exec> memory{exec, "jagged_unique"};
  return {detail::unique_plan(detail::erase_exec(exec), detail::input<Exec>(values), detail::level_of(lists),
                              memory.allocate()),
          memory, detail::level_of(lists).rows};
}

/// Makes `count` lists. List k has the rows whose key is k, in their order: [2, 0, 2] gives the rows [[1], [], [0, 2]].
/// A key outside [0, count) throws.
template <detail::Instance Exec, detail::AnyView Keys>
Plan group_by_key(const Exec& exec, const Keys& keys, std::int64_t count) {
  const detail::Region region("group_by_key");
  detail::Allocations<Exec> memory{exec, "group_by_key"};
  return {
      detail::group_plan(detail::erase_exec(exec), nullptr, detail::index_input<Exec>(keys), count, memory.allocate()),
      memory, static_cast<std::int64_t>(keys.extent(0))};
}

/// The same over the rows of the lists, whose `entries` [N] are the keys. It transposes a sparse matrix of `count`
/// columns: apply it to the matrix's values, and to jagged_list_index for the new entries.
template <detail::Instance Exec, detail::AnyView Entries>
Plan jagged_transpose(const Exec& exec, const Offsets& lists, const Entries& entries, std::int64_t count) {
  const detail::Region region("jagged_transpose");
  detail::Allocations<Exec> memory{exec, "jagged_transpose"};
  return {detail::group_plan(detail::erase_exec(exec), &detail::level_of(lists), detail::index_input<Exec>(entries),
                             count, memory.allocate()),
          memory, detail::level_of(lists).rows};
}

/// Writes the first plan.offsets().total() rows of `out` from the values [N, ...], of any type. They must have the rows
/// that the plan was made for, or if its offsets were wrapped at least those.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_apply(const Exec& exec, const Plan& plan, const Values& values, const Out& out) {
  const detail::Region region("jagged_apply");
  detail::apply_plan(detail::erase_exec(exec), plan, detail::moved_input<Exec, Out>(values),
                     detail::moved_output<Exec>(out));
}

/// The inverse of jagged_apply: adds each row of the values to the row of `out` that the plan takes it from, as
/// index_add does.
template <detail::Instance Exec, detail::AnyView Values, detail::AnyView Out>
void jagged_index_add(const Exec& exec, const Plan& plan, const Values& values, const Out& out) {
  detail::require_Arithmetic<Values>();
  detail::require_one_type<Values, Out>();
  const detail::Region region("jagged_index_add");
  detail::add_by_plan(detail::erase_exec(exec), plan, detail::input<Exec>(values), detail::output<Exec>(out));
}

/// Merges each list of lists into one: [[[1], [2, 3]], [[4]]] gives [[1, 2, 3], [4]]. The values stay where they are,
/// so the new int64 entries keep the row numbers of `inner`.
template <detail::Instance Exec>
Offsets jagged_flatten(const Exec& exec, const Offsets& outer, const Offsets& inner) {
  const detail::Region region("jagged_flatten");
  detail::Allocations<Exec> memory{exec, "jagged_flatten"};
  const detail::Level merged = detail::flattened_level(detail::erase_exec(exec), detail::level_of(outer),
                                                       detail::level_of(inner), memory.allocate());
  return detail::offsets_of(merged, memory.views[0], detail::level_of(inner).rows);
}

/// The plan that follows each list of `a` with the same list of `b`.
class Concatenation {
 public:
  /// No lists.
  Concatenation() = default;

  const Offsets& offsets() const& { return joined_; }
  Offsets offsets() const&& { return joined_; }

 private:
  Concatenation(const Offsets& joined, const Offsets& a, const Offsets& b) : joined_(joined), a_(a), b_(b) {}

  template <detail::Instance Exec>
  friend Concatenation jagged_concat(const Exec& exec, const Offsets& a, const Offsets& b);
  template <detail::Instance Exec, detail::AnyView A, detail::AnyView B, detail::AnyView Out>
  friend void jagged_apply(const Exec& exec, const Concatenation& plan, const A& a, const B& b, const Out& out);

  Offsets joined_, a_, b_;
};

/// Joins the lists one by one: [[1], [2]] and [[3, 4], []] give [[1, 3, 4], [2]].
template <detail::Instance Exec>
Concatenation jagged_concat(const Exec& exec, const Offsets& a, const Offsets& b) {
  const detail::Region region("jagged_concat");
  detail::Allocations<Exec> memory{exec, "jagged_concat"};
  const detail::Level joined =
      detail::concatenated_level(detail::erase_exec(exec), detail::level_of(a), detail::level_of(b), memory.allocate());
  return {detail::offsets_of(joined, memory.views[0]), a, b};
}

/// Writes the joined lists from the values of `a` and of `b`, of any type.
template <detail::Instance Exec, detail::AnyView A, detail::AnyView B, detail::AnyView Out>
void jagged_apply(const Exec& exec, const Concatenation& plan, const A& a, const B& b, const Out& out) {
  const detail::Region region("jagged_apply");
  detail::concatenate(detail::erase_exec(exec), detail::level_of(plan.joined_), detail::level_of(plan.a_),
                      detail::moved_input<Exec, Out>(a), detail::level_of(plan.b_), detail::moved_input<Exec, Out>(b),
                      detail::moved_output<Exec>(out));
}

/// A list of pairs per list, in lexicographic order. `first` and `second` are rows of the values, ready for take.
template <class MemorySpace>
struct Pairs {
  Offsets lists;
  Kokkos::View<const std::int64_t*, MemorySpace> first, second;
};

/// Each element with each later one of its list.
template <detail::Instance Exec>
Pairs<typename Exec::memory_space> jagged_pairs(const Exec& exec, const Offsets& lists) {
  const detail::Region region("jagged_pairs");
  detail::Allocations<Exec> memory{exec, "jagged_pairs"};
  const auto made = detail::pair_rows(detail::erase_exec(exec), detail::level_of(lists), nullptr, memory.allocate());
  return {detail::offsets_of(made.lists, memory.views[0]), memory.views[1], memory.views[2]};
}

/// Each element of a list of `a` with each element of the same list of `b`.
template <detail::Instance Exec>
Pairs<typename Exec::memory_space> jagged_cross(const Exec& exec, const Offsets& a, const Offsets& b) {
  const detail::Region region("jagged_cross");
  detail::Allocations<Exec> memory{exec, "jagged_cross"};
  const auto made =
      detail::pair_rows(detail::erase_exec(exec), detail::level_of(a), &detail::level_of(b), memory.allocate());
  return {detail::offsets_of(made.lists, memory.views[0]), memory.views[1], memory.views[2]};
}

}  // namespace serrate
