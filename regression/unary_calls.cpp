#include "regression/unary_calls.hpp"

#include <stdexcept>

#include <serrate/serrate.hpp>

#include "testing/tuning.hpp"
#include "testing/unary.hpp"
#include "testing/views.hpp"

namespace regression {
namespace {

using namespace testbed;

template <class Exec, class View>
void call_on_views(const std::string& op, const Exec& exec, const View& x, const View& out) {
#define REGRESSION_ROW(name, ...) \
  if (op == #name) return serrate::name(exec, x, out);
  TESTBED_UNARY_OPS(REGRESSION_ROW)
#undef REGRESSION_ROW
  throw std::out_of_range("there is no unary op named " + op);
}

std::string fault_on_some_path(const std::string& op, const Array& x, const Layout& layout, const Expected& expected) {
  SameBits same_bits;
  for (const Path& path : paths()) {
    const Tuned tuned(path);
    Guarded memory;
    const Region input = memory.add_input(x, layout);
    call_unary(op, input, memory.add_output({x.type, x.shape}));
    const Guarded::Outcome outcome = memory.read();
    std::string problem = difference(outcome, expected);
    if (problem.empty()) problem = same_bits.difference(outcome.output);
    if (!problem.empty()) return problem.insert(0, "on the " + path + " path, ");
  }
  return "";
}

}  // namespace

void call_unary(const std::string& op, const Region& x, const Region& out) {
  with_exec([&](const auto& exec) {
    with_type(Floating{}, x.type, [&]<class T>(T) { call_on_views(op, exec, view<T*>(exec, x), view<T*>(exec, out)); });
  });
}

std::string fault_in_unary(const std::string& op, const Array& x, const Array& pinned, const Layout& layout_of_x) {
  const Expected expected = unary_op(op).expect(x);
  if (const std::string problem = difference(pinned, expected); !problem.empty())
    return "against the reference, the pinned " + problem;
  return fault_on_some_path(op, x, layout_of_x, expected);
}

std::string fault_in_unary(const std::string& op, const Array& x) {
  return fault_on_some_path(op, x, {}, unary_op(op).expect(x));
}

}  // namespace regression
