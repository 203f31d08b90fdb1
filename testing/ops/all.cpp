#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "testing/ops/family.hpp"

namespace testbed {

const std::vector<Record>& records() {
  using namespace ops;
  static const Records all = [] {
    Records joined;
    for (const auto family : {elementwise_records, padding_records, reduce_records, scan_records, products_records,
                              indexing_records, sort_records, selection_records, offsets_records, per_list_records,
                              keyed_records, grouping_records, training_records}) {
      std::ranges::move(family(), std::back_inserter(joined));
    }
    return joined;
  }();
  return all;
}

const Record& record_of(std::string_view name) {
  const auto found = std::ranges::find(records(), name, &Record::name);
  if (found == records().end()) throw std::out_of_range("no op named " + std::string(name) + " has a record");
  return *found;
}

}  // namespace testbed
