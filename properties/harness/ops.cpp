#include "properties/harness/ops.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "properties/harness/records.hpp"

namespace harness {
namespace {

std::map<std::string, Op>& jobs() {
  static std::map<std::string, Op> all;
  return all;
}

reference::Padding padding(const Call& call) {
  return {call.padding.side == serrate::Side::left, call.padding.keep == serrate::Keep::tail};
}

reference::Lists lists(const Call& call) {
  reference::Lists result;
  for (const Argument& level : call.offsets) result.push_back(integers_of(level.array));
  return result;
}

Op unary(const char* name, library::Unary op, std::vector<Type> types, double low, double high, double ulp) {
  const auto expect = [ulp, &function = reference::unary(name)](const Call& call, const Array&) {
    Expected expected{in(call, 0)};
    for (Bits& bits : expected.array.bits) {
      if (ulp > 0) expected.exact.push_back(function.exact(expected.array.type, bits));
      bits =
          ulp > 0 ? bits_of(expected.array.type, expected.exact.back()) : function.rounded(expected.array.type, bits);
    }
    return expected;
  };
  const auto run = [op](const Operands& p) { library::unary(exec(), op, p.in[0], p.out); };
  return {name, "unary", std::move(types), run, expect, true, ulp, low, high};
}

template <auto kOp, auto kReference>
Op gather(const char* name) {
  return {name, "indexing", AllTypes(),
          [](const Operands& p) { kOp(exec(), p.in[0], p.in[1], p.out, {p.call.axis, p.call.bounds}); },
          [](const Call& c, const Array&) { return Expected{kReference(in(c, 0), in(c, 1), c.axis, bounds(c))}; }};
}

// The Level that the library returns must describe the entries that it wrote.
void run_from_lengths(const Operands& p) {
  const library::Level made = library::scanned_level(exec(), p.in[0], p.out);
  const library::Level read = library::checked_level(exec(), p.out);
  std::vector<std::int64_t> lengths = integers_of(in(p.call, 0));
  const std::int64_t total = reference::offsets_from_lengths(lengths).back();
  lengths.push_back(0);
  const library::Level trusted = library::trusted_level(p.out, 0, total, read.max_length);
  for (const library::Level& level : {made, read, trusted}) {
    if (level.size + 1 != std::ssize(lengths) || level.first != 0 || level.last != total ||
        level.max_length != std::ranges::max(lengths)) {
      throw std::logic_error("the totals of the Offsets are wrong");
    }
  }
}

// Converts its one input element as an op converts a scalar argument.
void run_scalar(const Operands& p) {
  const Array& x = in(p.call, 0);
  const Bits bits = x.type == Type::f64 ? library::floating_bits(p.out.dtype, value_of(x.type, x.bits[0]))
                    : x.type == Type::u64
                        ? library::unsigned_bits("scalar", p.out.dtype, x.bits[0])
                        : library::signed_bits("scalar", p.out.dtype, static_cast<std::int64_t>(x.bits[0]));
  write_bytes(p.out.data, std::as_bytes(std::span(&bits, 1)).first(static_cast<std::size_t>(size_of(p.out.dtype))));
}

std::vector<Op> make_ops() {
  return {
#define SERRATE_ROW(name, types, low, high, ulp, cost) unary(#name, library::Unary::name, types(), low, high, ulp),
      SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
          {"masked_fill", "masking", AllTypes(),
           [](const Operands& p) { library::masked_fill(exec(), p.in[0], p.in[1], p.call.scalar, p.out); },
           [](const Call& c, const Array&) { return Expected{reference::masked_fill(in(c, 0), in(c, 1), c.scalar)}; }},
      {"scalar",
       "scalar",
       {Type::i64, Type::u64, Type::f64},
       run_scalar,
       [](const Call& c, const Array& out) {
         return Expected{array_of(out.type, {}, {value_of(in(c, 0).type, in(c, 0).bits[0])})};
       },
       true},
      gather<library::take, reference::take>("take"),
      gather<library::take_along_axis, reference::take_along_axis>("take_along_axis"),
      {"from_lengths", "offsets", types_from(Type::i8, Type::u64), run_from_lengths,
       [](const Call& c, const Array& out) {
         const auto offsets = reference::offsets_from_lengths(integers_of(in(c, 0)));
         return Expected{{Type::i64, out.shape, {offsets.begin(), offsets.end()}}};
       }},
      {"jagged_to_dense", "jagged", AllTypes(),
       [](const Operands& p) {
         library::jagged_to_dense(exec(), p.in[0], p.lists, p.out, p.call.scalar, p.call.padding);
       },
       [](const Call& c, const Array& out) {
         return Expected{reference::jagged_to_dense(in(c, 0), lists(c), out.shape, c.scalar, padding(c))};
       }},
      {"dense_to_jagged", "jagged", AllTypes(),
       [](const Operands& p) { library::dense_to_jagged(exec(), p.in[0], p.lists, p.out, p.call.padding); },
       [](const Call& c, const Array& out) {
         return Expected{reference::dense_to_jagged(in(c, 0), lists(c), out, padding(c))};
       }},
      {"jagged_add", "jagged", Arithmetic(),
       [](const Operands& p) { library::jagged_add(exec(), p.in[0], p.lists, p.in[1], p.out); },
       [](const Call& c, const Array& out) {
         return Expected{reference::jagged_add(in(c, 0), lists(c), {in(c, 1)}, out)};
       },
       true},
      {"jagged_add_two", "jagged", Arithmetic(),
       [](const Operands& p) { library::jagged_add(exec(), p.in[0], p.lists, p.in[1], p.in[2], p.out); },
       [](const Call& c, const Array& out) {
         return Expected{reference::jagged_add(in(c, 0), lists(c), {in(c, 1), in(c, 2)}, out)};
       },
       true},
      {"jagged_mul", "jagged", Arithmetic(),
       [](const Operands& p) { library::jagged_mul(exec(), p.in[0], p.lists, p.in[1], p.out); },
       [](const Call& c, const Array& out) {
         return Expected{reference::jagged_mul(in(c, 0), lists(c), in(c, 1), out)};
       },
       true},
      {"jagged_add_to_dense", "jagged", Arithmetic(),
       [](const Operands& p) { library::jagged_add_to_dense(exec(), p.in[0], p.lists, p.in[1], p.out); },
       [](const Call& c, const Array&) {
         return Expected{reference::jagged_add_to_dense(in(c, 0), lists(c), in(c, 1))};
       },
       true},
  };
}

}  // namespace

std::vector<Type> types_from(Type first, Type last) {
  std::vector<Type> types;
  for (auto type = static_cast<int>(first); type <= static_cast<int>(last); ++type)
    types.push_back(static_cast<Type>(type));
  return types;
}

const std::vector<Op>& ops() {
  static const std::vector<Op> all = [] {
    std::vector<Op> joined;
    for (const auto make : {make_ops, dense_ops, list_ops, plan_ops})
      std::ranges::move(make(), std::back_inserter(joined));
    return joined;
  }();
  return all;
}

void add_job(const Op& job) { jobs().emplace(job.name, job); }

const Op& op_named(const std::string& name) {
  if (jobs().contains(name)) return jobs().at(name);
  const auto found = std::ranges::find(ops(), name, &Op::name);
  if (found == ops().end()) throw std::out_of_range("there is no op named " + name);
  return *found;
}

}  // namespace harness
