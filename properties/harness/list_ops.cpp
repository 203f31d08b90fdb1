// The records of the per-list ops that leave the lists as they are.

#include <algorithm>

#include "properties/harness/records.hpp"

namespace harness {
namespace {

using reference::with_rows;

std::optional<Bits> empty_of(const Call& call) { return call.variant ? std::optional(call.scalar) : std::nullopt; }

Op reduction(const std::string& name, library::Reduce op, std::vector<Type> types) {
  return {"jagged_" + name,
          "list_reduction",
          std::move(types),
          [op](const Operands& p) { library::reduce_lists(exec(), op, p.in[0], level(p), p.out, empty_of(p.call)); },
          [name](const Call& c, const Array& out) {
            return bounded(reference::jagged_reduce(name, in(c, 0), offsets(c), empty_of(c), out));
          },
          true};
}

Op scan(const char* name, library::Scan op, std::vector<Type> types) {
  return {
      name,
      "scan",
      std::move(types),
      [op](const Operands& p) { library::scan_lists(exec(), op, p.in[0], level(p), p.out); },
      [op](const Call& c, const Array& out) {
        return bounded(op == library::Scan::cumsum
                           ? reference::jagged_cumsum(in(c, 0), offsets(c), out)
                           : reference::jagged_softmax(in(c, 0), offsets(c), op == library::Scan::log_softmax, out));
      },
      true,
      0,
      -8,
      8};
}

Expected expect_times_dense(const Call& c, const Array& out) {
  return bounded(reference::jagged_dense_bmm(in(c, 0), offsets(c), in(c, 1), out));
}

// The first two inputs are a table and its indices.
Array looked_up(const Call& c) { return reference::take(in(c, 0), in(c, 1), 0, bounds(c)); }

Expected expect_bag(const Call& c, const Array& out) {
  return bounded(
      reference::jagged_pool(looked_up(c), offsets(c), c.inputs.size() == 3 ? &in(c, 2) : nullptr, c.variant, out));
}

Expected expect_take(const Call& c, const Array& out) {
  const bool has_lists = c.offsets.size() == 2;
  const Shape index_lists = has_lists ? offsets(c, 1) : Shape{0};
  return {with_rows(out, index_lists[0], in(c, 0),
                    reference::rows_at(offsets(c), in(c, 1), has_lists ? &index_lists : nullptr), c.scalar)};
}

Expected numbered(const Call& c, Array out, const Shape& numbers) {
  std::ranges::copy(numbers, out.bits.begin() + offsets(c)[0]);
  return {std::move(out)};
}

Shape sorted_rows(const Call& c) { return reference::sorted(in(c, 0), offsets(c), c.variant, INT64_MAX).rows; }

}  // namespace

std::vector<Op> list_ops() {
  return {
#define SERRATE_ROW(name, types, result) reduction(#name, library::Reduce::name, types()),
      SERRATE_REDUCTIONS(SERRATE_ROW)
#undef SERRATE_ROW
          scan("jagged_cumsum", library::Scan::cumsum, Arithmetic()),
      scan("jagged_softmax", library::Scan::softmax, Floating()),
      scan("jagged_log_softmax", library::Scan::log_softmax, Floating()),
      {"jagged_softmax_backward", "scan", Floating(),
       [](const Operands& p) { library::softmax_gradient(exec(), p.in[0], p.in[1], level(p), p.out); },
       [](const Call& c, const Array& out) {
         return bounded(reference::jagged_softmax_backward(in(c, 0), in(c, 1), offsets(c), out));
       },
       true, 0, -1, 1},
      {"jagged_pool", "pooling", Floating(),
       [](const Operands& p) { library::pool(exec(), p.in[0], nullptr, level(p), &p.in[1], p.out, {}); },
       [](const Call& c, const Array& out) {
         return bounded(reference::jagged_pool(in(c, 0), offsets(c), &in(c, 1), false, out));
       },
       true, 0, -2, 2},
      {"embedding_bag", "pooling", Floating(),
       [](const Operands& p) {
         library::pool(exec(), p.in[0], &p.in[1], level(p), p.in.size() == 3 ? &p.in[2] : nullptr, p.out,
                       {p.call.variant, p.call.bounds});
       },
       expect_bag, true, 0, -2, 2},
      {"jagged_dot", "product", Floating(),
       [](const Operands& p) {
         library::jagged_dot(exec(), p.in[0], nullptr, level(p), p.in[1], p.out, Bounds::check);
       },
       expect_times_dense, true, 0, -2, 2},
      {"embedding_dot", "product", Floating(),
       [](const Operands& p) {
         library::jagged_dot(exec(), p.in[0], &p.in[1], level(p), p.in[2], p.out, p.call.bounds);
       },
       [](const Call& c, const Array& out) {
         return bounded(reference::jagged_dense_bmm(looked_up(c), offsets(c), in(c, 2), out));
       },
       true, 0, -2, 2},
      {"jagged_dense_bmm", "product", Floating(),
       [](const Operands& p) { library::jagged_dense_bmm(exec(), p.in[0], level(p), p.in[1], p.out); },
       expect_times_dense, true, 0, -2, 2},
      {"jagged_jagged_bmm", "product", Floating(),
       [](const Operands& p) { library::jagged_jagged_bmm(exec(), p.in[0], p.in[1], level(p), p.out); },
       [](const Call& c, const Array& out) {
         return bounded(reference::jagged_jagged_bmm(in(c, 0), in(c, 1), offsets(c), out));
       },
       true, 0, -2, 2},
      {"jagged_broadcast", "elements", AllTypes(),
       [](const Operands& p) { library::jagged_broadcast(exec(), p.in[0], level(p), p.out); },
       [](const Call& c, const Array& out) {
         return Expected{with_rows(out, offsets(c)[0], in(c, 0), reference::list_index(offsets(c)))};
       }},
      {"jagged_take", "elements", AllTypes(),
       [](const Operands& p) {
         library::jagged_take(exec(), p.in[0], level(p), p.in[1], p.lists.depth == 2 ? &level(p, 1) : nullptr, p.out,
                              p.call.scalar);
       },
       expect_take},
      {"jagged_list_index", "numbering", Index(),
       [](const Operands& p) { library::jagged_list_index(exec(), level(p), p.out); },
       [](const Call& c, const Array& out) { return numbered(c, out, reference::list_index(offsets(c))); }},
      {"jagged_local_index", "numbering", Index(),
       [](const Operands& p) { library::jagged_local_index(exec(), level(p), p.out); },
       [](const Call& c, const Array& out) {
         const Shape rows = reference::window(offsets(c), {Type::i64, {}, {0}}, INT64_MAX).rows;
         return numbered(c, out, reference::local_index(offsets(c), rows));
       }},
      {"jagged_sort", "sort", Arithmetic(),
       [](const Operands& p) { library::jagged_sort(exec(), p.in[0], level(p), p.out, {p.call.variant}); },
       [](const Call& c, const Array& out) {
         return Expected{with_rows(out, offsets(c)[0], in(c, 0), sorted_rows(c))};
       }},
      {"jagged_argsort", "sort", Arithmetic(),
       [](const Operands& p) { library::jagged_argsort(exec(), p.in[0], level(p), p.out, {p.call.variant}); },
       [](const Call& c, const Array& out) {
         return numbered(c, out, reference::local_index(offsets(c), sorted_rows(c)));
       }},
  };
}

}  // namespace harness
