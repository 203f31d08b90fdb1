#include "testing/tensors.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <type_traits>

#include "testing/for_reference.hpp"

namespace testbed {
namespace {

template <class T>
T element_of(Type type, Bits bits) {
  if constexpr (std::is_same_v<T, Pattern> || std::is_same_v<T, bool>) {
    return static_cast<T>(bits);
  } else if constexpr (std::is_same_v<T, Integer>) {
    if (type == Type::i64 || type == Type::u64) return static_cast<T>(bits);
    if (type == Type::i32) return static_cast<std::int32_t>(bits);
  }
  return static_cast<T>(value_of(type, bits));
}

// Moves a result's elements [begin, end) to the same place among those of the output.
template <class T>
void place(std::vector<T>& result, std::vector<T> out, std::int64_t begin, std::int64_t end) {
  std::copy(result.begin() + begin, result.begin() + end, out.begin() + begin);
  result = std::move(out);
}

}  // namespace

template <class T>
Tensor<T> to_tensor(const Array& array) {
  Tensor<T> tensor = Tensor<T>::from_shape(reference::Extents(array.shape.begin(), array.shape.end()));
  std::ranges::transform(array.bits, tensor.data(), [&](Bits bits) { return element_of<T>(array.type, bits); });
  return tensor;
}

template <class T>
Array to_array(Type type, const Tensor<T>& tensor) {
  Array array = filled(type, Shape(tensor.shape().begin(), tensor.shape().end()));
  std::transform(tensor.data(), tensor.data() + tensor.size(), array.bits.begin(), [&](T element) {
    if constexpr (std::is_same_v<T, Pattern>) return element;
    return bits_of(type, static_cast<long double>(element));
  });
  return array;
}

#define TESTBED_INSTANCE(T)                   \
  template Tensor<T> to_tensor(const Array&); \
  template Array to_array(Type, const Tensor<T>&);
TESTBED_INSTANCE(bool)
TESTBED_INSTANCE(Pattern)
TESTBED_INSTANCE(Integer)
TESTBED_INSTANCE(float)
TESTBED_INSTANCE(double)
TESTBED_INSTANCE(Real)
#undef TESTBED_INSTANCE

Tensor<Real> magnitudes_of(const Array& array) {
  Tensor<Real> tensor = to_tensor<Real>(array);
  for (Real& element : tensor.storage()) element = std::isfinite(element) ? std::abs(element) : 0;
  return tensor;
}

Real largest_finite(const Array& array) {
  Real largest = 0;
  for (const Real element : values_of(array))
    largest = std::isfinite(element) ? std::max(largest, std::abs(element)) : largest;
  return largest;
}

Expected within(Type type, const Tensor<Real>& exact, const std::function<Real(std::size_t)>& slack) {
  Expected expected{
      .array = to_array(type, exact), .any_nan = true, .exact = {exact.data(), exact.data() + exact.size()}};
  expected.slack.reserve(exact.size());
  for (std::size_t i = 0; i < exact.size(); ++i) expected.slack.push_back(slack(i));
  return expected;
}

Expected within_per_list(Type type, const Tensor<Real>& exact, const Integers& lists,
                         const std::function<Real(std::size_t, Real)>& slack) {
  const std::size_t columns = exact.size() / std::max<std::size_t>(lists.size() - 1, 1);
  return within(type, exact, [&](std::size_t i) {
    const std::int64_t length = lists[i / columns + 1] - lists[i / columns];
    return length == 0 ? kNoSlack : slack(i, static_cast<Real>(length));
  });
}

SumsOfTerms::SumsOfTerms(const Array& form, Real roundings)
    : form_{form.type, form.shape},
      roundings_(roundings),
      sums_(count(form.shape)),
      terms_(sums_.size(), {Precision(form.type), 0, 0}) {}

void SumsOfTerms::add(Integer element, Real term, Real magnitude) {
  sums_[element] += term;
  terms_[element].count += 1;
  terms_[element].magnitude += magnitude;
}

Expected SumsOfTerms::expected() const {
  Expected result{.array = array_of(form_.type, form_.shape, sums_), .any_nan = true, .exact = sums_};
  for (const Terms& terms : terms_)
    result.slack.push_back(terms.count == 0 ? kNoSlack : terms.slack(terms.count + roundings_));
  return result;
}

std::int64_t unbounded_elements(const Expected& expected) {
  const Real largest = for_reference(expected.array.type).highest;
  std::int64_t unbounded = 0;
  for (std::size_t i = 0; i < expected.slack.size(); ++i) {
    if (std::isinf(expected.slack[i]) || expected.slack[i] >= std::abs(expected.exact[i]) + largest) ++unbounded;
  }
  return unbounded;
}

Expected in_rows(const Array& out, std::int64_t first, std::int64_t last, Expected result) {
  const Shape& shape = result.array.shape;
  if (last > std::min(shape.at(0), out.shape.at(0)) ||
      !std::equal(shape.begin() + 1, shape.end(), out.shape.begin() + 1, out.shape.end())) {
    throw std::logic_error("a result of shape " + text_of(shape) + " does not fit an output of " + text_of(out.shape));
  }
  const std::int64_t columns = count({shape.begin() + 1, shape.end()});
  result.array.shape = out.shape;
  place(result.array.bits, out.bits, first * columns, last * columns);
  if (result.slack.empty()) return result;
  place(result.exact, std::vector<Real>(out.bits.size(), 0), first * columns, last * columns);
  place(result.slack, std::vector<Real>(out.bits.size(), kNoSlack), first * columns, last * columns);
  return result;
}

}  // namespace testbed
