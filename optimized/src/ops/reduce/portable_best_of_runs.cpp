#include "engine/core/order.hpp"
#include "engine/device/portable_pieces.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {

// Its one list has a row per run.
struct ChoosingRun {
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

void portable_best_of_runs(Exec exec, const BestOfRuns& job) {
  ListJob runs{.name = job.name, .lists = Lists::even(1, job.runs.size), .operand = {}, .columns = {}};
  runs.columns.merge();
  fold_in_pieces(exec, runs,
                 ChoosingRun{.runs = Columns(job.runs),
                             .along = job.along,
                             .positions = reinterpret_cast<const std::byte*>(job.positions),
                             .x = job.x.data,
                             .dtype = job.x.dtype,
                             .least = finds_least(job.op),
                             .out = job.out});
}

}  // namespace serrate::detail
