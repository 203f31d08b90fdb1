#include <serrate/check/draw.hpp>

#include <algorithm>
#include <memory>
#include <set>

namespace serrate::check {
namespace {

using Integer = std::int64_t;

using Part = rc::Shrinkable<std::any>;

struct Form {
  std::any blank;
  std::vector<AnyField> fields;
};

// One struct, as RapidCheck's makeShrinkable wants it.
struct Drawn {
  std::shared_ptr<const Form> form;
  std::vector<Part> parts;

  std::any value() const {
    std::any whole = form->blank;
    for (std::size_t i = 0; i < parts.size(); ++i) form->fields[i].assign(whole, parts[i].value());
    return whole;
  }

  rc::Seq<Part> shrinks() const {
    return rc::seq::mapcat(rc::seq::range<std::size_t>(0, parts.size()), [drawn = *this](std::size_t i) {
      return rc::seq::map(drawn.parts[i].shrinks(), [drawn, i](const Part& smaller) {
        Drawn changed = drawn;
        changed.parts[i] = smaller;
        return rc::makeShrinkable<Drawn>(std::move(changed));
      });
    });
  }
};

}  // namespace

rc::Seq<Integer> towards_zero(const Integer& n) {
  std::set<Integer> smaller;
  for (Integer step = n; step > 0; step /= 2) smaller.insert(n - step);
  // A fault in the tail of an unrolled loop needs the same remainder, which halving seldom keeps.
  for (Integer width = 2; width <= std::min<Integer>(n, 64); width *= 2) smaller.insert(n % width);
  return rc::seq::fromContainer(std::vector<Integer>(smaller.begin(), smaller.end()));
}

// inRange narrows with the size, which would keep most choices from small cases.
Gen<Integer> between(Integer low, Integer high) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Gen<Integer> weighted(std::initializer_list<std::pair<std::size_t, Gen<Integer>>> choices) {
  return shrunk_by(towards_zero, rc::gen::weightedOneOf<Integer>(choices));
}

Gen<Integer> rarely(std::size_t zeros, Integer high) { return weighted({{zeros, exactly(0)}, {1, between(1, high)}}); }

Gen<bool> once_in(int draws) {
  return rc::gen::map(between(1, draws), [draws](Integer n) { return n == draws; });
}

Gen<std::uint64_t> seeds() {
  return [](rc::Random random, int /*size*/) { return rc::shrinkable::just<std::uint64_t>(random.next()); };
}

template Gen<std::any> erased(const Gen<std::int64_t>&);
template Gen<std::any> erased(const Gen<std::uint64_t>&);
template Gen<std::any> erased(const Gen<bool>&);

Gen<std::any> with_fields(const std::any& blank, const std::vector<AnyField>& fields) {
  return [form = std::make_shared<const Form>(Form{blank, fields})](rc::Random random, int size) {
    Drawn drawn{.form = form, .parts = {}};
    drawn.parts.reserve(form->fields.size());
    for (const AnyField& field : form->fields) drawn.parts.push_back(field.values(random.split(), size));
    return rc::makeShrinkable<Drawn>(std::move(drawn));
  };
}

}  // namespace serrate::check
