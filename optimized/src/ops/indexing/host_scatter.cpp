// Threads split the output and never the indices, so repeated indices take effect in their order.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <utility>

#include "engine/core/branches.hpp"
#include "engine/core/scratch.hpp"
#include "engine/device/elements.hpp"
#include "engine/host/converter.hpp"
#include "engine/lists/numbering.hpp"
#include "engine/lists/split.hpp"
#include "engine/lists/strips.hpp"
#include "ops/indexing/scatter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexing/host_scatter.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

template <class Word, class Index>
void put_run(const Put& job, Steps at, Steps step, std::int64_t count) {
  const Axis axis = job.axis;  // a copy stays in registers across the stores
  const std::byte* value = job.values.data != nullptr ? job.values.data + at[1] : tile_of(&job.values.scalar, 0).data;
  const std::byte* index = job.indices.data + at[Put::kIndex];
#pragma GCC unroll 4
  for (std::byte* out = job.out.data + at[0]; count > 0; --count) {
    std::memcpy(out + axis.offset(*reinterpret_cast<const Index*>(index)), value, sizeof(Word));
    out += step[0];
    value += step[1];
    index += step[Put::kIndex];
  }
}

// Calls f(offsets, width) on runs of columns. A thread's part of a run is some whole cache lines.
template <class F>
void for_each_column_run(Exec exec, const char* op, const Loop& columns, int size, std::int64_t cost, F f) {
  const Dim run = columns.dim[0];
  const Loop outer = columns.outer();
  const std::int64_t unit = run.stride[0] == size ? 2 * kLine / size : 1;
  const std::int64_t units = (run.extent + unit - 1) / unit;
  for_each_chunk(exec, op, outer.size * units, cost * std::min(unit, run.extent),
                 [&](std::int64_t begin, std::int64_t end) {
                   for (std::int64_t index = begin / units; index * units < end; ++index) {
                     const std::int64_t first = std::max<std::int64_t>(begin - index * units, 0) * unit;
                     Steps at = outer.offsets(index);
                     at.advance(run.stride, first);
                     f(at, std::min((end - index * units) * unit, run.extent) - first);
                   }
                 });
}

// Some columns of rows [first, last) of the output.
struct OwnRows {
  Strip strip;
  std::int64_t first, last;
};

// Adds contiguous rows of type Term to those of type T. Integers are unsigned here, so that they wrap.
template <class T, class Term = T>
struct WideRows {
  static constexpr std::int64_t kAhead = 8;

  static HWY_INLINE void add(std::byte* to, const std::byte* from, std::int64_t width) {
    auto* sums = reinterpret_cast<T*>(to);
    const auto* terms = reinterpret_cast<const Term*>(from);
    const std::int64_t whole = width & -kLanesOf<T>;
    for (std::int64_t c = 0; c < whole; c += kLanesOf<T>)
      store_lanes(hn::Add(load_lanes<T>(sums + c), load_lanes<T>(terms + c)), sums + c);
    for (std::int64_t c = whole; c < width; ++c) sums[c] += static_cast<T>(terms[c]);
  }

  static HWY_INLINE void fetch(const std::byte* base, std::int64_t offset, std::int64_t width) {
    const std::int64_t bytes = std::min<std::int64_t>((width & -kLanesOf<T>)*sizeof(T), 8 * kLine);
    for (std::int64_t byte = 0; byte < bytes; byte += kLine) prefetch(base, offset + byte);
  }

  // Rows [begin, end) of the values.
  static void add_all(const IndexAdd& job, const OwnRows& own, std::int64_t begin, std::int64_t end) {
    const Axis axis = job.axis;
    const Entries indices = job.indices;
    const std::int64_t count = job.lists.last, width = own.strip.width, per_row = job.operand[1].per_row;
    std::byte* out = job.operand[0].data + own.strip.at[0];
    const std::byte* values = job.operand[1].at(own.strip.at[1], 0, begin);
    for (std::int64_t i = begin; i < end; ++i, values += per_row) {
      fetch(out, axis.offset(indices[std::min(i + kAhead, count - 1)]), width);
      add(out + axis.offset(indices[i]), values, width);
    }
  }

  // Those of them with an own target. They are picked first, as a mispredicted branch would load another thread's row.
  static void add_own(const IndexAdd& job, const OwnRows& own, std::int64_t begin, std::int64_t end) {
    constexpr std::int64_t kBatch = 512;
    const Axis axis = job.axis;
    const Entries indices = job.indices;
    const std::int64_t width = own.strip.width, per_row = job.operand[1].per_row;
    const std::int64_t lowest = own.first * axis.stride, limit = own.last * axis.stride;
    std::byte* out = job.operand[0].data + own.strip.at[0];
    const std::byte* values = job.operand[1].data + own.strip.at[1];
    std::int64_t to[kBatch + kAhead], from[kBatch + kAhead];
    for (; begin < end; begin += kBatch) {
      std::int64_t count = 0;
      for (std::int64_t i = begin, last = std::min(begin + kBatch, end); i < last; ++i) {
        to[count] = axis.offset(indices[i]);
        from[count] = i * per_row;
        count += static_cast<std::uint64_t>(to[count] - lowest) < static_cast<std::uint64_t>(limit - lowest) ? 1 : 0;
      }
      std::fill_n(to + count, kAhead, lowest);
      std::fill_n(from + count, kAhead, 0);
      for (std::int64_t i = 0; i < count; ++i) {
        fetch(out, to[i + kAhead], width);
        fetch(values, from[i + kAhead], width);
        add(out + to[i], values + from[i], width);
      }
    }
  }
};

// Threads share out strips of a page, and within those the rows of the output. With narrower parts of a row, they would
// keep taking its cache lines from each other.
void add_wide_rows(Exec exec, const IndexAdd& job) {
  constexpr std::int64_t kPage = 4096;
  const auto kernels = with_Arithmetic(job.operand[1].dtype, []<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      return std::pair(&WideRows<std::make_unsigned_t<T>>::add_all, &WideRows<std::make_unsigned_t<T>>::add_own);
    } else {
      return std::pair(&WideRows<Computed<T>, T>::add_all, &WideRows<Computed<T>, T>::add_own);
    }
  });
  const int size = size_of(job.operand[0].dtype);
  const Strips strips(job.columns, kPage / size);
  const std::int64_t cost_of_strip = 16 * strips.width() * job.lists.last;
  // Narrower rows take less time to add than to pick.
  const bool shares_strips = strips.width() * size >= tuned_limit(4 * kLine, kVector) &&
                             chunk_count(exec, static_cast<double>(cost_of_strip)) > 1;
  const std::int64_t rows = job.axis.extent, parts = shares_strips ? rows : 1, cost = 1 + cost_of_strip / parts;
  for_each_chunk(exec, job.name, strips.size() * parts, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin / parts; index * parts < end; ++index) {
      const std::int64_t first = std::max<std::int64_t>(begin - index * parts, 0), last = end - index * parts;
      const OwnRows own{strips[index], first, last < parts ? last : rows};
      const bool owns_all = own.last - own.first == rows;
      if (!owns_all) reach(Branch::targets_shared_out);
      const auto add = owns_all ? kernels.first : kernels.second;
      add_between_cuts(
          job, own.strip.at, own.strip.width, [&](std::int64_t from, std::int64_t to) { add(job, own, from, to); },
          own.first, own.last);
    }
  });
}

// The runs that start in rows [first, last) of the output.
template <class T>
void add_runs_in(const RunJob& job, const Steps& at, std::int64_t width, std::int64_t first, std::int64_t last) {
  constexpr std::int64_t kAhead = 8;
  const std::int64_t* starts = job.starts.plain();
  const Lists lists = job.lists;
  auto* __restrict out = reinterpret_cast<T*>(job.operand[0].data + at[0]);
  const auto* __restrict values = reinterpret_cast<const T*>(job.operand[1].data + at[1]);
  for (std::int64_t list = 0; list < lists.size; ++list) {
    prefetch(job.operand[0].data, at[0] + starts[std::min(list + kAhead, lists.size - 1)] * job.operand[0].per_row);
    if (starts[list] < first || starts[list] >= last) continue;
    const std::int64_t to = starts[list] * width, from = lists[list] * width, count = lists.length(list) * width;
    for (std::int64_t i = 0; i < count; ++i) out[to + i] += values[from + i];
  }
}

// The rows of the values in the order of their targets.
struct Grouped {
  const std::int64_t *targets, *order;
};

// A 16-bit row takes all its additions in float, and is rounded once.
void add_groups(const IndexAdd& job, Grouped rows, const Steps& at, std::int64_t width) {
  constexpr std::int64_t kWidth = 512;
  const Converter widen(DType::f32, job.operand[0].dtype);
  const Converter narrow(job.operand[0].dtype, DType::f32);
  const Steps across = job.columns.dim[0].stride;
  alignas(kLine) float sums[kWidth];
  alignas(kLine) float terms[kWidth];
  for (std::int64_t column = 0; column < width; column += kWidth) {
    const std::int64_t n = std::min(kWidth, width - column);
    for (std::int64_t i = 0; i < job.lists.last;) {
      const std::int64_t target = rows.targets[rows.order[i]];
      const Plane out{job.operand[0].at(at[0] + column * across[0], 0, target), across[0], 0};
      widen(tile_of(sums, 0), out, n, 1);
      for (; i < job.lists.last && rows.targets[rows.order[i]] == target; ++i) {
        widen(tile_of(terms, 0), {job.operand[1].at(at[1] + column * across[1], 0, rows.order[i]), across[1], 0}, n, 1);
        for (std::int64_t c = 0; c < n; ++c) sums[c] += terms[c];
      }
      narrow(out, tile_of(sums, 0), n, 1);
    }
  }
}

// The same for few or strided columns, of the groups that start at places [begin, end).
template <class T>
void add_groups_by_elements(const IndexAdd& job, Grouped rows, std::int64_t begin, std::int64_t end) {
  const auto target_at = [&](std::int64_t i) { return i < job.lists.last ? rows.targets[rows.order[i]] : -1; };
  while (begin > 0 && begin < end && target_at(begin) == target_at(begin - 1)) ++begin;
  for_each_element(job.columns, [&](const Steps& at) {
    for (std::int64_t i = begin; i < end;) {
      const std::int64_t target = target_at(i);
      std::byte* to = job.operand[0].at(at[0], 0, target);
      auto sum = static_cast<float>(read<T>(to));
      for (; target_at(i) == target; ++i)
        sum += static_cast<float>(read<T>(job.operand[1].at(at[1], 0, rows.order[i])));
      write(to, T(sum));
    }
  });
}

}  // namespace

void host_put(Exec exec, const Put& job) {
  const auto put = with_word(job.out.size, [&]<class Word>(Word) {
    return job.indices.wide ? &put_run<Word, std::int64_t> : &put_run<Word, std::int32_t>;
  });
  const Dim& across = job.others.dim[0];
  // The inner loop follows the memory of `out`, unless that would make it very short.
  constexpr std::int64_t kShortLoop = 4;
  const bool along_first = across.extent < kShortLoop || job.along.extent < kShortLoop
                               ? across.extent < job.along.extent
                               : across.stride[0] > job.axis.stride;
  // The lines of `out` that a few columns reach should stay in the second cache while the axis is crossed.
  const std::int64_t widest =
      job.along.extent == 1
          ? across.extent
          : std::max(tuning().near_bytes / job.axis.extent / kLine, std::int64_t{1}) * kLine / job.out.size;
  for_each_column_run(
      exec, job.name, job.others, job.out.size, 64 * job.along.extent, [&](Steps at, std::int64_t width) {
        for (std::int64_t column = 0; column < width; column += along_first ? 1 : widest) {
          Steps corner = at;
          corner.advance(across.stride, column);
          if (along_first) put(job, corner, job.along.stride, job.along.extent);
          for (std::int64_t i = 0; !along_first && i < job.along.extent; ++i, corner.advance(job.along.stride, 1)) {
            put(job, corner, across.stride, std::min(widest, width - column));
          }
        }
      });
}

void host_add_runs(Exec exec, const RunJob& job, std::int64_t width) {
  const DType dtype = job.operand[0].dtype;
  const auto add = dtype == DType::f32   ? &add_runs_in<float>
                   : dtype == DType::f64 ? &add_runs_in<double>
                   : dtype == DType::i32 ? &add_runs_in<std::uint32_t>
                                         : &add_runs_in<std::uint64_t>;
  const std::int64_t rows = job.a.total();
  const std::int64_t cost = 1 + 3 * job.operand[0].per_row * job.lists.total() / rows;
  for_each_chunk(exec, job.name, job.columns.size * rows, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t column = begin / rows; column * rows < end; ++column) {
      const std::int64_t shift = job.a.first - column * rows;
      add(job, job.columns.offsets(column), width, shift + begin, shift + end);
    }
  });
}

void host_index_add(Exec exec, const IndexAdd& job) {
  const DType dtype = job.operand[0].dtype;
  const std::int64_t count = job.lists.last;
  const bool across = job.columns.dim[0].stride[0] < job.operand[0].per_row || job.axis.extent == 1;
  if (size_of(dtype) == 2) {
    constexpr std::int64_t kFewColumns = 8;
    Scratch scratch(exec, job.name);
    auto* numbers = scratch.take<std::int64_t>(2 * count);
    sort_by_target(exec, job, numbers_at(numbers), numbers_at(numbers + count));
    const Grouped rows{.targets = numbers, .order = numbers + count};
    if (!across || job.columns.dim[0].extent < kFewColumns) {
      const auto add = dtype == DType::f16 ? &add_groups_by_elements<half> : &add_groups_by_elements<bfloat16>;
      return for_each_chunk(exec, job.name, count, 64 * job.columns.size,
                            [&](std::int64_t begin, std::int64_t end) { add(job, rows, begin, end); });
    }
    return for_each_column_run(exec, job.name, job.columns, 2, 16 * count,
                               [&](const Steps& at, std::int64_t width) { add_groups(job, rows, at, width); });
  }
  const Steps& step = job.columns.dim[0].stride;
  if (step[0] == size_of(dtype) && step[1] == size_of(job.operand[1].dtype) &&
      job.columns.dim[0].extent * step[0] >= kVector)
    return add_wide_rows(exec, job);
  for_each_column_run(exec, job.name, job.columns, size_of(dtype), 16 * count, [&](Steps at, std::int64_t width) {
    if (across) return add_few_columns(job, at, width);
    for (; width > 0; width -= kColumnsAtOnce, at.advance(step, kColumnsAtOnce))
      add_few_columns(job, at, std::min(width, kColumnsAtOnce));
  });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_put(Exec exec, const Put& job) { SERRATE_DISPATCH(host_put)(exec, job); }
void host_index_add(Exec exec, const IndexAdd& job) { SERRATE_DISPATCH(host_index_add)(exec, job); }
void host_add_runs(Exec exec, const RunJob& job, std::int64_t width) {
  SERRATE_DISPATCH(host_add_runs)(exec, job, width);
}

}  // namespace serrate::detail
#endif
