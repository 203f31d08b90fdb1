#pragma once

// What a Call can be held to. Each check runs it on every path, and returns what went wrong, or nothing.

#include <functional>
#include <string>

#include "properties/harness/ops.hpp"

namespace harness {

// The output is the reference's, and no other byte changes. Unless it is a sum of some kind, every path gives the same
// bits.
std::string check_agreement(const Call& call);
// The same, and `pinned` is a result that the reference accepts.
std::string check_result(const Call& call, const Array& pinned);
// The call throws serrate::Error and changes no byte.
std::string check_refusal(const Call& call);

// Row-major operands and one thread give the same bits.
std::string check_layout_independence(const Call& call);
// Another split between threads gives the same bits.
std::string check_thread_independence(const Call& call);
// The op leaves its own output as it is.
std::string check_idempotence(const Call& call);
// dense_to_jagged undoes this jagged_to_dense, which cuts no list.
std::string check_padding_round_trip(const Call& call);
// The inverse permutation undoes this take.
std::string check_permutation_round_trip(const Call& call);

// The first element that is not as expected, or nothing.
std::string difference(const Op& op, const Array& actual, const Expected& expected);

// Sets the library's tuning for as long as it lives.
class Tuned {
 public:
  Tuned(serrate::detail::Path path, int chunks, bool stream);
  Tuned(const Tuned&) = delete;
  Tuned& operator=(const Tuned&) = delete;
  ~Tuned() { serrate::detail::tuning() = before_; }

 private:
  serrate::detail::Tuning before_;
};

// If set, it is told just before each run that the reference checks.
extern std::function<void(const Call&, serrate::detail::Path)> on_checked_run;

}  // namespace harness
