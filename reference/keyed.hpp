#pragma once

// Batches in which list k * S + s is that of key k and sample s.

#include "reference/selection.hpp"

namespace reference {

inline Integer sample_count(const Offsets& lists, Integer key_count) {
  return key_count == 0 ? 0 : list_count(lists) / key_count;
}

inline Plan permute_keys(const Offsets& lists, Integer key_count, const Indices& keys, Bounds bounds = Bounds::check) {
  const Integer samples = sample_count(lists, key_count);
  Plan plan;
  for (const Integer key : keys.storage()) {
    for (Integer sample = 0; sample < samples; ++sample)
      plan.add_list(rows_in(lists, bounded(key, key_count, bounds) * samples + sample));
  }
  return plan;
}

inline Plan select_samples(const Offsets& lists, Integer key_count, const Indices& chosen,
                           Bounds bounds = Bounds::check) {
  const Integer samples = sample_count(lists, key_count);
  Plan plan;
  for (Integer key = 0; key < key_count; ++key) {
    for (const Integer sample : chosen.storage())
      plan.add_list(rows_in(lists, key * samples + bounded(sample, samples, bounds)));
  }
  return plan;
}

// The distinct values are those of the `first` rows.
struct Unique {
  Rows first, counts, inverse;
};

template <class T>
Unique unique(const Tensor<T>& values) {
  const Indices order = jagged_argsort(values, {0, static_cast<Integer>(values.size())});
  Unique found{.first = {}, .counts = {}, .inverse = Rows(values.size())};
  for (const Integer row : order.storage()) {
    if (found.first.empty() || sorts_before(values(found.first.back()), values(row))) {
      found.first.push_back(row);
      found.counts.push_back(0);
    }
    ++found.counts.back();
    found.inverse[row] = std::ssize(found.first) - 1;
  }
  return found;
}

REFERENCE_FOR(Real, unique);

}  // namespace reference
