#include <optional>
#include <string>

#include <serrate/check/generators.hpp>
#include <serrate/check/search.hpp>

#include "choices.hpp"
#include "crash.hpp"
#include "judge.hpp"
#include "misuse.hpp"
#include "report.hpp"

namespace serrate::check::detail {
namespace {

using MaybeCase = std::optional<Case>;

struct Stage {
  int size;  // RapidCheck's
  int cases;
};

// Small cases come first, as a crash cannot be shrunk.
std::vector<Stage> stages_of(int cases) {
  const int small = cases / 5, large = cases / 20;
  return {{kSmallSize, small}, {rc::kNominalSize, cases - small - large}, {kLargeSize, large}};
}

class Trial {
 public:
  Trial(const Subject& subject, const Settings& settings) : subject_(subject), settings_(settings), judge_(subject) {}

  Result run() {
    const CrashReport crash([&] { return running_ == nullptr ? "" : report_of("\nThe test crashed in this case"); });
    const Gen<MaybeCase> cases = rc::gen::map(choices_for(subject_.parameters), [&](const Choices& choices) {
      return Case::from(subject_.parameters, choices);
    });
    const Search<MaybeCase> search{
        .holds = [&](const MaybeCase& given) { return !given || !given->is_within_domains() || holds(*given); },
        .elements = [](const MaybeCase& given) { return given ? given->elements() : 0; },
        .free_values = [](MaybeCase& given) { return given->free_values(); }};
    Random seeds(settings_.seed);
    for (const Stage& stage : stages_of(settings_.cases)) {
      if (search.run(rc::gen::resize(stage.size, cases), seeds.bits(), stage.cases) < stage.cases)
        return {.passed = false, .report = failure_};
    }
    const std::string doubt =
        10 * std::int64_t{passed_} < settings_.cases ? "hardly any drawn case suits its extents" : judge_.doubt();
    if (!doubt.empty()) return {.passed = false, .report = "This test proves nothing: " + doubt + ".\n"};
    return {.passed = true,
            .report = std::to_string(passed_) + " cases passed with seed " + std::to_string(settings_.seed) + ".\n"};
  }

 private:
  bool holds(const Case& given) {
    running_ = &given;
    const std::string fault = judge_.fault_in(given);
    if (fault.empty()) {
      ++passed_;
    } else {
      failure_ = report_of(fault + ".\nThe smallest failing case");
    }
    running_ = nullptr;
    return fault.empty();
  }

  std::string report_of(const std::string& opening) const {
    return opening + case_text(subject_.parameters, *running_) + replay_text(settings_);
  }

  const Subject& subject_;
  Settings settings_;
  Judge judge_;
  const Case* running_ = nullptr;
  int passed_ = 0;
  std::string failure_;  // of the last case that failed, which is the smallest
};

}  // namespace

Result search_for_disagreement(const Subject& subject, const Settings& settings) try {
  require_sound(subject.parameters);
  return Trial(subject, with_environment(settings)).run();
} catch (const Misuse& misuse) {
  return {.passed = false, .report = std::string("This test cannot run: ") + misuse.what() + ".\n"};
}

}  // namespace serrate::check::detail
