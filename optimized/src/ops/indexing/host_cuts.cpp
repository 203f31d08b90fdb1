// Finds where index_add sets a sum aside.

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/core/branches.hpp"
#include "engine/core/float_environment.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {
namespace {

// Counts the uses of each slot in a byte, which wraps after `terms` of them. From row `first` on it calls visit(row,
// index), and when the slot wraps, goes_on(row, index). Returns the next row, or -1 at an index out of range.
template <class Index, class SlotOf, class Visit, class GoesOn>
[[gnu::noinline]] std::int64_t count_uses(const Chains& chains, std::int64_t first, std::uint8_t* uses, SlotOf slot_of,
                                          Visit visit, GoesOn goes_on) {
  const auto step = static_cast<std::uint8_t>(256 / chains.terms);
  const auto extent = static_cast<std::uint64_t>(chains.axis.extent);
  const std::int64_t rows = chains.indices.extent[0], stride = chains.indices.stride[0];
  const auto* indices = reinterpret_cast<const Index*>(chains.indices.data);
#pragma GCC unroll 4
  for (std::int64_t row = first; row < rows; ++row) {
    std::int64_t index = indices[row * stride];
    if (static_cast<std::uint64_t>(index) >= extent) [[unlikely]] {
      index = chains.axis.bounded(index);
      if (!chains.axis.is_inside(index)) return -1;
    }
    visit(row, index);
    std::uint8_t& count = uses[slot_of(uses, index)];
    count += step;
    if (count == 0) [[unlikely]] {
      if (!goes_on(row, index)) return row + 1;
    }
  }
  return rows;
}

std::uint64_t hash_of(std::int64_t index, int bits) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return static_cast<std::uint64_t>(index) * kGoldenRatio >> (64 - bits);
}

// A slot for each index that occurs, in a hash table of 2^bits words. A word's first byte is the slot, and its others
// hold the index plus 1.
struct ClaimedSlots {
  static_assert(std::endian::native == std::endian::little);

  int bits;

  std::uint64_t operator()(std::uint8_t* uses, std::int64_t index) const {
    auto* words = reinterpret_cast<std::uint64_t*>(uses);
    const auto owner = static_cast<std::uint64_t>(index + 1);
    std::uint64_t place = hash_of(index, bits);
    while (words[place] != 0 && words[place] >> 8 != owner) place = (place + 1) & ((std::uint64_t{1} << bits) - 1);
    words[place] |= owner << 8;
    return 8 * place;
  }
};

// Calls visit(row, index) for each row, and then cut(number, row, index) if there is a cut.
template <class Visit, class Cut>
std::optional<Cuts> visit_and_cut(Exec exec, Scratch& scratch, const Chains& chains, Visit visit, Cut cut) {
  const std::int64_t rows = chains.indices.extent[0];
  auto* targets = scratch.take<std::int64_t>(chains.most_cuts());
  Cuts cuts{.targets = targets};
  const auto count_from = [&](std::int64_t first, std::int64_t slots, auto slot_of, auto goes_on) {
    Scratch own(exec, chains.op);
    auto* uses = own.take<std::uint8_t>(slots);
    std::fill_n(uses, slots, 0);
    if (size_of(chains.indices.dtype) == 8)
      return count_uses<std::int64_t>(chains, first, uses, slot_of, visit, goes_on);
    return count_uses<std::int32_t>(chains, first, uses, slot_of, visit, goes_on);
  };

  // A byte for each row of a large output costs as much as the additions. So the indices share the slots of a small
  // table until one of those wraps, which mostly none does. An index's first chain may so be twice as long.
  std::int64_t next = 0;
  if (const int bits = static_cast<int>(std::bit_width<std::uint64_t>(2 * chains.most_cuts()));
      chains.axis.extent > std::int64_t{4} << bits) {
    const auto hashed = [bits](std::uint8_t* /*uses*/, std::int64_t index) { return hash_of(index, bits); };
    next = count_from(0, std::int64_t{1} << bits, hashed, [](std::int64_t, std::int64_t) { return false; });
  }
  if (next >= 0 && next < rows) {
    const auto note_cut = [&](std::int64_t row, std::int64_t index) {
      cut(cuts.count, row, index);
      targets[cuts.count++] = index;
      return true;
    };
    constexpr std::int64_t kMostBytesPerRow = 64;
    if (chains.axis.extent / kMostBytesPerRow <= rows) {
      next = count_from(
          next, chains.axis.extent, [](std::uint8_t* /*uses*/, std::int64_t index) { return index; }, note_cut);
    } else {
      const ClaimedSlots claimed{static_cast<int>(std::bit_width<std::uint64_t>(2 * rows))};
      next = count_from(next, std::int64_t{8} << claimed.bits, claimed, note_cut);
    }
  }
  if (cuts.count > 0) reach(Branch::sums_set_aside);
  return next < 0 ? std::nullopt : std::optional(cuts);
}

// As 0 + -0 is 0.
template <class A>
A emptied(std::byte* sum) {
  return std::exchange(*reinterpret_cast<A*>(sum), -A{0});
}

template <class A>
std::optional<Cuts> add_and_cut_as(Exec exec, Scratch& scratch, const Chains& chains, const ListOperand& out,
                                   const ListOperand& values, A* aside) {
  const auto add = [sums = out.data, per_sum = out.per_row, x = values.data, per_term = values.per_row](
                       std::int64_t row, std::int64_t index) {
    *reinterpret_cast<A*>(sums + index * per_sum) += *reinterpret_cast<const A*>(x + row * per_term);
  };
  const QuietFloats quiet;
  return visit_and_cut(exec, scratch, chains, add, [&](std::int64_t cut, std::int64_t /*row*/, std::int64_t index) {
    aside[cut] = emptied<A>(out.at(0, 0, index));
  });
}

}  // namespace

std::optional<Cuts> find_cuts(Exec exec, Scratch& scratch, const Chains& chains) {
  auto* rows = scratch.take<std::int64_t>(chains.most_cuts());
  auto cuts = visit_and_cut(
      exec, scratch, chains, [](std::int64_t, std::int64_t) {},
      [rows](std::int64_t cut, std::int64_t row, std::int64_t /*index*/) { rows[cut] = row; });
  if (cuts) cuts->rows = rows;
  return cuts;
}

std::optional<Cuts> add_and_cut(Exec exec, Scratch& scratch, const Chains& chains, const ListOperand& out,
                                const ListOperand& values, void* aside) {
  if (out.dtype == DType::f32) return add_and_cut_as(exec, scratch, chains, out, values, static_cast<float*>(aside));
  return add_and_cut_as(exec, scratch, chains, out, values, static_cast<double*>(aside));
}

void set_aside(const IndexAdd& job, std::int64_t cut, const Steps& at, std::int64_t width) {
  const Steps& across = job.columns.dim[0].stride;
  std::byte* sum = job.operand[0].at(at[0], 0, job.cuts.targets[cut]);
  std::byte* aside = job.operand[2].at(at[2], 0, cut);
  const auto move = [&]<class A>(A) {
    for (std::int64_t c = 0; c < width; ++c)
      *reinterpret_cast<A*>(aside + c * across[2]) = emptied<A>(sum + c * across[0]);
  };
  job.operand[0].dtype == DType::f32 ? move(float{}) : move(double{});
}

}  // namespace serrate::detail
