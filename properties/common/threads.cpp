#include "properties/common/threads.hpp"

#include <algorithm>

#include "testing/launches.hpp"
#include "testing/recipe.hpp"

namespace properties {
namespace {

struct LargeCase {
  Type type = Type::f32;
  std::int64_t width = 1;
  bool has_long_lists = false;
  bool is_column_major = false;
};

Call large_call(const Record& record, const LargeCase& c) {
  constexpr std::int64_t kBytes = 1 << 20;  // of one argument
  const bool has_columns = record.has(Counts::width) || (record.has(Counts::columns) && c.width > 1);
  const Shape row = has_columns ? Shape{c.width} : Shape{};
  const std::int64_t rows = kBytes / count(row) / std::min(size_of(c.type), 4);
  // Picking a few rows of long lists is little work, however large the lists are.
  const bool reads_all_rows =
      record.has(Counts::rows) && std::ranges::none_of(record.inputs, &Parameter::is_read_in_part);
  const std::int64_t mean = c.has_long_lists && reads_all_rows ? 40 : 2;
  // An op that reads no rows needs as many lists instead. Keys need a multiple of their number.
  const std::int64_t lists = (record.has(Counts::rows) ? rows / mean : kBytes / 8) / 8 * 8;
  Recipe recipe = record.takes_lists() ? Recipe(record, c.type, poisson_lengths(lists, static_cast<double>(mean)), row)
                                       : Recipe(record, c.type, rows, row);
  if (record.has(Counts::unreduced) && has_columns) recipe.op.options.axis = c.has_long_lists ? 0 : 1;
  Call call = recipe.call();
  if (c.is_column_major) lay_out_by_columns(call);
  for (Argument& input : call.inputs) input.role = std::max(input.role, Role::choice);
  return call;
}

}  // namespace

Gen<Call> large_typical_calls(const Record& record) {
  // A mask takes the kernels of bytes, and has no typical call where the output must be numbers.
  std::vector<Type> types = record.types;
  if (types.size() > 1) std::erase(types, Type::boolean);
  const auto cases = build<LargeCase>(
      set(&LargeCase::type, one_of(types)), set(&LargeCase::width, one_of<std::int64_t>({1, 1, 3, 16})),
      set(&LargeCase::has_long_lists, once_in(2)), set(&LargeCase::is_column_major, once_in(3)));
  return calls_from(cases, [&record](const LargeCase& c) { return large_call(record, c); });
}

Finding check_split(const Call& call, Tally& /*tally*/) {
  if (on_device() || threads() == 1) return {};
  GuardedArguments arguments(call);
  return first_on_any_path({}, [&]() -> Finding {
    // On the host, only tests take it.
    if (current_path() == "portable") return {};
    const std::int64_t split = work_split_by([&] { arguments.run(); });
    if (4 * split >= call.bytes()) return {};
    return {"the arguments have " + std::to_string(call.bytes()) + " bytes, and the threads shared work of only " +
            std::to_string(split)};
  });
}

}  // namespace properties
