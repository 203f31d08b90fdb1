#pragma once

// Eight stored numbers of any type, to and from the lanes in which a formula has them.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/formula_values.hpp>
#include <serrate/detail/wide/lanes.hpp>

namespace serrate::detail::wide {

// A bool is an integer here.
template <class Stored>
using Held = formulas::Promoted<Stored>;

template <class T>
SERRATE_WIDE_INLINE T load_bytes(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof(T));
  return value;
}

// The integer that has a narrow number's bits.
template <class Stored>
using NarrowBits =
    std::conditional_t<sizeof(Stored) == 2, std::conditional_t<std::is_signed_v<Stored>, std::int16_t, std::uint16_t>,
                       std::conditional_t<std::is_signed_v<Stored>, std::int8_t, std::uint8_t>>;

template <class Stored>
SERRATE_WIDE_INLINE Lanes<Held<Stored>> widen(Vector<NarrowBits<Stored>, kCount> bits) {
  if constexpr (find_dtype<Stored>() == DType::f16) {
    Lanes<float> floats;
    native::widen_halves(native::Shorts(bits), floats.part);
    return floats;
  } else {
    Lanes<std::int32_t> integers;
    native::widen_integers(bits, integers.part);
    if constexpr (std::is_integral_v<Stored>) {
      return integers;
    } else {
      return reinterpret<float>(integers << 16);
    }
  }
}

template <class Stored>
SERRATE_WIDE_INLINE Lanes<Held<Stored>> load(const Stored* from) {
  if constexpr (sizeof(Stored) < 4) {
    return widen<Stored>(load_bytes<Vector<NarrowBits<Stored>, kCount>>(from));
  } else {
    SERRATE_EACH_REGISTER(Lanes<Held<Stored>>, load_bytes<Part<Held<Stored>>>(from + i * kPerPart<Stored>));
  }
}

// The hardware's gathers are slower than this on most CPUs.
template <class Stored>
SERRATE_WIDE_INLINE Lanes<Held<Stored>> gather(const Stored* const (&from)[kCount]) {
  if constexpr (find_dtype<Stored>() == DType::f16) {
    native::Shorts bits = {};
    SERRATE_WIDE_UNROLL
    for (int lane = 0; lane < kCount; ++lane) bits[lane] = load_bytes<std::uint16_t>(from[lane]);
    return widen<Stored>(Vector<NarrowBits<Stored>, kCount>(bits));
  } else {
    SERRATE_EACH_LANE(Held<Stored>, static_cast<Held<Stored>>(*from[lane]));
  }
}

// Elements `column` and `column + 1` of eight rows, by half as many loads as two gathers take.
template <class Stored>
SERRATE_WIDE_INLINE void gather_two(const Stored* const (&rows)[kCount], int column, Lanes<Held<Stored>>& first,
                                    Lanes<Held<Stored>>& second) {
  using Block = Vector<double, 2>;
  constexpr int kBlocks = kPartBytes / sizeof(Block);
  constexpr int kRowsPerBlock = sizeof(Block) / (2 * sizeof(Stored));
  SERRATE_WIDE_UNROLL
  for (int i = 0; i < first.kParts; ++i) {
    Block blocks[2][kBlocks];
    SERRATE_WIDE_UNROLL
    for (int j = 0; j < 2 * kBlocks; ++j) {
      const Stored* const* row = rows + i * kPerPart<Stored> + j * kRowsPerBlock;
      if constexpr (kRowsPerBlock == 1) {
        blocks[j % 2][j / 2] = load_bytes<Block>(row[0] + column);
      } else {
        blocks[j % 2][j / 2] = Block{load_bytes<double>(row[0] + column), load_bytes<double>(row[1] + column)};
      }
    }
    const auto a = Part<Held<Stored>>(native::from_blocks(blocks[0]));
    const auto b = Part<Held<Stored>>(native::from_blocks(blocks[1]));
    first.part[i] = native::alternate<0>(a, b);
    second.part[i] = native::alternate<1>(a, b);
  }
}

// The same for four elements of 4 bytes, which are one block.
template <class Stored>
SERRATE_WIDE_INLINE void gather_four(const Stored* const (&rows)[kCount], int column, Lanes<Held<Stored>>* four) {
  using Block = Vector<double, 2>;
  constexpr int kBlocks = kPartBytes / sizeof(Block);
  SERRATE_WIDE_UNROLL
  for (int i = 0; i < four->kParts; ++i) {
    Part<Held<Stored>> of_row[4];
    SERRATE_WIDE_UNROLL
    for (int j = 0; j < 4; ++j) {
      Block blocks[kBlocks];
      SERRATE_WIDE_UNROLL
      for (int k = 0; k < kBlocks; ++k) blocks[k] = load_bytes<Block>(rows[4 * (i + k) + j] + column);
      of_row[j] = Part<Held<Stored>>(native::from_blocks(blocks));
    }
    const auto even_low = native::alternate<0>(of_row[0], of_row[1]),
               odd_low = native::alternate<1>(of_row[0], of_row[1]);
    const auto even_high = native::alternate<0>(of_row[2], of_row[3]),
               odd_high = native::alternate<1>(of_row[2], of_row[3]);
    four[0].part[i] = native::alternate<0>(even_low, even_high);
    four[1].part[i] = native::alternate<0>(odd_low, odd_high);
    four[2].part[i] = native::alternate<1>(even_low, even_high);
    four[3].part[i] = native::alternate<1>(odd_low, odd_high);
  }
}

// A bool's lanes are 0 or 1.
template <class Stored>
SERRATE_WIDE_INLINE void store(Lanes<Held<Stored>> lanes, Stored* to) {
  void* bytes = to;
  if constexpr (sizeof(Stored) >= 4) {
    SERRATE_WIDE_UNROLL
    for (int i = 0; i < lanes.kParts; ++i) {
      const auto part = lanes.part[i];
      __builtin_memcpy(to + i * kPerPart<Stored>, &part, sizeof(part));
    }
  } else if constexpr (find_dtype<Stored>() == DType::f16) {
    const native::Shorts halves = native::narrow_to_halves(lanes.part);
    __builtin_memcpy(bytes, &halves, sizeof(halves));
  } else {
    Lanes<std::uint32_t> bits = reinterpret<std::uint32_t>(lanes);
    if constexpr (!std::is_integral_v<Stored>)
      bits = select(lanes != lanes, bits | 0x400000, bits + 0x7fff + ((bits >> 16) & 1)) >> 16;  // as bfloat16 rounds
    const native::Shorts shorts = native::narrow_to_shorts(bits.part);
    if constexpr (sizeof(Stored) == 2) {
      __builtin_memcpy(bytes, &shorts, sizeof(shorts));
    } else {
      const auto narrowed = __builtin_convertvector(shorts, Vector<std::uint8_t, kCount>);
      __builtin_memcpy(bytes, &narrowed, sizeof(narrowed));
    }
  }
}

template <class Stored>
SERRATE_WIDE_INLINE void scatter(Lanes<Held<Stored>> lanes, Stored* to, std::int64_t stride) {
  Stored elements[kCount];
  store(lanes, elements);
  SERRATE_WIDE_UNROLL
  for (int lane = 0; lane < kCount; ++lane) to[lane * stride] = elements[lane];
}

}  // namespace serrate::detail::wide
