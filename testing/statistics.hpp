#pragma once

// The slack that the manual's bounds give a statistic of one column, a log-softmax or attention.
// `type` is that of the result.

#include "reference/statistics.hpp"
#include "testing/compare.hpp"

namespace testbed {

reference::OfColumn slack_of_sum(Type type);
reference::OfColumn slack_of_mean(Type type);
reference::OfColumn slack_of_product(Type type);
reference::OfColumn slack_of_variance(Type type, long double correction);
reference::OfColumn slack_of_deviation(Type type, long double correction);
reference::OfColumn slack_of_logsumexp(Type type);

// Of each element of jagged_log_softmax, with the row numbers of the values.
reference::Tensor<reference::Real> slack_of_log_softmax(Type type, const reference::Tensor<reference::Real>& values,
                                                        const reference::Offsets& lists);

reference::Tensor<reference::Real> slack_of_attention(Type type, const reference::Tensor<reference::Real>& values,
                                                      const reference::Offsets& lists,
                                                      const reference::Tensor<reference::Real>& queries,
                                                      long double scale);

}  // namespace testbed
