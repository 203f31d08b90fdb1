// Calls that look right and would give a wrong answer. Each is refused, and its way out gives the right one.

#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <tuple>

#include <gmock/gmock.h>

#include "regression/errors.hpp"
#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;
using serrate::Bounds;
using serrate::Keep;
using serrate::Offsets;
using serrate::Plan;
using serrate::Side;
using testing::Each;
using testing::ElementsAre;
using testing::IsNan;

using NamedCalls = std::map<std::string, std::function<void()>>;

// On each path, each call throws with these words.
void expect_refusals(const std::string& words, const NamedCalls& calls) {
  on_each_path([&] {
    for (const auto& [name, call] : calls) EXPECT_THAT(call, fails_with(words)) << name;
  });
}

Values moved_by(const Plan& plan, const View<float*>& values) {
  const View<float*> out("out", plan.offsets().total());
  serrate::jagged_apply(Exec(), plan, values, out);
  return values_of(out);
}

TEST(NegativeIndex, IsNotTheLastRowOfATable) {
  const auto table = matrix_of<float>(3, 1, {1, 2, 100}), out = matrix_of<float>(1, 1, {7});
  const auto pool = [&](serrate::BagOptions options) {
    serrate::embedding_bag(Exec(), table, vector_of<int>({0, -1}), lists_of({2}), out, options);
    return values_of(out);
  };
  on_each_path([&] {
    EXPECT_THAT([&] { pool({}); }, fails_with("Bounds::wrap"));
    EXPECT_THAT(pool({.bounds = Bounds::wrap}), ElementsAre(101));
    EXPECT_THAT(pool({.padding_index = -1}), ElementsAre(1));
    EXPECT_THAT(pool({.mean = true, .bounds = Bounds::trusted, .padding_index = -1}), ElementsAre(1));
    EXPECT_THAT(pool({.bounds = Bounds::wrap, .max = true, .padding_index = -1}), ElementsAre(1));
    EXPECT_THAT([&] { pool({.padding_index = 2}); }, fails_with("Bounds::wrap"));
  });
}

TEST(NegativeIndex, ThePaddingIndexIsAValueOfTheIndices) {
  const auto table = matrix_of<float>(2, 1, {1, 100});
  const View<float**> out("out", 1, 1), rows("rows", 2, 1);
  const View<int*> ids("ids", 2);
  on_each_path([&] {
    serrate::embedding_bag(Exec(), table, vector_of<int>({0, 1}), lists_of({2}), out, {.padding_index = -1});
    EXPECT_THAT(values_of(out), ElementsAre(101));
    serrate::embedding_bag(Exec(), table, vector_of<short>({2, 0}), lists_of({2}), out, {.padding_index = 2});
    EXPECT_THAT(values_of(out), ElementsAre(1));
    EXPECT_EQ(serrate::embedding_bag_backward(Exec(), table, vector_of<int>({-1, 1}), lists_of({2}), out, ids, rows,
                                              {.padding_index = -1}),
              1);
    EXPECT_EQ(values_of(ids)[0], 1);
  });
}

TEST(NegativeIndex, TheArgmaxOfAnEmptyListIsNoRow) {
  const auto values = vector_of<float>({4, 9, 2}), out = vector_of<float>({7, 7});
  const Offsets lists = lists_of({3, 0});
  const View<std::int64_t*> positions("positions", 2);
  on_each_path([&] {
    serrate::jagged_argmax(Exec(), values, lists, positions);
    EXPECT_THAT([&] { serrate::take(Exec(), values, positions, out); }, fails_with("index -1"));
    serrate::jagged_take(Exec(), values, lists, positions, out, -5);
    EXPECT_THAT(values_of(out), ElementsAre(9, -5));
  });
}

template <class Integer>
void expect_every_op_to_refuse_minus_one(int count, int place) {
  const Exec exec;
  Values numbers(count);
  numbers[place] = -1;
  const auto ids = vector_of<Integer>(numbers);
  const Offsets bag = lists_of({static_cast<double>(count)}), two = lists_of({1, 1});
  const View<float*> x("x", 2), per_id("per_id", count);
  const View<float**> table("table", 2, 16), rows("rows", count, 16), query("query", 1, 16), pooled("pooled", 1, 16);
  const View<int*> used("used", count);
  expect_refusals(
      "Bounds::wrap",
      {{"take", [&] { serrate::take(exec, x, ids, per_id); }},
       {"take of rows", [&] { serrate::take(exec, table, ids, rows); }},
       {"take_along_axis", [&] { serrate::take_along_axis(exec, x, ids, per_id); }},
       {"put_along_axis", [&] { serrate::put_along_axis(exec, 1, ids, x); }},
       {"index_add", [&] { serrate::index_add(exec, rows, ids, table); }},
       {"embedding_bag", [&] { serrate::embedding_bag(exec, table, ids, bag, per_id, pooled); }},
       {"embedding_dot", [&] { serrate::embedding_dot(exec, table, ids, bag, query, per_id); }},
       {"jagged_attention", [&] { serrate::jagged_attention(exec, table, ids, bag, query, pooled); }},
       {"backward", [&] { std::ignore = serrate::embedding_bag_backward(exec, table, ids, bag, query, used, rows); }},
       {"weights_backward", [&] { serrate::embedding_bag_weights_backward(exec, table, ids, bag, query, per_id); }},
       {"jagged_select", [&] { serrate::jagged_select(exec, two, ids); }},
       {"permute_keys", [&] { serrate::permute_keys(exec, two, 2, ids); }},
       {"select_samples", [&] { serrate::select_samples(exec, two, 1, ids); }}});
  EXPECT_THAT(values_of(x), Each(0));
}

TEST(NegativeIndex, ThrowsInEveryOp) {
  expect_every_op_to_refuse_minus_one<std::int8_t>(2, 1);
  expect_every_op_to_refuse_minus_one<int>(100, 40);
  expect_every_op_to_refuse_minus_one<std::int64_t>(100, 99);
}

// [[1, 2, 3]], and a dense View with room for two.
struct ListTooLong : testing::Test {
  Exec exec;
  Offsets lists = lists_of({3});
  View<float*> values = vector_of<float>({1, 2, 3}), out = vector_of<float>({7, 7, 7});
  View<float**> dense = matrix_of<float>(1, 2, {10, 20}), padded = matrix_of<float>(1, 2, {7, 7});
};

TEST_F(ListTooLong, ThrowsInEveryOpOfTheFamily) {
  expect_refusals("list 0 has 3 rows, and dense",
                  {{"jagged_to_dense", [&] { serrate::jagged_to_dense(exec, values, lists, padded); }},
                   {"on the left", [&] { serrate::dense_to_jagged(exec, dense, lists, out, {.side = Side::left}); }},
                   {"dense_to_jagged", [&] { serrate::dense_to_jagged(exec, dense, lists, out); }},
                   {"jagged_add", [&] { serrate::jagged_add(exec, values, lists, dense, out); }},
                   {"with two", [&] { serrate::jagged_add(exec, values, lists, dense, dense, out); }},
                   {"jagged_mul", [&] { serrate::jagged_mul(exec, values, lists, dense, out); }},
                   {"jagged_add_to_dense", [&] { serrate::jagged_add_to_dense(exec, values, lists, dense, padded); }}});
  EXPECT_THAT(values_of(out), Each(7));
  EXPECT_THAT(values_of(padded), Each(7));
}

TEST_F(ListTooLong, TheMessageNamesTheListAndTheWayOut) {
  const auto pad = [&] {
    serrate::jagged_to_dense(exec, View<float*>("x", 330), lists_of({1, 128, 1, 200}), View<float**>("dense", 4, 128));
  };
  expect_refusals("list 3 has 200 rows, and dense holds 128; pass {.keep = Keep::head} to cut it", {{"pad", pad}});
}

TEST_F(ListTooLong, ADenseOperandOfOneColumnIsNoBroadcast) {
  const auto multiply = [&] {
    serrate::jagged_mul(exec, values, lists_of({2, 1}), matrix_of<float>(2, 1, {10, 20}), out);
  };
  expect_refusals("list 0 has 2 rows, and dense holds 1", {{"jagged_mul", multiply}});
}

TEST_F(ListTooLong, IsCutOnRequest) {
  on_each_path([&] {
    serrate::jagged_to_dense(exec, values, lists, padded, 0, {.keep = Keep::head});
    serrate::dense_to_jagged(exec, padded, lists, out, {.keep = Keep::head});
    EXPECT_THAT(values_of(out), ElementsAre(1, 2, 0));
    serrate::jagged_add(exec, values, lists, dense, out, {.keep = Keep::head});
    EXPECT_THAT(values_of(out), ElementsAre(11, 22, 3));
    serrate::jagged_add(exec, values, lists, dense, dense, out, {.keep = Keep::tail});
    EXPECT_THAT(values_of(out), ElementsAre(1, 22, 43));
    serrate::jagged_mul(exec, values, lists, dense, out, {.keep = Keep::tail});
    EXPECT_THAT(values_of(out), ElementsAre(0, 20, 60));
    serrate::jagged_add_to_dense(exec, values, lists, dense, padded, {.keep = Keep::tail});
    EXPECT_THAT(values_of(padded), ElementsAre(12, 23));
  });
}

TEST_F(ListTooLong, ArithmeticTakesTheSideToo) {
  const auto wide = matrix_of<float>(1, 4, {10, 20, 30, 40});
  const View<float**> sums("sums", 1, 4);
  on_each_path([&] {
    serrate::jagged_mul(exec, values, lists, wide, out, {.side = Side::left});
    EXPECT_THAT(values_of(out), ElementsAre(20, 60, 120));
    serrate::jagged_add_to_dense(exec, values, lists, wide, sums, {.side = Side::left});
    EXPECT_THAT(values_of(sums), ElementsAre(10, 21, 32, 43));
  });
}

TEST_F(ListTooLong, CountsOnEveryLevelThatIsReached) {
  const Offsets outer = lists_of({1, 1}), inner = lists_of({1, 2});
  const auto pad = [&](const Offsets& top, int outer_room, int inner_room) {
    const View<float***> nested("nested", top.size(), outer_room, inner_room);
    serrate::jagged_to_dense(exec, values, {top, inner}, nested);
    return values_of(nested);
  };
  expect_refusals("Keep::head", {{"inner", [&] { pad(outer, 1, 1); }}, {"outer", [&] { pad(lists_of({2}), 1, 2); }}});
  on_each_path([&] { EXPECT_THAT(pad(outer.slice(exec, 0, 1), 1, 1), ElementsAre(1)); });
}

// [[1, 2], [3, 4]], and the plan that keeps [[2], [4]].
struct WrongColumn : testing::Test {
  Exec exec;
  Offsets lists = lists_of({2, 2});
  Plan tails = serrate::jagged_tail(exec, lists, 1);
  View<float*> values = vector_of<float>({1, 2, 3, 4}), kept = vector_of<float>({2, 4});
  View<float*> per_list{"per_list", 2}, per_row{"per_row", 4};
};

TEST_F(WrongColumn, TheUnfilteredOneThrows) {
  const Offsets& filtered = tails.offsets();
  const View<int*> ids("ids", 4);
  const View<float**> rows("rows", 4, 1), vectors("vectors", 2, 1), dense("dense", 2, 1);
  const View<float***> products("products", 2, 1, 1);
  expect_refusals(
      "made for 2 rows, but",
      {{"jagged_sum", [&] { serrate::jagged_sum(exec, values, filtered, per_list); }},
       {"jagged_var", [&] { serrate::jagged_var(exec, values, filtered, per_list); }},
       {"jagged_cumsum", [&] { serrate::jagged_cumsum(exec, values, filtered, per_row); }},
       {"jagged_softmax", [&] { serrate::jagged_softmax(exec, values, filtered, per_row); }},
       {"jagged_sort", [&] { serrate::jagged_sort(exec, values, filtered, per_row); }},
       {"jagged_reverse", [&] { serrate::jagged_reverse(exec, values, filtered, per_row); }},
       {"jagged_take", [&] { serrate::jagged_take(exec, values, filtered, vector_of<int>({0, 0}), per_list); }},
       {"jagged_searchsorted",
        [&] { serrate::jagged_searchsorted(exec, values, filtered, kept, View<int*>("out", 2)); }},
       {"jagged_add_per_list", [&] { serrate::jagged_add_per_list(exec, values, filtered, per_list, per_row); }},
       {"jagged_to_dense", [&] { serrate::jagged_to_dense(exec, values, filtered, dense); }},
       {"jagged_mul", [&] { serrate::jagged_mul(exec, values, filtered, dense, per_row); }},
       {"jagged_pool", [&] { serrate::jagged_pool(exec, values, filtered, values, per_list); }},
       {"embedding_bag", [&] { serrate::embedding_bag(exec, rows, ids, filtered, vectors); }},
       {"jagged_dot", [&] { serrate::jagged_dot(exec, rows, filtered, vectors, per_row); }},
       {"jagged_attention", [&] { serrate::jagged_attention(exec, rows, filtered, vectors, dense); }},
       {"jagged_jagged_bmm", [&] { serrate::jagged_jagged_bmm(exec, rows, rows, filtered, products); }},
       {"jagged_filter", [&] { serrate::jagged_filter(exec, filtered, View<bool*>("mask", 4)); }},
       {"jagged_top_k", [&] { serrate::jagged_top_k(exec, values, filtered, 1); }},
       {"jagged_transpose", [&] { serrate::jagged_transpose(exec, filtered, ids, 1); }},
       {"jagged_index_add", [&] { serrate::jagged_index_add(exec, tails, values, per_row); }}});
  serrate::jagged_sum(exec, kept, filtered, per_list);
  EXPECT_THAT(values_of(per_list), ElementsAre(2, 4));
}

TEST_F(WrongColumn, APlanKnowsTheRowsThatItTakesFrom) {
  const Plan second = serrate::jagged_head(exec, tails.offsets(), 1);
  const serrate::Concatenation twice = serrate::jagged_concat(exec, tails.offsets(), tails.offsets());
  expect_refusals("made for 2 rows, but",
                  {{"a second plan", [&] { moved_by(second, values); }},
                   {"filter", [&] { moved_by(serrate::filter(exec, vector_of<bool>({1, 0})), values); }},
                   {"group_by_key", [&] { moved_by(serrate::group_by_key(exec, vector_of<int>({1, 0}), 2), values); }},
                   {"jagged_concat", [&] { serrate::jagged_apply(exec, twice, kept, values, per_row); }}});
  EXPECT_THAT(moved_by(second, kept), ElementsAre(2, 4));
}

TEST_F(WrongColumn, AllOffsetsThatSerrateMadeKnowTheirRows) {
  const Offsets ones = lists_of({1, 1});
  for (const Offsets& made :
       {ones, ones.slice(exec, 0, 1), Offsets::uniform(exec, 2, 1), Offsets::from_runs(exec, vector_of<int>({5, 6})),
        lists.slice(exec, 1, 2).rebased(exec), serrate::jagged_flatten(exec, lists_of({2}), ones),
        serrate::jagged_concat(exec, ones, lists_of({0, 0})).offsets(), serrate::jagged_pairs(exec, lists).lists}) {
    const View<float*> out("out", made.size());
    EXPECT_THAT([&] { serrate::jagged_sum(exec, values, made, out); }, fails_with("made for 2 rows, but"));
    EXPECT_NO_THROW(serrate::jagged_sum(exec, kept, made, out));
  }
}

TEST_F(WrongColumn, AnOuterLevelKnowsItsInnerLists) {
  const Offsets outer = lists_of({1});
  const View<float***> nested("nested", 1, 1, 2);
  EXPECT_THROW(serrate::jagged_to_dense(exec, values, {outer, lists}, nested), serrate::Error);
  EXPECT_THROW(serrate::jagged_flatten(exec, outer, lists), serrate::Error);
}

TEST_F(WrongColumn, SlicesWrappedOffsetsAndOutputsHaveRowsToSpare) {
  const Offsets wrapped(exec, vector_of<int>({0, 1, 3}));
  on_each_path([&] {
    const View<float*> first("first", 1), roomy("roomy", 3);
    serrate::jagged_sum(exec, values, lists.slice(exec, 0, 1), first);
    EXPECT_THAT(values_of(first), ElementsAre(3));
    serrate::jagged_sum(exec, values, wrapped, per_list);
    EXPECT_THAT(values_of(per_list), ElementsAre(1, 5));
    EXPECT_THAT(moved_by(serrate::jagged_tail(exec, wrapped, 1), values), ElementsAre(1, 3));
    serrate::jagged_broadcast(exec, kept, tails.offsets(), roomy);
    EXPECT_THAT(values_of(roomy), ElementsAre(2, 4, 0));
  });
}

// The lists are [1, 3], [] and [NaN].
template <class T>
void expect_no_mean_of_nothing(std::size_t columns) {
  const Offsets lists = lists_of({2, 0, 1});
  Values rows;
  for (const double row : {1.0, 3.0, std::nan("")}) rows.insert(rows.end(), columns, row);
  const auto values = matrix_of<T>(3, columns, rows);
  const View<T**> out("out", 3, columns);
  const auto last_column = [&] { return values_of(Kokkos::subview(out, Kokkos::ALL, columns - 1)); };
  on_each_path_and_in_pieces([&] {
    for (const bool skip_nan : {false, true}) {
      serrate::jagged_mean(Exec(), values, lists, out, {.skip_nan = skip_nan});
      EXPECT_THAT(last_column(), ElementsAre(2, IsNan(), IsNan()));
      serrate::jagged_var(Exec(), values, lists, out, {.skip_nan = skip_nan});
      EXPECT_THAT(last_column(), ElementsAre(1, IsNan(), IsNan()));
      serrate::jagged_stddev(Exec(), values, lists, out, {.skip_nan = skip_nan});
      EXPECT_THAT(last_column(), ElementsAre(1, IsNan(), IsNan()));
    }
  });
}

TEST(EmptyList, HasNoMean_NumpyGroupies44) {
  expect_no_mean_of_nothing<float>(1);
  expect_no_mean_of_nothing<float>(20);
  expect_no_mean_of_nothing<double>(3);
  expect_no_mean_of_nothing<serrate::half>(1);
}

TEST(EmptyList, ABagsMeanIsZero) {
  on_each_path([] {
    const auto out = matrix_of<float>(2, 1, {7, 7});
    serrate::embedding_bag(Exec(), matrix_of<float>(1, 1, {5}), vector_of<int>({0, 0}), lists_of({0, 2}), out,
                           {.mean = true});
    EXPECT_THAT(values_of(out), ElementsAre(0, 5));
  });
}

TEST(EmptyList, ItsResultIsAnOptionBesideTheCorrection) {
  on_each_path([] {
    const View<float*> out("out", 2);
    const View<bool*> flags("flags", 2);
    serrate::jagged_var(Exec(), vector_of<float>({1, 3}), lists_of({2, 0}), out, {.correction = 1, .empty = -1});
    EXPECT_THAT(values_of(out), ElementsAre(2, -1));
    serrate::jagged_any(Exec(), vector_of<bool>({0}), lists_of({1, 0}), flags, {.empty = true});
    EXPECT_THAT(values_of(flags), ElementsAre(0, 1));
  });
}

TEST(EmptyList, ItsResultIsExactOrRefused) {
  const auto largest_of_none = []<class T>(T /*type*/, serrate::ListReduceOptions options) {
    const View<T*> out("out", 1);
    serrate::jagged_max(Exec(), View<T*>("none", 0), lists_of({0}), out, options);
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out)(0);
  };
  on_each_path([&] {
    EXPECT_EQ(largest_of_none(std::int64_t(), {.empty = INT64_MAX - 1}), INT64_MAX - 1);
    EXPECT_EQ(largest_of_none(int(), {.empty = -2.0}), -2);
    EXPECT_EQ(largest_of_none(double(), {.empty = serrate::half(1.5F)}), 1.5);
    EXPECT_THAT([&] { largest_of_none(int(), {.empty = 0.5}); }, fails_with("0.5"));
    EXPECT_THAT([&] { largest_of_none(int(), {.empty = INT64_MAX}); }, fails_with("9223372036854775807"));
  });
}

TEST(PerListOperand, HasTheRankOfOutOrRankOne) {
  const Exec exec;
  const Offsets lists = lists_of({1});
  const View<float***> heads("heads", 1, 2, 2), out("out", 1, 2, 2);
  const auto row = matrix_of<float>(1, 2, {10, 20});
  expect_refusals("rank", {{"add", [&] { serrate::jagged_add_per_list(exec, heads, lists, row, out); }},
                           {"sub", [&] { serrate::jagged_sub_per_list(exec, heads, lists, row, out); }},
                           {"mul", [&] { serrate::jagged_mul_per_list(exec, heads, lists, row, out); }},
                           {"div", [&] { serrate::jagged_div_per_list(exec, heads, lists, row, out); }},
                           {"values", [&] { serrate::jagged_add_per_list(exec, row, lists, heads, out); }}});
  on_each_path([&] {
    serrate::jagged_add_per_list(exec, heads, lists, View<float***>(row.data(), 1, 1, 2), out);
    EXPECT_THAT(values_of(out), ElementsAre(10, 20, 10, 20));
    serrate::jagged_add_per_list(exec, heads, lists, vector_of<float>({5}), out);
    EXPECT_THAT(values_of(out), Each(5));
  });
}

TEST(ChangedOffsets, ARowMapThatIsFilledLateThrows) {
  if (!std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>) GTEST_SKIP() << "only the host can check for free";
  const Exec exec;
  const View<int*> row_map("row_map", 3);
  const Offsets lists(exec, row_map);
  const View<float*> values("values", 5000), out("out", 5000), sums("sums", 2);
  const View<float**> dense("dense", 2, 5000);
  filled(row_map, {0, 2000, 5000});
  expect_refusals("after the last change",
                  {{"jagged_sum", [&] { serrate::jagged_sum(exec, values, lists, sums); }},
                   {"jagged_cumsum", [&] { serrate::jagged_cumsum(exec, values, lists, out); }},
                   {"jagged_sort", [&] { serrate::jagged_sort(exec, values, lists, out); }},
                   {"jagged_to_dense", [&] { serrate::jagged_to_dense(exec, values, lists, dense); }},
                   {"jagged_broadcast", [&] { serrate::jagged_broadcast(exec, sums, lists, out); }},
                   {"jagged_lengths", [&] { serrate::jagged_lengths(exec, lists, View<int*>("n", 2)); }},
                   {"jagged_head", [&] { serrate::jagged_head(exec, lists, 1); }},
                   {"jagged_pairs", [&] { serrate::jagged_pairs(exec, lists); }},
                   {"jagged_partition", [&] { serrate::jagged_partition(exec, lists, 2); }},
                   {"slice", [&] { lists.slice(exec, 0, 1); }},
                   {"rebased", [&] { lists.rebased(exec); }}});
}

TEST(ChangedOffsets, SoDoesAnotherFirstEntry) {
  if (!std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>) GTEST_SKIP() << "only the host can check for free";
  const auto row_map = vector_of<std::uint64_t>({1, 2});
  const Offsets lists(Exec(), row_map);
  filled(row_map, {0, 2});
  const auto add_up = [&] { serrate::jagged_sum(Exec(), vector_of<float>({1, 2}), lists, View<float*>("out", 1)); };
  expect_refusals("after the last change", {{"jagged_sum", add_up}});
}

TEST(Temporary, ItsOffsetsOutliveIt) {
  const Exec exec;
  const testbed::PoisonedHeap poisoned;
  const auto& heads = serrate::jagged_head(exec, lists_of({3, 1}), 2).offsets();
  const auto& joined = serrate::jagged_concat(exec, lists_of({3, 1}), lists_of({1, 1})).offsets();
  EXPECT_THAT(values_of(heads.view<std::int64_t, Exec::memory_space>()), ElementsAre(0, 2, 3));
  EXPECT_THAT(values_of(joined.view<std::int64_t, Exec::memory_space>()), ElementsAre(0, 4, 6));
}

TEST(Temporary, AViewOfItsEntriesOutlivesIt) {
  const testbed::PoisonedHeap poisoned;
  const auto entries = lists_of({3, 1}).view<long long, Exec::memory_space>();
  EXPECT_GT(entries.use_count(), 0);
  EXPECT_THAT(values_of(entries), ElementsAre(0, 3, 4));
}

}  // namespace
}  // namespace regression
