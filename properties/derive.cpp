#include "properties/derive.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace properties {
namespace {

enum Layout : std::uint8_t { kCommon, kRight, kLeft, kPermuted, kPadded, kStepped };

std::vector<std::pair<const char*, void (*)(const Op&)>>& families() {
  static std::vector<std::pair<const char*, void (*)(const Op&)>> all;
  return all;
}

// The bytes of its memory that an argument covers.
std::multiset<std::int64_t> bytes_of(const Argument& argument) {
  std::multiset<std::int64_t> bytes;
  const int size = size_of(argument.array.type);
  for (const std::int64_t place : places_of(argument)) {
    for (int i = 0; i < size; ++i) bytes.insert(place * size + i);
  }
  return bytes;
}

// Moves the output into an input's memory, with small arbitrary strides, and finds by brute force what must happen.
Case overlap_case(Call call, const Recipe& recipe, int in_place_input) {
  Random random(static_cast<std::uint64_t>(recipe.fault));
  call.output_inside = static_cast<int>(random.below(std::ssize(call.inputs)));
  Argument& input = call.inputs[static_cast<std::size_t>(call.output_inside)];
  const std::int64_t spread = 1 + random.below(4);
  for (Argument* argument : {&input, &call.output}) {
    argument->strides = strides_of(*argument);
    for (std::int64_t& stride : argument->strides) stride *= spread;
    argument->offset = random.below(6);
  }
  if (!call.output.strides.empty() && random.below(2) == 0) {
    call.output.strides[static_cast<std::size_t>(random.below(std::ssize(call.output.strides)))] = random.below(24);
  }
  if (random.below(4) == 0) call.output.offset += random.below(1 + spread * count(input.array.shape));

  const std::multiset<std::int64_t> written = bytes_of(call.output);
  const std::multiset<std::int64_t> read = bytes_of(input);
  const bool may_be_same = call.output_inside == in_place_input || call.op == "masked_fill";
  const bool same = may_be_same && input.array.shape == call.output.array.shape && written.size() == read.size() &&
                    places_of(input) == places_of(call.output);
  const bool overlaps = std::ranges::any_of(
      written, [&](std::int64_t byte) { return written.count(byte) > 1 || (!same && read.contains(byte)); });
  return overlaps ? SERRATE_CASE(check_refusal, call) : SERRATE_CASE(check_agreement, call);
}

}  // namespace

std::vector<Property>& registry() {
  static std::vector<Property> all;
  return all;
}

Family::Family(const char* name, void (*add)(const Op&)) { families().emplace_back(name, add); }

void add_families() {
  for (const Op& op : ops()) {
    for (const auto& [name, add] : families()) {
      if (op.family == name) add(op);
    }
  }
}

void add_basic_properties(const Op& op, const std::function<Call(const Recipe&)>& valid,
                          const std::function<void(Call&, int)>& spoil, int in_place_input) {
  const auto small = [valid](Recipe recipe) {
    recipe.budget = 0;
    recipe.in_place = 0;
    return valid(recipe);
  };
  registry().push_back(
      {op.name, "agrees", [valid](const Recipe& recipe) { return SERRATE_CASE(check_agreement, valid(recipe)); }});
  registry().push_back({op.name, "refuses", [small, spoil](const Recipe& recipe) {
                          Call call = small(recipe);
                          spoil(call, recipe.fault);
                          return SERRATE_CASE(check_refusal, call);
                        }});
  registry().push_back(
      {op.name, "overlaps", [=](const Recipe& recipe) { return overlap_case(small(recipe), recipe, in_place_input); }});
}

Deriver::Deriver(const Op& source, const Recipe& drawn)
    : op(source),
      recipe(drawn),
      type(op.types[static_cast<std::size_t>(recipe.type) % op.types.size()]),
      budget(recipe.budget == 0   ? 64
             : recipe.budget < 8  ? 1200
             : recipe.budget < 15 ? 9000
                                  : 70000),
      random(recipe.seed),
      call{.op = op.name, .chunks = recipe.chunks, .stream = recipe.stream != 0} {}

Shape Deriver::fitted(Shape shape, std::int64_t limit) {
  const auto times = [](double product, std::int64_t extent) {
    return product * static_cast<double>(std::max<std::int64_t>(extent, 1));
  };
  while (std::accumulate(shape.begin(), shape.end(), 1.0, times) >
         static_cast<double>(std::max<std::int64_t>(limit, 1))) {
    *std::ranges::max_element(shape) /= 2;
  }
  return shape;
}

Shape Deriver::broadcast_from(Shape shape, int shift) const {
  for (int bits = recipe.broadcast >> shift; std::int64_t& extent : shape) {
    if (bits % 4 == 1) extent = 1;
    bits /= 4;
  }
  return shape;
}

Type Deriver::index_type(int which) const { return (recipe.index_types >> which & 1) == 0 ? Type::i64 : Type::i32; }

Array Deriver::values(const Shape& shape) {
  if (recipe.values > 1) return mixed_values(type, shape, random, op.low, op.high);
  if (recipe.values == 1) return typical_values(type, shape, random, op.low, op.high);
  std::vector<long double> counting(static_cast<std::size_t>(count(shape)));
  for (std::size_t i = 0; i < counting.size(); ++i)
    counting[i] = static_cast<long double>((i + 1) % (type == Type::boolean ? 2 : 101));
  return array_of(type, shape, counting);
}

Argument Deriver::laid_out(Array array, std::size_t slot) const {
  const LayoutRecipe& own = recipe.layouts[slot];
  const bool left = own.kind == kLeft || (own.kind != kRight && recipe.layout >= 3);
  Random choices(static_cast<std::uint64_t>(own.detail));
  const auto rank = std::ssize(array.shape);

  // From the axis with the smallest stride to the one with the largest.
  std::vector<Bits> order = permutation(Type::i64, rank, choices).bits;
  if (own.kind != kPermuted) std::ranges::sort(order, [left](Bits a, Bits b) { return left ? a < b : a > b; });
  Shape strides(order.size());
  std::int64_t stride = own.kind == kStepped ? 2 + choices.below(3) / 2 : 1;
  for (int gaps = own.kind == kPadded ? 2 : 0; const Bits axis : order) {
    strides[axis] = stride;
    stride *= array.shape[axis] + (gaps-- > 0 ? choices.below(4) : 0);
  }
  if (strides == row_major_strides(array.shape)) strides.clear();
  return {std::move(array), strides, own.offset};
}

void Deriver::add_input(Array array) { call.inputs.push_back(laid_out(std::move(array), call.inputs.size() + 1)); }

Call Deriver::with_output(const Shape& shape, int in_place_input) {
  call.output = laid_out({type, shape}, 0);
  if (recipe.in_place != 0 && in_place_input >= 0) {
    const Argument& input = call.inputs[static_cast<std::size_t>(in_place_input)];
    call.output = {{type, shape}, input.strides, input.offset};
    call.output_inside = in_place_input;
  }
  return call;
}

void replace(Argument& argument, const Shape& shape, Bits bits) {
  argument = {{argument.array.type, shape, std::vector<Bits>(static_cast<std::size_t>(count(shape)), bits)}};
}

// Adds an axis, drops one, or lengthens one.
void change_shape(Argument& argument, int fault) {
  Shape shape = argument.array.shape;
  if (shape.empty() || (fault % 4 == 0 && shape.size() < 8)) {
    shape.push_back(1);
  } else if (fault % 4 == 1) {
    shape.pop_back();
  } else {
    ++shape[static_cast<std::size_t>(fault / 4) % shape.size()];
  }
  replace(argument, shape);
}

}  // namespace properties
