#include <serrate/partition.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const std::vector<serrate::Part> parts =
      serrate::jagged_partition(exec, serrate::Offsets(exec, vector_of({0, 4, 6, 8})), 2);
  const serrate::Part& part = parts.at(1);
  expect("jagged_partition", part.first_list == 1 && part.last_list == 3 && part.first_row == 4 && part.last_row == 8);
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
