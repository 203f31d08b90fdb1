#pragma once

// The benchmark's command line. It needs nothing of the library, so that ci/bench can check it before it builds.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "examples/npy/events.hpp"

namespace bench {

// The lists that the user asked for, with the defaults filled in.
struct ShapeOptions {
  std::vector<std::int64_t> own_lengths;  // empty if they are to be drawn
  std::int64_t lists = 128;               // to draw
  std::int64_t columns = 512;
  std::int64_t longest = 128;
  std::string dtype = "half";
};

struct Options {
  std::string space = "default";
  int threads = 0;  // 0 for all
  std::optional<std::string> filter;
  bool all = false;
  bool list = false;
  bool serve = false;
  int rounds = 5;
  std::int64_t scale = 1;
  std::int64_t large_bytes = 0;  // 0 for the default
  std::optional<std::filesystem::path> results;
  std::optional<ShapeOptions> shape;
  std::optional<adl::EventColumns> events;
  std::optional<std::int64_t> survey;  // the number of workloads to draw
  std::int64_t seed = 1;
  std::optional<std::string> survey_case;
};

enum class Pipes : std::uint8_t { read, leave_unread };

// Throws if an option is bad. Returns nothing if it printed the help.
std::optional<Options> parse_options(int argc, char** argv, Pipes pipes = Pipes::read);

// Tells whether a name contains the regular expression.
std::function<bool(const std::string& name)> matcher(const std::string& filter);

// Where a run keeps its results so far. One that is stopped leaves them there, and an earlier `file` as it was.
std::filesystem::path unfinished(const std::filesystem::path& file);

// Whole or not at all.
void write_whole(const std::filesystem::path& file, const std::string& text);

double memory_bytes();
inline constexpr double kBytesToCheckAnElement = 64;  // the reference holds several copies, at eight bytes each

}  // namespace bench
