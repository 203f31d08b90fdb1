// Writes lists that are made of a few runs of rows each.

#include "core/simd.hpp"

#include <algorithm>

#include "jagged/plan.hpp"
#include "lists/host_walk.hpp"
#include "restructure/steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "restructure/host_runs.cpp"
#include <hwy/foreach_target.h>

#include "host/bytes-inl.hpp"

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
      : out_(rows_in(job, 0, strip, 0, 0)),
        per_list_(job.operand[0].per_list),
        begin_(stretch.begin),
        end_(stretch.end),
        width_(strip.width),
        size_(size_of(job.operand[0].dtype)),
        packed_(is_packed(out_)),
        stream_(stream),
        writable_(per_list_ == 0 ? out_.data + end_ * out_.down : out_.data),
        ones_(repeated(1, size_)) {}

  HWY_INLINE Source source(const ListJob& job, int operand, const Strip& strip, std::int64_t lists,
                           std::int64_t rows) const {
    const Plane plane = rows_in(job, operand, strip, 0, 0);
    return {plane, packed_ && is_packed(plane), job.operand[operand].at(strip.at[operand], lists, rows)};
  }

  HWY_INLINE void start(std::int64_t list, std::int64_t row) {
    origin_ = out_.data + list * per_list_;
    row_ = row;
  }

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

  HWY_INLINE void repeat(const Source& source, std::int64_t offset, std::int64_t rows) {
    if (width_ == 1) {
      std::uint64_t element = 0;
      move_under_two_pieces<kCopy, 8>(reinterpret_cast<std::byte*>(&element), source.rows.data + offset, size_);
      return fill(element, rows);
    }
    const auto [to, skipped, count] = next(rows);
    copy_strided(to, {source.rows.data + offset, source.rows.across, 0}, count);
  }

  HWY_INLINE void fill(std::uint64_t element, std::int64_t rows) {
    const auto [to, skipped, count] = next(rows);
    if (!packed_) return fill_strided(to, element, count);
    const hn::ScalableTag<std::uint64_t> words;
    if (is_short(to, count)) return store_bytes(words, hn::Set(words, element * ones_), to);
    if (count > 0) move_bytes<kFill>(to, Pattern(element * ones_, 8).bytes, count * out_.down, stream_);
  }

 private:
  struct Target {
    std::byte* to;
    std::int64_t skipped, count;  // the count is negative outside the stretch
  };

  HWY_INLINE bool is_packed(Plane plane) const {
    return plane.down == width_ * size_ && (width_ == 1 || plane.across == size_);
  }

  HWY_INLINE Target next(std::int64_t rows) {
    const std::int64_t from = std::max(row_, begin_);
    const Target target{origin_ + from * out_.down, from - row_, std::min(row_ + rows, end_) - from};
    row_ += rows;
    return target;
  }

  HWY_INLINE bool is_short(const std::byte* to, std::int64_t count) const {
    return static_cast<std::uint64_t>(count * out_.down) <= kVector && writable_ - to >= kVector;
  }

  HWY_INLINE void copy_strided(std::byte* to, Plane from, std::int64_t count) const {
    if (count > 0) copy_block({to, out_.across, out_.down}, from, width_, count, size_);
  }

  HWY_INLINE void fill_strided(std::byte* to, std::uint64_t element, std::int64_t count) const {
    copy_strided(to, {reinterpret_cast<std::byte*>(&element), 0, 0}, count);
  }

  Plane out_;
  std::int64_t per_list_, begin_, end_, width_;
  int size_;
  bool packed_, stream_;
  const std::byte* writable_;
  std::uint64_t ones_;
  std::byte* origin_ = nullptr;
  std::int64_t row_ = 0;
};

// `prepare(writer, strip)` gives the function that writes one list: f(writer, list, length).
template <class Prepare>
void write_lists(Exec exec, const ListJob& job, const Prepare& prepare) {
  const bool across = job.columns.size > 1 && job.columns.dim[0].stride[0] < job.operand[0].per_row;
  const Strips strips(job.columns, across ? job.columns.dim[0].extent : 1);
  const std::int64_t row_bytes = 2 * strips.width() * size_of(job.operand[0].dtype);
  const bool stream = should_stream(job.lists.total() * strips.size(), row_bytes);
  for_each_stretch(exec, job.name, job.lists, strips.size(), row_bytes,
                   [&](std::int64_t index, const Stretch& stretch) HWY_ATTR {
                     const Strip strip = strips[index];
                     const Lists lists = job.lists;  // a copy stays in registers across the stores
                     RunWriter writer(job, strip, stretch, stream);
                     const auto write = prepare(writer, strip);
                     for (std::int64_t list = stretch.first_with_rows(), last = stretch.last; list < last; ++list) {
                       const std::int64_t row = lists[list];
                       writer.start(list, row);
                       write(writer, list, lists[list + 1] - row);
                     }
                     finish_stream(stream);
                   });
}

}  // namespace

void host_move_runs(Exec exec, const RunJob& job) {
  if (job.kind == RunJob::from_starts) {
    write_lists(exec, job, [&](const RunWriter& writer, const Strip& strip) HWY_ATTR {
      return [x = writer.source(job, 1, strip, 0, job.a.last), starts = job.starts](RunWriter& out, std::int64_t list,
                                                                                    std::int64_t length)
                 HWY_ATTR { out.copy(x, starts[list] * x.rows.down, length); };
    });
  } else if (job.kind == RunJob::concatenated) {
    write_lists(exec, job, [&](const RunWriter& writer, const Strip& strip) HWY_ATTR {
      return [a = writer.source(job, 1, strip, 0, job.a.last), b = writer.source(job, 2, strip, 0, job.b.last),
              a_starts = job.a.entries,
              b_starts = job.b.entries](RunWriter& out, std::int64_t list, std::int64_t length) HWY_ATTR {
        const std::int64_t from_a = a_starts[list + 1] - a_starts[list];
        out.copy(a, a_starts[list] * a.rows.down, from_a);
        out.copy(b, b_starts[list] * b.rows.down, length - from_a);
      };
    });
  } else {
    write_lists(exec, job, [&](const RunWriter& writer, const Strip& strip) HWY_ATTR {
      return [x = writer.source(job, 1, strip, 0, 0)](RunWriter& out, std::int64_t list, std::int64_t length)
                 HWY_ATTR { out.repeat(x, list * x.rows.down, length); };
    });
  }
}

void host_shifted_conversion(Exec exec, const Jagged& job) {
  const Lists jagged = Lists::of(job.level[0]);
  const std::int64_t padded = job.extent[1];
  const std::uint64_t pad = job.operand[1].scalar;
  const PadOptions options = job.options;
  ListJob lists{job.name, job.dense_output ? Lists::even(jagged.size, padded) : jagged, {}, job.columns};
  for (int i = 0; i < 2; ++i)
    lists.operand[i] = {job.operand[i].data, job.dtype, job.row[i] + job.stride[1][i], job.stride[0][i]};
  if (job.dense_output) lists.operand[0].per_list -= padded * lists.operand[0].per_row;

  // Both directions are some padding, the rows that the two sides share, and more padding.
  write_lists(exec, lists, [&](const RunWriter& writer, const Strip& strip) HWY_ATTR {
    const Source x = job.dense_output ? writer.source(lists, 1, strip, 0, jagged.last)
                                      : writer.source(lists, 1, strip, padded > 0 ? jagged.size - 1 : 0, padded);
    return [=, to_dense = job.dense_output, per_list = job.stride[0][1]](RunWriter& out, std::int64_t list,
                                                                         std::int64_t written) HWY_ATTR {
      const std::int64_t first = jagged[list];
      const std::int64_t length = jagged[list + 1] - first;
      const std::int64_t shift = to_dense ? shift_of(options, length, padded) : -shift_of(options, length, padded);
      const std::int64_t before = std::max<std::int64_t>(-shift, 0);
      const std::int64_t shared = std::min(length, padded);
      out.fill(pad, before);
      out.copy(x, list * per_list + ((to_dense ? first : 0) + shift + before) * x.rows.down, shared);
      out.fill(pad, written - before - shared);
    };
  });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_move_runs(Exec exec, const RunJob& job) { SERRATE_DISPATCH(host_move_runs)(exec, job); }
void host_shifted_conversion(Exec exec, const Jagged& job) { SERRATE_DISPATCH(host_shifted_conversion)(exec, job); }

}  // namespace serrate::detail
#endif
