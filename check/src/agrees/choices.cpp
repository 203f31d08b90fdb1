#include "choices.hpp"

#include <serrate/check/generators.hpp>

namespace serrate::check::detail {
namespace {

Gen<SizeChoices> size_choices(std::size_t extent_count) {
  const auto extent =
      build<ExtentChoice>(set(&ExtentChoice::extra_rows, extra_rows()), set(&ExtentChoice::lengths, lengths()),
                          set(&ExtentChoice::number, extents()), set(&ExtentChoice::long_list, between(0, 1000)));
  return build<SizeChoices>(
      set(&SizeChoices::many_lists, at_size(kLargeSize, often_many_lists(), many_lists())),
      set(&SizeChoices::budget, budgets()),
      set(&SizeChoices::extents, rc::gen::container<std::vector<ExtentChoice>>(extent_count, extent)));
}

}  // namespace

Gen<Choices> choices_for(const std::vector<Parameter>& parameters) {
  const auto argument = build<ArgumentChoice>(set(&ArgumentChoice::placement, placements()),
                                              set(&ArgumentChoice::values, values_to_fold()));
  return build<Choices>(
      set(&Choices::sizes, size_choices(named_extents(parameters).size())), set(&Choices::column_major, once_in(3)),
      set(&Choices::negative_poison, once_in(2)),
      set(&Choices::arguments, rc::gen::container<std::vector<ArgumentChoice>>(parameters.size(), argument)));
}

}  // namespace serrate::check::detail
