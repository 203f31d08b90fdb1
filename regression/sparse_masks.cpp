// Masks in which a single element decides the result, which random ones seldom are.

#include <gmock/gmock.h>

#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;

// List i has `length` rows, of which only row i is `odd_one`. The columns beside it hold the opposite.
void expect_each_position_to_decide(int stride, int length, bool odd_one) {
  Values table(static_cast<std::size_t>(length) * length * stride, odd_one);
  for (int row = 0; row < length * length; ++row)
    table[static_cast<std::size_t>(row) * stride] = (row % (length + 1) == 0) == odd_one;
  const auto columns = filled(View<bool**, Kokkos::LayoutRight>("table", length * length, stride), table);
  const auto mask = Kokkos::subview(columns, Kokkos::ALL, 0);
  const auto lists = serrate::Offsets::uniform(Exec(), length, length);
  const View<bool*> out("out", length);
  on_each_path([&] {
    if (odd_one) {
      serrate::jagged_any(Exec(), mask, lists, out);
    } else {
      serrate::jagged_all(Exec(), mask, lists, out);
    }
    EXPECT_THAT(values_of(out), testing::Each(odd_one ? 1 : 0)) << "stride " << stride << ", length " << length;
  });
}

TEST(Masks, AnyAndAllSeeEveryPositionOfAStridedColumn) {
  for (int stride = 1; stride <= 17; ++stride) {
    // Around the rows that one and two vectors of 16, 32 and 64 bytes hold.
    for (const int bytes : {16, 32, 64, 128}) {
      for (int length = bytes / stride + 1; length > 0 && length >= bytes / stride - 1; --length) {
        expect_each_position_to_decide(stride, length, true);
        expect_each_position_to_decide(stride, length, false);
      }
    }
  }
}

TEST(Masks, AnEmptyAxisIsNotRead) {
  const Kokkos::LayoutStride layout(100, 4, 0, 4, 4, 1);
  const View<bool***, Kokkos::LayoutStride> mask(static_cast<bool*>(nullptr), layout);
  const View<float***, Kokkos::LayoutStride> x(static_cast<float*>(nullptr), layout);
  const View<bool**> truths("truths", 100, 4);
  const View<float**> sums("sums", 100, 4);
  on_each_path([&] {
    Kokkos::deep_copy(sums, 1);
    Kokkos::deep_copy(truths, false);
    serrate::all(Exec(), mask, truths, {.axis = 1});
    serrate::sum(Exec(), x, sums, {.axis = 1});
    EXPECT_THAT(values_of(truths), testing::Each(1));
    EXPECT_THAT(values_of(sums), testing::Each(0));
  });
}

}  // namespace
}  // namespace regression
