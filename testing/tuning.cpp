#include "testing/tuning.hpp"

#include <cstdlib>
#include <map>

#include "engine/core/branches.hpp"
#include "engine/core/tuning.hpp"
#include "testing/runtime.hpp"

namespace testbed {
namespace {

namespace library = serrate::detail;

enum class Where : std::uint8_t { any, simd, portable };

struct Branch {
  const char* name;
  Where where;
};

constexpr Branch kBranches[] = {
#define SERRATE_ROW(name, where) {#name, Where::where},
    SERRATE_BRANCHES(SERRATE_ROW)
#undef SERRATE_ROW
};

std::vector<Path> find_paths() {
  if (on_device()) return {name_of(library::Path::portable)};
  const char* forced = std::getenv("SERRATE_PATH");
  if (forced != nullptr && *forced != '\0') return {name_of(library::path_named(forced))};
  std::vector<Path> supported;
  for (const library::Path path : library::kPaths) {
    if (is_supported(path)) supported.emplace_back(name_of(path));
  }
  return supported;
}

}  // namespace

const std::vector<Path>& paths() {
  static const std::vector<Path> found = find_paths();
  return found;
}

std::vector<Path> elementwise_paths() {
  std::vector<Path> distinct = paths();
  if (distinct.size() > 1) std::erase(distinct, name_of(library::Path::scalar));
  return distinct;
}

Path current_path() { return name_of(library::tuning().path); }

std::int64_t last_cache_bytes() { return library::last_cache_bytes(); }

Tuned::Tuned(const Path& path, Schedule schedule) : before_(library::tuning()) {
  // Asking the CPU what it supports takes longer than a small case, most of all in a virtual machine.
  static std::map<Path, library::Path> known;
  if (!known.contains(path)) known.emplace(path, library::path_named(path));
  library::Tuning& tuning = library::tuning();
  tuning.path = known.at(path);
  tuning.forced_chunks = schedule.chunks;
  if (schedule.in_turn) in_turn_.emplace();
  if (schedule.stream) {
    tuning.cached_bytes = 0;
    tuning.may_stream = true;
    tuning.near_bytes = 0;
    tuning.piece_rows = 4;
  }
}

Tuned::~Tuned() { library::tuning() = *std::any_cast<library::Tuning>(&before_); }

Branches::Branches() : reached_(std::size(kBranches)) {}

void Branches::watch() { library::reached_branches = reached_.data(); }

void Branches::stop_watching() { library::reached_branches = nullptr; }

std::vector<std::string> Branches::missed(const Path& path) const {
  // The scalar path has no branches of its own.
  const Where own = path == name_of(library::Path::portable) ? Where::portable
                    : path == name_of(library::Path::scalar) ? Where::any
                                                             : Where::simd;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < reached_.size(); ++i) {
    const bool exists = kBranches[i].where == Where::any || kBranches[i].where == own;
    if (exists && !reached_[i]) names.emplace_back(kBranches[i].name);
  }
  return names;
}

}  // namespace testbed
