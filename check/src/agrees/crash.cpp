#include "crash.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <utility>

namespace serrate::check::detail {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

std::atomic<const CrashReport*> in_charge = nullptr;
std::atomic_flag has_crashed;

}  // namespace

CrashReport::CrashReport(std::function<std::string()> text) : text_(std::move(text)) {
  const CrashReport* none = nullptr;
  if (!in_charge.compare_exchange_strong(none, this)) return;
  struct sigaction own = {};
  own.sa_handler = on_signal;
  for (const int signal : kSignals) sigaction(signal, &own, &earlier_handlers_.emplace_back());
}

CrashReport::~CrashReport() {
  if (earlier_handlers_.empty()) return;
  restore_handlers();
  in_charge = nullptr;
}

void CrashReport::restore_handlers() const {
  for (std::size_t i = 0; i < earlier_handlers_.size(); ++i) sigaction(kSignals[i], &earlier_handlers_[i], nullptr);
}

// Allocating here is not safe, but the process is lost anyway.
void CrashReport::on_signal(int signal) {
  const CrashReport& report = *in_charge;
  if (has_crashed.test_and_set()) {
    sleep(2);  // the threads of a kernel crash together, and the first needs time to print
  } else {
    std::fputs(report.text_().c_str(), stderr);
  }
  report.restore_handlers();
  std::raise(signal);
}

}  // namespace serrate::check::detail
