#pragma once

#include <cstddef>

#include <serrate/check/guarded.hpp>

#include "testing/runtime.hpp"
#include "testing/testbed.hpp"

namespace testbed {

// In the memory of the execution space that the Runtime was given.
struct Guarded : GuardedMemory {
  Guarded() : GuardedMemory(memory_space()) {}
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
