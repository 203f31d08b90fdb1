// One kernel per pair of element sizes. The two dtypes are scalar operands, so all threads take one branch.

#include "engine/core/convert.hpp"
#include "ops/elementwise/portable_map.hpp"

namespace serrate::detail {

// A dtype's place among those of its size.
template <class Word>
struct Siblings {
  using Signed = std::make_signed_t<Word>;
  using Other = std::conditional_t<
      sizeof(Word) == 1, Flag,
      std::conditional_t<sizeof(Word) == 2, half, std::conditional_t<sizeof(Word) == 4, float, double>>>;

  template <class F>
  static SERRATE_INLINE auto with(DType dtype, F f) {
    if constexpr (sizeof(Word) == 2) {
      if (dtype == DType::bf16) return f(bfloat16{});
    }
    if (dtype == DType::boolean || dtype >= DType::f16) return f(Other{});
    return static_cast<int>(dtype) % 2 == 1 ? f(Signed{}) : f(Word{});
  }
};

template <class Out, class In>
struct Cast {
  using Code = scalar::Lanes<std::uint8_t>;

  static SERRATE_INLINE scalar::Lanes<Out> apply(scalar::Lanes<In> x, Code from, Code to) {
    return Siblings<In>::with(static_cast<DType>(from.value), [&](auto source) {
      return Siblings<Out>::with(static_cast<DType>(to.value), [&](auto target) {
        return bit_cast<Out>(convert<decltype(target)>(bit_cast<decltype(source)>(x.value)));
      });
    });
  }
};

void portable_cast(Exec exec, MapJob job) {
  job.operand[2] = {nullptr, static_cast<std::uint64_t>(job.dtype), 1};
  job.operand[3] = {nullptr, static_cast<std::uint64_t>(job.out_dtype), 1};
  with_word(job.operand[0].size, [&]<class Out>(Out) {
    with_word(job.operand[1].size, [&]<class In>(In) {
      portable_map(exec, job, Signature<Cast<Out, In>, Out, In, std::uint8_t, std::uint8_t>());
    });
  });
}

}  // namespace serrate::detail
