#pragma once

// Most cells of a grid are often empty. The host then finds the other lists in one quick pass, and works on those.

#include <cstdint>
#include <optional>

#include "engine/core/scratch.hpp"
#include "engine/lists/lists.hpp"

namespace serrate::detail {

// The lists that a host kernel works on. They keep their row numbers.
class KeptLists : public Lists {
 public:
  enum class Drop : std::uint8_t {
    // Both keep the last list and one in every few thousand, so that each dropped list has a kept one shortly after it,
    // whose thread writes its result.
    if_it_pays,
    always,
    every_empty,
  };

  KeptLists(Exec exec, const char* op, const Lists& all, Drop drop = Drop::if_it_pays);

  std::int64_t number(std::int64_t list) const { return numbers != nullptr ? numbers[list] : list; }

  // What each unit costs more, if filling in a dropped list costs that much.
  std::int64_t cost_of_dropped(std::int64_t each) const { return (all_ - size) * each / units(); }

  const std::int64_t* numbers = nullptr;  // that they have among all, or null if none was dropped

 private:
  std::int64_t all_;
  std::optional<Scratch> scratch_;
};

}  // namespace serrate::detail
