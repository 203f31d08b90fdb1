#include "properties/harness/checks.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <sstream>

#include <serrate/error.hpp>

namespace harness {
namespace {

using serrate::detail::Path;

std::string on(Path path, const std::string& problem) {
  return problem.empty() ? "" : std::string("on the ") + name_of(path) + " path, " + problem;
}

Shape index_of(std::int64_t position, const Shape& shape) {
  Shape index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) index[axis] = position % shape[axis];
  return index;
}

bool is_within(Type type, Bits bits, long double exact, long double slack) {
  if (std::isinf(slack)) return true;
  const long double value = value_of(type, bits);
  if (std::isinf(exact)) return value == exact;
  return slack >= 0 && value >= value_of(type, bits_of(type, exact - slack)) &&
         value <= value_of(type, bits_of(type, exact + slack));
}

Array output_of(const Call& call, Path path) {
  const Tuned tuned(path, call.chunks, call.stream);
  const Prepared prepared(call);
  prepared.run();
  return prepared.read_output();
}

// `other` makes a second call from the first one's output. That call must give `wanted`, or else the same output.
std::string check_second_call(const Call& call, const std::function<Call(const Array&)>& other, const Array* wanted) {
  for (const Path path : paths()) {
    const Array first = output_of(call, path);
    const std::string problem =
        difference(op_named(call.op), output_of(other(first), path), {wanted != nullptr ? *wanted : first});
    if (!problem.empty()) return on(path, "in the second call, " + problem);
  }
  return "";
}

}  // namespace

std::function<void(const Call&, Path)> on_checked_run;

Tuned::Tuned(Path path, int chunks, bool stream) : before_(serrate::detail::tuning()) {
  serrate::detail::tuning() = {path, stream ? 0 : before_.stream_bytes, chunks, stream ? 0 : before_.near_bytes,
                               stream ? 4 : before_.piece_rows};
}

std::string difference(const Op& op, const Array& actual, const Expected& expected) {
  const Type type = actual.type;
  if (type != expected.array.type || actual.shape != expected.array.shape) {
    return std::string("the output is ") + name_of(type) + " " + text_of(actual.shape) + ", expected " +
           name_of(expected.array.type) + " " + text_of(expected.array.shape);
  }
  for (std::size_t i = 0; i < actual.bits.size(); ++i) {
    const Bits bits = actual.bits[i];
    const Bits wanted = expected.array.bits.at(i);
    if (bits == wanted || (op.computes && std::isnan(value_of(type, bits)) && std::isnan(value_of(type, wanted))))
      continue;
    const bool has_slack = !expected.slack.empty();
    if (has_slack && is_within(type, bits, expected.exact[i], expected.slack[i])) continue;
    const double error = expected.exact.empty() || has_slack ? 0 : ulp_error(type, bits, expected.exact[i]);
    if (!expected.exact.empty() && !has_slack && error <= op.bound(type)) continue;
    std::ostringstream text;
    text << "element " << text_of(index_of(static_cast<std::int64_t>(i), actual.shape)) << " is " << text_of(type, bits)
         << ", expected " << text_of(type, wanted);
    if (error > 0) text << ": " << error << " ULP off";
    if (has_slack && expected.slack[i] > 0) text << ", give or take " << expected.slack[i];
    return text.str();
  }
  return "";
}

std::string check_agreement(const Call& call) {
  const Op& op = op_named(call.op);
  const Prepared prepared(call);
  const Expected expected = op.expect(call, prepared.read_output());
  std::optional<Expected> first;
  for (const Path path : paths()) {
    const Tuned tuned(path, call.chunks, call.stream);
    if (on_checked_run) on_checked_run(call, path);
    prepared.reset();
    try {
      prepared.run();
    } catch (const std::exception& error) {
      return on(path, std::string("the call threw: ") + error.what());
    }
    const Array actual = prepared.read_output();
    if (std::string problem = difference(op, actual, expected); !problem.empty()) return on(path, problem);
    if (!prepared.is_untouched(true)) return on(path, "a byte outside the output changed");
    if (!expected.offsets.empty() && prepared.read_made_offsets() != expected.offsets) {
      return on(path, "the new offsets are " + text_of(prepared.read_made_offsets()) + ", expected " +
                          text_of(expected.offsets));
    }
    if (!expected.slack.empty()) continue;
    if (!first) first = {actual};
    if (std::string problem = difference(op, actual, *first); !problem.empty())
      return on(path, "unlike the first path, " + problem);
  }
  return "";
}

std::string check_result(const Call& call, const Array& pinned) {
  const Op& op = op_named(call.op);
  if (const std::string problem = difference(op, pinned, op.expect(call, Prepared(call).read_output()));
      !problem.empty()) {
    return "against the reference, the pinned " + problem;
  }
  return check_agreement(call);
}

std::string check_refusal(const Call& call) {
  for (const Path path : paths()) {
    const Tuned tuned(path, call.chunks, call.stream);
    std::optional<Prepared> prepared;
    try {
      prepared.emplace(call).run();
      return on(path, "the call did not throw");
    } catch (const serrate::Error& error) {
      if (!std::string(error.what()).starts_with("serrate::"))
        return on(path, std::string("the error names no op: ") + error.what());
    }
    if (prepared && !prepared->is_untouched(false)) return on(path, "the call threw after it wrote");
  }
  return "";
}

std::string check_layout_independence(const Call& call) {
  Call plain = call;
  for (Argument& input : plain.inputs) input = {input.array};
  plain.output = {plain.output.array};
  plain.chunks = 1;
  plain.stream = false;
  return check_second_call(call, [&](const Array&) { return plain; }, nullptr);
}

std::string check_thread_independence(const Call& call) {
  Call other = call;
  other.chunks = call.chunks > 1 ? 1 : 5;
  return check_second_call(call, [&](const Array&) { return other; }, nullptr);
}

std::string check_idempotence(const Call& call) {
  const auto again = [&](const Array& output) {
    Call second = call;
    second.inputs[0].array = output;
    return second;
  };
  return check_second_call(call, again, nullptr);
}

std::string check_padding_round_trip(const Call& call) {
  const auto back = [&](const Array& dense) {
    return Call{.op = "dense_to_jagged",
                .inputs = {{dense, call.output.strides, call.output.offset}},
                .offsets = call.offsets,
                .output = call.inputs[0],
                .chunks = call.chunks,
                .padding = call.padding};
  };
  return check_second_call(call, back, &call.inputs[0].array);
}

std::string check_permutation_round_trip(const Call& call) {
  const auto back = [&](const Array& permuted) {
    Call second = call;
    second.inputs[0].array = permuted;
    for (Bits i = 0; const Bits index : call.inputs[1].array.bits) second.inputs[1].array.bits.at(index) = i++;
    return second;
  };
  return check_second_call(call, back, &call.inputs[0].array);
}

}  // namespace harness
