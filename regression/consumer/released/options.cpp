#include <serrate/options.hpp>

using serrate::Bounds, serrate::Keep, serrate::Side;

// The fields in their order, and their defaults.
static_assert(serrate::TakeOptions{1, Bounds::wrap}.axis == 1);
static_assert(serrate::TakeOptions{}.axis == 0 && serrate::TakeOptions{}.bounds == Bounds::check);
static_assert(serrate::ReduceOptions{1}.axis == 1 && !serrate::ReduceOptions{}.axis);
static_assert(serrate::BagOptions{true, Bounds::clip}.mean);
static_assert(!serrate::BagOptions{}.mean && serrate::BagOptions{}.bounds == Bounds::check);
static_assert(serrate::SortOptions{true}.descending && !serrate::SortOptions{}.descending);
static_assert(!serrate::TopKOptions{false}.largest && serrate::TopKOptions{}.largest);
static_assert(serrate::PadOptions{Side::left, Keep::tail}.keep == Keep::tail);
static_assert(serrate::PadOptions{}.side == Side::right && serrate::PadOptions{}.keep == Keep::head);
