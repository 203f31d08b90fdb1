#pragma once

// A vector kernel computes on lanes that it then discards, such as the padding after the last element and the unused
// side of a selection. Their invalid operations, divisions by zero and overflows must not reach the caller. The
// formulas also need subnormal intermediates, which a program linked with -ffast-math flushes to zero.

#include <atomic>
#include <cfenv>
#include <cstdint>
#include <utility>

namespace serrate::detail {

// While it lives, it learns whether the host kernels that this thread starts leave the range of their type. A lane that
// is discarded counts too, so it may say so without cause, and no result may depend on that.
class RangeWatch {
 public:
  RangeWatch() : outer_(std::exchange(innermost_, this)) {}
  RangeWatch(const RangeWatch&) = delete;
  RangeWatch& operator=(const RangeWatch&) = delete;
  ~RangeWatch() {
    innermost_ = outer_;
    if (outer_ != nullptr) outer_->note(overflowed(), underflowed());
  }

  static RangeWatch* current() { return innermost_; }

  void note(bool overflowed, bool underflowed) {
    if (overflowed) overflowed_.store(true, std::memory_order_relaxed);
    if (underflowed) underflowed_.store(true, std::memory_order_relaxed);
  }
  bool overflowed() const { return overflowed_.load(std::memory_order_relaxed); }
  bool underflowed() const { return underflowed_.load(std::memory_order_relaxed); }

 private:
  static inline thread_local RangeWatch* innermost_ = nullptr;

  RangeWatch* outer_;
  std::atomic<bool> overflowed_ = false, underflowed_ = false;
};

// While it lives the thread rounds to nearest, and neither traps nor flushes. Afterwards those three flags are as the
// caller had them. In the usual case it only reads a register, twice.
class QuietFloats {
 public:
  QuietFloats(const QuietFloats&) = delete;
  QuietFloats& operator=(const QuietFloats&) = delete;

#if defined(__x86_64__)
  explicit QuietFloats(RangeWatch* watch = RangeWatch::current()) : watch_(watch), callers_(read()) {
    const std::uint32_t quiet =
        (callers_ | kTrapMasks) & ~(kFlushingAndRounding | (watch != nullptr ? kOverflow | kUnderflow : 0));
    if (quiet != callers_) write(quiet);
  }
  ~QuietFloats() {
    const std::uint32_t state = read();
    if (watch_ != nullptr) watch_->note((state & kOverflow) != 0, (state & kUnderflow) != 0);
    if (((state ^ callers_) & (kTrapMasks | kFlushingAndRounding | kFlags | (callers_ & kUnderflow))) != 0)
      write(callers_);
  }

 private:
  // Bits of MXCSR.
  static constexpr std::uint32_t kFlags = 0xd, kOverflow = 0x8, kUnderflow = 0x10, kTrapMasks = 0x1f80,
                                 kFlushingAndRounding = 0xe040;

  static std::uint32_t read() {
    std::uint32_t state = 0;
    asm volatile("stmxcsr %0" : "=m"(state) : : "memory");
    return state;
  }
  static void write(std::uint32_t state) { asm volatile("ldmxcsr %0" : : "m"(state) : "memory"); }

  RangeWatch* watch_;
  std::uint32_t callers_;
#elif defined(__aarch64__)
  explicit QuietFloats(RangeWatch* watch = RangeWatch::current()) : watch_(watch) {
    asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control_), "=r"(status_) : : "memory");
    if ((control_ & kUnusualModes) != 0) set_control(control_ & ~kUnusualModes);
    if (watch != nullptr && (status_ & (kOverflow | kUnderflow)) != 0) set_status(status_ & ~(kOverflow | kUnderflow));
  }
  ~QuietFloats() {
    std::uint64_t status = 0;
    asm volatile("mrs %0, fpsr" : "=r"(status) : : "memory");
    if (watch_ != nullptr) watch_->note((status & kOverflow) != 0, (status & kUnderflow) != 0);
    if (((status ^ status_) & (kFlags | (status_ & kUnderflow))) != 0) set_status(status_);
    if ((control_ & kUnusualModes) != 0) set_control(control_);
  }

 private:
  // Bits of FPSR and of FPCR.
  static constexpr std::uint64_t kFlags = 0x7, kOverflow = 0x4, kUnderflow = 0x8, kUnusualModes = 0x1c89f00;

  static void set_status(std::uint64_t status) { asm volatile("msr fpsr, %0" : : "r"(status) : "memory"); }
  static void set_control(std::uint64_t control) { asm volatile("msr fpcr, %0" : : "r"(control) : "memory"); }

  RangeWatch* watch_;
  std::uint64_t control_, status_;
#else
  explicit QuietFloats(RangeWatch* watch = RangeWatch::current()) : watch_(watch) {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~QuietFloats() {
    if (watch_ != nullptr) watch_->note(std::fetestexcept(FE_OVERFLOW) != 0, std::fetestexcept(FE_UNDERFLOW) != 0);
    std::fesetenv(&callers_);
  }

 private:
  RangeWatch* watch_;
  std::fenv_t callers_;
#endif
};

}  // namespace serrate::detail
