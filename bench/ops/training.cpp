// Attention, the gradients, and the further modes of the products.

#include "bench/ops/records.hpp"
#include "engine/core/tensors.hpp"
#include "reference/gradients.hpp"
#include "testing/statistics.hpp"

namespace bench {
namespace {

using Read = Tensor<Real> (*)(const Array&);

Op op_of(const char* name, const char* family, Run run, std::function<Expected(const Call&)> expect) {
  return {.name = name,
          .family = family,
          .run = std::move(run),
          .expect = std::move(expect),
          .low = -1,
          .high = 1,
          .is_floating_only = true};
}

// No element is a sum of more than `terms` products.
Expected sums(const Call& c, std::int64_t terms, const std::function<Tensor<Real>(Read)>& definition) {
  const Tensor<Real> magnitudes = definition(magnitudes_of);
  return within(type(c), definition(to_tensor<Real>), [&](std::size_t i) {
    return Terms{Precision(type(c)), static_cast<Real>(terms), magnitudes.flat(i)}.slack_of_dot();
  });
}

Op bag(const char* name, serrate::BagOptions options) {
  return op_of(
      name, "bag",
      [=](const Operands& p) { library::pool(exec(), p.in[0], &p.in[1], level(p), nullptr, p.out, options); },
      [=](const Call& c) {
        return sums(c, options.max ? 0 : ref::trusted(lists(c)).max_length, [&](Read read) {
          return ref::embedding_bag(read(array(c, 0)), in<Integer>(c, 1), lists(c), for_reference(options));
        });
      });
}

void run_bag_gradient(const Operands& p) {
  const std::int64_t rows = p.out.extent[0];
  library::bag_gradient(exec(), p.in[0], p.in[1], level(p), nullptr, p.in[2],
                        library::vector_tensor(p.allocator()(rows), rows), p.out, {});
}

Expected expect_bag_gradient(const Call& c) {
  const ref::Indices indices = in<Integer>(c, 1);
  return sums(c, lists(c).back(), [&](Read read) {
    return ref::embedding_bag_backward(in<Real>(c, 0), indices, lists(c), ref::full(indices.shape(), Real{1}),
                                       read(array(c, 2)))
        .rows;
  });
}

constexpr serrate::BagOptions kPadded = {.padding_index = 0};

void run_weights_gradient(const Operands& p) {
  library::bag_weights_gradient(exec(), p.in[0], p.in[1], level(p), p.in[2], p.out, kPadded);
}

Expected expect_weights_gradient(const Call& c) {
  return sums(c, array(c, 0).shape[1] + 1, [&](Read read) {
    return ref::embedding_bag_weights_backward(read(array(c, 0)), in<Integer>(c, 1), lists(c), read(array(c, 2)),
                                               for_reference(kPadded));
  });
}

// The inputs are the values, a factor per row and one per list. The output is the values' gradient, and the other one
// goes into memory of its own.
Op two_gradients(const char* name, bool of_pooling) {
  const auto run = [of_pooling](const Operands& p) {
    const library::Tensor& like = p.in[of_pooling ? 1 : 2];
    const library::Tensor other =
        library::packed_in_its_order(like, p.allocator()(library::element_count(like)), like.dtype);
    if (of_pooling) return library::pool_gradients(exec(), p.in[0], level(p), p.in[1], p.in[2], p.out, other);
    library::dot_gradients(exec(), p.in[0], level(p), p.in[2], p.in[1], p.out, other);
  };
  return op_of(name, "training", run, [](const Call& c) {
    return sums(c, 1, [&](Read read) {
      return ref::jagged_pool_backward(in<Real>(c, 0), lists(c), read(array(c, 1)), read(array(c, 2))).values;
    });
  });
}

Op attention(const char* name, bool looks_up) {
  const auto run = [looks_up](const Operands& p) {
    library::attend(exec(), p.in[0], looks_up ? &p.in[1] : nullptr, level(p), p.in.back(), p.out, {});
  };
  return op_of(name, "training", run, [looks_up](const Call& c) {
    const Tensor<Real> queries = in<Real>(c, c.inputs.size() - 1);
    const Tensor<Real> rows =
        looks_up ? ref::looked_up(in<Real>(c, 0), in<Integer>(c, 1), lists(c), ref::Bounds::check) : in<Real>(c, 0);
    const Tensor<Real> slack = slack_of_attention(type(c), rows, lists(c), queries, 1);
    return within(type(c), ref::jagged_attention(rows, lists(c), queries),
                  [&](std::size_t i) { return slack.flat(i); });
  });
}

Expected expect_shared_product(const Call& c) {
  return sums(c, array(c, 0).shape[1],
              [&](Read read) { return ref::jagged_dense_bmm(read(array(c, 0)), lists(c), read(array(c, 1))); });
}

}  // namespace

void add_training_ops(std::vector<Op>& all) {
  all.push_back(bag("embedding_bag_max", {.max = true}));
  all.push_back(bag("embedding_bag_padded", kPadded));
  all.push_back(op_of("embedding_bag_backward", "bag", run_bag_gradient, expect_bag_gradient));
  all.push_back(op_of("embedding_bag_weights_backward", "training", run_weights_gradient, expect_weights_gradient));
  all.push_back(two_gradients("jagged_pool_backward", true));
  all.push_back(two_gradients("jagged_dot_backward", false));
  all.push_back(attention("jagged_attention", false));
  all.push_back(attention("embedding_attention", true));
  all.push_back(op_of(
      "shared_bmm", "training",
      [](const Operands& p) { library::jagged_dense_bmm(exec(), p.in[0], level(p), p.in[1], p.out); },
      expect_shared_product));
}

}  // namespace bench
