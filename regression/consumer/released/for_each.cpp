#include <serrate/for_each.hpp>

#include "support.hpp"

namespace {

struct Number {
  Host<std::int64_t*> out;
  void operator()(std::int64_t list, std::int64_t position, std::int64_t row) const { out(row) = 10 * list + position; }
};

void checks(const Exec& exec) {
  const serrate::Offsets lists(exec, vector_of({0, 2, 2, 3}));
  const Host<std::int64_t*> out("out", 3);
  serrate::jagged_for_each(exec, lists, Number{out});
  expect("jagged_for_each", out, {0, 1, 20});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
