#include "bench/ops.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>

namespace bench {
namespace {

using enum Counts;

class Ops {
 public:
  Ops() : all(records().begin(), records().end()) {}

  Op& operator[](const std::string& name) { return *std::ranges::find(all, name, &Op::name); }

  // A way to call an op that is timed under a name of its own.
  Op& add_mode(const std::string& name, const std::string& of, const CallOptions& options = {}) {
    Op& mode = all.emplace_back(record_of(of));
    mode.name = name;
    mode.options = options;
    return mode;
  }

  std::vector<Op> all;
};

// One element in so many of that input.
auto setting_some(std::size_t input, int one_in, long double value) {
  return [=](Call& call, Random& random) {
    Array& array = call.inputs[input].array;
    for (Bits& bits : array.bits) bits = random.below(one_in) == 0 ? bits_of(array.type, value) : bits;
  };
}

// The gradient is then the whole table's, which is what a plain loop writes.
void use_every_row(Call& call, Random& random) {
  std::vector<Bits>& used = call.argument("indices").array.bits;
  const std::size_t table_rows = call["table"].shape[0];
  for (std::size_t row = 0; row < table_rows; ++row) used[row * (used.size() / table_rows)] = row;
  for (std::int64_t row = 1; row < std::ssize(used); ++row) std::swap(used[row], used[random.below(row + 1)]);
}

// An op that returns its result gets an output, as its hand loop has. The returned numbers from `first` on are put
// there once the timing is over.
void give_output(Op& op, const std::vector<Extent>& shape, std::size_t first = 0) {
  op.out = {.name = "out", .shape = shape, .type = Type::i64};
  op.run = [run = op.run, first](Arguments& in) {
    run(in);
    std::byte* to = in["out"].data;
    for (const Integers& numbers : std::span(in.returned).subspan(first)) {
      write_bytes(to, std::as_bytes(std::span(numbers)));
      to += numbers.size() * sizeof(std::int64_t);
    }
  };
  op.expect = [first](const Call& call, const Array& out) {
    Array joined{out.type, out.shape};
    const std::vector<Returned> returned = call.expect_returned(call);
    for (const Returned& part : std::span(returned).subspan(first))
      joined.bits.insert(joined.bits.end(), part.integers.begin(), part.integers.end());
    return Expected{.array = joined};
  };
}

void add_modes(Ops& ops) {
  for (const std::string prefix : {"", "jagged_"}) {
    for (const char* name : {"mean", "max"}) {
      Op& skipping = ops.add_mode(prefix + "nan_" + name, prefix + name, {.skip_nan = true});
      skipping.types = record_of("mean").types;
      skipping.edit = setting_some(0, 10, NAN);
    }
    ops[prefix + "count_nonzero"].edit = setting_some(0, 2, 0);
  }
  ops.add_mode("embedding_bag_max", "embedding_bag", {.max = true});
  ops.add_mode("embedding_bag_padded", "embedding_bag", {.padding_index = 0}).edit = setting_some(1, 10, 0);
  ops.add_mode("shared_bmm", "jagged_dense_bmm")["matrices"].shape = {width, width};
  std::vector<Parameter>& looked_up = ops.add_mode("embedding_attention", "jagged_attention").inputs;
  looked_up[0] = record_of("embedding_bag_weights_backward")["table"];
  looked_up.insert(looked_up.begin() + 1, record_of("embedding_bag")["indices"]);
}

std::vector<Op> make_ops() {
  Ops ops;
  add_modes(ops);
  ops["embedding_bag_weights_backward"].edit = setting_some(1, 10, 0);
  ops["embedding_bag_backward"].edit = use_every_row;
  ops["jagged_searchsorted"].edit = [](Call& call, Random&) { call.argument("query_lists").inside = "lists"; };
  // Along an axis, these must read every element.
  ops["any"]["x"].high = 0;
  ops["all"]["x"].low = 1;
  // The peers take the type from the first input.
  std::ranges::rotate(ops["where"].inputs, ops["where"].inputs.begin() + 1);
  std::swap(ops["jagged_dot_backward"].inputs[1], ops["jagged_dot_backward"].inputs[2]);

  for (const char* name : {"jagged_pairs", "jagged_cross"}) give_output(ops[name], {2, planned}, 1);
  for (const char* name : {"from_lengths", "jagged_flatten"}) give_output(ops[name], {entries});
  give_output(ops["unique"], {rows}, 3);
  give_output(ops["jagged_partition"], {ops["jagged_partition"].options.length, 4});
  ops["jagged_partition"].checks_hand_loop = false;  // among empty lists it may cut elsewhere

  for (const Op& typed : typed_ops()) {
    std::erase_if(ops.all, [&](const Op& op) { return op.name == typed.name; });
    ops.all.push_back(typed);
  }
  return ops.all;
}

}  // namespace

Op::Op(Record record) : Record(std::move(record)) {
  std::ranges::stable_partition(inputs, [](const Parameter& input) { return !input.is_offsets(); });
}

const std::vector<Op>& ops() {
  static const std::vector<Op> all = make_ops();
  return all;
}

const Op& op_named(const std::string& name) {
  const auto found = std::ranges::find(ops(), name, &Op::name);
  if (found == ops().end()) throw std::out_of_range("there is no op named " + name);
  return *found;
}

}  // namespace bench
