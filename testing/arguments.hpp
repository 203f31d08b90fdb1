#pragma once

// A Call's arguments in the execution space's memory.

#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "testing/call.hpp"
#include "testing/guarded.hpp"

namespace testbed {

// The public call alone, on Views that are built already. It refers to a closure, as a std::function for each of
// thousands would take too long to compile.
class BoundCall {
 public:
  template <class Closure>
  explicit BoundCall(const Closure* closure)
      : closure_(closure), invoke_([](const void* own) { (*static_cast<const Closure*>(own))(); }) {}

  void operator()() const { invoke_(closure_); }

 private:
  const void* closure_;
  void (*invoke_)(const void*);
};

// Makes the call at least once. A benchmark's makes it many times, and times those.
using Driver = std::function<void(BoundCall)>;

class Arguments {
 public:
  explicit Arguments(const Call& of) : call(of) {}

  void add(std::string_view name, Region region) { regions_.emplace_back(name, std::move(region)); }
  const Region& operator[](std::string_view name) const;

  // Without a driver, the call is made once.
  void run(const Run& contender, const Driver& driver = {});

  // For a Run: hands the public call to the driver.
  template <class Closure>
  void drive(const Closure& closure) {
    drive(BoundCall(&closure));
  }
  template <class Function, class... Given>
  void invoke(Function function, const Given&... given) {
    drive([&] { function(given...); });
  }
  // Each result is dropped before the next is made, as in a user's loop.
  template <class Make>
  auto last_result(const Make& make) {
    std::optional<decltype(make())> result;
    drive([&] {
      result.reset();
      result.emplace(make());
    });
    return std::move(result).value();
  }

  const Call& call;
  std::vector<Integers> returned;

 private:
  void drive(BoundCall bound);

  std::vector<std::pair<std::string_view, Region>> regions_;
  Driver driver_;
};

// With poison around and between their elements.
class GuardedArguments : public Arguments {
 public:
  explicit GuardedArguments(const Call& of);

  // Both first undo any earlier run.
  void run(const Run& contender, const Driver& driver = {});
  void run() { run(call.run); }

  Expected expected() const;

  Guarded memory;

 private:
  bool has_run_ = false;
};

// The call that the library is in, for the report of a crash.
extern const Call* running_call;

}  // namespace testbed
