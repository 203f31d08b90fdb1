#include "regression/accuracy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <future>
#include <limits>
#include <map>
#include <numbers>
#include <span>

#include "reference/unary.hpp"
#include "regression/unary_calls.hpp"
#include "testing/random.hpp"
#include "testing/tensors.hpp"
#include "testing/tuning.hpp"

namespace regression {
namespace {

using namespace testbed;

constexpr std::int64_t kBatch = 1 << 18;

Bits sample(const UnaryOp& op, Type type, Random& random) {
  // Where formulas change their method, and where results leave the normal range.
  constexpr double kEdges[] = {0,
                               0.5,
                               1,
                               2,
                               0.3465735902799727,
                               0.7071067811865476,
                               1.4142135623730951,
                               87.34,
                               88.723,
                               89.416,
                               103.97,
                               708.3964185322641,
                               709.782712893384,
                               710.4758600739439,
                               745.1332191019411};
  const double sign = random.below(2) == 0 ? 1 : -1;
  const auto near = [&](long double x) {
    return bits_of(type, sign * x) + static_cast<Bits>(random.below(std::int64_t{1} << random.below(30))) - 2;
  };
  switch (random.below(8)) {
  case 0: return random.bits();
  case 1: return near(kEdges[random.below(std::ssize(kEdges))]);
  case 2:
    return bits_of(type, sign * static_cast<long double>(random.below(std::int64_t{1} << random.below(50))) *
                             std::numbers::pi_v<long double> / 2);
  case 3: return bits_of(type, sign * std::exp2(random.between(-60, 11)));
  case 4: return bits_of(type, random.between(-750, 750));
  case 5: return bits_of(type, random.between(-7, 7));
  default: return bits_of(type, random.between(op.low, op.high));
  }
}

template <class Wide>
using Definition = Tensor<Wide> (*)(const Tensor<Wide>&);

template <class Wide>
Definition<Wide> definition_of(const UnaryOp& op) {
#define REGRESSION_ROW(name, ...) {#name, reference::name<Wide>},
  return std::map<std::string, Definition<Wide>>{TESTBED_UNARY_OPS(REGRESSION_ROW)}.at(op.name);
#undef REGRESSION_ROW
}

// Elements are Words, and the reference computes in Wide.
template <class Word, class Wide>
class Sweep {
 public:
  Sweep(const UnaryOp& op, Type type) : op_(op), definition_(definition_of<Wide>(op)), type_(type) {}

  Accuracy run(std::int64_t inputs) {
    constexpr Bits kLast = std::numeric_limits<Word>::max();
    const bool all = static_cast<Bits>(inputs) > kLast;
    result_.inputs = all ? static_cast<std::int64_t>(kLast + 1) : inputs;
    Random random(1);
    for (std::int64_t done = 0; done < result_.inputs; done += kBatch) {
      x_.resize(static_cast<std::size_t>(std::min(kBatch, result_.inputs - done)));
      for (std::int64_t i = done; Word & bits : x_)
        bits = static_cast<Word>(all ? static_cast<Bits>(i++) : sample(op_, type_, random));
      judge_on_all_threads(distinct_outputs());
    }
    return result_;
  }

 private:
  using Outputs = std::vector<std::vector<std::byte>>;

  // The sweep of all floats spends its time here, so they skip the general conversions.
  Wide widened(Word bits) const {
    if constexpr (sizeof(Word) == sizeof(float)) return std::bit_cast<float>(bits);
    return static_cast<Wide>(value_of(type_, bits));
  }
  Word rounded(Wide value) const {
    if constexpr (sizeof(Word) == sizeof(float)) return std::bit_cast<Word>(static_cast<float>(value));
    return static_cast<Word>(bits_of(type_, value));
  }
  bool same(Word a, Word b) const { return a == b || (std::isnan(widened(a)) && std::isnan(widened(b))); }

  // The first path's, and those of the paths that differ from it.
  Outputs distinct_outputs() const {
    in_.write(std::as_bytes(std::span(x_)));
    const auto region = [&](const Memory& memory) {
      return Region{.data = memory.data(), .type = type_, .shape = {std::ssize(x_)}, .strides = {1}};
    };
    Outputs outputs;
    for (const Path& path : elementwise_paths()) {
      const Tuned tuned(path);
      call_unary(op_.name, region(in_), region(out_));
      outputs.push_back(out_.read());
      if (outputs.size() > 1 && std::memcmp(outputs[0].data(), outputs.back().data(), x_.size() * sizeof(Word)) == 0)
        outputs.pop_back();
    }
    return outputs;
  }

  void judge_on_all_threads(const Outputs& outputs) {
    const auto count = static_cast<std::size_t>(threads());
    std::vector<std::future<Accuracy>> shares;
    for (std::size_t i = 0; i < count; ++i) {
      shares.push_back(std::async(
          std::launch::async, [&, i] { return judge(outputs, x_.size() * i / count, x_.size() * (i + 1) / count); }));
    }
    for (std::future<Accuracy>& share : shares) {
      const Accuracy found = share.get();
      result_.path_differences += found.path_differences;
      if (found.worst_ulp <= result_.worst_ulp) continue;
      result_.worst_ulp = found.worst_ulp;
      result_.worst_input = found.worst_input;
    }
  }

  Accuracy judge(const Outputs& outputs, std::size_t begin, std::size_t end) const {
    auto inputs = Tensor<Wide>::from_shape({end - begin});
    for (std::size_t i = begin; i < end; ++i) inputs.flat(i - begin) = widened(x_[i]);
    const Tensor<Wide> results = definition_(inputs);

    Accuracy found;
    for (std::size_t i = begin; i < end; ++i) {
      const Word y = reinterpret_cast<const Word*>(outputs[0].data())[i];
      for (const auto& other : std::span(outputs).subspan(1))
        found.path_differences += same(y, reinterpret_cast<const Word*>(other.data())[i]) ? 0 : 1;
      const Wide exact = results.flat(i - begin);
      if (same(y, rounded(exact))) continue;
      const double error = op_.ulp > 0 ? ulp_error(type_, y, exact) : std::numeric_limits<double>::infinity();
      if (error <= found.worst_ulp) continue;
      found.worst_ulp = error;
      found.worst_input = x_[i];
    }
    return found;
  }

  const UnaryOp& op_;
  Definition<Wide> definition_;
  Type type_;
  std::vector<Word> x_;
  Memory in_{kBatch * sizeof(Word)}, out_{kBatch * sizeof(Word)};
  Accuracy result_;
};

}  // namespace

Accuracy sweep(const UnaryOp& op, Type type, std::int64_t inputs) {
  if (is_short_float(type)) return Sweep<std::uint16_t, double>(op, type).run(inputs);
  if (type == Type::f32) return Sweep<std::uint32_t, double>(op, type).run(inputs);
  // An exact double would be rounded twice in Real.
  if (op.ulp == 0) return Sweep<std::uint64_t, double>(op, type).run(inputs);
  return Sweep<std::uint64_t, Real>(op, type).run(inputs);
}

}  // namespace regression
