#pragma once

#include <cstddef>
#include <vector>

#include <serrate/detail/plan.hpp>
#include <serrate/detail/tensor.hpp>

#include "properties/harness/call.hpp"
#include "properties/harness/runtime.hpp"

namespace harness {

struct Op;

// A Call's arguments as the library takes them.
struct Operands {
  const Call& call;
  std::vector<serrate::detail::Tensor> in = {};
  serrate::detail::Tensor out = {};
  serrate::detail::Levels lists = {};

  // What the last run made.
  mutable std::vector<Memory> made_memory = {};
  mutable serrate::detail::Level made_lists = {};
  bool poisons_new_memory = false;

  // Throws serrate::Error if the offsets are bad.
  void add_level(const serrate::detail::Tensor& offsets);
  // Frees what the last run made.
  serrate::detail::Allocate allocator() const;
  // Records new lists, and gives them as an Offsets would.
  serrate::detail::Level keep(serrate::detail::Level made) const;
  // The entries of those lists. Throws if their totals say otherwise.
  Shape read_made_offsets() const;
};

// A Call laid out in the execution space's memory, with poison around and between its elements.
class Prepared : public Operands {
 public:
  // Keeps a reference to the call. Throws serrate::Error if its offsets are bad.
  explicit Prepared(const Call& source);

  void run() const;
  // Puts every byte back as it was before the first run.
  void reset() const;
  Array read_output() const;
  // Whether every byte is as it was, those of the output's elements aside if `but_output`.
  bool is_untouched(bool but_output) const;

 private:
  struct Buffer {
    std::vector<std::byte> initial;
    Memory memory;
  };

  serrate::detail::Tensor add_buffer(const Argument& argument, bool holds_output);

  const Op& op_;
  std::vector<Buffer> buffers_;
  std::size_t output_buffer_ = 0;
};

}  // namespace harness
