#pragma once

#include <cstdint>

#include <serrate/detail/tensor.hpp>

namespace serrate::detail {

template <class Key>
struct SortItem {
  Key key, position;

  bool operator<(const SortItem& other) const {
    return key < other.key || (key == other.key && position < other.position);
  }
};

// A stable sort by the keys, of int32 or int64, on the threads of `exec`. Returns which of the two arrays has the
// result.
template <class Key>
SortItem<Key>* radix_sort(Exec exec, const char* op, SortItem<Key>* items, SortItem<Key>* spare, std::int64_t length);

}  // namespace serrate::detail
