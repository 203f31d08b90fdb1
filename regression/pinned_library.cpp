// The public functions on the inputs that NumPy and MPFR were given, on every path.

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <gtest/gtest.h>

#include <serrate/serrate.hpp>

#include "regression/pinned_values.hpp"
#include "regression/unary_calls.hpp"
#include "testing/literal.hpp"
#include "testing/unary.hpp"

namespace regression {

// Each row counts its visits, and has its list and position.
template <class View>
struct RecordVisit {
  View visits;

  KOKKOS_FUNCTION void operator()(std::int64_t list, std::int64_t position, std::int64_t row) const {
    visits(row, 0) += 1;
    visits(row, 1) = list;
    visits(row, 2) = position;
  }
};

namespace {

using namespace testbed;
using std::int16_t;
using std::int32_t;
using std::int64_t;
using std::uint8_t;

template <class Exec>
struct Arguments : GuardedIn<Exec> {
  Arguments(const Exec& instance, const Pinned& source) : GuardedIn<Exec>(instance), pinned(source) {}

  const Pinned& pinned;
  Integers returned = {};  // the result, where it is no View
  Integers new_offsets = {};
};

template <class T, class Exec>
auto in(Arguments<Exec>& a, std::size_t i) {
  return input_from<T>(a, a.pinned.inputs.at(i));
}

template <class T, class Exec>
auto out(Arguments<Exec>& a) {
  const Pinned& p = a.pinned;
  return view<T>(a.exec, a.add_output({p.result.type, p.result.shape, p.out_before.bits}));
}

template <class Exec>
serrate::Offsets lists(Arguments<Exec>& a, std::size_t i = 0) {
  return offsets(a.exec, a.add_input(a.pinned.offsets.at(i)));
}

template <class Exec>
std::vector<serrate::Offsets> levels(Arguments<Exec>& a) {
  std::vector<serrate::Offsets> all;
  for (std::size_t i = 0; i < a.pinned.offsets.size(); ++i) all.push_back(lists(a, i));
  return all;
}

template <class Exec>
void apply_plan(Arguments<Exec>& a, const serrate::Plan& plan) {
  a.new_offsets = entries_of(a.exec, plan.offsets());
  serrate::jagged_apply(a.exec, plan, in<float>(a, 0), out<float>(a));
}

template <class Exec, class Pairs>
void keep_pairs(Arguments<Exec>& a, const Pairs& pairs) {
  a.new_offsets = entries_of(a.exec, pairs.lists);
  a.returned = integers_in(pairs.first);
  for (const int64_t row : integers_in(pairs.second)) a.returned.push_back(row);
}

Integers fields_of(const serrate::Offsets& lists) { return {lists.first(), lists.last(), lists.max_length()}; }

template <class Exec>
using Calls = std::multimap<std::string, std::function<void(Arguments<Exec>&)>>;

// One call of an op. It is made with the pinned values for which `condition` holds, and with T as their first type.
#define CALL_IF(condition, op, types, ...)                                                         \
  calls.emplace(#op, [](Arguments<Exec>& a) {                                                      \
    [[maybe_unused]] const Exec& exec = a.exec;                                                    \
    const Pinned& p = a.pinned;                                                                    \
    const Type first = p.inputs.empty() ? Type::i64 : p.inputs[0].type;                            \
    if (condition) with_type(types{}, first, [&]<class T>(T) { static_cast<void>(__VA_ARGS__); }); \
  })
#define CALL(op, types, ...) CALL_IF(true, op, types, serrate::op(exec, __VA_ARGS__))
#define OVERLOAD(condition, op, types, ...) CALL_IF(condition, op, types, serrate::op(exec, __VA_ARGS__))

using Float = Types<float>;
using Short = Types<int16_t>;
using Long = Types<int64_t>;
using Operands = Types<serrate::half, double, int32_t>;
using Padded = Types<serrate::half, float, double, int32_t, int64_t>;

template <class Exec>
void add_elementwise(Calls<Exec>& calls) {
  using Quotients = Types<serrate::half, double>;
  using Sources = Types<double, int64_t>;
  using Targets = Types<bool, int16_t, int32_t, serrate::half, float>;
  CALL(add, Operands, in<T>(a, 0), in<T>(a, 1), out<T>(a));
  CALL(sub, Operands, in<T>(a, 0), in<T>(a, 1), out<T>(a));
  CALL(mul, Operands, in<T>(a, 0), in<T>(a, 1), out<T>(a));
  CALL(div, Quotients, in<T>(a, 0), in<T>(a, 1), out<T>(a));
  CALL(minimum, Operands, in<T>(a, 0), in<T>(a, 1), out<T>(a));
  CALL(maximum, Operands, in<T>(a, 0), in<T>(a, 1), out<T>(a));
  CALL(clamp, Operands, in<T>(a, 0), in<T>(a, 1), in<T>(a, 2), out<T>(a));
  CALL(equal, Operands, in<T>(a, 0), in<T>(a, 1), out<bool>(a));
  CALL(not_equal, Operands, in<T>(a, 0), in<T>(a, 1), out<bool>(a));
  CALL(less, Operands, in<T>(a, 0), in<T>(a, 1), out<bool>(a));
  CALL(less_equal, Operands, in<T>(a, 0), in<T>(a, 1), out<bool>(a));
  CALL(greater, Operands, in<T>(a, 0), in<T>(a, 1), out<bool>(a));
  CALL(greater_equal, Operands, in<T>(a, 0), in<T>(a, 1), out<bool>(a));
  CALL(logical_and, Types<uint8_t>, in<T>(a, 0), in<T>(a, 1), out<bool>(a));
  CALL(logical_or, Types<uint8_t>, in<T>(a, 0), in<T>(a, 1), out<bool>(a));
  CALL(logical_not, Types<uint8_t>, in<T>(a, 0), out<bool>(a));
  CALL(where, Types<uint8_t>, in<T>(a, 0), in<int32_t>(a, 1), in<int32_t>(a, 2), out<int32_t>(a));
  CALL(masked_fill, Short, in<T>(a, 0), in<uint8_t>(a, 1), p.fill, out<T>(a));
  CALL_IF(true, cast, Sources,
          with_type(Targets{}, p.result.type, [&]<class To>(To) { serrate::cast(exec, in<T>(a, 0), out<To>(a)); }));
}

template <class Exec>
void add_indexing_and_padding(Calls<Exec>& calls) {
  OVERLOAD(p.inputs[1].type == Type::i32, take, Short, in<T>(a, 0), in<int32_t>(a, 1), out<T>(a), {*p.axis, p.bounds});
  OVERLOAD(p.inputs[1].type == Type::i64, take, Short, in<T>(a, 0), in<int64_t>(a, 1), out<T>(a), {*p.axis, p.bounds});
  CALL(take_along_axis, Short, in<T>(a, 0), in<int32_t>(a, 1), out<T>(a), {*p.axis, p.bounds});
  CALL(put_along_axis, Types<int32_t>, in<T>(a, 0), in<int64_t>(a, 1), out<T>(a), {.axis = *p.axis});
  CALL(index_add, Types<int32_t>, in<T>(a, 0), in<int64_t>(a, 1), out<T>(a), {.axis = *p.axis});
  OVERLOAD(p.offsets.size() == 1, jagged_take, Float, in<T>(a, 0), lists(a), in<int64_t>(a, 1), out<T>(a));
  OVERLOAD(p.offsets.size() == 2, jagged_take, Float, in<T>(a, 0), lists(a), in<int64_t>(a, 1), lists(a, 1), out<T>(a));
  CALL(jagged_broadcast, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_list_index, Long, lists(a), out<T>(a));
  CALL(jagged_local_index, Long, lists(a), out<T>(a));

  CALL(jagged_to_dense, Padded, in<T>(a, 0), levels(a), out<T>(a), p.fill, p.padding);
  CALL(dense_to_jagged, Operands, in<T>(a, 0), levels(a), out<T>(a), p.padding);
  OVERLOAD(p.inputs.size() == 2, jagged_add, Operands, in<T>(a, 0), levels(a), in<T>(a, 1), out<T>(a), p.padding);
  OVERLOAD(p.inputs.size() == 3, jagged_add, Operands, in<T>(a, 0), levels(a), in<T>(a, 1), in<T>(a, 2), out<T>(a),
           p.padding);
  CALL(jagged_mul, Padded, in<T>(a, 0), levels(a), in<T>(a, 1), out<T>(a), p.padding);
  CALL(jagged_add_to_dense, Operands, in<T>(a, 0), levels(a), in<T>(a, 1), out<T>(a), p.padding);
}

template <class Exec>
void add_reductions(Calls<Exec>& calls) {
  OVERLOAD(first == Type::f32, sum, Float, in<T>(a, 0), out<T>(a), {p.axis});
  OVERLOAD(first == Type::i32, sum, Types<int32_t>, in<T>(a, 0), out<int64_t>(a), {p.axis});
  CALL(mean, Float, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(min, Float, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(max, Float, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(argmin, Float, in<T>(a, 0), out<int64_t>(a), {p.axis});
  CALL(argmax, Float, in<T>(a, 0), out<int64_t>(a), {p.axis});
  CALL(any, Types<bool>, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(all, Types<bool>, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(jagged_sum, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_mean, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_min, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_max, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_argmin, Float, in<T>(a, 0), lists(a), out<int64_t>(a));
  CALL(jagged_argmax, Float, in<T>(a, 0), lists(a), out<int64_t>(a));
  CALL(jagged_any, Types<bool>, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_all, Types<bool>, in<T>(a, 0), lists(a), out<T>(a));
}

template <class Exec>
void add_statistics(Calls<Exec>& calls) {
  CALL(prod, Float, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(var, Float, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(stddev, Float, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(logsumexp, Float, in<T>(a, 0), out<T>(a), {p.axis});
  CALL(jagged_prod, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_var, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_stddev, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_logsumexp, Float, in<T>(a, 0), lists(a), out<T>(a));
}

template <class Exec>
void add_scans_products_and_sorts(Calls<Exec>& calls) {
  CALL(jagged_cumsum, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_softmax, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_log_softmax, Float, in<T>(a, 0), lists(a), out<T>(a));
  CALL(jagged_softmax_backward, Float, in<T>(a, 0), in<T>(a, 1), lists(a), out<T>(a));
  CALL(jagged_pool, Float, in<T>(a, 0), lists(a), in<T>(a, 1), out<T>(a));
  OVERLOAD(p.inputs.size() == 2, embedding_bag, Float, in<T>(a, 0), in<int64_t>(a, 1), lists(a), out<T>(a), p.bag());
  OVERLOAD(p.inputs.size() == 3, embedding_bag, Float, in<T>(a, 0), in<int64_t>(a, 1), lists(a), in<T>(a, 2),
           out<T>(a));
  CALL(embedding_bag_weights_backward, Float, in<T>(a, 0), in<int64_t>(a, 1), lists(a), in<T>(a, 2), out<T>(a),
       p.bag());
  CALL(jagged_dot, Float, in<T>(a, 0), lists(a), in<T>(a, 1), out<T>(a));
  CALL(embedding_dot, Float, in<T>(a, 0), in<int64_t>(a, 1), lists(a), in<T>(a, 2), out<T>(a));
  CALL(jagged_dense_bmm, Float, in<T>(a, 0), lists(a), in<T>(a, 1), out<T>(a));
  CALL(jagged_jagged_bmm, Float, in<T>(a, 0), in<T>(a, 1), lists(a), out<T>(a));
  CALL(jagged_sort, Float, in<T>(a, 0), lists(a), out<T>(a), {p.descending});
  CALL(jagged_argsort, Float, in<T>(a, 0), lists(a), out<int64_t>(a), {p.descending});
}

template <class Exec>
void concatenate(Arguments<Exec>& a) {
  const serrate::Concatenation plan = serrate::jagged_concat(a.exec, lists(a), lists(a, 1));
  a.new_offsets = entries_of(a.exec, plan.offsets());
  serrate::jagged_apply(a.exec, plan, in<int64_t>(a, 0), in<int64_t>(a, 1), out<int64_t>(a));
}

template <class Exec>
void add_selections(Calls<Exec>& calls) {
#define PLAN(condition, op, ...) CALL_IF(condition, op, Float, apply_plan(a, serrate::op(exec, __VA_ARGS__)))
  PLAN(true, jagged_filter, lists(a), in<bool>(a, 1));
  PLAN(p.inputs[1].type == Type::boolean, jagged_select, lists(a), in<bool>(a, 1));
  PLAN(p.inputs[1].type == Type::i64, jagged_select, lists(a), in<int64_t>(a, 1));
  PLAN(true, jagged_window, lists(a), in<int64_t>(a, 1), p.length);
  PLAN(true, jagged_head, lists(a), p.length);
  PLAN(true, jagged_tail, lists(a), p.length);
  PLAN(true, jagged_top_k, in<T>(a, 0), lists(a), p.length, {.largest = p.descending});
#undef PLAN
  CALL(jagged_index_add, Long, serrate::jagged_select(exec, lists(a), in<T>(a, 1)), in<T>(a, 0), out<T>(a));
  calls.emplace("jagged_concat", concatenate<Exec>);
  CALL_IF(true, jagged_pairs, Long, keep_pairs(a, serrate::jagged_pairs(exec, lists(a))));
  CALL_IF(true, jagged_cross, Long, keep_pairs(a, serrate::jagged_cross(exec, lists(a), lists(a, 1))));
}

template <class Exec>
void add_offsets_and_patterns(Calls<Exec>& calls) {
  calls.emplace("offsets", [](Arguments<Exec>& a) { a.returned = fields_of(lists(a)); });
  calls.emplace("trusted", [](Arguments<Exec>& a) {
    const Integers totals = integers_of(a.pinned.result);
    const auto entries = input_from<int64_t*>(a, a.pinned.offsets[0]);
    a.returned = fields_of(serrate::Offsets::trusted(entries, {totals[0], totals[1], totals[2]}));
  });
  calls.emplace("from_lengths", [](Arguments<Exec>& a) {
    a.returned = entries_of(a.exec, serrate::Offsets::from_lengths(a.exec, in<int32_t*>(a, 0)));
  });
  calls.emplace("slice", [](Arguments<Exec>& a) {
    const Integers ends = integers_of(a.pinned.inputs[0]);
    a.returned = entries_of(a.exec, lists(a).slice(a.exec, ends[0], ends[1]));
  });
  calls.emplace("jagged_partition", [](Arguments<Exec>& a) {
    a.returned = testbed::fields_of(serrate::jagged_partition(a.exec, lists(a), a.pinned.length));
  });
  calls.emplace("jagged_for_each", [](Arguments<Exec>& a) {
    const auto visits = view<int64_t**>(a.exec, a.add_output(filled(Type::i64, a.pinned.result.shape)));
    serrate::jagged_for_each(a.exec, lists(a), RecordVisit<decltype(visits)>{visits});
  });
}

bool is_statistic(const std::string& op) {
  return op.ends_with("prod") || op.ends_with("var") || op.ends_with("stddev") || op.ends_with("logsumexp");
}

// Sums of these few short numbers are exact. What else rounds may be a few units of its result off.
Expected expected_of(const Pinned& p) {
  Expected expected{.array = p.result, .any_nan = true, .exact = values_of(p.result)};
  const long double unit = Precision(p.result.type).unit;
  for (const long double exact : expected.exact) {
    const long double magnitude = std::isfinite(exact) ? std::abs(exact) : 0;
    if (p.op.ends_with("mean") || p.mean) expected.slack.push_back(3 * unit * magnitude);
    if (p.op == "jagged_softmax") expected.slack.push_back(18 * unit * magnitude);
    if (p.op == "jagged_log_softmax" || is_statistic(p.op)) expected.slack.push_back(18 * unit * magnitude);
  }
  return expected;
}

bool is_unary(const std::string& name) {
  return std::ranges::any_of(unary_ops(), [&](const UnaryOp& op) { return op.name == name; });
}

TEST(Pinned, TheLibraryGivesThemToo) {
  for_each_path([]<class Exec>(const Exec& exec) {
    Calls<Exec> calls;
    add_elementwise(calls);
    add_indexing_and_padding(calls);
    add_reductions(calls);
    add_statistics(calls);
    add_scans_products_and_sorts(calls);
    add_selections(calls);
    add_offsets_and_patterns(calls);
    for (const Pinned& pinned : pinned_values()) {
      if (is_unary(pinned.op)) continue;
      SCOPED_TRACE(place_of(pinned) + ", on the " + current_path() + " path");
      Arguments arguments(exec, pinned);
      for (auto [call, end] = calls.equal_range(pinned.op); call != end; ++call) call->second(arguments);
      Guarded::Outcome outcome = arguments.read();
      const Integers& returned = arguments.returned;
      if (!returned.empty()) outcome.output = {Type::i64, pinned.result.shape, {returned.begin(), returned.end()}};
      EXPECT_EQ(difference(outcome, expected_of(pinned)), "");
      EXPECT_EQ(arguments.new_offsets, pinned.new_offsets);
    }
  });
}

TEST(Pinned, TheUnaryOpsAreWithinTheirBounds) {
  for (const Pinned& pinned : pinned_values()) {
    if (!is_unary(pinned.op)) continue;
    EXPECT_EQ(fault_in_unary(pinned.op, pinned.inputs[0], pinned.result), "") << place_of(pinned);
  }
}

}  // namespace
}  // namespace regression
