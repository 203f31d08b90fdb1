// Writes lists that are made of a few runs of rows each.

#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/host/gather_column.hpp"
#include "engine/host/rows.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/runs.hpp"
#include "engine/lists/split.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/runs.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/batch-inl.hpp"
#include "engine/host/stack-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// One strip of an input.
struct Source {
  Plane rows;
  bool packed;
  const std::byte* readable;  // as far as this
};

// Takes the runs of the output in order, and writes what of them lies in its stretch. A short run is stored as one
// vector, as a branch on its length would cost more. What spills is overwritten by the runs after it.
class RunWriter {
 public:
  HWY_INLINE RunWriter(const ListJob& job, const Strip& strip, const Stretch& stretch, bool stream)
      : out_(rows_in(job, 0, strip, 0)),
        begin_(stretch.begin),
        end_(stretch.end),
        width_(strip.width),
        size_(size_of(job.operand[0].dtype)),
        packed_(is_packed(out_)),
        stream_(stream),
        writable_(out_.data + end_ * out_.down),
        stack_(out_.down % 2 == 0 && packed_ ? out_.down / 2 : kVector) {}

  HWY_INLINE Source source(const ListJob& job, int operand, const Strip& strip, std::int64_t rows) const {
    const Plane plane = rows_in(job, operand, strip, 0);
    return {plane, packed_ && is_packed(plane), job.operand[operand].at(strip.at[operand], 0, rows)};
  }

  HWY_INLINE void start(std::int64_t row) { row_ = row; }

  // `offset` is that of the first row.
  HWY_INLINE void copy(const Source& source, std::int64_t offset, std::int64_t rows) {
    const auto [to, skipped, count] = next(rows);
    std::byte* from = source.rows.data + (offset + skipped * source.rows.down);
    if (!source.packed) return copy_strided(to, {from, source.rows.across, source.rows.down}, count);
    if (is_short(to, count) && source.readable - from >= kVector) {
      return store_bytes(Bytes(), load_bytes(Bytes(), from), to);
    }
    if (count > 0) move_bytes<kCopy>(to, from, count * out_.down, stream_);
  }

  // The source has the run in the same rows as the output, and may be read from `first_row` on.
  HWY_INLINE void reverse(const Source& source, std::int64_t first_row, std::int64_t rows) {
    std::int64_t end = row_ + rows;
    auto [to, skipped, count] = next(rows);
    if (count <= 0) return;
    const std::int64_t down = source.rows.down;
    end -= skipped;
    if (source.packed && 2 * down <= kVector && down % 2 == 0) {
      reach(Branch::reverse_narrow_rows);
      const hn::ScalableTag<std::uint16_t> pairs;
      const auto reversal = stack_.reversal();
      for (const std::int64_t step = stack_.rows; end - step >= first_row;
           end -= step, count -= step, to += step * down) {
        if (count <= 0) return;
        const std::byte* from = source.rows.data + (end - step) * down;
        if (writable_ - to < kVector || source.readable - from < kVector) break;
        fetch_later_lines<kVector>(source.rows.data + (to - out_.data));  // the lists follow each other forwards
        store_bytes(pairs, shuffled<std::uint16_t>(load_bytes(pairs, from), reversal), to);
      }
    }
    if (count > 0) copy_strided(to, {source.rows.data + (end - 1) * down, source.rows.across, -down}, count);
  }

 private:
  static constexpr std::int64_t kFewRows = 128;  // that cost less to copy one by one than to hand on

  struct Part {
    std::byte* to;
    std::int64_t skipped, count;  // the count is negative outside the stretch
  };

  HWY_INLINE bool is_packed(Plane plane) const {
    return plane.down == width_ * size_ && (width_ == 1 || plane.across == size_);
  }

  HWY_INLINE Part next(std::int64_t rows) {
    const std::int64_t from = std::max(row_, begin_);
    const Part target{out_.data + from * out_.down, from - row_, std::min(row_ + rows, end_) - from};
    row_ += rows;
    return target;
  }

  HWY_INLINE bool is_short(const std::byte* to, std::int64_t count) const {
    return static_cast<std::uint64_t>(count * out_.down) <= kVector && writable_ - to >= kVector;
  }

  HWY_INLINE void copy_strided(std::byte* to, Plane from, std::int64_t count) const {
    if (width_ == 1 && count < kFewRows) {
      return with_word(size_, [=, step = out_.down](auto word) {
        for (std::int64_t i = 0; i < count; ++i) std::memcpy(to + i * step, from.data + i * from.down, sizeof word);
      });
    }
    if (count > 0) copy_block({to, out_.across, out_.down}, from, width_, count, size_);
  }

  Plane out_;
  std::int64_t begin_, end_, width_;
  int size_;
  bool packed_, stream_;
  const std::byte* writable_;
  Stack<std::uint16_t> stack_;  // of the output's rows, two bytes to a lane
  std::int64_t row_ = 0;
};

// For short lists whose columns lie apart. It does not concatenate.
void gather_columns(Exec exec, const RunJob& job, const KeptLists& written, const Strips& strips) {
  reach(Branch::runs_by_columns);
  const int size = size_of(job.operand[0].dtype);
  const bool reverses = job.kind == RunJob::reversed;
  const std::int64_t per_row = job.operand[1].per_row;
  const std::int64_t step = reverses ? -per_row : per_row;
  for_each_stretch(exec, job.name, written, 1, 8 * strips.size(), [&](std::int64_t, const Stretch& stretch) HWY_ATTR {
    const Workspace<std::int64_t[2][kGatheredRows + 2 * kLanesOf<std::int64_t>]> workspace;
    std::int64_t* starts = (*workspace)[0];
    std::int64_t* offsets = (*workspace)[1];
    for_each_batch_of_rows(written, stretch, {kGatheredRows, kGatheredRows},
                           [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) HWY_ATTR {
                             find_starts(written, first, count, begin, end, starts);
                             const std::int64_t skipped = (begin - written[first]) * step;
                             number_lists(offsets, starts, count, step,
                                          [=, &written, sources = job.starts](std::int64_t i) HWY_ATTR {
                                            const std::int64_t list = written.number(first + i);
                                            const std::int64_t row = sources.nonnegative(list);
                                            return (reverses ? row - 1 : row) * per_row + (i == 0 ? skipped : 0);
                                          });
                             for (std::int64_t column = 0; column < strips.size(); ++column) {
                               const Steps at = strips[column].at;
                               gather_column<false>(job.operand[0].at(at[0], 0, begin), job.operand[0].per_row,
                                                    job.operand[1].data + at[1], offsets, end - begin, size);
                             }
                           });
  });
}

// `prepare(writer, strip)` gives the function that writes one list: f(writer, list, length).
template <class Prepare>
void write_lists(Exec exec, const ListJob& job, const KeptLists& written, const Strips& strips,
                 const Prepare& prepare) {
  const std::int64_t row_bytes = 2 * strips.width() * size_of(job.operand[0].dtype);
  // Streaming stores and ordinary ones to the same lines hold each other up.
  const bool has_long_runs = written.total() * row_bytes >= kShortestRaggedStream * written.size;
  const bool stream = has_long_runs && should_stream(written.total() * strips.size(), row_bytes);
  for_each_stretch(exec, job.name, written, strips.size(), row_bytes,
                   [&](std::int64_t index, const Stretch& stretch) HWY_ATTR {
                     const Strip strip = strips[index];
                     const Entries entries = written.entries;  // a copy stays in registers across the stores
                     const std::int64_t* numbers = written.numbers;
                     RunWriter writer(job, strip, stretch, stream);
                     const auto write = prepare(writer, strip);
                     std::int64_t list = stretch.first_with_rows();
                     for (std::int64_t row = entries.nonnegative(list), last = stretch.last; list < last; ++list) {
                       const std::int64_t end = entries.nonnegative(list + 1);
                       writer.start(row);
                       write(writer, numbers != nullptr ? numbers[list] : list, end - row);
                       row = end;
                     }
                     finish_stream(stream);
                   });
}

}  // namespace

void host_move_runs(Exec exec, const RunJob& job) {
  constexpr std::int64_t kShortList = 6;
  const Strips strips(job.columns, job.runs_across(0) ? job.columns.dim[0].extent : 1);
  const KeptLists written(exec, job.name, job.lists);
  const bool has_short_lists = written.total() <= kShortList * written.size;
  if (job.kind != RunJob::concatenated && strips.width() == 1 && has_short_lists) {
    gather_columns(exec, job, written, strips);
  } else if (job.kind == RunJob::from_starts) {
    write_lists(exec, job, written, strips, [&](const RunWriter& writer, const Strip& strip) HWY_ATTR {
      return [x = writer.source(job, 1, strip, job.a.last), starts = job.starts](RunWriter& out, std::int64_t list,
                                                                                 std::int64_t length)
                 HWY_ATTR { out.copy(x, starts.nonnegative(list) * x.rows.down, length); };
    });
  } else if (job.kind == RunJob::reversed) {
    write_lists(exec, job, written, strips, [&](const RunWriter& writer, const Strip& strip) HWY_ATTR {
      return [x = writer.source(job, 1, strip, job.a.last), first = job.lists.first](
                 RunWriter& out, std::int64_t /*list*/, std::int64_t length)
                 HWY_ATTR { out.reverse(x, first, length); };
    });
  } else {
    write_lists(exec, job, written, strips, [&](const RunWriter& writer, const Strip& strip) HWY_ATTR {
      return [a = writer.source(job, 1, strip, job.a.last), b = writer.source(job, 2, strip, job.b.last),
              a_starts = job.a.entries,
              b_starts = job.b.entries](RunWriter& out, std::int64_t list, std::int64_t length) HWY_ATTR {
        const std::int64_t from_a = a_starts.nonnegative(list + 1) - a_starts.nonnegative(list);
        out.copy(a, a_starts.nonnegative(list) * a.rows.down, from_a);
        out.copy(b, b_starts.nonnegative(list) * b.rows.down, length - from_a);
      };
    });
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_move_runs(Exec exec, const RunJob& job) { SERRATE_DISPATCH(host_move_runs)(exec, job); }

}  // namespace serrate::detail
#endif
