// Rows outside the lists are neither read nor written. Here they lie in pages that trap, right beside the lists' rows.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <functional>
#include <map>
#include <string>
#include <tuple>

#include <gmock/gmock.h>

#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::ALL;
using serrate::Keep;
using serrate::Offsets;
using serrate::Side;

template <class Data>
using OnHost = Kokkos::View<Data, Kokkos::LayoutStride, Kokkos::HostSpace>;
template <class Data>
using NewOnHost = Kokkos::View<Data, Kokkos::LayoutRight, Kokkos::HostSpace>;

// So many rows of any size fill whole pages. A column has three times as many, and the lists have the middle third.
const auto kOpenRows = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));

// Hands out such columns. A touch outside the lists is noted and then allowed, so that the test can name the op.
class GuardPages {
 public:
  GuardPages() {
    arena = static_cast<std::byte*>(mmap(nullptr, arena_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    struct sigaction action = {};
    action.sa_sigaction = note_and_allow;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &usual_action);
  }
  GuardPages(const GuardPages&) = delete;
  GuardPages& operator=(const GuardPages&) = delete;
  ~GuardPages() {
    sigaction(SIGSEGV, &usual_action, nullptr);
    munmap(arena, arena_bytes());
  }

  // Of zeros.
  template <class T>
  OnHost<T**> table(std::size_t columns, bool is_layout_left) {
    T* const first = reinterpret_cast<T*>(arena + used_);
    const std::size_t runs = is_layout_left ? columns : 1, third = kOpenRows * sizeof(T) * columns / runs;
    for (std::size_t run = 0; run < runs; ++run, used_ += 3 * third) open_.emplace_back(arena + used_ + third, third);
    close_all_but_the_lists();
    const std::size_t rows = 3 * kOpenRows;
    return OnHost<T**>(first, is_layout_left ? Kokkos::LayoutStride(rows, 1, columns, rows)
                                             : Kokkos::LayoutStride(rows, columns, columns, 1));
  }

  template <class T>
  OnHost<T*> column() {
    return Kokkos::subview(table<T>(1, false), ALL, 0);
  }

  bool are_touched_by(const std::function<void()>& call) {
    call();
    if (!is_touched.exchange(false)) return false;
    close_all_but_the_lists();
    return true;
  }

 private:
  static std::size_t arena_bytes() { return 2048 * kOpenRows; }

  static void note_and_allow(int /*signal*/, siginfo_t* info, void* /*context*/) {
    const std::size_t place = reinterpret_cast<std::size_t>(info->si_addr) - reinterpret_cast<std::size_t>(arena);
    if (place < arena_bytes()) {
      is_touched = true;
      mprotect(arena, arena_bytes(), PROT_READ | PROT_WRITE);
    } else {
      sigaction(SIGSEGV, &usual_action, nullptr);
    }
  }

  void close_all_but_the_lists() {
    mprotect(arena, arena_bytes(), PROT_NONE);
    for (const auto& [first, bytes] : open_) mprotect(first, bytes, PROT_READ | PROT_WRITE);
  }

  static inline std::byte* arena = nullptr;
  static inline std::atomic<bool> is_touched = false;
  static inline struct sigaction usual_action = {};
  std::size_t used_ = 0;
  std::vector<std::pair<std::byte*, std::size_t>> open_;
};

// The lengths repeat until the lists fill the open rows. Both ends have the first length.
Offsets lists_in_the_middle(const std::vector<std::size_t>& lengths) {
  const std::size_t last_start = 2 * kOpenRows - lengths[0];
  Values entries;
  for (std::size_t row = kOpenRows; row < last_start; row += lengths[(entries.size() - 1) % lengths.size()])
    entries.push_back(static_cast<double>(row));
  entries.insert(entries.end(), {static_cast<double>(last_start), 2.0 * static_cast<double>(kOpenRows)});
  return {Kokkos::DefaultHostExecutionSpace(), filled(NewOnHost<int*>("entries", entries.size()), entries)};
}

// Values and an output of one shape, and lists that end at the guard pages.
template <class T>
struct Fenced {
  Kokkos::DefaultHostExecutionSpace exec;
  GuardPages& pages;
  Offsets lists;
  OnHost<T**> values, out;

  void expect_no_touch(const std::map<std::string, std::function<void()>>& calls) const {
    on_each_path([&] {
      for (const auto& [name, call] : calls) EXPECT_FALSE(pages.are_touched_by(call)) << name;
    });
  }
};

template <class T>
void in_each_shape(void (*check)(const Fenced<T>&)) {
  const std::vector<std::vector<std::size_t>> kinds_of_lists = {{1, 2, 3}, {0, 7, 0, 0, 21}, {3, 40}, {1029}};
  for (const auto& [columns, is_layout_left] : {std::pair(1, false), {3, false}, {2, true}, {9, false}}) {
    for (const auto& lengths : kinds_of_lists) {
      SCOPED_TRACE(testing::Message() << columns << " columns of " << sizeof(T) << " bytes, lengths "
                                      << testing::PrintToString(lengths));
      GuardPages pages;
      check({.exec = {},
             .pages = pages,
             .lists = lists_in_the_middle(lengths),
             .values = pages.table<T>(columns, is_layout_left),
             .out = pages.table<T>(columns, is_layout_left)});
    }
  }
}

template <class T>
void check_reverse(const Fenced<T>& f) {
  const auto strided = [](const OnHost<T**>& table) { return Kokkos::subview(table, ALL, 0); };
  f.expect_no_touch(
      {{"rows", [&] { serrate::jagged_reverse(f.exec, f.values, f.lists, f.out); }},
       {"a column", [&] { serrate::jagged_reverse(f.exec, strided(f.values), f.lists, strided(f.out)); }}});
}

template <class T>
void check_padding_with(const Fenced<T>& f, std::int64_t room, serrate::PadOptions options) {
  SCOPED_TRACE(testing::Message() << "room " << room << ", side " << static_cast<int>(options.side) << ", keep "
                                  << static_cast<int>(options.keep));
  const NewOnHost<T***> dense("dense", f.lists.size(), room, f.values.extent(1));
  const NewOnHost<T**> narrow("narrow", f.lists.size(), room);
  const Kokkos::View<T****, Kokkos::LayoutRight, Kokkos::HostSpace> nested(dense.data(), f.lists.size(), 1, room,
                                                                           f.values.extent(1));
  const Offsets outer = Offsets::uniform(f.exec, f.lists.size(), 1);
  const auto column = Kokkos::subview(f.values, ALL, 0);
  f.expect_no_touch(
      {{"jagged_to_dense", [&] { serrate::jagged_to_dense(f.exec, f.values, f.lists, dense, 0, options); }},
       {"of a column", [&] { serrate::jagged_to_dense(f.exec, column, f.lists, narrow, 0, options); }},
       {"of two levels", [&] { serrate::jagged_to_dense(f.exec, f.values, {outer, f.lists}, nested, 0, options); }},
       {"dense_to_jagged", [&] { serrate::dense_to_jagged(f.exec, dense, f.lists, f.out, options); }},
       {"into a column", [&] { serrate::dense_to_jagged(f.exec, narrow, f.lists, column, options); }}});
  if constexpr (sizeof(T) > 1) {
    f.expect_no_touch(
        {{"jagged_add", [&] { serrate::jagged_add(f.exec, f.values, f.lists, dense, f.out, options); }},
         {"with two", [&] { serrate::jagged_add(f.exec, f.values, f.lists, dense, dense, f.out, options); }},
         {"jagged_mul", [&] { serrate::jagged_mul(f.exec, f.values, f.lists, dense, f.out, options); }},
         {"jagged_add_to_dense",
          [&] { serrate::jagged_add_to_dense(f.exec, f.values, f.lists, dense, dense, options); }}});
  }
}

template <class T>
void check_padding(const Fenced<T>& f) {
  for (const Side side : {Side::right, Side::left}) {
    check_padding_with(f, f.lists.max_length() + 2, {.side = side});
    for (const Keep keep : {Keep::head, Keep::tail}) check_padding_with(f, 2, {.side = side, .keep = keep});
  }
}

template <class T>
void check_reductions_and_scans(const Fenced<T>& f) {
  const NewOnHost<T**> per_list("per_list", f.lists.size(), f.values.extent(1));
  const NewOnHost<std::int64_t**> numbers("numbers", f.lists.size(), f.values.extent(1));
  const NewOnHost<bool*> flags("flags", f.lists.size());
  const OnHost<bool*> mask = f.pages.template column<bool>();
  const OnHost<int*> integers = f.pages.template column<int>();
  f.expect_no_touch(
      {{"jagged_sum", [&] { serrate::jagged_sum(f.exec, f.values, f.lists, per_list); }},
       {"jagged_mean", [&] { serrate::jagged_mean(f.exec, f.values, f.lists, per_list, {.skip_nan = true}); }},
       {"jagged_prod", [&] { serrate::jagged_prod(f.exec, f.values, f.lists, per_list); }},
       {"jagged_stddev", [&] { serrate::jagged_stddev(f.exec, f.values, f.lists, per_list); }},
       {"jagged_logsumexp", [&] { serrate::jagged_logsumexp(f.exec, f.values, f.lists, per_list); }},
       {"jagged_max", [&] { serrate::jagged_max(f.exec, f.values, f.lists, per_list); }},
       {"jagged_argmin", [&] { serrate::jagged_argmin(f.exec, f.values, f.lists, numbers); }},
       {"jagged_count_nonzero", [&] { serrate::jagged_count_nonzero(f.exec, f.values, f.lists, numbers); }},
       {"jagged_any", [&] { serrate::jagged_any(f.exec, mask, f.lists, flags); }},
       {"jagged_cumsum", [&] { serrate::jagged_cumsum(f.exec, f.values, f.lists, f.out); }},
       {"of a mask", [&] { serrate::jagged_cumsum(f.exec, mask, f.lists, integers); }},
       {"jagged_softmax", [&] { serrate::jagged_softmax(f.exec, f.values, f.lists, f.out); }},
       {"jagged_log_softmax", [&] { serrate::jagged_log_softmax(f.exec, f.values, f.lists, f.out); }},
       {"backward", [&] { serrate::jagged_softmax_backward(f.exec, f.values, f.values, f.lists, f.out); }}});
}

template <class T>
void check_elements_and_plans(const Fenced<T>& f) {
  const NewOnHost<T**> per_list("per_list", f.lists.size(), f.values.extent(1));
  const NewOnHost<T**> moved("moved", 2 * kOpenRows, f.values.extent(1));
  const NewOnHost<int*> found("found", f.lists.size());
  const OnHost<int*> positions = f.pages.template column<int>();
  const OnHost<short*> zeros = f.pages.template column<short>();
  const OnHost<bool*> mask = f.pages.template column<bool>();
  std::fill_n(&mask(kOpenRows), kOpenRows, true);
  const auto keys = Kokkos::subview(f.values, ALL, 0), sorted = Kokkos::subview(f.out, ALL, 0);
  const auto queries = Kokkos::subview(per_list, ALL, 0);
  const auto apply = [&](const serrate::Plan& plan) { serrate::jagged_apply(f.exec, plan, f.values, moved); };
  const auto concatenate = [&] {
    serrate::jagged_apply(f.exec, serrate::jagged_concat(f.exec, f.lists, f.lists), f.values, f.values, moved);
  };
  f.expect_no_touch(
      {{"jagged_add_per_list", [&] { serrate::jagged_add_per_list(f.exec, f.values, f.lists, per_list, f.out); }},
       {"jagged_broadcast", [&] { serrate::jagged_broadcast(f.exec, per_list, f.lists, f.out); }},
       {"jagged_list_index", [&] { serrate::jagged_list_index(f.exec, f.lists, positions); }},
       {"jagged_local_index", [&] { serrate::jagged_local_index(f.exec, f.lists, positions); }},
       {"jagged_take", [&] { serrate::jagged_take(f.exec, f.values, f.lists, zeros, f.lists, f.out); }},
       {"jagged_sort", [&] { serrate::jagged_sort(f.exec, keys, f.lists, sorted); }},
       {"jagged_argsort", [&] { serrate::jagged_argsort(f.exec, keys, f.lists, positions); }},
       {"jagged_searchsorted", [&] { serrate::jagged_searchsorted(f.exec, keys, f.lists, queries, found); }},
       {"jagged_filter", [&] { apply(serrate::jagged_filter(f.exec, f.lists, mask)); }},
       {"jagged_tail", [&] { apply(serrate::jagged_tail(f.exec, f.lists, 5)); }},
       {"jagged_top_k", [&] { apply(serrate::jagged_top_k(f.exec, keys, f.lists, 2)); }},
       {"jagged_unique", [&] { apply(serrate::jagged_unique(f.exec, keys, f.lists)); }},
       {"jagged_transpose", [&] { apply(serrate::jagged_transpose(f.exec, f.lists, zeros, 1)); }},
       {"jagged_concat", concatenate}});
}

template <class T>
void check_products(const Fenced<T>& f) {
  const std::size_t columns = f.values.extent(1);
  const NewOnHost<T**> per_list("per_list", f.lists.size(), columns), pooled("pooled", f.lists.size(), columns);
  const NewOnHost<T**> square("square", columns, columns);
  const NewOnHost<int*> used("used", f.lists.size());
  const OnHost<T*> per_row = f.pages.template column<T>();
  const OnHost<int*> ids = f.pages.template column<int>();
  const OnHost<short*> narrow_ids = f.pages.template column<short>();
  const auto backward = [&] {
    std::ignore = serrate::embedding_bag_backward(f.exec, square, ids, f.lists, per_row, per_list, used, pooled);
  };
  f.expect_no_touch(
      {{"jagged_pool", [&] { serrate::jagged_pool(f.exec, f.values, f.lists, per_row, pooled); }},
       {"jagged_dot", [&] { serrate::jagged_dot(f.exec, f.values, f.lists, per_list, per_row); }},
       {"jagged_attention", [&] { serrate::jagged_attention(f.exec, f.values, f.lists, per_list, pooled); }},
       {"jagged_dense_bmm", [&] { serrate::jagged_dense_bmm(f.exec, f.values, f.lists, square, f.out); }},
       {"jagged_jagged_bmm", [&] { serrate::jagged_jagged_bmm(f.exec, f.values, f.values, f.lists, square); }},
       {"jagged_dot_backward",
        [&] { serrate::jagged_dot_backward(f.exec, f.values, f.lists, per_list, per_row, f.out, pooled); }},
       {"embedding_bag", [&] { serrate::embedding_bag(f.exec, square, ids, f.lists, per_row, pooled); }},
       {"narrow ids",
        [&] { serrate::embedding_bag(f.exec, square, narrow_ids, f.lists, pooled, {.padding_index = 0}); }},
       {"embedding_dot", [&] { serrate::embedding_dot(f.exec, square, ids, f.lists, per_list, per_row); }},
       {"embedding_bag_backward", backward},
       {"weights_backward",
        [&] { serrate::embedding_bag_weights_backward(f.exec, square, ids, f.lists, per_list, per_row); }}});
}

TEST(RowsOutsideTheLists, TheGuardPagesNoticeARead) {
  GuardPages pages;
  const volatile float* column = pages.column<float>().data();
  const auto is_guarded = [&](std::size_t row) { return pages.are_touched_by([&] { EXPECT_EQ(+column[row], 0); }); };
  EXPECT_TRUE(is_guarded(kOpenRows - 1));
  EXPECT_FALSE(is_guarded(kOpenRows));
  EXPECT_FALSE(is_guarded(2 * kOpenRows - 1));
  EXPECT_TRUE(is_guarded(2 * kOpenRows));
}

TEST(RowsOutsideTheLists, Reverse) {
  in_each_shape(check_reverse<std::uint8_t>);
  in_each_shape(check_reverse<serrate::half>);
  in_each_shape(check_reverse<float>);
  in_each_shape(check_reverse<double>);
}

TEST(RowsOutsideTheLists, Padding) {
  in_each_shape(check_padding<std::uint8_t>);
  in_each_shape(check_padding<serrate::half>);
  in_each_shape(check_padding<float>);
  in_each_shape(check_padding<double>);
}

TEST(RowsOutsideTheLists, ReductionsAndScans) {
  in_each_shape(check_reductions_and_scans<serrate::half>);
  in_each_shape(check_reductions_and_scans<float>);
}

TEST(RowsOutsideTheLists, ElementsAndPlans) { in_each_shape(check_elements_and_plans<float>); }

TEST(RowsOutsideTheLists, Products) {
  in_each_shape(check_products<serrate::half>);
  in_each_shape(check_products<float>);
}

}  // namespace
}  // namespace regression
