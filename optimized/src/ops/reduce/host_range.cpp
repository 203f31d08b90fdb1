// Mends the products and variances of the SIMD paths whose partial results left the range of their type.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/core/branches.hpp"
#include "engine/core/chunks.hpp"
#include "engine/core/convert.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {
namespace {

// The lists of a dense axis that have gaps between them become columns.
Reduction without_gaps(Reduction job) {
  const std::int64_t gap = std::exchange(job.operand[1].per_list, 0), length = job.lists.max_length;
  if (gap == 0) return job;
  job.columns.add(job.lists.size, {job.operand[0].per_list, gap + length * job.operand[1].per_row});
  job.columns.merge();
  job.lists = Lists::even(1, length);
  return job;
}

// Operand 0 is a packed copy of the results, operand 1 the rows, and operand 2 the results themselves.
Loop columns_beside_a_copy(const Reduction& job, int size) {
  Loop columns = job.columns;
  for (std::int64_t d = 0, step = size; d < columns.rank; step *= columns.dim[d++].extent)
    columns.dim[d].stride[2] = std::exchange(columns.dim[d].stride[0], step);
  return columns;
}

// The results of a reduction, beside a copy in double.
template <class T>
class Results {
 public:
  explicit Results(const Reduction& job)
      : job_(job), columns_(columns_beside_a_copy(job, sizeof(double))), all_(columns_) {
    Steps along_lists{per_list(), 0, job.operand[0].per_list};
    along_lists[kKey] = 1;
    all_.add(job.lists.size, along_lists);
    all_.merge();
  }

  T& at(const Steps& place) const { return *reinterpret_cast<T*>(job_.operand[0].data + place[2]); }

  template <class IsWrong>
  bool are_any(const IsWrong& is_wrong) const {
    bool found = false;
    for_each_element(all_, [&](const Steps& place) { found = found || is_wrong(place); });
    return found;
  }

  // Runs `kernel` into the copy, and takes from it each result for which is_wrong(place, sound result).
  template <class IsWrong>
  void mend(Exec exec, void (*kernel)(Exec, const Reduction&), const IsWrong& is_wrong) const {
    reach(Branch::range_mended);
    Scratch scratch(exec, job_.name);
    auto* copy = scratch.take<std::byte>(job_.lists.size * per_list());
    Reduction again = job_;
    again.widens = true;
    again.columns = columns_;
    again.operand[0] = {.data = copy, .dtype = DType::f64, .per_row = 0, .per_list = per_list()};
    again.empty = floating_bits(DType::f64, convert<double>(*reinterpret_cast<const T*>(&job_.empty)));
    kernel(exec, again);
    for_each_element(all_, [&](const Steps& place) {
      const double sound = *reinterpret_cast<const double*>(copy + place[0]);
      if (is_wrong(place, sound)) at(place) = convert<T>(sound);
    });
  }

 private:
  std::int64_t per_list() const { return columns_.size * std::int64_t{sizeof(double)}; }

  const Reduction& job_;
  Loop columns_, all_;  // the key of `all_` is the list
};

// Whether no factor is above 1 in size, as with probabilities. Then nothing that underflows can grow again.
template <class T>
bool are_fractions(Exec exec, const Reduction& job) {
  using Word =
      std::conditional_t<sizeof(T) == 8, std::int64_t, std::conditional_t<sizeof(T) == 4, std::int32_t, std::int16_t>>;
  Loop factors = job.columns;
  factors.add(job.lists.total(), {0, job.operand[1].per_row});
  factors.merge();
  const std::byte* first = job.operand[1].at(0, 0, job.lists.first);
  const Word one = bit_cast<Word>(convert<T>(1.0F));
  // In integers, which the compiler vectorises. The sign is set by any factor that is larger.
  const auto has_larger = [one](const Word* x, std::int64_t count, std::int64_t stride) {
    Word signs = 0;
    const auto look_at = [&](Word factor) { signs |= static_cast<Word>(one - (factor & kHighest<Word>)); };
    if (stride == 1) {
      for (std::int64_t i = 0; i < count; ++i) look_at(x[i]);
    } else {
      for (std::int64_t i = 0; i < count; ++i) look_at(x[i * stride]);
    }
    return signs < 0;
  };
  std::atomic<bool> is_any_larger = false;
  for_each_chunk(exec, job.name, factors.size, sizeof(T), [&](std::int64_t begin, std::int64_t end) {
    const std::int64_t stride = factors.dim[0].stride[1] / std::int64_t{sizeof(T)};
    for_each_block(factors, begin, end, [&](const Steps& at, std::int64_t width, std::int64_t height) {
      for (std::int64_t y = 0; y < height && !is_any_larger.load(std::memory_order_relaxed); ++y) {
        if (has_larger(reinterpret_cast<const Word*>(first + at[1] + y * factors.dim[1].stride[1]), width, stride))
          is_any_larger = true;
      }
    });
  });
  return !is_any_larger;
}

// A product that went wrong shows it only by lying further from the sound one than rounding explains.
template <class T>
void mend_products(Exec exec, const Reduction& job) {
  if (with_Floating(job.operand[1].dtype, [&]<class In>(In) { return are_fractions<In>(exec, job); })) return;
  const Results<T> results(job);
  results.mend(exec, host_statistics, [&](const Steps& place, double sound) {
    const double size = std::abs(convert<double>(results.at(place)));
    const auto rounded = [&](double times) { return convert<double>(convert<T>(std::abs(sound) * times)); };
    if (size == rounded(1)) return false;
    const double slack = std::min(static_cast<double>(job.lists.length(place[kKey])) * kEpsilon<Computed<T>>, 1.0 / 16);
    return !(rounded(1 - slack) <= size && size <= rounded(1 + slack)) || std::isinf(size);
  });
}

// Whether the first element of a list's column that is neither 0 nor NaN is so small that distances from it may be too.
bool starts_tiny(const Reduction& job, std::int64_t list, std::int64_t column, double tiny) {
  return with_Floating(job.operand[1].dtype, [&]<class T>(T) {
    for (std::int64_t row = job.lists[list]; row < job.lists[list + 1]; ++row) {
      const double size = std::abs(convert<double>(*reinterpret_cast<const T*>(job.operand[1].at(column, list, row))));
      if (size > 0) return size < tiny;
    }
    return false;
  });
}

// A variance that went wrong is not finite, or is so small that its squares were subnormal.
template <class T>
void mend_spreads(Exec exec, const Reduction& job, const RangeWatch& watch) {
  using A = Computed<T>;
  const A least_sound = job.op == Reduce::stddev && watch.underflowed() ? std::sqrt(std::numeric_limits<A>::min()) : 0;
  if (!watch.overflowed() && least_sound == 0) return;
  const Results<T> results(job);
  const auto is_suspect = [&, overflowed = watch.overflowed()](const Steps& place) {
    const A spread = convert<A>(results.at(place));
    if (spread < least_sound) return starts_tiny(job, place[kKey], place[1], least_sound / kEpsilon<A> * 0x1p24);
    return overflowed && !std::isfinite(spread) && job.lists.length(place[kKey]) > 1;
  };
  if (results.are_any(is_suspect))
    results.mend(exec, std::is_same_v<T, double> ? portable_statistics : host_statistics,
                 [&](const Steps& place, double /*sound*/) { return is_suspect(place); });
}

}  // namespace

void mend_range(Exec exec, const Reduction& job, const RangeWatch& watch) {
  const QuietFloats quiet(nullptr);
  with_Floating(job.operand[0].dtype, [&]<class T>(T) {
    if (job.op == Reduce::prod) return mend_products<T>(exec, without_gaps(job));
    mend_spreads<T>(exec, without_gaps(job), watch);
  });
}

}  // namespace serrate::detail
