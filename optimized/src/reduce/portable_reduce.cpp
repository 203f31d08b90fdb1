#include <cmath>

#include "elementwise/convert.hpp"
#include "lists/portable_walk.hpp"
#include "reduce/reduction.hpp"

namespace serrate::detail {

struct Reducing {
  static constexpr bool kEachPiece = false;

  explicit Reducing(const Reduction& job)
      : lists(job.lists), out(job.operand[0]), x(job.operand[1]), op(job.op), empty(job.empty) {}

  // Returns false for a list with rows.
  SERRATE_INLINE bool finish_empty(std::byte* to, const Piece& piece) const {
    if (piece.begin < piece.end) return false;
    if (out.dtype == DType::boolean) {
      write(to, static_cast<std::uint8_t>(empty));
    } else if (out.dtype == DType::f16 || out.dtype == DType::bf16) {
      write(to, static_cast<std::uint16_t>(empty));
    } else if (out.dtype == DType::f32 || out.dtype == DType::i32) {
      write(to, static_cast<std::uint32_t>(empty));
    } else {
      write(to, empty);
    }
    return true;
  }

  Lists lists;
  ListOperand out, x;
  Reduce op;
  std::uint64_t empty;
};

template <class T>
struct Summing : Reducing {
  static constexpr bool kFloating = std::is_floating_point_v<Summed<T>>;
  using Partial = std::conditional_t<kFloating, Summed<T>, std::uint64_t>;

  explicit Summing(const Reduction& job)
      : Reducing(job), terms_per_row(job.terms_per_row), indices(job.indices), table(job.table), weights(job.weights) {}

  static SERRATE_INLINE Partial join(Partial earlier, Partial later) { return earlier + later; }

  SERRATE_INLINE Partial fold(const Steps& at, const Piece& piece) const {
    Partial sum = 0;
    if constexpr (kFloating) {
      if (indices.data != nullptr || weights.data != nullptr) {
        for (std::int64_t row = piece.begin; row < piece.end; ++row) {
          const std::int64_t offset = indices.data != nullptr ? table.offset(indices[row]) : row * x.per_row;
          const Partial weight = weights.data != nullptr ? convert<Partial>(read<T>(weights.at(0, 0, row))) : 1;
          sum = std::fma(weight, convert<Partial>(read<T>(x.data + at[1] + offset)), sum);
        }
        return sum;
      }
    }
    for_each_element<T>(x.at(at[1], piece.list, piece.begin), x.per_row, piece.end - piece.begin,
                        [&](std::int64_t, T element) { sum += convert<Partial>(element); });
    return sum;
  }

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, Partial /*before*/, Partial sum) const {
    std::byte* to = out.at(at[0], piece.list, 0);
    if (finish_empty(to, piece)) return;
    const auto terms = static_cast<Partial>(lists.length(piece.list) * terms_per_row);
    if constexpr (kFloating) {
      if (op == Reduce::mean) sum /= terms;
      if (out.dtype == DType::f16) return write(to, convert<half>(sum));
      if (out.dtype == DType::bf16) return write(to, convert<bfloat16>(sum));
    } else if (op != Reduce::sum) {
      return write<bool>(to, op == Reduce::any ? sum > 0 : sum == terms);
    }
    write(to, sum);
  }

  std::int64_t terms_per_row;
  Entries indices;
  Axis table;
  ListOperand weights;
};

template <class T>
struct Choosing : Reducing {
  struct Partial {
    Computed<T> value;
    std::int64_t rows_through;  // the chosen row + 1, or 0 for none
  };

  using Reducing::Reducing;

  SERRATE_INLINE Partial join(Partial earlier, Partial later) const {
    const bool beaten = !(finds_least(op) ? later.value >= earlier.value : later.value <= earlier.value);
    return earlier.rows_through == 0 || (beaten && earlier.value == earlier.value) ? later : earlier;
  }

  SERRATE_INLINE Partial fold(const Steps& at, const Piece& piece) const {
    Partial best{};
    for_each_element<T>(x.at(at[1], piece.list, piece.begin), x.per_row, piece.end - piece.begin,
                        [&](std::int64_t i, T element) {
                          best = join(best, {static_cast<Computed<T>>(element), piece.begin + i + 1});
                        });
    return best;
  }

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, Partial /*before*/, Partial best) const {
    std::byte* to = out.at(at[0], piece.list, 0);
    if (finish_empty(to, piece)) return;
    finds_position(op) ? write(to, best.rows_through - 1 - piece.begin) : write(to, static_cast<T>(best.value));
  }
};

void portable_reduce(Exec exec, const Reduction& job) {
  const DType dtype = job.operand[1].dtype;
  if (finds_extreme(job.op))
    return with_Arithmetic(dtype, [&]<class T>(T) { fold_portably(exec, job, Choosing<T>(job)); });
  with_Summable(dtype, [&]<class T>(T) { fold_portably(exec, job, Summing<T>(job)); });
}

}  // namespace serrate::detail
