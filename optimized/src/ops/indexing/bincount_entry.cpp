#include <serrate/detail/ops.hpp>

#include "engine/core/chunks.hpp"
#include "engine/core/dtypes.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {

namespace {

constexpr const char* kName = "bincount";

void check_arguments(const Tensor& keys, const Tensor& out) {
  check_rank(kName, {"keys", keys}, 1);
  check_rank(kName, {"out", out}, 1);
  check_memory(kName, {"out", out}, {{"keys", keys}});
}

void host_bincount(Exec exec, const Tensor& keys, const Tensor& out) {
  const std::int64_t count = out.extent[0];
  Scratch scratch(exec, kName);
  const Histograms found = host_histograms(exec, kName, scratch, {"keys", keys}, count, 0);
  for_each_chunk(exec, kName, count, 16 * found.chunks, [&](std::int64_t first, std::int64_t last) {
    // There are fewer than 2^32 keys, so the first chunk's counts have room for all.
    std::uint32_t* const totals = found.counts;
    for (std::int64_t chunk = 1; chunk < found.chunks; ++chunk) {
      const std::uint32_t* more = found.counts + chunk * count;
      for (std::int64_t key = first; key < last; ++key) totals[key] += more[key];
    }
    with_word(size_of(out.dtype), [&]<class Word>(Word) {
      auto* to = reinterpret_cast<Word*>(out.data);
      for (std::int64_t key = first, step = out.stride[0]; key < last; ++key) to[key * step] = totals[key];
    });
  });
}

}  // namespace

void bincount(Exec exec, const Tensor& given, const Tensor& out) {
  check_arguments(given, out);
  const std::int64_t rows = given.extent[0];
  check_holds(kName, out, rows);
  if (!use_teams(exec) && rows <= UINT32_MAX) return host_bincount(exec, given, out);
  const WideIndices keys(exec, kName, {"keys", given}, nullptr);
  check_keys(exec, kName, {"keys", *keys}, out.extent[0], 0);
  const Tensor zero = scalar_tensor(out.dtype, 0);
  map(exec, kName, MapOp::copy, out, {&zero});
  if (rows == 0) return;
  IndexAdd ones({.name = kName, .lists = Lists::even(1, rows), .operand = {by_row(out)}, .columns = {}});
  ones.indices = entries_of(*keys);
  ones.axis = {
      .extent = out.extent[0], .stride = byte_stride(out, 0), .bounds = Bounds::trusted, .index_type = DType::i64};
  portable_add_integers(exec, ones);
}

void weighted_bincount(Exec exec, const Tensor& given, const Tensor& weights, const Tensor& out) {
  check_arguments(given, out);
  check_shape(kName, {"weights", weights}, shape_of(given));
  check_memory(kName, {"out", out}, {{"weights", weights}});
  const WideIndices keys(exec, kName, {"keys", given}, nullptr);
  check_keys(exec, kName, {"keys", *keys}, out.extent[0], 0);
  sum_by_key(exec, kName, weights, *keys, given.dtype, out);
}

}  // namespace serrate::detail
