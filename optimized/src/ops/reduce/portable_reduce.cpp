#include <cmath>

#include "engine/core/convert.hpp"
#include "engine/core/order.hpp"
#include "engine/math/scalar_lanes.hpp"
#include "engine/walk/portable_walk.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {

namespace scalar {
#include "ops/reduce/folds.inc"
}  // namespace scalar

struct Reducing {
  static constexpr Finishes kFinishes = Finishes::first_piece;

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

template <class T, class Operation>
struct Totalling : Reducing {
  static constexpr bool kFloating = std::is_floating_point_v<Summed<T>>;
  using Partial = std::conditional_t<kFloating, Summed<T>, std::uint64_t>;
  static constexpr Partial kIdentity = Operation::template kIdentity<Partial>;

  explicit Totalling(const Reduction& job)
      : Reducing(job), terms_per_row(job.terms_per_row), indices(job.indices), table(job.table), weights(job.weights) {}

  static SERRATE_INLINE Partial join(Partial earlier, Partial later) { return Operation::join(earlier, later); }

  SERRATE_INLINE Partial weight(std::int64_t row) const {
    if (weights.data == nullptr) return 1;
    const std::byte* stored = weights.at(0, 0, row);
    return kIsShortFloat<T> && weights.dtype == DType::f32 ? read<Partial>(stored) : convert<Partial>(read<T>(stored));
  }

  SERRATE_INLINE Partial fold(const Steps& at, const Piece& piece) const {
    Partial sum = kIdentity;
    if constexpr (kFloating && std::is_same_v<Operation, scalar::Addition>) {
      if (indices.data != nullptr || weights.data != nullptr) {
        for (std::int64_t row = piece.begin; row < piece.end; ++row) {
          const std::int64_t offset = indices.data != nullptr ? table.offset(indices[row]) : row * x.per_row;

          sum = std::fma(weight(row), convert<Partial>(read<T>(x.data + at[1] + offset)), sum);
        }
        return sum;
      }
    }
    for_each_element<T>(x.at(at[1], piece.list, piece.begin), x.per_row, piece.end - piece.begin,
                        [&](std::int64_t, T element) { sum = join(sum, convert<Partial>(element)); });
    return sum;
  }

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, Partial sum) const {
    std::byte* to = out.at(at[0], piece.list, 0);
    if (finish_empty(to, piece)) return;
    const auto terms = static_cast<Partial>(lists.length(piece.list) * terms_per_row);
    if constexpr (kFloating) {
      if (op == Reduce::mean) sum /= terms;
      if (out.dtype == DType::f16) return write(to, convert<half>(sum));
      if (out.dtype == DType::bf16) return write(to, convert<bfloat16>(sum));
    } else if (op == Reduce::any || op == Reduce::all) {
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

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, Partial best) const {
    std::byte* to = out.at(at[0], piece.list, 0);
    if (finish_empty(to, piece)) return;
    if (finds_position(op)) return write(to, best.rows_through - 1 - piece.begin);
    write(to, static_cast<T>(best.value));
  }
};

// Its one list has a row per run.
struct ChoosingRun {
  static constexpr Finishes kFinishes = Finishes::first_piece;

  struct Partial {
    std::int64_t key, number;
  };

  Columns runs;
  Steps along;
  const std::byte *positions, *x;
  DType dtype;
  bool least;
  std::int64_t* out;

  static SERRATE_INLINE Partial join(Partial a, Partial b) {
    return b.key < a.key || (b.key == a.key && b.number < a.number) ? b : a;
  }

  SERRATE_INLINE Partial best_of(std::int64_t run) const {
    Steps at = runs.offsets(run);
    at.advance(along, read<std::int64_t>(positions + at[BestOfRuns::kPosition]));
    const std::byte* element = x + at[BestOfRuns::kElement];
    // A NaN wins in both directions.
    const bool is_nan = dtype >= DType::f16 && order_key_at(element, dtype, false) == kNaNKey;
    return {.key = order_key_at(element, dtype, !least || is_nan), .number = at[BestOfRuns::kNumber]};
  }

  SERRATE_INLINE Partial fold(const Steps& /*at*/, const Piece& piece) const {
    Partial best = best_of(piece.begin);
    for (std::int64_t run = piece.begin + 1; run < piece.end; ++run) best = join(best, best_of(run));
    return best;
  }

  SERRATE_INLINE void finish(const Steps& /*at*/, const Piece& /*piece*/, Partial best) const { *out = best.number; }
};

namespace {

template <class T, class Operation>
void fold_as(Exec exec, const Reduction& job, Accumulation<T, Operation> /*kind*/) {
  fold_portably(exec, job, Totalling<T, Operation>(job));
}

template <class T>
void fold_as(Exec exec, const Reduction& job, Choice<T> /*kind*/) {
  fold_portably(exec, job, Choosing<T>(job));
}

}  // namespace

void portable_reduce(Exec exec, const Reduction& job) {
  scalar::with_fold(job.op, job.operand[1].dtype, [&](auto kind) { fold_as(exec, job, kind); });
}

void portable_best_of_runs(Exec exec, const BestOfRuns& job) {
  ListJob runs{.name = job.name, .lists = Lists::even(1, job.runs.size), .operand = {}, .columns = {}};
  runs.columns.merge();
  fold_portably(exec, runs,
                ChoosingRun{.runs = Columns(job.runs),
                            .along = job.along,
                            .positions = reinterpret_cast<const std::byte*>(job.positions),
                            .x = job.x.data,
                            .dtype = job.x.dtype,
                            .least = finds_least(job.op),
                            .out = job.out});
}

}  // namespace serrate::detail
