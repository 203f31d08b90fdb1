// More than 2^31 elements for each family, on each path. They need about 5 GB.

#include <gtest/gtest.h>

#include "regression/views.hpp"

namespace regression {

using Index = std::int64_t;
using Byte = std::uint8_t;

template <class Data>
using View = Kokkos::View<Data, Kokkos::LayoutRight>;

constexpr Index kCount = (Index{1} << 31) + 1000;

constexpr bool kOnHost = Kokkos::SpaceAccessibility<Kokkos::HostSpace, Exec::memory_space>::accessible;
// A byte may alias what a lambda captures, so only a loop on local copies becomes vector code.
constexpr Index kBlock = kOnHost ? 4096 : 1;

Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>> blocks(Index count) {
  return {Exec(), 0, (count + kBlock - 1) / kBlock};
}

KOKKOS_INLINE_FUNCTION Index end_of(Index block, Index count) {
  return (block + 1) * kBlock < count ? (block + 1) * kBlock : count;
}

template <class Data, class... Extents>
View<Data> uninitialized(Extents... extents) {
  const View<Data> view(Kokkos::view_alloc("large", Kokkos::WithoutInitializing), extents...);
  // A million page faults would take longer than the test.
  if constexpr (kOnHost) serrate::detail::prefer_huge_pages(view.data(), view.size() * sizeof(*view.data()));
  return view;
}

template <class T, class F>
void generate(T* data, Index count, F f) {
  Kokkos::parallel_for(
      blocks(count), KOKKOS_LAMBDA(Index block) {
        T* const to = data;
        const F element = f;
        for (Index i = block * kBlock, end = end_of(block, count); i < end; ++i) to[i] = static_cast<T>(element(i));
      });
}

template <class T, class F>
Index mismatches(const T* data, Index count, F f) {
  Index wrong = 0;
  Kokkos::parallel_reduce(
      blocks(count),
      KOKKOS_LAMBDA(Index block, Index & sum) {
        int in_block = 0;
        for (Index i = block * kBlock, end = end_of(block, count); i < end; ++i)
          in_block += data[i] == static_cast<T>(f(i)) ? 0 : 1;
        sum += in_block;
      },
      wrong);
  return wrong;
}

template <class F>
void on_each_elementwise_path(F f) {
  for (const testbed::Path& path : testbed::elementwise_paths()) {
    const testbed::Tuned tuned(path);
    f();
  }
}

// These are structs because nvcc allows no device lambda in a test's body.

// Differs between i and i - 2^31, so an index that wraps shows.
struct Mark {
  KOKKOS_FUNCTION Index operator()(Index i) const { return (i + (i >> 31) * 5) & 63; }
};

// From 64 to 128, the last bit of a bfloat16 is worth one half.
struct WholeAndHalf {
  Index half;
  KOKKOS_FUNCTION Index operator()(Index i) const { return 0x4280 + 2 * Mark()(i) + half; }
};

struct Every {
  Index value;
  KOKKOS_FUNCTION Index operator()(Index /*i*/) const { return value; }
};

struct MaskedMark {
  KOKKOS_FUNCTION Index operator()(Index i) const { return (i & 1023) == 1 ? 200 : Mark()(i); }
};

struct ReversedRows {
  KOKKOS_FUNCTION Index operator()(Index i) const { return Mark()(i < kCount / 2 ? i + kCount / 2 : i - kCount / 2); }
};

struct PaddedRows {
  KOKKOS_FUNCTION Index operator()(Index i) const { return (i & ((1 << 30) - 1)) < 1024 ? 1 + (i >> 30) : 7; }
};

struct FirstRows {
  KOKKOS_FUNCTION Index operator()(Index i) const { return 1 + i / 1024; }
};

struct CutLists {
  KOKKOS_FUNCTION Index operator()(Index i) const { return i < 2 ? 1 + i : i >= kCount - 2 ? 5 + i - kCount : 0; }
};

// Kokkos's own fill writes a byte at a time.
template <class Data>
void poison(const View<Data>& view) {
  generate(view.data(), static_cast<Index>(view.size()), Every{255});
}

TEST(Large, Unary) {
  const auto x = uninitialized<serrate::bfloat16*>(kCount);
  auto* bits = reinterpret_cast<std::uint16_t*>(x.data());
  on_each_elementwise_path([&] {
    generate(bits, kCount, WholeAndHalf{1});
    serrate::floor(Exec(), x, x);
    EXPECT_EQ(mismatches(bits, kCount, WholeAndHalf{0}), 0);
  });
}

TEST(Large, LongAxisInEachPlace_Kokkos4192) {
  for (int axis = 0; axis < 4; ++axis) {
    constexpr Index kLong = (1 << 24) + 1;
    const View<float****> x("x", axis == 0 ? kLong : 1, axis == 1 ? kLong : 1, axis == 2 ? kLong : 1,
                            axis == 3 ? kLong : 1);
    on_each_elementwise_path([&] {
      Kokkos::deep_copy(x, 0);
      serrate::exp(Exec(), x, x);
      EXPECT_EQ(mismatches(x.data(), kLong, Every{1}), 0);
    });
  }
}

TEST(Large, MaskedFill) {
  const auto x = uninitialized<Byte**>(kCount / 1024 + 1, 1024);
  const auto size = static_cast<Index>(x.size());
  Values mask(1024);
  mask[1] = 1;
  on_each_elementwise_path([&] {
    generate(x.data(), size, Mark());
    serrate::masked_fill(Exec(), x, vector_of<bool>(mask), 200);
    EXPECT_EQ(mismatches(x.data(), size, MaskedMark()), 0);
  });
}

TEST(Large, Take) {
  const auto x = uninitialized<Byte**>(2, kCount / 2);
  const auto out = uninitialized<Byte**>(2, kCount / 2);
  generate(x.data(), kCount, Mark());
  on_each_elementwise_path([&] {
    poison(out);
    serrate::take(Exec(), x, vector_of<int>({1, 0}), out);
    EXPECT_EQ(mismatches(out.data(), kCount, ReversedRows()), 0);

    const View<Byte*> picked("picked", 2);
    serrate::take_along_axis(Exec(), View<Byte*>(x.data(), kCount), vector_of<Index>({kCount - 2, -kCount}), picked,
                             {.bounds = serrate::Bounds::wrap});
    EXPECT_EQ(values_of(picked), (Values{static_cast<double>(Mark()(kCount - 2)), 0}));
  });
}

TEST(Large, PaddedOutput_Fbgemm5755) {
  const auto values = uninitialized<Byte**>(3, 1024);
  const auto dense = uninitialized<Byte***>(3, 1 << 20, 1024);
  const auto lists = serrate::Offsets::from_lengths(Exec(), vector_of<int>({1, 1, 1}));
  generate(values.data(), 3072, FirstRows());
  on_each_elementwise_path([&] {
    poison(dense);
    serrate::jagged_to_dense(Exec(), values, lists, dense, 7);
    EXPECT_EQ(mismatches(dense.data(), Index{3} << 30, PaddedRows()), 0);
  });
}

TEST(Large, JaggedRows) {
  const auto values = uninitialized<Byte*>(kCount);
  const auto lists = serrate::Offsets::from_lengths(Exec(), vector_of<Index>({kCount - 2, 2}));
  on_each_elementwise_path([&] {
    poison(values);
    serrate::dense_to_jagged(Exec(), filled(View<Byte**>("dense", 2, 2), {1, 2, 3, 4}), lists, values,
                             {.keep = serrate::Keep::head});
    EXPECT_EQ(mismatches(values.data(), kCount, CutLists()), 0);
    const View<Byte**> back("back", 2, 2);
    serrate::jagged_to_dense(Exec(), values, lists, back, 0, {.keep = serrate::Keep::head});
    EXPECT_EQ(values_of(back), (Values{1, 2, 3, 4}));
  });
}

// One list of all but two rows, and one of those two.
serrate::Offsets long_and_short() { return serrate::Offsets::from_lengths(Exec(), vector_of<Index>({kCount - 2, 2})); }

TEST(Large, ArithmeticAndReductions) {
  const auto x = uninitialized<bool*>(kCount);
  const View<Index*> counts("counts", 2);
  on_each_path([&] {
    generate(x.data(), kCount, CutLists());
    serrate::logical_not(Exec(), x, x);
    serrate::jagged_sum(Exec(), x, long_and_short(), counts);
    EXPECT_EQ(values_of(counts), (Values{kCount - 4, 0}));
  });
}

TEST(Large, PositionsAndScatters) {
  const auto x = uninitialized<serrate::bfloat16*>(kCount);
  const View<Index> position("position");
  on_each_path([&] {
    Kokkos::deep_copy(x, serrate::bfloat16(0.0F));
    serrate::index_add(Exec(), vector_of<serrate::bfloat16>({1, 1, 1}), vector_of<Index>({5, kCount - 3, -3}), x,
                       {.bounds = serrate::Bounds::wrap});
    serrate::argmax(Exec(), x, position);
    EXPECT_EQ(values_of(position), Values{kCount - 3});

    // The last piece ends just where a position of 32 bits wraps.
    constexpr Index kWrap = Index{1} << 31;
    serrate::index_add(Exec(), vector_of<serrate::bfloat16>({2}), vector_of<Index>({kWrap - 1}), x);
    float sum = 0;
    serrate::sum(Exec(), Kokkos::subview(x, std::pair(Index{0}, kWrap)), sum);
    EXPECT_EQ(sum, 3);
  });
}

TEST(Large, Restructuring) {
  const auto x = uninitialized<Byte*>(kCount);
  const View<Byte*> ends("ends", 2);
  on_each_path([&] {
    poison(x);
    serrate::jagged_broadcast(Exec(), vector_of<Byte>({3, 4}), long_and_short(), x);
    serrate::jagged_apply(Exec(), serrate::jagged_tail(Exec(), long_and_short(), 1), x, ends);
    EXPECT_EQ(values_of(ends), (Values{3, 4}));
  });
}

// These lists start past row 2^31, and the rows before them are never touched.
TEST(Large, ScansProductsAndSorts) {
  const auto x = uninitialized<serrate::half*>(kCount);
  const auto out = uninitialized<serrate::half*>(kCount);
  const auto last_rows = [](const auto& view) { return Kokkos::subview(view, std::pair(kCount - 3, kCount)); };
  const serrate::Offsets lists(Exec(), vector_of<Index>({kCount - 3, kCount}));
  filled(last_rows(x), {3, 1, 2});
  on_each_path([&] {
    serrate::jagged_cumsum(Exec(), x, lists, out);
    EXPECT_EQ(values_of(last_rows(out)), (Values{3, 4, 6}));
    serrate::jagged_sort(Exec(), x, lists, out);
    EXPECT_EQ(values_of(last_rows(out)), (Values{1, 2, 3}));
    serrate::jagged_dot(Exec(), View<serrate::half**>(x.data(), kCount, 1), lists,
                        filled(View<serrate::half**>("two", 1, 1), {2}), out);
    EXPECT_EQ(values_of(last_rows(out)), (Values{6, 2, 4}));
  });
}

}  // namespace regression
