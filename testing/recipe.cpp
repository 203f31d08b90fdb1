#include "testing/recipe.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "reference/offsets.hpp"

namespace testbed {
namespace {

// More values than a branch predictor can learn.
const std::vector<Bits>& pool_of(Type type, double low, double high) {
  static std::map<std::tuple<Type, double, double>, Array> pools;
  const auto [place, is_new] = pools.try_emplace({type, low, high});
  Random random(1);
  if (is_new) place->second = typical_values(type, {(1 << 17) - 1}, random, low, high);
  return place->second.bits;
}

class CallMaker {
 public:
  explicit CallMaker(const Recipe& recipe) : recipe_(recipe), op_(recipe.op), call_(op_.start(recipe.type)) {
    call_.options = op_.options;
    if (call_.options.length == 0) call_.options.length = recipe.keys;
  }

  Call make() {
    for (const Parameter& input : op_.inputs) {
      call_.add(input.name, {}, input.is_offsets() ? Role::offsets : Role::values).is_scalar = input.is_scalar;
      if (!input.has(Counts::planned)) call_.inputs.back().array = array_for(input);
    }
    if (recipe_.edit) recipe_.edit(call_, random_);
    if (op_.has(Counts::planned)) planned_ = op_.expect_returned(in_full(call_)).front().integers.back();
    for (const Parameter& input : op_.inputs) {
      if (input.has(Counts::planned)) call_.argument(input.name).array = array_for(input);
    }
    if (op_.out) call_.add_output(op_.out->is_updated ? array_for(*op_.out) : form_of(*op_.out));
    return std::move(call_);
  }

 private:
  Shape extents_of(const Extent& extent) const {
    if (const auto* fixed = std::get_if<std::int64_t>(&extent)) return {*fixed};
    const std::optional<int> axis = call_.options.axis;
    Shape dense = recipe_.columns;
    dense.insert(dense.begin(), recipe_.rows);
    switch (std::get<Counts>(extent)) {
    case Counts::rows: return {recipe_.rows};
    case Counts::lists: return {std::ssize(recipe_.lengths)};
    case Counts::entries: return {std::ssize(recipe_.lengths) + 1};
    case Counts::columns:
    case Counts::width: return recipe_.columns;
    case Counts::padded: return recipe_.padded;
    case Counts::table: return {recipe_.table};
    case Counts::keys: return {recipe_.keys};
    case Counts::samples: return {std::ssize(recipe_.lengths) / call_.options.length};
    case Counts::axis: return {dense.at(axis.value_or(0))};
    case Counts::planned: return {planned_};
    case Counts::unreduced: break;
    }
    if (!axis) return {};
    dense.erase(dense.begin() + *axis);
    return dense;
  }

  Array form_of(const Parameter& parameter) const {
    Array array{parameter.type_in(recipe_.type, recipe_.index_type)};
    for (const Extent& extent : parameter.shape) std::ranges::copy(extents_of(extent), std::back_inserter(array.shape));
    return array;
  }

  // The later operands of a call start further into the pool.
  Array values(Array array, const Parameter& parameter) {
    if (!recipe_.is_abridged) return pooled_values(array.type, array.shape, random_, parameter.low, parameter.high);
    array.bits = pool_of(array.type, parameter.low, parameter.high);
    std::rotate(array.bits.begin(), array.bits.begin() + 1000 * (std::ssize(call_.inputs) - 1), array.bits.end());
    array.bits.resize(std::min(count(array.shape), std::ssize(array.bits)));
    return array;
  }

  // Each list takes evenly spaced ones of the sorted values.
  Array in_order(Array array) const {
    std::vector<Bits> sorted = std::exchange(array.bits, {});
    sorted.resize(std::min<std::size_t>(sorted.size(), 4096));
    std::ranges::sort(sorted, {}, [&](Bits element) { return value_of(array.type, element); });
    for (const std::int64_t length : recipe_.lengths) {
      for (std::int64_t i = 0; i < length; ++i) array.bits.push_back(sorted[i * std::ssize(sorted) / length]);
    }
    return array;
  }

  Array array_for(const Parameter& parameter) {
    Array array = form_of(parameter);
    const Shape& lengths = recipe_.lengths;
    const std::int64_t below = count(extents_of(parameter.below));
    Integers positions;
    switch (parameter.holds) {
    case Holds::values:
    case Holds::sums:
    case Holds::mask: return values(array, parameter);
    case Holds::sorted: return in_order(values(array, parameter));
    case Holds::indices:
      array.bits.resize(count(array.shape));
      for (Bits& bits : array.bits) bits = random_.below(below);
      return array;
    case Holds::permutation:
      while (std::ssize(array.bits) < count(array.shape))
        std::ranges::copy(permutation(array.type, below, random_).bits, std::back_inserter(array.bits));
      return array;
    case Holds::positions:
      for (const std::int64_t length : lengths) positions.push_back(length == 0 ? -1 : random_.below(length));
      return vector_of(array.type, positions);
    case Holds::lengths: return vector_of(array.type, lengths);
    case Holds::offsets: return vector_of(array.type, reference::from_lengths(lengths));
    case Holds::other_offsets:
      return vector_of(array.type, reference::from_lengths({lengths.rbegin(), lengths.rend()}));
    case Holds::inner_offsets: break;
    }
    return vector_of(array.type, reference::from_lengths(uniform_lengths(recipe_.rows, 4)));
  }

  const Recipe& recipe_;
  const Record& op_;
  Call call_;
  std::int64_t planned_ = 0;
  Random random_{1};
};

}  // namespace

Recipe::Recipe(Record record, Type of_values, std::int64_t row_count, Shape row)
    : op(std::move(record)),
      type(of_values),
      rows(row_count),
      columns(std::move(row)),
      table(rows / 4 + 1),
      keys(std::max<std::int64_t>(rows / 4, 1)) {}

Recipe::Recipe(Record record, Type of_values, Shape list_lengths, Shape row)
    : Recipe(std::move(record), of_values, std::accumulate(list_lengths.begin(), list_lengths.end(), std::int64_t{0}),
             std::move(row)) {
  lengths = std::move(list_lengths);
  // To the longest list, but to no more than four times the mean of those that have rows.
  const std::int64_t with_rows = std::ssize(lengths) - std::ranges::count(lengths, 0);
  padded = {std::ssize(lengths), with_rows == 0 ? 0 : std::min(std::ranges::max(lengths), 4 * rows / with_rows)};
}

Call Recipe::call() const { return CallMaker(*this).make(); }

Call in_full(Call call) {
  for (Argument* argument : call.arguments()) {
    std::vector<Bits>& bits = argument->array.bits;
    const std::int64_t size = bits.empty() ? 0 : count(argument->array.shape);
    for (std::size_t i = 0; std::ssize(bits) < size; ++i) bits.push_back(bits[i]);
  }
  return call;
}

void lay_out_by_columns(Call& call) {
  for (Argument* argument : call.arguments()) {
    if (argument->array.shape.size() > 1) argument->layout.strides = column_major_strides(argument->array.shape);
  }
}

}  // namespace testbed
