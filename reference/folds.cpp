// Reductions, scans and products: in long double, with the error that docs/lists.md allows each result.

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/ops.hpp"
#include "reference/tensor.hpp"

namespace reference {
namespace {

using Real = long double;
constexpr Real kInfinity = std::numeric_limits<Real>::infinity();

struct Number {
  Real exact;
  Real slack = -1;
};

// The type that elements of some type are computed in.
struct Precision {
  explicit Precision(Type type)
      : unit(type == Type::f64 ? 0x1p-53L : 0x1p-24L),
        least(type == Type::f64 ? 0x1p-1074L : 0x1p-149L),
        overflows_from(type == Type::f64 ? 0x1p1023L : 0x1p127L) {}

  Real unit, least, overflows_from;
};

// In units, of a sum of n terms.
Real growth(Real n) { return std::min(n, 512 + 8 * std::log2(n + 1)); }

struct Sum {
  Real value = 0, magnitude = 0, terms = 0;

  void add(Real term) {
    value += term;
    magnitude += std::isfinite(term) ? std::abs(term) : 0;
    ++terms;
  }

  Number within(Real units, Precision precision) const {
    if (magnitude >= precision.overflows_from) return {value, kInfinity};
    return {value, units * precision.unit * magnitude + terms * precision.least};
  }
  Number blocked(Precision precision) const { return within(growth(terms), precision); }
  Number mean(Precision precision) const {
    return {value / terms, within(growth(terms) + 2, precision).slack / terms + precision.least};
  }
};

std::vector<Real> reals(const Array& array) {
  std::vector<Real> result;
  result.reserve(array.bits.size());
  for (const Bits bits : array.bits) result.push_back(value_of(array.type, bits));
  return result;
}

class Results {
 public:
  explicit Results(const Array& out)
      : estimate_{out, std::vector<Real>(out.bits.size()), std::vector<Real>(out.bits.size(), -1)} {}

  void set(std::int64_t i, Number number) {
    estimate_.array.bits[i] = bits_of(estimate_.array.type, number.exact);
    estimate_.exact[i] = number.exact;
    estimate_.slack[i] = number.slack;
  }

  Estimate take() { return std::move(estimate_); }

 private:
  Estimate estimate_;
};

Number wrapped(Bits sum) { return {static_cast<Real>(static_cast<std::int64_t>(sum))}; }

// Of no elements it is the identity, or -1 for a position.
Number reduced(const std::string& name, Type type, const std::vector<Real>& line) {
  const auto is_set = [](Real x) { return x != 0; };
  if (name == "any") return {std::ranges::any_of(line, is_set) ? 1.0L : 0};
  if (name == "all") return {std::ranges::all_of(line, is_set) ? 1.0L : 0};
  if (name == "sum" && !is_floating(type)) {
    Bits sum = 0;
    for (const Real x : line) sum += bits_of(Type::i64, x);
    return wrapped(sum);
  }
  if (name == "sum" || name == "mean") {
    Sum sum;
    for (const Real x : line) sum.add(x);
    return line.empty() ? Number{0} : name == "sum" ? sum.blocked(Precision(type)) : sum.mean(Precision(type));
  }
  const bool least = name.ends_with("min");
  auto chosen = std::ranges::find_if(line, [](Real x) { return std::isnan(x); });
  if (chosen == line.end()) chosen = least ? std::ranges::min_element(line) : std::ranges::max_element(line);
  if (name.starts_with("arg")) return {line.empty() ? -1 : static_cast<Real>(chosen - line.begin())};
  const Real limit = is_floating(type) ? kInfinity : std::ldexp(1.0L, 8 * size_of(type) - 1);
  return {!line.empty() ? *chosen : least ? limit - 1 : -limit};
}

// One column of one list.
struct Line {
  std::int64_t list, column, columns, first;
  std::vector<Real> x;

  std::int64_t place_of_list() const { return list * columns + column; }
  std::int64_t place_of(std::size_t i) const { return (first + static_cast<std::int64_t>(i)) * columns + column; }
};

template <class F>
Estimate for_each_line(const Array& values, const Offsets& lists, const Array& out, F f) {
  Results results(out);
  const auto rows = matrix(values);
  Line line{0, 0, static_cast<std::int64_t>(rows.shape(1)), 0, {}};
  for (; line.list + 1 < std::ssize(lists); ++line.list) {
    line.first = lists[line.list];
    for (line.column = 0; line.column < line.columns; ++line.column) {
      line.x.clear();
      for (std::int64_t row = line.first; row < lists[line.list + 1]; ++row)
        line.x.push_back(value_of(values.type, rows(row, line.column)));
      f(line, results);
    }
  }
  return results.take();
}

}  // namespace

Estimate reduce(const std::string& name, const Array& x, std::optional<int> axis, const Array& out) {
  const std::size_t a = axis ? from_front(*axis, x.shape) : 0;
  const Shape shape = axis ? x.shape : Shape{count(x.shape)};
  const Array lines{x.type, {count(shape, 0, a + 1), count(shape, a + 1, shape.size())}, x.bits};
  const Offsets lists = offsets_from_lengths(Shape(count(shape, 0, a), shape[a]));
  return for_each_line(lines, lists, out, [&](const Line& line, Results& results) {
    Number number = name == "mean" && line.x.empty() ? Number{std::nan("")} : reduced(name, x.type, line.x);
    // Over all axes, which of two zeros comes first depends on the layout.
    if (!axis) number.slack = std::max<Real>(number.slack, 0);
    results.set(line.place_of_list(), number);
  });
}

Estimate jagged_reduce(const std::string& name, const Array& values, const Offsets& lists, std::optional<Bits> empty,
                       const Array& out) {
  return for_each_line(values, lists, out, [&](const Line& line, Results& results) {
    results.set(line.place_of_list(),
                empty && line.x.empty() ? Number{value_of(out.type, *empty)} : reduced(name, values.type, line.x));
  });
}

Estimate jagged_cumsum(const Array& values, const Offsets& lists, const Array& out) {
  return for_each_line(values, lists, out, [&](const Line& line, Results& results) {
    Sum sum;
    Bits integer = 0;
    for (std::size_t i = 0; i < line.x.size(); ++i) {
      sum.add(line.x[i]);
      results.set(line.place_of(i), is_floating(out.type) ? sum.blocked(Precision(out.type))
                                                          : wrapped(integer += bits_of(Type::i64, line.x[i])));
    }
  });
}

Estimate jagged_softmax(const Array& values, const Offsets& lists, bool logarithm, const Array& out) {
  const Precision precision(out.type);
  return for_each_line(values, lists, out, [&](const Line& line, Results& results) {
    Real largest = -kInfinity;
    for (const Real x : line.x) largest = std::max(largest, x);
    Sum sum;
    std::vector<Real> powers;
    for (const Real x : line.x) sum.add(powers.emplace_back(std::exp(x - largest)));
    const Real log = std::log(sum.value);
    const Real units = 2 * growth(sum.terms) + 16;
    for (std::size_t i = 0; i < line.x.size(); ++i) {
      const Real distance = std::isinf(line.x[i]) ? 0 : largest - line.x[i];
      const Real error = (units + 3 * distance) * precision.unit;
      const Real share = powers[i] / sum.value;
      results.set(line.place_of(i), logarithm ? Number{line.x[i] - largest - log, error}
                                              : Number{share, share * error + 2 * precision.least});
    }
  });
}

Estimate jagged_softmax_backward(const Array& softmax, const Array& gradient, const Offsets& lists, const Array& out) {
  const Precision precision(out.type);
  const std::vector<Real> g = reals(gradient);
  return for_each_line(softmax, lists, out, [&](const Line& line, Results& results) {
    Sum sum;
    for (std::size_t i = 0; i < line.x.size(); ++i) sum.add(line.x[i] * g[line.place_of(i)]);
    const Real units = growth(sum.terms) + 4;
    for (std::size_t i = 0; i < line.x.size(); ++i) {
      Sum difference = sum;
      difference.add(-g[line.place_of(i)]);
      const auto [exact, slack] = difference.within(units, precision);
      const bool is_bounded = std::isfinite(slack) && std::isfinite(line.x[i]);
      results.set(line.place_of(i),
                  {-exact * line.x[i], is_bounded ? slack * std::abs(line.x[i]) + precision.least : kInfinity});
    }
  });
}

Estimate jagged_pool(const Array& values, const Offsets& lists, const Array* weights, bool mean, const Array& out) {
  const Precision precision(out.type);
  const std::vector<Real> weight = weights != nullptr ? reals(*weights) : std::vector<Real>(lists.back(), 1);
  return for_each_line(values, lists, out, [&](const Line& line, Results& results) {
    Sum sum;
    for (std::size_t i = 0; i < line.x.size(); ++i) sum.add(line.x[i] * weight[line.first + i]);
    results.set(line.place_of_list(), line.x.empty() ? Number{0} : mean ? sum.mean(precision) : sum.blocked(precision));
  });
}

Estimate jagged_dense_bmm(const Array& values, const Offsets& lists, const Array& matrices, const Array& out) {
  const std::int64_t depth = values.shape[1];
  const std::int64_t columns = count(out.shape, 1, out.shape.size());
  const std::vector<Real> a = reals(values);
  const std::vector<Real> b = reals(matrices);
  Results results(out);
  for (std::int64_t row = lists[0]; const std::int64_t list : list_index(lists)) {
    for (std::int64_t j = 0; j < columns; ++j) {
      Sum sum;
      for (std::int64_t k = 0; k < depth; ++k) sum.add(a[row * depth + k] * b[(list * depth + k) * columns + j]);
      results.set(row * columns + j, sum.within(sum.terms + 1, Precision(out.type)));
    }
    ++row;
  }
  return results.take();
}

Estimate jagged_jagged_bmm(const Array& a, const Array& b, const Offsets& lists, const Array& out) {
  const std::int64_t columns = b.shape[1];
  const std::vector<Real> other = reals(b);
  return for_each_line(a, lists, out, [&](const Line& line, Results& results) {
    for (std::int64_t j = 0; j < columns; ++j) {
      Sum sum;
      for (std::size_t i = 0; i < line.x.size(); ++i) sum.add(line.x[i] * other[(line.first + i) * columns + j]);
      results.set(line.place_of_list() * columns + j, sum.within(sum.terms + 1, Precision(out.type)));
    }
  });
}

}  // namespace reference
