#pragma once

#include <csignal>
#include <functional>
#include <string>
#include <vector>

namespace serrate::check::detail {

// While it lives, a crash prints that text and then takes the course that it would have taken.
class CrashReport {
 public:
  explicit CrashReport(std::function<std::string()> text);
  CrashReport(const CrashReport&) = delete;
  CrashReport& operator=(const CrashReport&) = delete;
  ~CrashReport();

 private:
  static void on_signal(int signal);
  void restore_handlers() const;

  std::function<std::string()> text_;
  std::vector<struct sigaction> earlier_handlers_;  // empty if another report is in charge
};

}  // namespace serrate::check::detail
