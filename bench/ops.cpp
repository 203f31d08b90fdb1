#include "bench/ops.hpp"

#include <algorithm>
#include <stdexcept>

namespace bench {

const std::vector<Op>& ops() {
  static const std::vector<Op> all = [] {
    std::vector<Op> joined;
    for (const auto add : {add_elementwise_ops, add_padding_ops, add_reduce_ops, add_scan_ops, add_product_ops,
                           add_indexing_ops, add_sort_ops, add_selection_ops, add_statistics, add_per_list_ops,
                           add_keyed_ops, add_training_ops, add_typed_ops, add_jobs}) {
      add(joined);
    }
    return joined;
  }();
  return all;
}

const Op& op_named(const std::string& name) {
  const auto found = std::ranges::find(ops(), name, &Op::name);
  if (found == ops().end()) throw std::out_of_range("there is no op named " + name);
  return *found;
}

}  // namespace bench
