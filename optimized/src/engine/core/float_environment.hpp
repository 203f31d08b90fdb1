#pragma once

// A vector kernel computes on lanes that it then discards, such as the padding after the last element and the unused
// side of a selection. Their invalid operations, divisions by zero and overflows must not reach the caller. The
// formulas also need subnormal intermediates, which a program linked with -ffast-math flushes to zero.

#include <cfenv>
#include <cstdint>

namespace serrate::detail {

// While it lives the thread neither traps nor flushes. Afterwards those three flags are as the caller had them. In the
// usual case it only reads a register, twice.
class QuietFloats {
 public:
  QuietFloats(const QuietFloats&) = delete;
  QuietFloats& operator=(const QuietFloats&) = delete;

#if defined(__x86_64__)
  QuietFloats() : callers_(read()) {
    const std::uint32_t quiet = (callers_ | kTrapMasks) & ~kFlushing;
    if (quiet != callers_) write(quiet);
  }
  ~QuietFloats() {
    if (((read() ^ callers_) & (kTrapMasks | kFlushing | kFlags)) != 0) write(callers_);
  }

 private:
  // Bits of MXCSR.
  static constexpr std::uint32_t kFlags = 0xd, kTrapMasks = 0x1f80, kFlushing = 0x8040;

  static std::uint32_t read() {
    std::uint32_t state = 0;
    asm volatile("stmxcsr %0" : "=m"(state) : : "memory");
    return state;
  }
  static void write(std::uint32_t state) { asm volatile("ldmxcsr %0" : : "m"(state) : "memory"); }

  std::uint32_t callers_;
#elif defined(__aarch64__)
  QuietFloats() {
    asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control_), "=r"(status_) : : "memory");
    if ((control_ & kTrapsAndFlushing) != 0) set_control(control_ & ~kTrapsAndFlushing);
  }
  ~QuietFloats() {
    std::uint64_t status = 0;
    asm volatile("mrs %0, fpsr" : "=r"(status) : : "memory");
    if (((status ^ status_) & kFlags) != 0) asm volatile("msr fpsr, %0" : : "r"(status_) : "memory");
    if ((control_ & kTrapsAndFlushing) != 0) set_control(control_);
  }

 private:
  // Bits of FPSR and of FPCR.
  static constexpr std::uint64_t kFlags = 0x7, kTrapsAndFlushing = 0x1089f00;

  static void set_control(std::uint64_t control) { asm volatile("msr fpcr, %0" : : "r"(control) : "memory"); }

  std::uint64_t control_, status_;
#else
  QuietFloats() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~QuietFloats() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
#endif
};

}  // namespace serrate::detail
