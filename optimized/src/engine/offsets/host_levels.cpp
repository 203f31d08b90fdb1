#include "engine/offsets/host_scan.hpp"
#include "engine/offsets/levels.hpp"

namespace serrate::detail {
namespace {

template <class Length>
RunningSum scan_lengths(const Length* length, std::int64_t stride, std::int64_t* entry, const std::int64_t* end) {
  RunningSum sum;
#pragma GCC unroll 4
  for (; entry < end; ++entry, length += stride) *entry = sum.add(*length);
  return sum;
}

}  // namespace

std::optional<Level> host_scanned_level(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries) {
  const auto scan_as = [&]<class Length>(Length) {
    return scan_on_host(exec, op, lengths.extent[0], entries, [&](std::int64_t first, std::int64_t last) {
      return scan_lengths(reinterpret_cast<const Length*>(lengths.data) + first * lengths.stride[0], lengths.stride[0],
                          entries + first + 1, entries + last + 1);
    });
  };
  return lengths.dtype == DType::i32 ? scan_as(std::int32_t{}) : scan_as(std::int64_t{});
}

}  // namespace serrate::detail
