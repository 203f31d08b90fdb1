#include "properties/common/faults.hpp"

#include <algorithm>
#include <vector>

#include "testing/runtime.hpp"

namespace properties {
namespace {

template <class Container>
auto& any_of(Container& choices, Random& random) {
  return choices[static_cast<std::size_t>(random.below(std::ssize(choices)))];
}

std::vector<Argument*> offsets_in(Call& call) {
  std::vector<Argument*> found;
  for (Argument& input : call.inputs) {
    if (input.role == Role::offsets) found.push_back(&input);
  }
  return found;
}

std::vector<Argument*> views_in(Call& call) {
  std::vector<Argument*> found = {&*call.out};
  for (Argument& input : call.inputs) {
    if (input.role != Role::offsets && !input.is_scalar) found.push_back(&input);
  }
  return found;
}

void lists_past_the_rows(Call& call, Random& random) {
  std::int64_t rows = 0;
  for (const Argument* view : views_in(call)) rows = std::max(rows, view->array.shape.at(0));
  std::vector<Argument*> offsets = offsets_in(call);
  end_at(*any_of(offsets, random), rows + 1);
}

void wrong_columns(Call& call, Random& random) {
  std::vector<Argument*> views = views_in(call);
  Argument& view = *any_of(views, random);
  Shape shape = view.array.shape;
  const std::int64_t way = random.below(3);
  if (way == 0 && shape.size() > 1) {
    ++shape.back();
  } else if (way == 1) {
    shape.clear();
  } else {
    shape.insert(shape.end(), {2, 2});
  }
  reshape(view, shape);
}

}  // namespace

void reshape(Argument& argument, const Shape& shape) {
  argument.array = filled(argument.array.type, shape);
  argument.layout = {};
  argument.is_scalar = false;
}

void end_at(Argument& offsets, std::int64_t row) {
  offsets.array.bits.back() = static_cast<Bits>(row);
  // Made from no lengths, they would end at 0.
  if (offsets.array.bits.size() == 1) offsets.origin = Origin::wrapped;
}

Fault wrong_shape(const std::string& name) {
  return [name](Call& call, Random& random) {
    Shape shape = call[name].shape;
    const std::int64_t way = random.below(4);
    if (shape.empty() || (way == 0 && shape.size() < kMostAxes)) {
      shape.push_back(1);
    } else if (way == 1) {
      shape.pop_back();
    } else {
      ++any_of(shape, random);
    }
    reshape(call.argument(name), shape);
  };
}

Fault with_rows_of(const std::string& name, std::int64_t rows) {
  return [=](Call& call, Random& /*random*/) {
    Shape shape = call[name].shape;
    shape.at(0) = rows;
    reshape(call.argument(name), shape);
  };
}

Fault no_broadcast(const std::string& name) {
  return [name](Call& call, Random& random) {
    Shape shape = call.out->array.shape;
    if (shape.empty() || (random.below(2) == 0 && shape.size() < kMostAxes)) {
      shape.insert(shape.begin(), 1);
    } else {
      any_of(shape, random) += 2;
    }
    Argument& argument = call.argument(name);
    if (argument.is_scalar) argument.array.type = call.type;
    reshape(argument, shape);
  };
}

Fault index_outside(const std::string& name, std::int64_t extent, std::int64_t first, std::int64_t last,
                    std::optional<std::int64_t> allowed) {
  return [=](Call& call, Random& random) {
    Array& indices = call.argument(name).array;
    const auto largest = static_cast<std::int64_t>(all_bits(indices.type) / 2);
    // In an unsigned type, the bits of a negative number are a large one.
    Integers outside = {extent, extent, largest, -1, -1, -extent, -extent - 1, -largest - 1};
    if (allowed) std::erase(outside, *allowed);
    const auto place = static_cast<std::size_t>(first + random.below(last - first));
    indices.bits.at(place) = static_cast<Bits>(any_of(outside, random)) & all_bits(indices.type);
  };
}

Fault key_outside(const std::string& name, std::int64_t count, std::int64_t first, std::int64_t last) {
  return [=](Call& call, Random& random) {
    Array& keys = call.argument(name).array;
    const Bits top_bit = all_bits(keys.type) / 2 + 1;
    const Bits outside[] = {static_cast<Bits>(count), all_bits(keys.type), top_bit};
    const std::int64_t place = first + random.below(last - first);
    keys.bits.at(static_cast<std::size_t>(place)) = outside[random.below(3)];
    call.error_says = "entry " + std::to_string(place) + " of ";
  };
}

Fault axis_outside(const Shape& shape) {
  return [rank = static_cast<int>(shape.size())](Call& call, Random& random) {
    call.options.axis = random.below(2) == 0 ? rank : -rank - 1;
  };
}

Fault with_length_of(std::int64_t length) {
  return [length](Call& call, Random& /*random*/) { call.options.length = length; };
}

void one_more_list(Call& call, Random& /*random*/) {
  Argument& lists = call.argument("lists");
  lists.array.bits.push_back(lists.array.bits.back());
  ++lists.array.shape.front();
  lists.layout = {};
}

void add_changed_offsets(Call& call) {
  for (const Argument* lists : offsets_in(call)) {
    if (on_device() || lists->array.bits.back() == 0) continue;
    call.faults.emplace_back([name = lists->name](Call& spoiled, Random& /*random*/) {
      spoiled.argument(name).origin = Origin::wrapped_too_early;
    });
  }
}

void add_rows_to_spare(Call& call, const std::string& lists) {
  const Bits last = call[lists].bits.back();
  if (last == 0) return;
  call.faults.emplace_back([lists, last](Call& spoiled, Random& /*random*/) {
    Argument& offsets = spoiled.argument(lists);
    std::ranges::replace(offsets.array.bits, last, last - 1);
    offsets.origin = Origin::made;
  });
}

void add_list_faults(Call& call) {
  add_changed_offsets(call);
  call.faults.emplace_back(lists_past_the_rows);
  call.faults.insert(call.faults.end(), 3, wrong_columns);
}

}  // namespace properties
