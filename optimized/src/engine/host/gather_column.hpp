#pragma once

// For short lists in many columns. Where each row comes from is found once, and each column then takes a flat loop.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "engine/core/dtypes.hpp"

namespace serrate::detail {

// The rows whose offsets are found at once.
inline constexpr std::int64_t kGatheredRows = 1024;

// Element i is the one that lies offsets[i] bytes after `from`. With kMayLack a negative offset gives `fill`.
template <bool kMayLack>
[[gnu::noinline]] void gather_column(std::byte* to, std::int64_t step, const std::byte* from,
                                     const std::int64_t* offsets, std::int64_t count, int size,
                                     std::uint64_t fill = 0) {
  with_word(size, [=]<class Word>(Word) mutable {
    const auto filler = static_cast<Word>(fill);
#pragma GCC unroll 4
    for (const std::int64_t* end = offsets + count; offsets < end; ++offsets, to += step) {
      const void* source = kMayLack && *offsets < 0 ? static_cast<const void*>(&filler) : from + *offsets;
      std::memcpy(to, source, sizeof(Word));
    }
  });
}

}  // namespace serrate::detail
