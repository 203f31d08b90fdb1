// The public functions on the inputs that pin_values.py gave to MPFR and NumPy, on every path.

#include <algorithm>
#include <cstdint>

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

TEST(Pinned, TheLibraryCastsAlike) {
  for (const Pinned& pinned : pinned_values()) {
    if (pinned.op != "cast") continue;
    for_each_path([&](const auto& exec) {
      GuardedIn memory(exec);
      using Targets = Types<bool, std::int16_t, std::int32_t, serrate::half, float>;
      with_view(Types<double, std::int64_t>{}, exec, memory.add_input(pinned.inputs[0]), [&](const auto& x) {
        with_view(Targets{}, exec, memory.add_output({pinned.result.type, pinned.result.shape}),
                  [&](const auto& out) { serrate::cast(exec, x, out); });
      });
      EXPECT_EQ(difference(memory.read(), {.array = pinned.result, .any_nan = true}), "")
          << place_of(pinned) << ", on the " << current_path() << " path";
    });
  }
}

TEST(Pinned, TheLibraryVisitsTheSameRows) {
  const Pinned& pinned = *std::ranges::find(pinned_values(), "jagged_for_each", &Pinned::op);
  for_each_path([&](const auto& exec) {
    GuardedIn memory(exec);
    const serrate::Offsets lists = offsets(exec, memory.add_input(pinned.inputs[0]));
    const auto visits = view<std::int64_t**>(exec, memory.add_output(filled(Type::i64, pinned.result.shape)));
    serrate::jagged_for_each(exec, lists, RecordVisit<decltype(visits)>{visits});
    EXPECT_EQ(difference(memory.read(), {.array = pinned.result}), "") << "on the " << current_path() << " path";
  });
}

bool is_unary(const std::string& name) {
  return std::ranges::any_of(unary_ops(), [&](const UnaryOp& op) { return op.name == name; });
}

TEST(Pinned, TheUnaryOpsAreWithinTheirBounds) {
  for (const Pinned& pinned : pinned_values()) {
    if (!is_unary(pinned.op)) continue;
    EXPECT_EQ(fault_in_unary(pinned.op, pinned.inputs[0], pinned.result), "") << place_of(pinned);
  }
}

}  // namespace
}  // namespace regression
