#include "regression/accuracy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>
#include <numbers>
#include <span>

#include "engine/core/chunks.hpp"
#include "engine/core/dtypes.hpp"
#include "properties/harness/checks.hpp"
#include "properties/harness/values.hpp"
#include "reference/ops.hpp"

namespace regression {
namespace {

using namespace harness;

constexpr std::int64_t kBatch = 1 << 16;

Bits sample(const Op& op, Type type, Random& random) {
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

template <class Word>
class Sweep {
 public:
  Sweep(const Op& op, Type type) : op_(op), function_(reference::unary(op.name)), type_(type) {}

  Accuracy run(std::int64_t inputs) {
    constexpr Bits kLast = std::numeric_limits<Word>::max();
    const bool all = static_cast<Bits>(inputs) > kLast;
    result_.inputs = all ? static_cast<std::int64_t>(kLast + 1) : inputs;
    Random random(1);
    for (std::int64_t done = 0; done < result_.inputs; done += kBatch) {
      x_.resize(static_cast<std::size_t>(std::min(kBatch, result_.inputs - done)));
      for (std::int64_t i = done; Word & bits : x_)
        bits = static_cast<Word>(all ? static_cast<Bits>(i++) : sample(op_, type_, random));
      batch();
    }
    return result_;
  }

 private:
  // The sweep of all floats spends its time here, so they skip the general conversions.
  bool is_nan(Word bits) const {
    return sizeof(Word) == 4 ? std::isnan(as_float(bits)) : std::isnan(value_of(type_, bits));
  }
  static float as_float(Word bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

  Bits correctly_rounded(Word x) const {
    if (sizeof(Word) != 4) return op_.ulp > 0 ? bits_of(type_, function_.exact(type_, x)) : function_.rounded(type_, x);
    return std::bit_cast<std::uint32_t>(op_.ulp > 0 ? static_cast<float>(function_.in_double(as_float(x)))
                                                    : function_.in_float(as_float(x)));
  }

  bool same(Word a, Word b) const { return a == b || (is_nan(a) && is_nan(b)); }

  void batch() {
    in_.write(std::as_bytes(std::span(x_)));
    const auto tensor = [&](const Memory& memory) {
      return serrate::detail::Tensor{memory.data(),    0,  static_cast<serrate::detail::DType>(type_), 1,
                                     {std::ssize(x_)}, {1}};
    };
    const Call call{.op = op_.name};
    std::vector<std::vector<std::byte>> outputs;
    for (const serrate::detail::Path path : paths()) {
      const Tuned tuned(path, 0, false);
      op_.run({call, {tensor(in_)}, tensor(out_)});
      outputs.push_back(out_.read());
      if (outputs.size() > 1 && std::memcmp(outputs[0].data(), outputs.back().data(), x_.size() * sizeof(Word)) == 0)
        outputs.pop_back();
    }
    constexpr std::int64_t kCost = 1000;
    serrate::detail::for_each_chunk(host_exec(), "accuracy", std::ssize(x_), kCost,
                                    [&](std::int64_t begin, std::int64_t end) { judge(outputs, begin, end); });
  }

  void judge(const std::vector<std::vector<std::byte>>& outputs, std::int64_t begin, std::int64_t end) {
    Accuracy found;
    for (std::int64_t i = begin; i < end; ++i) {
      const Word x = x_[static_cast<std::size_t>(i)];
      const Word y = reinterpret_cast<const Word*>(outputs[0].data())[i];
      for (const auto& other : std::span(outputs).subspan(1))
        found.path_differences += same(y, reinterpret_cast<const Word*>(other.data())[i]) ? 0 : 1;
      if (same(y, static_cast<Word>(correctly_rounded(x)))) continue;
      const double error =
          op_.ulp > 0 ? ulp_error(type_, y, function_.exact(type_, x)) : std::numeric_limits<double>::infinity();
      if (error > found.worst_ulp) found = {0, error, x, found.path_differences};
    }
    const std::scoped_lock lock(mutex_);
    result_.path_differences += found.path_differences;
    if (found.worst_ulp > result_.worst_ulp)
      result_ = {result_.inputs, found.worst_ulp, found.worst_input, result_.path_differences};
  }

  const Op& op_;
  const reference::Function& function_;
  Type type_;
  std::vector<Word> x_;
  Memory in_{kBatch * sizeof(Word)}, out_{kBatch * sizeof(Word)};
  std::mutex mutex_;
  Accuracy result_;
};

}  // namespace

Accuracy sweep(const Op& op, Type type, std::int64_t inputs) {
  return serrate::detail::with_word(size_of(type), [&]<class Word>(Word) { return Sweep<Word>(op, type).run(inputs); });
}

}  // namespace regression
