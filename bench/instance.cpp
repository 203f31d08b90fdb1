#include "bench/instance.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <stdexcept>

#include "bench/options.hpp"
#include "testing/tuning.hpp"

namespace bench {
namespace {

constexpr std::int64_t kDeviceCacheBytes = 64 << 20;

std::int64_t repeats_for(const Workload& workload, const Call& call, Scale scale) {
  if (workload.make_times) return 1;
  if (!workload.large) return workload.repeats * scale.times;
  if (scale.large_bytes == 0) scale.large_bytes = on_device() ? 1'000'000'000 : 4 * last_cache_bytes();
  return (scale.large_bytes + bytes_moved(call) - 1) / bytes_moved(call) * scale.times;
}

bool is_column_major(const Call& call) { return !call.output.strides.empty(); }

void fill_with_repeats(const library::Tensor& whole, const library::Tensor& part) {
  if (part.is_scalar) return;
  const std::vector<std::byte> bytes = read_bytes(part.data, bytes_of(part));
  for (std::size_t at = 0; at < bytes_of(whole); at += bytes.size()) write_bytes(whole.data + at, bytes);
}

Expected with_slack_of_a_plain_loop(Expected expected, const Call& call) {
  std::int64_t longest = 1;
  for (const Integers& level : call.offsets) {
    for (std::size_t i = 1; i < level.size(); ++i) longest = std::max(longest, level[i] - level[i - 1]);
  }
  for (long double& slack : expected.slack) slack *= longest / growth(longest);
  return expected;
}

}  // namespace

double memory_needed(const Workload& workload, Scale scale) {
  const Call call = workload.make_times ? workload.make_times(1) : workload.make();
  double elements = 0;
  double bytes = 0;
  const auto add = [&](const Argument& argument) {
    elements += static_cast<double>(count(argument.array.shape));
    bytes += static_cast<double>(count(argument.array.shape) * size_of(argument.array.type));
  };
  add(call.output);
  std::ranges::for_each(call.inputs, add);
  for (const Integers& level : call.offsets) add({{Type::i64, {std::ssize(level)}}});

  const auto times = static_cast<double>(scale.times);
  if (workload.make_times) return times * elements * kBytesToCheckAnElement;
  // Only one repeat is checked by the reference. The plain copy has buffers of its own.
  const auto repeats = static_cast<double>(repeats_for(workload, call, {.large_bytes = scale.large_bytes}));
  return elements * kBytesToCheckAnElement + times * repeats * (bytes + static_cast<double>(bytes_moved(call)));
}

Instance::Instance(const Workload& workload, Scale scale)
    : call(workload.make_times ? workload.make_times(scale.times) : workload.make()),
      op(op_named(call.op)),
      repeats(repeats_for(workload, call, scale)),
      bytes(repeats * bytes_moved(call)),
      base_(operands_in(base_memory_, call)) {
  const bool rotate = on_device() && bytes > kDeviceCacheBytes / 16;
  do {
    copies_.push_back(make_copy());
  } while (rotate && std::ssize(copies_) * bytes < 4 * kDeviceCacheBytes);
  reset();
}

library::Tensor Instance::repeated(library::Tensor tensor, bool repeats_too) {
  if (tensor.is_scalar) return tensor;
  if (repeats_too && tensor.rank > 0) tensor.extent[is_column_major(call) ? tensor.rank - 1 : 0] *= repeats;
  tensor.data = memory_.emplace_back(bytes_of(tensor)).data();
  return tensor;
}

Operands Instance::make_copy() {
  Operands copy{call};
  for (const library::Tensor& input : base_.in)
    copy.in.push_back(repeated(input, call.op != "take" || copy.in.empty()));
  copy.out = call.in_place ? copy.in[0] : repeated(base_.out, true);
  for (Integers entries : call.offsets) {
    const std::size_t lists = entries.size() - 1;
    for (std::size_t i = 0; !is_column_major(call) && i < lists * static_cast<std::size_t>(repeats - 1); ++i) {
      entries.push_back(entries[i + 1] + entries[lists]);
    }
    const library::Tensor offsets =
        repeated(tensor_of({.type = Type::i64, .shape = {std::ssize(entries)}, .strides = {1}}), false);
    write_bytes(offsets.data, std::as_bytes(std::span(entries)));
    copy.add_level(offsets);
  }
  return copy;
}

void Instance::reset() const {
  base_memory_.reset();
  for (const Operands& copy : copies_) {
    fill_with_repeats(copy.out, base_.out);
    for (std::size_t i = 0; i < copy.in.size(); ++i) fill_with_repeats(copy.in[i], base_.in[i]);
  }
}

void Instance::check(const char* who, const std::function<void(const Operands&)>& run, Adds adds) {
  const auto wrong = [&](const std::string& problem) {
    return std::logic_error(std::string(who) + " gives a wrong result: " + problem);
  };
  if (!expected_) expected_ = op.expect(call);
  base_memory_.reset();
  run(base_);
  std::string problem = difference(base_memory_.read(), *expected_);
  if (!problem.empty() && adds == Adds::one_by_one)
    problem = difference(base_memory_.read(), with_slack_of_a_plain_loop(*expected_, call));
  if (!problem.empty()) throw wrong(problem);
  const std::vector<std::byte> checked = read_bytes(base_.out.data, bytes_of(base_.out));

  reset();
  run(first());
  fence();
  for (std::int64_t i = 0; i < repeats; ++i) {
    const std::vector<std::byte> actual = read_bytes(first().out.data + i * std::ssize(checked), checked.size());
    if (!actual.empty() && std::memcmp(actual.data(), checked.data(), actual.size()) != 0) {
      throw wrong("repeat " + std::to_string(i) + " of the output differs");
    }
  }
}

}  // namespace bench
