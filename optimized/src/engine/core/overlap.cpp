#include "engine/core/overlap.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/check.hpp"

namespace serrate::detail {
namespace {

// Decides whether the sum of stride * x over its terms, with 0 <= x <= most, can lie in [target - slack, target].
class Equation {
 public:
  void add(std::int64_t stride, std::int64_t most) {
    if (stride == 0 || most == 0) return;
    int at = count_++;
    for (; at > 0 && terms_[at - 1].stride > stride; --at) terms_[at] = terms_[at - 1];
    terms_[at] = {.stride = stride, .most = most, .reach = 0, .divisor = 0};
  }

  Overlap solve(std::int64_t target, std::int64_t slack) {
    merge_terms();
    slack_ = slack;
    if (search(count_, target)) return Overlap::yes;
    return steps_left_ < 0 ? Overlap::undecided : Overlap::no;
  }

 private:
  struct Term {
    std::int64_t stride, most;
    std::int64_t reach, divisor;  // the largest sum and the gcd of this term and the smaller ones
  };

  // A term that fills the gaps of a larger one absorbs it.
  void merge_terms() {
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      const Term term = terms_[i];
      Term& last = terms_[std::max(kept - 1, 0)];
      if (kept > 0 && term.stride % last.stride == 0 && last.most + 1 >= term.stride / last.stride) {
        last.most += term.stride / last.stride * term.most;
      } else {
        terms_[kept++] = term;
      }
    }
    count_ = kept;
    std::int64_t reach = 0;
    std::int64_t divisor = 0;
    for (int i = 0; i < count_; ++i) {
      terms_[i].reach = reach += terms_[i].stride * terms_[i].most;
      terms_[i].divisor = divisor = std::gcd(divisor, terms_[i].stride);
    }
  }

  bool search(int count, std::int64_t target) {
    if (target < 0) return false;
    if (count == 0) return target <= slack_;
    const Term& term = terms_[count - 1];
    if (target % term.divisor > slack_) return false;
    const std::int64_t rest = term.reach - term.stride * term.most + slack_;
    for (std::int64_t x = std::min(term.most, target / term.stride); x >= 0 && target - x * term.stride <= rest; --x) {
      if (--steps_left_ < 0) return false;
      if (search(count - 1, target - x * term.stride)) return true;
    }
    return false;
  }

  Term terms_[2 * kMaxRank]{};
  int count_ = 0;
  std::int64_t slack_ = 0;
  std::int64_t steps_left_ = 1 << 20;
};

}  // namespace

// Counting b's indices from their ends makes every coefficient positive.
Overlap overlap(const Tensor& a, const Tensor& b) {
  Equation equation;
  std::int64_t last_byte_of_b = (b.data - a.data) + size_of(b.dtype) - 1;
  for (int axis = 0; axis < a.rank; ++axis) equation.add(byte_stride(a, axis), a.extent[axis] - 1);
  for (int axis = 0; axis < b.rank; ++axis) {
    equation.add(byte_stride(b, axis), b.extent[axis] - 1);
    last_byte_of_b += byte_stride(b, axis) * (b.extent[axis] - 1);
  }
  return equation.solve(last_byte_of_b, size_of(a.dtype) + size_of(b.dtype) - 2);
}

// Two indices meet if they first differ on some axis, and the later axes make up for it.
Overlap self_overlap(const Tensor& tensor) {
  for (int axis = 0; axis < tensor.rank; ++axis) {
    if (tensor.extent[axis] == 1) continue;
    Equation equation;
    equation.add(tensor.stride[axis], tensor.extent[axis] - 2);
    std::int64_t target = -tensor.stride[axis];
    for (int later = axis + 1; later < tensor.rank; ++later) {
      equation.add(tensor.stride[later], 2 * (tensor.extent[later] - 1));
      target += tensor.stride[later] * (tensor.extent[later] - 1);
    }
    if (const Overlap found = equation.solve(target, 0); found != Overlap::no) return found;
  }
  return Overlap::no;
}

}  // namespace serrate::detail
