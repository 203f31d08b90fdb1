#include "properties/derive.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace properties {
namespace {

enum Layout : std::uint8_t { kCommon, kRight, kLeft, kPermuted, kPadded, kStepped };

struct FamilyRecord {
  const char* name;
  void (*add)(const Op&);
  int share;
};

std::vector<FamilyRecord>& families() {
  static std::vector<FamilyRecord> all;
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
  // What a plan is made from is no argument of the call that writes.
  const bool has_plan = op_named(call.op).family == "plan" && call.op != "jagged_concat";
  call.output_inside = has_plan ? 0 : static_cast<int>(random.below(std::ssize(call.inputs)));
  Argument& input = call.inputs[static_cast<std::size_t>(call.output_inside)];
  input.is_scalar = false;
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
  const bool may_be_same = call.output_inside == in_place_input || in_place_input == kAnyInput;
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

Family::Family(const char* name, void (*add)(const Op&), int share) { families().push_back({name, add, share}); }

void add_families() {
  for (const Op& op : ops()) {
    for (const auto& [name, add, share] : families()) {
      const std::size_t before = registry().size();
      if (op.family == name) add(op);
      for (std::size_t i = before; i < registry().size(); ++i) registry()[i].share = share;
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
  if (valid(Recipe{}).inputs.empty()) return;
  registry().push_back(
      {op.name, "overlaps", [=](const Recipe& recipe) { return overlap_case(small(recipe), recipe, in_place_input); }});
}

void add_thread_independence(const Op& op, const std::function<Call(const Recipe&)>& valid) {
  registry().push_back({op.name, "ignores_threads",
                        [valid](const Recipe& r) { return SERRATE_CASE(check_thread_independence, valid(r)); }});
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

Shape Deriver::shape(std::size_t least_rank) const {
  Shape extents(recipe.extents.begin(), recipe.extents.end());
  extents.resize(std::max(extents.size(), least_rank), 3);
  return fitted(extents, budget);
}

std::size_t Deriver::choose_axis(const Shape& shape) {
  const int rank = static_cast<int>(shape.size());
  const int choice = recipe.axis % (2 * rank);
  call.axis = choice < rank ? choice : choice - 2 * rank;
  call.bounds = static_cast<Bounds>(recipe.bounds);
  return static_cast<std::size_t>(choice % rank);
}

Shape Deriver::offsets(int level, std::int64_t lists, std::int64_t first, std::int64_t room) const {
  constexpr std::int64_t kScales[] = {4, 2, 9, 20, 70, 200};
  const std::vector<int>& drawn = recipe.lengths;
  const std::int64_t limit = std::min(kScales[recipe.length_scale], 2 + 2 * room / std::max<std::int64_t>(lists, 1));
  Shape offsets = {first};
  for (std::int64_t list = 0; list < lists; ++list) {
    std::int64_t length = drawn.empty() ? 1 : drawn[static_cast<std::size_t>(list + level) % drawn.size()] % limit;
    if (list == recipe.skew % lists) length += std::min<std::int64_t>(recipe.skew, room);
    offsets.push_back(offsets.back() + length);
  }
  return offsets;
}

Array Deriver::values_to_fold(const Shape& shape) {
  if (size_of(type) == 1) return mask(type, shape);
  if (recipe.values < 2 || (recipe.values == 3 && recipe.seed % 2 == 0)) return values(shape);
  Array array = typical_values(type, shape, random, op.low, op.high);
  const Array few = recipe.values == 2 ? mixed_values(type, {4}, random, op.low, op.high)
                                       : array_of(type, {4}, {0, -0.0L, 0, recipe.seed % 4 == 1 ? 1.0L : -1.0L});
  const std::int64_t rarity = recipe.values == 2 && recipe.seed % 4 != 0 ? 1 + count(shape) / 8 : 1;
  for (Bits& bits : array.bits) {
    if (random.below(rarity) == 0) bits = few.bits[static_cast<std::size_t>(random.below(4))];
  }
  return array;
}

Array Deriver::mask(Type mask_type, const Shape& shape) {
  constexpr double kDensities[] = {0.5, 0.5, 0, 0.001, 0.04, 0.9, 0.999, 1};
  const double density = kDensities[random.below(std::ssize(kDensities))];
  Array array{mask_type, shape, std::vector<Bits>(static_cast<std::size_t>(count(shape)))};
  for (Bits& bits : array.bits) {
    if (random.between(0, 1) < density) bits = mask_type == Type::u8 ? 1 + random.below(255) : 1;
  }
  return array;
}

Array Deriver::indices(const Shape& shape, std::int64_t extent) {
  Array drawn =
      mixed_values(index_type(0), shape, random, -3.0 * static_cast<double>(extent), 3.0 * static_cast<double>(extent));
  for (Bits& bits : drawn.bits) {
    if (extent > 0 && (call.bounds == Bounds::check || recipe.values == 0)) {
      const std::int64_t index = recipe.values == 0 ? random.below(extent) : random.below(2 * extent) - extent;
      bits = bits_of(drawn.type, static_cast<long double>(index));
    }
  }
  return drawn;
}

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

Call Deriver::with_output_of(Array array) {
  call.output = laid_out(std::move(array), 0);
  return call;
}

Type mask_type(int choice) { return choice % 2 == 0 ? Type::boolean : Type::u8; }

Type reduced_type(const Deriver& d) {
  if (d.op.name.ends_with("any") || d.op.name.ends_with("all")) return mask_type(d.recipe.index_types / 2);
  return d.op.name.find("arg") != std::string::npos || (d.op.name.ends_with("sum") && !is_floating(d.type)) ? Type::i64
                                                                                                            : d.type;
}

void put_index_outside(Call& call, Array& indices, std::size_t at, std::int64_t extent, int fault) {
  const long double largest = indices.type == Type::i32 ? INT32_MAX : static_cast<long double>(INT64_MAX);
  const long double outside = fault / 2 % 4 < 3 ? static_cast<long double>(extent) : largest;
  indices.bits[at] = bits_of(indices.type, fault % 2 == 0 ? outside : -outside - 1);
  call.bounds = Bounds::check;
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
