#include <gtest/gtest.h>

#include <serrate/check.hpp>

namespace check = serrate::check;

// For each vertex of a CSR graph, the sum of x over its neighbours. Unrolled by two, it forgets an odd last one.
void sum_neighbours(const Kokkos::View<const int*>& row_map, const Kokkos::View<const int*>& neighbours,
                    const Kokkos::View<const double*>& x, const Kokkos::View<double*>& sums) {
  Kokkos::parallel_for(
      "sum_neighbours", sums.extent(0), KOKKOS_LAMBDA(int vertex) {
        double even = 0, odd = 0;
        for (int edge = row_map(vertex); edge + 1 < row_map(vertex + 1); edge += 2) {
          even += x(neighbours(edge));
          odd += x(neighbours(edge + 1));
        }
        sums(vertex) = even + odd;
      });
}

TEST(SumNeighbours, AgreesWithThePlainLoop) {
  const auto plain_loop = [](const auto& row_map, const auto& neighbours, const auto& x, const auto& sums) {
    for (int vertex = 0; vertex < sums.extent_int(0); ++vertex) {
      sums(vertex) = 0;
      for (int edge = row_map(vertex); edge < row_map(vertex + 1); ++edge) sums(vertex) += x(neighbours(edge));
    }
  };
  const check::Extent vertices("vertices"), edges("edges");
  EXPECT_TRUE(check::agrees(sum_neighbours, plain_loop,  //
                            check::row_map<const int*>("row_map", vertices, edges),
                            check::indices<const int*>("neighbours", {edges}, vertices),
                            check::in<const double*>("x", {vertices}),
                            check::out<double*>("sums", {vertices}, {.of_magnitudes = 1e-10})));
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return RUN_ALL_TESTS();
}
