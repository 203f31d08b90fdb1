// Finds where index_add sets a sum aside.

#include <algorithm>
#include <bit>

#include "engine/core/branches.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {
namespace {

enum class Counted : std::uint8_t { all, stopped, bad_index };

// Counts the uses of each slot in a byte, which wraps after `terms` of them. That calls goes_on(row, index).
template <class Index, class SlotOf, class GoesOn>
Counted count_uses(const Tensor& indices, const Axis& axis, std::int64_t terms, std::uint8_t* __restrict uses,
                   SlotOf slot_of, GoesOn goes_on) {
  const auto step = static_cast<std::uint8_t>(256 / terms);
  const auto extent = static_cast<std::uint64_t>(axis.extent);
  const auto* next = reinterpret_cast<const Index*>(indices.data);
#pragma GCC unroll 4
  for (std::int64_t row = 0, rows = indices.extent[0], stride = indices.stride[0]; row < rows; ++row) {
    std::int64_t index = next[row * stride];
    if (static_cast<std::uint64_t>(index) >= extent) [[unlikely]] {
      index = axis.bounded(index);
      if (!axis.is_inside(index)) return Counted::bad_index;
    }
    if ((uses[slot_of(index)] += step) == 0) [[unlikely]] {
      if (!goes_on(row, index)) return Counted::stopped;
    }
  }
  return Counted::all;
}

}  // namespace

std::optional<Cuts> find_cuts(Exec exec, const char* op, Scratch& scratch, const Tensor& indices, const Axis& axis,
                              std::int64_t terms) {
  const std::int64_t most = indices.extent[0] / terms;
  auto* rows = scratch.take<std::int64_t>(2 * most);
  Cuts cuts{.rows = rows, .targets = rows + most};
  const auto count_in = [&](std::int64_t slots, auto slot_of, auto goes_on) {
    Scratch own(exec, op);
    auto* uses = own.take<std::uint8_t>(slots);
    std::fill_n(uses, slots, 0);
    if (size_of(indices.dtype) == 8) return count_uses<std::int64_t>(indices, axis, terms, uses, slot_of, goes_on);
    return count_uses<std::int32_t>(indices, axis, terms, uses, slot_of, goes_on);
  };

  // A byte for each row of a large output costs more than the additions. A small table of shared slots mostly shows
  // that no index is common.
  const int bits = static_cast<int>(std::bit_width<std::uint64_t>(4 * most));
  if (axis.extent > std::int64_t{4} << bits) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const auto hashed = [bits](std::uint64_t index) { return index * kGoldenRatio >> (64 - bits); };
    const Counted shared = count_in(std::int64_t{1} << bits, hashed, [](std::int64_t, std::int64_t) { return false; });
    if (shared != Counted::stopped) return shared == Counted::all ? std::optional(cuts) : std::nullopt;
  }
  const auto note_cut = [&](std::int64_t row, std::int64_t index) {
    rows[cuts.count] = row;
    rows[most + cuts.count++] = index;
    return true;
  };
  if (count_in(axis.extent, [](std::int64_t index) { return index; }, note_cut) == Counted::bad_index)
    return std::nullopt;
  if (cuts.count > 0) reach(Branch::sums_set_aside);
  return cuts;
}

void set_aside(const IndexAdd& job, std::int64_t cut, const Steps& at, std::int64_t width) {
  const Steps& across = job.columns.dim[0].stride;
  std::byte* sum = job.operand[0].at(at[0], 0, job.cuts.targets[cut]);
  std::byte* aside = job.operand[2].at(at[2], 0, cut);
  const auto move = [&]<class A>(A nothing) {
    for (std::int64_t c = 0; c < width; ++c)
      *reinterpret_cast<A*>(aside + c * across[2]) = std::exchange(*reinterpret_cast<A*>(sum + c * across[0]), nothing);
  };
  // As 0 + -0 is 0.
  if (job.operand[0].dtype == DType::f32) return move(-0.0F);
  move(-0.0);
}

}  // namespace serrate::detail
