#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "testing/array.hpp"
#include "testing/layout.hpp"
#include "testing/runtime.hpp"

namespace testbed {

// An array in the execution space's memory. It owns nothing.
struct Region {
  std::byte* data = nullptr;
  Type type = Type::f32;
  Shape shape = {};
  Shape strides = {};  // in elements
};

// The arguments of one call in the execution space's memory, with poison around and between their elements.
class Guarded {
 public:
  // What lies behind the output, and before every argument.
  static constexpr std::int64_t kGuardBytes = 192;

  // Its memory ends with its last element, so that a sanitizer sees even a read past it, or `spare_bytes` later.
  Region add_input(const Array& array, const Layout& layout = {}, std::int64_t spare_bytes = 0);
  // The elements start as poison, unless the array has bits.
  Region add_output(const Array& array, const Layout& layout = {});
  // In the memory of the input whose first element is at `input`. Throws unless that has room.
  Region add_output_inside(const void* input, const Array& array, const Layout& layout = {});

  // Puts every byte back as it was at first.
  void reset() const;
  Array initial_output() const;

  struct Outcome {
    Array output;         // empty if there is none
    bool output_changed;  // a byte of one of its elements
    bool others_changed;  // any other byte
  };
  // Blocks, and reads each argument's memory once.
  Outcome read() const;

 private:
  struct Buffer {
    std::vector<std::byte> initial;
    Memory memory;
    const std::byte* first_element;
  };
  struct Output {
    std::size_t buffer;
    Array form;  // without bits
    Layout layout;
  };

  Region set_output(std::size_t buffer, const Array& array, const Layout& layout);

  std::vector<Buffer> buffers_;
  std::optional<Output> output_;
};

// A copy of some bytes in the host's memory, after whose last one comes a page that traps.
class BeforeGuardPage {
 public:
  BeforeGuardPage(const void* bytes, std::size_t size);
  BeforeGuardPage(const BeforeGuardPage&) = delete;
  BeforeGuardPage& operator=(const BeforeGuardPage&) = delete;
  ~BeforeGuardPage();

  void* data() const { return data_; }

 private:
  std::size_t mapped_bytes_;
  void *mapped_, *data_;
};

}  // namespace testbed
