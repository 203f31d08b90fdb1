// Dot products. Where a row is contiguous, a few neighbouring lanes share its packets.

#include <bit>
#include <cmath>

#include "engine/device/elements.hpp"
#include "engine/device/packet.hpp"
#include "engine/device/row_lists.hpp"
#include "engine/device/team.hpp"
#include "ops/products/products.hpp"

namespace serrate::detail {

template <class T>
class Dot {
  using A = Computed<T>;
  static constexpr int kPerPacket = kPacketBytes / sizeof(T);
  static constexpr int kInFlight = 4;
  static constexpr int kMostUnits = 1024;

 public:
  static constexpr int kLanes = 128;
  using Lane = NoLaneState;

  struct Shared {
    RowLists<kMostUnits> lists;
    A shares[kLanes];
  };

  explicit Dot(const Product& job)
      : job_(job), shift_(sharing_shift(job)), tiles_(job.lists, std::max(kMostUnits >> shift_, 32)) {}

  std::int64_t teams() const { return tiles_.count(); }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    const Tile tile = shared.lists.find(team, tiles_, kLanes);
    const int sharers = 1 << shift_;
    for (int first = 0; first < tile.rows; first += kLanes >> shift_) {
      const int rows = lesser(tile.rows - first, kLanes >> shift_);
      team.phase(rows << shift_, [&](int lane) {
        const int row = first + (lane >> shift_);
        shared.shares[lane] =
            share(shared.lists.list_of(tile, row), tile.first_row + row, lane & (sharers - 1), sharers);
      });
      team.phase(rows, [&](int row) {
        A sum = shared.shares[row << shift_];
        for (int i = 1; i < sharers; ++i) sum += shared.shares[(row << shift_) + i];
        write_sum<T>(job_.out.at(0, tile.first_row + first + row, 0), job_.out_dtype, sum);
      });
    }
  }

  static void run_plainly(Exec exec, const Product& job) {
    for_each_row(exec, job.name, job.lists, 16 * job.a_columns + 16, [job](std::int64_t list, std::int64_t row) {
      const std::byte* a = job.a.data + job.offset_of_row(row);
      A sum = nothing(job);
      for (std::int64_t k = 0; k < job.a_columns; ++k)
        sum += convert<A>(read<T>(a + k * job.a.across)) * convert<A>(read<T>(job.b.at(list, k, 0)));
      write_sum<T>(job.out.at(0, row, 0), job.out_dtype, sum);
    });
  }

 private:
  // Two lanes fill a sector, and more are needed only if a lane has more packets than it can have under way.
  static int sharing_shift(const Product& job) {
    const auto packets = static_cast<std::uint64_t>(parts_of<std::int64_t>(job.a_columns, kPerPacket));
    if (job.a.across != sizeof(T) || packets < 2) return 0;
    return std::clamp(static_cast<int>(std::bit_width((packets - 1) / kInFlight)), 1, 5);
  }

  // 0 + -0 is 0, so a sum with terms starts from -0.
  static SERRATE_INLINE A nothing(const Product& job) { return job.a_columns > 0 ? -A{0} : A{0}; }

  // The products of every `sharers`th packet.
  SERRATE_INLINE A share(std::int64_t list, std::int64_t row, int sharer, int sharers) const {
    const Operand a{job_.a.data + job_.offset_of_row(row), 0, sizeof(T)}, b{job_.b.at(list, 0, 0), 0, sizeof(T)};
    const int step = sharers * kPerPacket;
    A sum = nothing(job_);
    SERRATE_NO_UNROLL
    for (std::int64_t first = sharer * kPerPacket; first < job_.a_columns; first += kInFlight * step) {
      const auto left = static_cast<int>(lesser<std::int64_t>(job_.a_columns - first, kInFlight * step));
      Packet<T, kPerPacket> of_a[kInFlight], of_b[kInFlight];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) {
        if (i * step >= left) break;
        const unsigned lanes = bits_below(lesser(left - i * step, +kPerPacket));
        of_a[i].load(a, (first + i * step) * job_.a.across, job_.a.across, lanes);
        of_b[i].load(b, (first + i * step) * job_.b.down, job_.b.down, lanes);
      }
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) {
        SERRATE_UNROLL
        for (int j = 0; j < kPerPacket; ++j) {
          if (i * step + j < left) sum = std::fma(convert<A>(of_a[i].lane[j]), convert<A>(of_b[i].lane[j]), sum);
        }
      }
    }
    return sum;
  }

  Product job_;
  int shift_;  // of the number of lanes that share a row
  ListTiles tiles_;
};

void portable_dot(Exec exec, const Product& job) {
  with_Floating(job.dtype, [&]<class T>(T) {
    if (!use_teams(exec)) return Dot<T>::run_plainly(exec, job);
    launch_teams(exec, job.name, Dot<T>(job));
  });
}

}  // namespace serrate::detail
