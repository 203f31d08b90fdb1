#include "regression/manual/checks.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace manual {
namespace {

// Each bracket and comma, and each word between them.
std::vector<std::string> tokens_of(const std::string& text) {
  std::vector<std::string> tokens;
  for (std::size_t at = text.find_first_not_of(' '); at != std::string::npos; at = text.find_first_not_of(' ', at)) {
    const std::size_t end = std::max(at + 1, std::min(text.find_first_of("[], ", at), text.size()));
    tokens.push_back(text.substr(at, end - at));
    at = end;
  }
  return tokens;
}

bool token_agrees(const std::string& found, const std::string& stated) {
  const std::size_t point = stated.find('.');
  if (point == std::string::npos) return found == stated;
  char* end = nullptr;
  const double number = std::strtod(found.c_str(), &end);
  char rounded[64];
  std::snprintf(rounded, sizeof rounded, "%.*f", static_cast<int>(stated.size() - point - 1), number);
  return *end == '\0' && stated == rounded;
}

}  // namespace

bool agrees(const std::string& found, const std::string& stated) {
  return std::ranges::equal(tokens_of(found), tokens_of(stated), token_agrees);
}

std::string error_of(const std::function<void()>& call) try {
  call();
  return "";
} catch (const serrate::Error& error) {
  return error.what();
}

bool contains(const std::string& error, const std::string& words) {
  return !error.empty() && error.find(words) != std::string::npos;
}

std::string text_of_number(double number) {
  if (std::isnan(number)) return "nan";
  char text[32];
  std::snprintf(text, sizeof text, "%.17g", number);
  return text;
}

std::string bracketed(Index first, Index last, const std::function<std::string(Index)>& text_at) {
  std::string text = "[";
  for (Index i = first; i < last; ++i) text.append(i > first ? ", " : "").append(text_at(i));
  return text + "]";
}

std::string text_of(const serrate::Offsets& lists) {
  const serrate::Ranges ranges = lists.ranges();
  return bracketed(0, lists.size() + 1,
                   [&](Index i) { return std::to_string(i < lists.size() ? ranges.begin(i) : lists.last()); });
}

TEST(Checks, AFigureAgreesToItsDecimals) {
  EXPECT_TRUE(agrees("[[0.33333334, 2], [], [nan, -inf]]", "[[0.333, 2], [], [nan, -inf]]"));
  EXPECT_TRUE(agrees("0.6667", "0.67"));
}

TEST(Checks, AWrongFigureOrShapeDoesNot) {
  for (const char* stated : {"[[0.334, 2]]", "[[0.333, 3]]", "[[0, 2]]", "[0.333, 2]", "[[0.333], [2]]", "[[0.333]]"})
    EXPECT_FALSE(agrees("[[0.33333334, 2]]", stated)) << stated;
  EXPECT_FALSE(agrees("nan", "0.0"));
  EXPECT_FALSE(agrees("false", "0.0"));
}

TEST(Checks, ACallThatReturnsHasNotThrown) {
  EXPECT_FALSE(contains(error_of([] {}), ""));
}

}  // namespace manual
