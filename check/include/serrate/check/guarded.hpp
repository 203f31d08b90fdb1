#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <serrate/check/array.hpp>
#include <serrate/check/elements.hpp>
#include <serrate/check/layout.hpp>
#include <serrate/check/memory_space.hpp>
#include <serrate/check/region.hpp>

namespace serrate::check {

class Block;

// The arguments of one call in the execution space's memory, with poison around and between their elements. Arrays go
// in and come out without their hidden rows.
class GuardedMemory {
 public:
  // What lies behind the output, and before every argument.
  static constexpr std::int64_t kGuardBytes = 192;
  // An ordinary number in every type.
  static constexpr std::byte kPoison{0xa5};

  explicit GuardedMemory(const MemorySpace& space, std::byte poison = kPoison) : space_(space), poison_(poison) {}

  // Its memory ends with its last element, so that a sanitizer sees even a read past it, or `spare_bytes` later.
  Region add_input(const Array& array, const Layout& layout = {}, std::int64_t spare_bytes = 0);
  // The elements start as poison, unless the array has bits.
  Region add_output(const Array& array, const Layout& layout = {});

  // In the memory of the input whose Region's data is `input`, with an offset from the same boundary. Both throw unless
  // that has room, or has the same hidden rows and strides. An input's bits, if it has any, replace what lay there:
  // settle_together() says what both inputs then hold.
  Region add_input_inside(const void* input, const Array& array, const Layout& layout = {});
  Region add_output_inside(const void* input, const Array& array, const Layout& layout = {});

  // Puts every byte back as it was at first.
  void reset() const;
  Array initial_output() const;

  struct Outcome {
    Array output;         // the last that was added, or empty if there is none
    bool output_changed;  // a byte of one of its elements
    bool others_changed;  // any other byte
  };
  // Blocks, and reads each argument's memory once.
  Outcome read() const;

 private:
  struct Buffer {
    std::vector<std::byte> initial;  // the block's image
    std::shared_ptr<const Block> block;
    std::vector<const void*> inputs;  // the data of their Regions
  };
  struct Output {
    std::size_t buffer;
    Array form;  // without bits
    Layout in_image;
  };

  std::size_t buffer_of(const void* input) const;
  Region put_input(std::size_t buffer, const Array& array, const Layout& layout);
  Region set_output(std::size_t buffer, const Array& array, const Layout& layout);

  MemorySpace space_;
  std::byte poison_;
  std::vector<Buffer> buffers_;
  std::optional<Output> output_;
};

// The spare bytes that an input needs for another array to fit inside its memory.
std::int64_t spare_bytes_for(const Array& input, const Layout& input_layout, const Array& other,
                             const Layout& other_layout);

// Whether the layout has hidden rows that GuardedMemory takes on the host: within 2^40 bytes and an eighth of the
// process's address space, and with at most 256 columns if they lie apart.
bool can_hide_rows(const Array& form, const Layout& layout);

}  // namespace serrate::check
