#pragma once

// Values that keep to an input's Domain.

#include <string>

#include <serrate/check/options.hpp>
#include <serrate/check/values.hpp>

namespace serrate::check::detail {

// With ends that the type holds. If it holds nothing between them, `low` is above `high`.
Domain cut_to(Type type, Domain domain);

// These take a domain that has been cut.
bool allows(const Domain& domain, Type type, Bits bits);
Array values_within(const Domain& domain, const Values& values, const std::string& stream, Type type,
                    const Shape& shape);

// The largest finite value.
long double largest_of(Type type);

}  // namespace serrate::check::detail
