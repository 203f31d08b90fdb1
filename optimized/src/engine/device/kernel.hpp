#pragma once

// The one portable kernel of the elementwise, gather and jagged ops: each thread loads packets of its inputs, applies
// a formula and stores a packet. Gathers and jagged ops add a Locator, which finds some operands' elements from a key.

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <serrate/detail/math/scalar_lanes.hpp>
#include "engine/core/dtypes.hpp"
#include "engine/device/grid.hpp"
#include "engine/device/packet.hpp"

namespace serrate::detail {

struct Found {
  enum State : std::uint8_t {
    present,
    absent,   // the located inputs count as their scalars
    skipped,  // nothing is written
  } state;
  Steps offset;  // added to those of the located operands
};

// A Locator's Cursor lives as long as a thread, which takes kPackets packets. It lets them share a search, and its
// origin is added to all their offsets. This is the base of those that need neither.
struct StatelessLocator {
  static constexpr int kPackets = 1;
  struct Cursor {
    Steps origin;
  };
  static SERRATE_INLINE Cursor start() { return {}; }
};

// kLocated has a bit for each operand that the Locator finds, the output first.
template <class Formula, class Locator, unsigned kLocated, class Out, class... In>
class Kernel {
 public:
  Kernel(const Loop& loop, const Operand* operands, const Locator& locator)
      : grid_(loop, operands, kOperands, kLanes), locator_(locator) {
    std::copy_n(operands, kOperands, operand_);
  }

  std::int64_t threads() const { return (grid_.packets() + kGroup - 1) / kGroup * kWarp; }

  // The threads of a warp take consecutive packets, so their accesses coalesce.
  SERRATE_INLINE void operator()(std::int64_t thread) const {
    typename Locator::Cursor cursor = locator_.start();
    std::int64_t packet = thread / kWarp * kGroup + thread % kWarp;
    SERRATE_NO_UNROLL
    for (int turn = 0; turn < Locator::kPackets && grid_.has(packet); ++turn, packet += kWarp) {
      Place place = grid_.place<kLanes>(packet);
      place.at.advance(cursor.origin, 1);
      if (place.lanes != 0) process(place, cursor, std::index_sequence_for<In...>(), Packet<In, kLanes>()...);
    }
  }

 private:
  static constexpr int kOperands = 1 + sizeof...(In);
  // A float among 16-bit operands is a scalar, which is never loaded.
  static constexpr std::size_t kWidest = kIsShortFloat<Out> ? sizeof(Out) : std::max({sizeof(Out), sizeof(In)...});
  static constexpr int kLanes = kPacketBytes / static_cast<int>(kWidest);
  static constexpr int kGroup = kWarp * Locator::kPackets;

  static SERRATE_INLINE constexpr bool is_located(int operand) { return (kLocated >> operand & 1U) != 0; }

  template <class T>
  static SERRATE_INLINE auto widen(T element) {
    if constexpr (std::is_same_v<T, Flag>) {
      return element != Flag{};
    } else {
      return scalar::Lanes<Computed<T>>(static_cast<Computed<T>>(element));
    }
  }

  template <class Result>
  static SERRATE_INLINE Out narrow(Result result) {
    if constexpr (std::is_same_v<Result, bool>) {
      return static_cast<Out>(result);
    } else {
      return static_cast<Out>(result.value);
    }
  }

  static SERRATE_INLINE Packet<Out, kLanes> apply(const Packet<In, kLanes>&... in) {
    Packet<Out, kLanes> out;
    SERRATE_UNROLL
    for (int i = 0; i < kLanes; ++i) out.lane[i] = narrow(Formula::apply(widen(in.lane[i])...));
    return out;
  }

  template <std::size_t... I>
  SERRATE_INLINE void process(Place place, typename Locator::Cursor& cursor, std::index_sequence<I...> inputs,
                              Packet<In, kLanes>... in) const {
    const Steps& stride = grid_.lane_stride();
    unsigned located_lanes = place.lanes;
    if constexpr (kLocated != 0) {
      if (stride[kKey] != 0) return process_by_lane(place, cursor, inputs, in...);
      reach(Branch::packet_one_key);
      const Found found = locator_(cursor, place.at[kKey]);
      if (found.state == Found::skipped) return;
      if (found.state == Found::absent) located_lanes = 0;
      SERRATE_UNROLL
      for (int i = 0; i < kOperands; ++i) place.at[i] += is_located(i) ? found.offset[i] : 0;
    }
    (in.load(operand_[I + 1], place.at[I + 1], stride[I + 1], is_located(I + 1) ? located_lanes : place.lanes), ...);
    apply(in...).store(operand_[0], place.at[0], stride[0], place.lanes);
  }

  template <int kOperand, class Elements>
  SERRATE_INLINE void load_unless_located(Elements& packet, const Place& place) const {
    if (!is_located(kOperand))
      packet.load(operand_[kOperand], place.at[kOperand], grid_.lane_stride()[kOperand], place.lanes);
  }

  // All loads come before any store, so that they are in flight together.
  template <std::size_t... I>
  SERRATE_INLINE void process_by_lane(Place place, typename Locator::Cursor& cursor,
                                      std::index_sequence<I...> /*inputs*/, Packet<In, kLanes>... in) const {
    reach(Branch::packet_key_per_lane);
    const Steps& stride = grid_.lane_stride();
    std::int64_t target[kLanes];
    SERRATE_UNROLL
    for (int i = 0; i < kLanes; ++i) {
      Found found{Found::skipped, {}};
      if ((place.lanes >> i & 1U) != 0) found = locator_(cursor, place.at[kKey] + i * stride[kKey]);
      if (found.state == Found::skipped) place.lanes &= ~(1U << i);
      found.offset.advance(stride, i);
      found.offset.advance(place.at, 1);
      target[i] = found.offset[0];
      ((in.lane[i] = is_located(I + 1) && found.state == Found::present
                         ? in.element(operand_[I + 1], found.offset[I + 1])
                         : in.scalar(operand_[I + 1])),
       ...);
    }
    if (place.lanes == 0) return;
    (load_unless_located<I + 1>(in, place), ...);
    const Packet<Out, kLanes> out = apply(in...);
    if constexpr (is_located(0)) {
      SERRATE_UNROLL
      for (int i = 0; i < kLanes; ++i) {
        if ((place.lanes >> i & 1U) != 0) *reinterpret_cast<Out*>(operand_[0].data + target[i]) = out.lane[i];
      }
    } else {
      out.store(operand_[0], place.at[0], stride[0], place.lanes);
    }
  }

  Grid grid_;
  Operand operand_[kOperands];
  Locator locator_;
};

}  // namespace serrate::detail
