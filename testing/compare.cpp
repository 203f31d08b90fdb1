#include "testing/compare.hpp"

#include <algorithm>
#include <cmath>

#include <serrate/error.hpp>

namespace testbed {

std::string fault_in_refusal(const Guarded& memory, const std::function<void()>& call, const std::string& words) {
  try {
    call();
    return "the call did not throw";
  } catch (const serrate::Error& error) {
    if (!std::string(error.what()).starts_with("serrate::"))
      return std::string("the error names no op: ") + error.what();
    if (std::string(error.what()).find(words) == std::string::npos)
      return "the error does not say '" + words + "': " + error.what();
  }
  const Guarded::Outcome outcome = memory.read();
  return outcome.output_changed || outcome.others_changed ? "the call threw after it wrote" : "";
}

Precision::Precision(Type type)
    : unit(type == Type::f64 ? 0x1p-53L : 0x1p-24L),
      least(type == Type::f64 ? 0x1p-1074L : 0x1p-149L),
      overflows_from(type == Type::f64 ? 0x1p1023L : 0x1p127L) {}

long double growth(long double n) { return n <= 512 ? n : std::min(n, 512 + 8 * std::log2(n + 1)); }

long double Terms::slack(long double units) const {
  if (may_overflow && magnitude >= precision.overflows_from) return HUGE_VALL;
  return units * precision.unit * magnitude + count * precision.least;
}

}  // namespace testbed
