// The patterns with lambdas and Kokkos's reducers, as a user writes them. nvcc takes no lambda in a test's own body.

#include <gmock/gmock.h>

#include "regression/views.hpp"

namespace regression {

using Index = std::int64_t;
using Kokkos::View;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

serrate::Offsets lists_with(const Values& lengths) {
  return serrate::Offsets::from_lengths(Exec(), vector_of<int>(lengths));
}

Values sums_of_squares(const serrate::Offsets& lists, const View<double*>& x, const View<double*>& out) {
  serrate::jagged_reduce(
      "squares", Exec(), lists, KOKKOS_LAMBDA(Index, Index, Index row, double& sum) { sum += x(row) * x(row); }, out);
  return values_of(out);
}

TEST(OwnCode, SumsWithoutAReducer) {
  EXPECT_THAT(sums_of_squares(lists_with({2, 0, 1}), vector_of<double>({1, 2, 3}), vector_of<double>({7, 7, 7})),
              ElementsAre(5, 0, 9));
  EXPECT_THAT(sums_of_squares({}, vector_of<double>({}), vector_of<double>({})), ElementsAre());
}

TEST(OwnCode, AnOutputOfTheWrongSizeIsLeftAlone) {
  const auto out = vector_of<double>({7, 7});
  EXPECT_THROW(sums_of_squares(lists_with({2, 0, 1}), vector_of<double>({1, 2, 3}), out), serrate::Error);
  EXPECT_THAT(values_of(out), ElementsAre(7, 7));
}

Values positions_of_least(const serrate::Offsets& lists, const View<float*>& x) {
  using Least = Kokkos::MinLoc<float, int>;
  const View<int*> out("out", lists.size());
  serrate::jagged_reduce<Least>(
      Exec(), lists,
      KOKKOS_LAMBDA(Index, Index position, Index row, Least::value_type & least) {
        if (x(row) < least.val) least = {x(row), static_cast<int>(position)};
      },
      KOKKOS_LAMBDA(Index list, const Least::value_type& least) { out(list) = least.loc; });
  return values_of(out);
}

TEST(OwnCode, KokkosReducerAndAFunctorForTheResults) {
  EXPECT_THAT(positions_of_least(lists_with({3, 0, 2}), vector_of<float>({4, 1, 2, 5, 6})),
              ElementsAre(1, Kokkos::reduction_identity<int>::min(), 0));
}

Values exclusive_sums(const serrate::Offsets& lists, const View<int*>& x) {
  const View<int*> out("out", x.size());
  serrate::jagged_scan<Kokkos::Sum<int>>(
      "before", Exec(), lists, KOKKOS_LAMBDA(Index, Index, Index row, int& sum, bool is_final) {
        if (is_final) out(row) = sum;
        sum += x(row);
      });
  return values_of(out);
}

TEST(OwnCode, Scan) {
  EXPECT_THAT(exclusive_sums(lists_with({3, 0, 2}), vector_of<int>({1, 2, 3, 4, 5})), ElementsAre(0, 1, 3, 0, 4));
}

template <class Tuples>
Values count_pairs(const Tuples& tuples, Index lists) {
  const View<Index*> out("out", lists);
  serrate::jagged_reduce(Exec(), tuples, KOKKOS_LAMBDA(Index, Index, Index, Index & count) { ++count; }, out);
  return values_of(out);
}

TEST(OwnCode, TuplesTakeNoMemoryOfTheirOwn) {
  const serrate::Offsets lists = lists_with({3000, 1});
  Values counts;
  const std::int64_t bytes = testbed::peak_memory_of([&] { counts = count_pairs(serrate::combinations<2>(lists), 2); });
  EXPECT_THAT(counts, ElementsAre(3000 * 2999 / 2, 0));
  EXPECT_LT(bytes, 1 << 19);  // a byte per pair would be 4.5 MB
}

TEST(OwnCode, TuplesThatCannotBeVisitedAreRefused) {
  EXPECT_THAT([] { count_pairs(serrate::cross(lists_with({1, 2}), lists_with({1})), 2); },
              ThrowsMessage<serrate::Error>(HasSubstr("a has 2 lists, but b has 1")));
  const auto huge = serrate::Offsets::uniform(Exec(), 1, Index{1} << 40);
  EXPECT_THAT([&] { count_pairs(serrate::combinations<2>(huge), 1); },
              ThrowsMessage<serrate::Error>(HasSubstr("may overflow 64 bits")));
}

std::string last_kernel;

void label_a_kernel(const serrate::Offsets& lists) {
  serrate::jagged_for_each("my label", Exec(), lists, KOKKOS_LAMBDA(Index, Index, Index){});
}

TEST(OwnCode, AToolSeesTheLabel) {
  namespace Tools = Kokkos::Tools::Experimental;
  const auto lists = serrate::Offsets::uniform(Exec(), 100'000, 10);
  const Tools::EventSet before = Tools::get_callbacks();
  Tools::set_begin_parallel_for_callback([](const char* name, std::uint32_t, std::uint64_t*) { last_kernel = name; });
  label_a_kernel(lists);
  Tools::set_callbacks(before);
  EXPECT_EQ(last_kernel, "my label");
}

}  // namespace regression
