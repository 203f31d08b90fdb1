#pragma once

// What the test that a failing property prints is written in: guarded Views from plain numbers.

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <serrate/serrate.hpp>

#include "testing/compare.hpp"
#include "testing/formula_values.hpp"
#include "testing/functors.hpp"
#include "testing/lists.hpp"
#include "testing/tuning.hpp"
#include "testing/views.hpp"

namespace testbed {

// For what no number can say, such as a NaN's payload.
struct RawBits {
  Bits bits;
};

class Number {
 public:
  template <class T>
    requires std::is_arithmetic_v<T>
  Number(T value) : value_(static_cast<long double>(value)) {}
  Number(RawBits raw) : raw_(raw.bits) {}

  long double value(Type type) const { return raw_ ? value_of(type, *raw_) : value_; }
  Bits bits(Type type) const { return raw_ ? *raw_ : bits_of(type, value_); }

 private:
  long double value_ = 0;
  std::optional<Bits> raw_;
};

using Numbers = std::vector<Number>;

// Guarded memory that knows its execution space.
template <class Exec>
struct GuardedIn : Guarded {
  explicit GuardedIn(const Exec& instance) : exec(instance) {}

  Exec exec;
};

// Calls f(exec) on each path of the space that the Runtime was given.
template <class F>
void for_each_path(const F& f) {
  for (const Path& path : paths()) {
    const Tuned tuned(path);
    with_exec(f);
  }
}

// `Data` is an element type, for a DynRankView, or T*, T** and so on, for a View.
template <class Data>
Array array_from(const Shape& shape, const Numbers& numbers) {
  Array array{type_of<typename Kokkos::ViewTraits<Data>::value_type>, shape};
  for (const Number& number : numbers) array.bits.push_back(number.bits(array.type));
  return array;
}

template <class T>
T scalar(const Number& number) {
  return from_bits<T>(number.bits(type_of<T>));
}

template <class Data, class Exec>
auto input(GuardedIn<Exec>& memory, const Shape& shape, const Numbers& numbers, const Layout& layout = {},
           std::int64_t spare_bytes = 0) {
  return view<Data>(memory.exec, memory.add_input(array_from<Data>(shape, numbers), layout, spare_bytes));
}

template <class Data, class Exec>
auto input_from(GuardedIn<Exec>& memory, const Array& array, const Layout& layout = {}, std::int64_t spare_bytes = 0) {
  return view<Data>(memory.exec, memory.add_input(array, layout, spare_bytes));
}

template <class Data, class Exec, class Input>
auto input_inside(GuardedIn<Exec>& memory, const Input& earlier, const Shape& shape, const Numbers& numbers,
                  const Layout& layout = {}) {
  return view<Data>(memory.exec, memory.add_input_inside(earlier.data(), array_from<Data>(shape, numbers), layout));
}

// Without numbers it starts as poison.
template <class Data, class Exec>
auto output(GuardedIn<Exec>& memory, const Shape& shape, const Numbers& numbers = {}, const Layout& layout = {}) {
  return view<Data>(memory.exec, memory.add_output(array_from<Data>(shape, numbers), layout));
}

template <class Data, class Exec, class Input>
auto output_inside(GuardedIn<Exec>& memory, const Input& input, const Shape& shape, const Layout& layout = {}) {
  return view<Data>(memory.exec, memory.add_output_inside(input.data(), array_from<Data>(shape, {}), layout));
}

// As in Expected.
struct Tolerance {
  bool any_nan = false;
  std::vector<long double> slack = {};
  double ulp = 0;
};

// The first element of the output that is not its number, or that another byte changed, or nothing.
inline std::string difference(const Guarded& memory, const Numbers& numbers, const Tolerance& tolerance = {}) {
  const Guarded::Outcome outcome = memory.read();
  const Type type = outcome.output.type;
  Expected expected{.array = {type, outcome.output.shape},
                    .any_nan = tolerance.any_nan,
                    .slack = tolerance.slack,
                    .ulp = tolerance.ulp};
  for (const Number& number : numbers) {
    expected.array.bits.push_back(number.bits(type));
    expected.exact.push_back(number.value(type));
  }
  return difference(outcome, expected);
}

}  // namespace testbed
