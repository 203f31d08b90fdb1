#pragma once

#include <cstdint>

#include "engine/lists/lists.hpp"

namespace serrate::detail {

// A number for each row of the lists: base(list) + per_position * position.
struct Numbering {
  const char* name;
  Lists lists;
  ListOperand out;
  Entries bases = {};  // without data, a list's base is per_list * list
  std::int64_t per_list = 0, per_position = 0;
  std::int64_t offset = 0;  // added to every base

  SERRATE_INLINE std::int64_t base(std::int64_t list) const {
    return offset + (bases.data != nullptr ? bases[list] : per_list * list);
  }
};

void host_number_rows(Exec exec, const Numbering& job);
void portable_number_rows(Exec exec, const Numbering& job);

inline void number_rows(Exec exec, const Numbering& job) {
  if (job.lists.total() == 0) return;
  if (use_simd(exec)) return host_number_rows(exec, job);
  portable_number_rows(exec, job);
}

// A number for each list, into contiguous memory: its length, or as int64 its end after the first list's start.
enum class PerList : std::uint8_t { lengths, ends };
void host_number_lists(Exec exec, const char* op, const Lists& lists, PerList what, const ListOperand& out);

inline ListOperand numbers_at(std::int64_t* data) {
  return {
      .data = reinterpret_cast<std::byte*>(data), .dtype = DType::i64, .per_row = sizeof(std::int64_t), .per_list = 0};
}

}  // namespace serrate::detail
