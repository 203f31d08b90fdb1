// Input that ordinary programs have, and that needs no conversion first.

#include <cstdint>
#include <vector>

#include <gmock/gmock.h>

#include "examples/columns.hpp"
#include "regression/errors.hpp"
#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;
using serrate::Offsets;
using testing::Each;
using testing::ElementsAre;
using testing::IsNan;

template <class T>
std::vector<T> exactly(const View<T*>& view) {
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {copy.data(), copy.data() + copy.size()};
}

TEST(OrdinaryInput, TheCumulativeSumOfAMaskCounts_PyTorch53358) {
  const auto mask = vector_of<bool>({1, 0, 1, 1});
  const auto bytes = vector_of<std::uint8_t>({2, 0, 255, 1});
  on_each_path_and_in_pieces([&] {
    const View<int*> counts("counts", 4);
    const View<std::size_t**> table("table", 2, 2);
    serrate::cumsum(Exec(), mask, counts);
    EXPECT_THAT(values_of(counts), ElementsAre(1, 1, 2, 3));
    serrate::jagged_cumsum(Exec(), View<bool*>(reinterpret_cast<bool*>(bytes.data()), 4), lists_of({3, 0, 1}), counts);
    EXPECT_THAT(values_of(counts), ElementsAre(1, 1, 2, 1));
    serrate::cumsum(Exec(), matrix_of<bool>(2, 2, {1, 1, 0, 1}), table, {.axis = 1});
    EXPECT_THAT(values_of(table), ElementsAre(1, 2, 0, 1));
  });
}

TEST(OrdinaryInput, SumsOfSizeTWrap) {
  const auto sizes = to_view("sizes", std::vector<std::size_t>{SIZE_MAX - 1, 1, 3});
  on_each_path([&] {
    const View<std::size_t*> running("running", 3), sums("sums", 2);
    std::size_t total = 0;
    serrate::sum(Exec(), sizes, total);
    EXPECT_EQ(total, 2);
    serrate::jagged_sum(Exec(), sizes, lists_of({2, 1}), sums);
    EXPECT_THAT(exactly(sums), ElementsAre(SIZE_MAX, 3));
    serrate::cumsum(Exec(), sizes, running);
    EXPECT_THAT(exactly(running), ElementsAre(SIZE_MAX - 1, SIZE_MAX, 2));
    serrate::jagged_cumsum(Exec(), sizes, lists_of({1, 2}), running);
    EXPECT_THAT(exactly(running), ElementsAre(SIZE_MAX - 1, 1, 4));
  });
}

TEST(OrdinaryInput, NarrowIntegersWrapOnlyInTheirOwnType) {
  const auto large = vector_of<unsigned>({4294967295, 2});
  on_each_path([&] {
    std::int64_t wide = 0;
    unsigned own = 0;
    serrate::sum(Exec(), large, wide);
    serrate::sum(Exec(), large, own);
    EXPECT_EQ(wide, 4294967297);
    EXPECT_EQ(own, 1);
    serrate::sum(Exec(), vector_of<short>({-30000, -30000}), wide);
    EXPECT_EQ(wide, -60000);

    const auto bytes = vector_of<std::uint8_t>({200, 100});
    const View<int*> running("running", 2);
    serrate::cumsum(Exec(), bytes, running);
    serrate::cumsum(Exec(), bytes, bytes);
    EXPECT_THAT(values_of(running), ElementsAre(200, 300));
    EXPECT_THAT(values_of(bytes), ElementsAre(200, 44));
  });
}

TEST(OrdinaryInput, UnsignedSumsOfASliceLeaveOtherRowsAlone) {
  const auto values = matrix_of<std::uint16_t>(4, 2, {9, 9, 1, 65535, 2, 65535, 9, 9});
  const Offsets middle = lists_of({1, 2, 1}).slice(Exec(), 1, 2);
  on_each_path_and_in_pieces([&] {
    const auto running = matrix_of<std::uint16_t>(4, 2, Values(8, 7));
    const View<std::uint64_t**> sums("sums", 1, 2);
    serrate::jagged_cumsum(Exec(), values, middle, running);
    serrate::jagged_sum(Exec(), values, middle, sums);
    EXPECT_THAT(values_of(running), ElementsAre(7, 7, 1, 65535, 3, 65534, 7, 7));
    EXPECT_THAT(values_of(sums), ElementsAre(3, 131070));
  });
}

template <class Part>
void expect_sums_of_the_two_parts() {
  using Z = Kokkos::complex<Part>;
  const Exec exec;
  const auto z = to_view("z", std::vector<Z>{{1, 10}, {2, 20}, {6, -60}, {3, 2}});
  const View<Z**, Kokkos::LayoutLeft> columns(z.data(), 2, 2);
  const Offsets lists = lists_of({3, 0, 1});
  on_each_path_and_in_pieces([&] {
    const View<Z*> two("two", 2), per_list("per_list", 3), running("running", 4);
    Kokkos::complex<double> total;
    serrate::sum(exec, z, total);
    EXPECT_EQ(total, Z(12, -28));
    serrate::mean(exec, z, total);
    EXPECT_EQ(total, Z(3, -7));
    serrate::sum(exec, columns, two, {.axis = -1});
    EXPECT_THAT(exactly(two), ElementsAre(Z(7, -50), Z(5, 22)));
    serrate::mean(exec, columns, two, {.axis = 0});
    EXPECT_THAT(exactly(two), ElementsAre(Z(1.5, 15), Z(4.5, -29)));
    serrate::jagged_sum(exec, z, lists, per_list);
    EXPECT_THAT(exactly(per_list), ElementsAre(Z(9, -30), Z(0, 0), Z(3, 2)));
    serrate::jagged_mean(exec, z, lists, per_list, {.empty = -1});
    EXPECT_THAT(exactly(per_list), ElementsAre(Z(3, -10), Z(-1, 0), Z(3, 2)));
    serrate::jagged_mean(exec, z, lists, per_list);
    EXPECT_THAT(exactly(per_list)[1].real(), IsNan());
    serrate::cumsum(exec, z, running, {.axis = -1});
    EXPECT_THAT(exactly(running), ElementsAre(Z(1, 10), Z(3, 30), Z(9, -30), Z(12, -28)));
    serrate::jagged_cumsum(exec, z, lists, running);
    EXPECT_THAT(exactly(running), ElementsAre(Z(1, 10), Z(3, 30), Z(9, -30), Z(3, 2)));
  });
  EXPECT_THAT([&] { serrate::sum(exec, z, View<Z>("out"), {.skip_nan = true}); }, fails_with("skip_nan"));
}

TEST(OrdinaryInput, ComplexNumbersAreSummedPartByPart) {
  expect_sums_of_the_two_parts<float>();
  expect_sums_of_the_two_parts<double>();
}

TEST(OrdinaryInput, ABatchWithoutKeysHasNoLists_TorchRec3315) {
  const Offsets none = lists_of({});
  on_each_path([&] {
    EXPECT_EQ(serrate::permute_keys(Exec(), none, 0, vector_of<int>({})).offsets().size(), 0);
    EXPECT_EQ(serrate::select_samples(Exec(), none, 0, vector_of<int>({2, 0})).offsets().size(), 0);
    EXPECT_THROW(serrate::permute_keys(Exec(), none, 0, vector_of<int>({0})), serrate::Error);
    EXPECT_THROW(serrate::select_samples(Exec(), lists_of({1}), 0, vector_of<int>({})), serrate::Error);
  });
}

TEST(OrdinaryInput, TheRowMapOfADefaultCrsHasNoLists) {
  const Kokkos::Crs<int, Exec> graph;
  on_each_path([&] {
    for (const Offsets& lists : {Offsets(Exec(), graph.row_map), Offsets::trusted(graph.row_map, {})}) {
      EXPECT_EQ(lists.size(), 0);
      EXPECT_EQ(lists.total(), 0);
      serrate::jagged_sum(Exec(), View<float*>(), lists, View<float*>());
      EXPECT_EQ(serrate::jagged_transpose(Exec(), lists, graph.entries, 2).offsets().size(), 2);
    }
  });
}

template <class T>
Values gradient_of_weights(const Values& ids, serrate::BagOptions options) {
  const auto out = vector_of<float>(Values(ids.size(), 9));
  serrate::embedding_bag_weights_backward(Exec(), matrix_of<T>(2, 2, {1, 2, 3, 4}), vector_of<int>(ids),
                                          lists_of({static_cast<double>(ids.size())}), matrix_of<T>(1, 2, {1, 1}), out,
                                          options);
  return values_of(out);
}

TEST(OrdinaryInput, TheGradientOfABagsWeightsIsOneCall) {
  on_each_path([] {
    EXPECT_THAT(gradient_of_weights<float>({0, 1}, {.padding_index = 0}), ElementsAre(0, 7));
    EXPECT_THAT(gradient_of_weights<float>({0, 1}, {}), ElementsAre(3, 7));
    EXPECT_THAT(gradient_of_weights<float>({0, 1}, {.mean = true}), ElementsAre(1.5, 3.5));
    EXPECT_THAT(gradient_of_weights<serrate::half>({0, -1, 1}, {.mean = true, .padding_index = -1}),
                ElementsAre(1.5, 0, 3.5));
    EXPECT_THAT(gradient_of_weights<float>({0, 0}, {.mean = true, .padding_index = 0}), Each(0));
    EXPECT_THAT([] { gradient_of_weights<float>({0, 1}, {.max = true}); }, fails_with("max"));
  });
}

TEST(OrdinaryInput, TheGradientOfABagsWeightsTakesHeadsAndSlices) {
  const auto table = filled(View<float***>("table", 2, 2, 1), {1, 2, 3, 4});
  const auto gradient = filled(View<float***>("gradient", 1, 2, 1), {1, 10});
  on_each_path([&] {
    const auto out = matrix_of<float>(3, 2, Values(6, 9));
    serrate::embedding_bag_weights_backward(Exec(), table, vector_of<int>({5, 1, 0}),
                                            lists_of({1, 2}).slice(Exec(), 1, 2), gradient, out, {.padding_index = 0});
    EXPECT_THAT(values_of(out), ElementsAre(9, 9, 3, 40, 0, 0));
  });
}

}  // namespace
}  // namespace regression
