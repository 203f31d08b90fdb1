// Lists and elements as Kokkos programs have them.

#include <cstdint>

#include <gmock/gmock.h>

#include "examples/columns.hpp"
#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class T>
std::vector<T> on_host(const View<T*>& view) {
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {copy.data(), copy.data() + copy.size()};
}

TEST(OwnData, TheRowMapOfACrsIsUsedAsItIs) {
  const Kokkos::Crs<int, Exec> graph(vector_of<Exec::size_type>({0, 2, 2, 3}), vector_of<int>({2, 0, 2}));
  const serrate::Offsets rows(Exec(), graph.row_map);
  EXPECT_EQ((rows.view<Exec::size_type, Exec::memory_space>().data()), graph.row_map.data());

  const serrate::Plan columns = serrate::jagged_transpose(Exec(), rows, graph.entries, 3);
  const View<std::size_t*> lengths("lengths", 3), sources("sources", 3);
  serrate::jagged_lengths(Exec(), columns.offsets(), lengths);
  columns.rows(Exec(), sources);
  EXPECT_THAT(values_of(lengths), ElementsAre(1, 0, 2));
  EXPECT_THAT(values_of(sources), ElementsAre(1, 0, 2));
}

TEST(OwnData, UnsignedNumbersAboveInt64AreRefused) {
  const auto huge = to_view("huge", std::vector<std::uint64_t>{0, UINT64_MAX});
  const auto out = vector_of<int>({7, 7});
  const auto names_it = ThrowsMessage<serrate::Error>(HasSubstr("18446744073709551615"));
  EXPECT_THAT([&] { serrate::Offsets(Exec(), huge); }, names_it);
  EXPECT_THAT([&] { serrate::take(Exec(), vector_of<int>({1, 2}), huge, out); }, names_it);
  EXPECT_THAT([&] { serrate::group_by_key(Exec(), huge, 2); }, names_it);
  EXPECT_THAT([&] { serrate::bincount(Exec(), huge, out); }, names_it);
  EXPECT_THAT(values_of(out), ElementsAre(7, 7));
}

TEST(OwnData, ComplexNumbersAndStructsMove) {
  using Complex = Kokkos::complex<double>;
  const auto lists = serrate::Offsets::from_lengths(Exec(), vector_of<int>({1, 0}));
  const View<Complex**, Kokkos::LayoutRight> dense("dense", 2, 1);
  serrate::jagged_to_dense(Exec(), to_view("values", std::vector{Complex(1, 2)}), lists, dense, Complex(3, 4));
  EXPECT_THAT(on_host(View<Complex*>(dense.data(), 2)), ElementsAre(Complex(1, 2), Complex(3, 4)));

  using Triple = Kokkos::Array<short, 3>;
  const View<Triple*> taken("taken", 1);
  serrate::take(Exec(), to_view("triples", std::vector<Triple>{{1, 2, 3}, {4, 5, 6}}), vector_of<std::uint8_t>({1}),
                taken);
  const Triple second = on_host(taken)[0];
  EXPECT_THAT(std::vector(second.data(), second.data() + 3), ElementsAre(4, 5, 6));
}

TEST(OwnData, ReductionsWritePlainVariables) {
  double total = 0;
  serrate::sum(Exec(), vector_of<double>({1, 2, 4}), total);
  EXPECT_EQ(total, 7);
  serrate::sum(Exec(), vector_of<serrate::half>({2048, 1}), total);
  EXPECT_EQ(total, 2049);
  std::int64_t position = 0;
  serrate::argmax(Exec(), vector_of<float>({1, 5, 2}), position);
  EXPECT_EQ(position, 1);
}

TEST(OwnData, DefaultOffsetsAndPlansHaveNoLists) {
  const Exec exec;
  const serrate::Offsets none;
  const View<float*> empty("empty", 0);
  const View<float**> dense("dense", 0, 3);
  const View<int*> integers("integers", 0);
  serrate::jagged_sum(exec, empty, none, View<float*>("sums", 0));
  serrate::jagged_cumsum(exec, empty, none, empty);
  serrate::jagged_to_dense(exec, empty, none, dense);
  serrate::dense_to_jagged(exec, dense, none, empty);
  serrate::jagged_list_index(exec, none, integers);
  serrate::jagged_lengths(exec, none, integers);
  serrate::jagged_apply(exec, serrate::Plan(), empty, View<float*>("out", 0));
  serrate::jagged_apply(exec, serrate::Concatenation(), empty, empty, View<float*>("out", 0));
  for (const serrate::Offsets& made :
       {none.rebased(exec), none.slice(exec, 0, 0),
        serrate::jagged_filter(exec, none, View<bool*>("mask", 0)).offsets(),
        serrate::jagged_select(exec, none, integers).offsets(), serrate::jagged_head(exec, none, 2).offsets(),
        serrate::jagged_top_k(exec, empty, none, 2).offsets(), serrate::jagged_unique(exec, empty, none).offsets(),
        serrate::jagged_concat(exec, none, none).offsets(), serrate::jagged_pairs(exec, none).lists}) {
    EXPECT_EQ(made.size(), 0);
    EXPECT_EQ(made.total(), 0);
  }
  EXPECT_EQ(serrate::jagged_transpose(exec, none, integers, 2).offsets().size(), 2);
  EXPECT_EQ(serrate::jagged_partition(exec, none, 2).back().last_row, 0);
  EXPECT_EQ(none.ranges().size(), 0);
  EXPECT_THAT(values_of(none.view<int, Exec::memory_space>()), ElementsAre(0));
}

}  // namespace
}  // namespace regression
