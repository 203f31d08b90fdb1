#include "properties/common/build.hpp"

#include <memory>

namespace properties {
namespace {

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

Gen<std::any> with_fields(const std::any& blank, const std::vector<AnyField>& fields) {
  return [form = std::make_shared<const Form>(Form{blank, fields})](rc::Random random, int size) {
    Drawn drawn{.form = form, .parts = {}};
    for (const AnyField& field : form->fields) drawn.parts.push_back(field.values(random.split(), size));
    return rc::makeShrinkable<Drawn>(std::move(drawn));
  };
}

}  // namespace properties
