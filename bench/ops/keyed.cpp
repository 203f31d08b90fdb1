// The plans over keys and samples, the dense filter, the merging of two levels, and distinct values.

#include "reference/keyed.hpp"

#include "bench/ops/records.hpp"
#include "engine/core/tensors.hpp"

namespace bench {
namespace {

void apply(const Operands& p, library::PlanData plan) {
  plan.lists = in_this_space(plan.lists);
  library::apply_plan(exec(), plan, p.in[0], p.out);
}

Op keyed(const char* name, library::Keyed chosen, decltype(&ref::permute_keys) definition) {
  return {name, "keyed",
          [=](const Operands& p) {
            apply(p,
                  library::keyed_plan(exec(), chosen, level(p), p.call.length, p.in[1], Bounds::check, p.allocator()));
          },
          [=](const Call& c) {
            return exactly(c, ref::jagged_apply(definition(lists(c), c.length, in<Integer>(c, 1), ref::Bounds::check),
                                                in<Pattern>(c, 0)));
          }};
}

// The output is the memory of the inverse, which is asked for last.
void run_unique(const Operands& p) {
  const library::Allocate allocate = p.allocator();
  std::vector<std::int64_t*> made;
  const std::int64_t size = library::unique_rows(exec(), p.in[0], [&](std::int64_t count) {
    return made.emplace_back(made.size() == 2 ? reinterpret_cast<std::int64_t*>(p.out.data) : allocate(count));
  });
  library::unique_values(exec(), p.in[0], made[0], library::vector_tensor(allocate(size), p.in[0].dtype, size));
}

void run_flatten(const Operands& p) {
  library::flattened_level(exec(), level(p), level(p, 1),
                           [&](std::int64_t) { return reinterpret_cast<std::int64_t*>(p.out.data); });
}

}  // namespace

void add_keyed_ops(std::vector<Op>& all) {
  all.push_back(keyed("permute_keys", library::Keyed::keys, ref::permute_keys));
  all.push_back(keyed("select_samples", library::Keyed::samples, ref::select_samples));
  all.push_back(
      {"filter", "dense_rows",
       [](const Operands& p) { apply(p, library::dense_filter_plan(exec(), p.in[1], p.allocator())); },
       [](const Call& c) { return exactly(c, ref::jagged_apply(ref::filter(in<bool>(c, 1)), in<Pattern>(c, 0))); }});
  all.push_back({"unique", "dense_rows", run_unique,
                 [](const Call& c) { return exactly(c, ref::tensor_of(ref::unique(in<Real>(c, 0)).inverse)); }});
  all.push_back({"jagged_flatten", "levels", run_flatten,
                 [](const Call& c) { return exactly(c, ref::tensor_of(ref::jagged_flatten(lists(c), lists(c, 1)))); }});
}

}  // namespace bench
